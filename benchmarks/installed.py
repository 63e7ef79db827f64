"""Single calls under install(), through names that were imported before it.

Each side runs in a process of its own, so the peer runs where nothing was ever installed.
"""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from measure import Contender, Job

GROUP = "installed"
CALLS = 50_000

PROGRAM = """
import random, timeit, numpy
from random import gauss, randint
from numpy.random import normal
random.seed(1), numpy.random.seed(1)
rng = numpy.random.default_rng(1)
{way_in}
print([{call} for _ in range(100)])
print(min(timeit.repeat({call!r}, globals=globals(), number={calls}, repeat=3)))
"""


@dataclass
class Process:
    call: str
    way_in: str
    values: str = ""

    def seconds(self) -> str:
        program = PROGRAM.format(call=self.call, way_in=self.way_in, calls=CALLS)
        printed = subprocess.check_output([sys.executable, "-c", program], text=True)
        self.values, seconds = printed.splitlines()
        return seconds


def side(label: str, call: str, way_in: str, *targets: float) -> Contender:
    make = f"installed.Process({call!r}, {way_in!r})"
    return Contender(
        label, make, "rng.seconds()", *targets, same_values=not way_in, needs=("installed",)
    )


def table() -> Iterator[Job]:
    for call, targets in [
        ("randint(1, 100)", (4, 8)),
        ("gauss(0.0, 1.0)", (3.5, 6)),
        ("normal(1, 2)", (5, 10)),
        ("rng.integers(100)", (12, 20)),
    ]:
        ours = side("under install()", call, "import xotwist; xotwist.install()")
        host = side("nothing installed", call, "", *targets)
        yield Job(GROUP, call, CALLS, ours, [host], outcome="rng.values", self_timed=True)
