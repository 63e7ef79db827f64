"""What the tests of `run --verify` share."""

import re

# The self-check has passed by the time each of these breaks a fast path, or changes its host.
ROUND_OTHERWISE = """
from xotwist._binding import lib
def break_it():
    np.random.default_rng(1).uniform()
    lib.xt_numpy.fuses = not lib.xt_numpy.fuses
def draw(*_):
    return np.random.default_rng(1).uniform(0.3, high=1, size=99).sum()
"""


def totals(result):
    """The calls that were compared, and those that were not."""
    found = re.search(r"compared ([\d,]+) fast .*\n([\d,]+) fast calls? could not", result.stderr)
    return tuple(int(number.replace(",", "")) for number in found.groups())
