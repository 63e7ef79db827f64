"""Calls under install(), through names that were imported before it."""

from collections.abc import Iterator
from dataclasses import replace

from xotwist._compare import served
from xotwist._compare.measure import Job

GROUP, AS_LIBRARIES_CALL = "installed", "as libraries call"
CALLS = 50_000

HOST = served.Host(
    "nothing installed",
    "numpy",
    """
import copy, itertools, random, numpy
from random import gauss, randint
from numpy.random import normal
n, array, two = 10**6, numpy.arange(100.0), numpy.float64(2)
mean, cov = numpy.zeros(4), numpy.eye(4) + 0.5
new_covs = itertools.cycle([numpy.eye(4) + i / 999 for i in range(999)])
rng, legacy = numpy.random.default_rng(1), numpy.random.RandomState(1)
sequence, state = numpy.random.SeedSequence(1), legacy.get_state()
if IS_OURS:
    import xotwist
    xotwist.install(workers=1)
""",
    "random.seed(1), numpy.random.seed(1); rng = numpy.random.default_rng(1)",
    "result, random.random(), numpy.random.random(), rng.random()",
)
WITH_SCIPY = replace(HOST, package="scipy").with_names("from scipy import stats")

SINGLE_CALLS = ["randint(1, 100)", "gauss(0.0, 1.0)", "normal(1, 2)", "rng.integers(100)"]
# The call, and how many of them a round has.
LIBRARY_CALLS = [
    ("stats.gamma.rvs(2.5, size=n)", 1),
    ("stats.poisson.rvs(4, size=n)", 1),
    ("stats.binom.rvs(20, 0.3, size=n)", 1),
    ("rng.multivariate_normal(mean, cov)", 300),
    ("rng.multivariate_normal(mean, next(new_covs))", 300),
    ("numpy.random.default_rng(1)", 1000),
    ("sequence.spawn(100)", 20),
    ("rng.spawn(100)", 10),
    ("numpy.random.RandomState(1)", 100),
    ("legacy.get_state()", 300),
    ("legacy.set_state(state)", 300),
    ("copy.deepcopy(legacy)", 50),
    ("copy.deepcopy(rng)", 300),
    ("random.choices(range(100), array)", 2000),
    ("random.choice(array)", CALLS),
    ("random.uniform(0, two)", CALLS),
]


def table() -> Iterator[Job]:
    yield from (served.job(HOST, GROUP, call, 1, call, CALLS) for call in SINGLE_CALLS)
    for call, calls in LIBRARY_CALLS:
        host = WITH_SCIPY if call.startswith("stats.") else HOST
        yield served.job(host, AS_LIBRARIES_CALL, call, 1, call, calls)
