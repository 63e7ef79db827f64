"""Calls under install(), through names that were imported before it.

Each side runs in a process of its own, so the peer runs where nothing was ever installed.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from measure import Contender, Job

GROUP, AS_LIBRARIES_CALL = "installed", "as libraries call"
CALLS = 50_000

PROGRAM = """
import copy, itertools, pickle, random, timeit, zlib, numpy
from random import gauss, randint
from numpy.random import normal
random.seed(1), numpy.random.seed(1)
rng = numpy.random.default_rng(1)
{setup}
{way_in}
print(zlib.crc32(pickle.dumps([{call} for _ in range(min({calls}, 100))])))
print(min(timeit.repeat({call!r}, globals=globals(), number={calls}, repeat=3)) / {calls})
"""

# What a call may name, by a word of it.
SETUPS = {
    "stats": "from scipy import stats; n = 10**6",
    "cov": "mean, cov = numpy.zeros(4), numpy.eye(4) + 0.5",
    "new_covs": "mean = numpy.zeros(4); "
    "new_covs = itertools.cycle([numpy.eye(4) + i / 999 for i in range(999)])",
    "sequence": "sequence = numpy.random.SeedSequence(1)",
    "legacy": "legacy = numpy.random.RandomState(1); state = legacy.get_state()",
    "array": "array = numpy.arange(100.0)",
    "two": "two = numpy.float64(2)",
}

# The call, how many of them a round has, and the must and the goal.
SINGLE_CALLS = [
    ("randint(1, 100)", CALLS, 4, 8),
    ("gauss(0.0, 1.0)", CALLS, 3.5, 6),
    ("normal(1, 2)", CALLS, 5, 10),
    ("rng.integers(100)", CALLS, 12, 20),
]
LIBRARY_CALLS = [
    ("stats.gamma.rvs(2.5, size=n)", 1, 1.7, 3),
    ("stats.poisson.rvs(4, size=n)", 1, 1.7, 3),
    ("stats.binom.rvs(20, 0.3, size=n)", 1, 4, 10),
    ("rng.multivariate_normal(mean, cov)", 300, 15, 40),
    ("rng.multivariate_normal(mean, next(new_covs))", 300, 3, 7),
    ("numpy.random.default_rng(1)", 1000, 3.5, 8),
    ("sequence.spawn(100)", 20, 3, 8),
    ("rng.spawn(100)", 10, 3, 8),
    ("numpy.random.RandomState(1)", 100, 15, 30),
    ("legacy.get_state()", 300, 20, 50),
    ("legacy.set_state(state)", 300, 20, 50),
    ("copy.deepcopy(legacy)", 50, 6, 15),
    ("copy.deepcopy(rng)", 300, 1.3, 3),
    ("random.choices(range(100), array)", 2000, 2, 6),
    ("random.choice(array)", CALLS, 1.5, 4),
    ("random.uniform(0, two)", CALLS, 1, 3),
]


@dataclass
class Process:
    call: str
    calls: int
    way_in: str
    values: str = ""

    def seconds(self) -> str:
        setup = "\n".join(SETUPS.get(word, "") for word in re.findall(r"\w+", self.call))
        program = PROGRAM.format(setup=setup, **vars(self))
        printed = subprocess.check_output([sys.executable, "-c", program], text=True)
        self.values, seconds = printed.splitlines()
        return seconds


def side(label: str, call: str, calls: int, way_in: str, *targets: float) -> Contender:
    make = f"installed.Process({call!r}, {calls}, {way_in!r})"
    needs = ("installed", "scipy") if call.startswith("stats.") else ("installed",)
    return Contender(label, make, "rng.seconds()", *targets, same_values=not way_in, needs=needs)


def table() -> Iterator[Job]:
    for group, rows in [(GROUP, SINGLE_CALLS), (AS_LIBRARIES_CALL, LIBRARY_CALLS)]:
        for call, calls, *targets in rows:
            ours = side(
                "under install()", call, calls, "import xotwist; xotwist.install(workers=1)"
            )
            host = side("nothing installed", call, calls, "", *targets)
            yield Job(group, call, 1, ours, [host], outcome="rng.values", self_timed=True)
