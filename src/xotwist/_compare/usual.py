"""The usual calls of each host, for `xotwist compare`."""

from collections.abc import Iterator
from dataclasses import replace

from .._binding import lib
from . import served
from .generators import MILLION, also_on_all_cores, beside_host, by
from .measure import Contender, Job

ITEMS = "items = list(range(1000))"
THREADED = replace(
    by("parallel-numpy-rng", f"rng.standard_normal(n, nthread={lib.xt_usable_processors()})"),
    label="parallel-numpy-rng on all cores",
)

OF_STDLIB = {
    "random()": [by("fastrand", "rng.pcg32_uniform()")],
    "randint(1, 100)": [by("fastrand", "rng.pcg32randint(1, 100)")],
    "gauss(0.0, 1.0)": [],
    "expovariate(2.0)": [],
    "choice(items)": [],
    "shuffle(items)": [],
    "sample(items, 100)": [],
}
OF_GENERATOR = {
    "random(n)": [by("randompack", "rng.unif(n)")],
    "standard_normal(n)": [by("randompack", "rng.normal(n)"), THREADED],
    "integers(0, 1000, n)": [by("randompack", "rng.int(0, 999, size=n, dtype=np.int64)")],
    "exponential(2, n)": [],
    "gamma(2.5, 2, n)": [],
    "beta(2, 3, n)": [],
    "poisson(4, n)": [],
    "poisson(rates)": [],
    "binomial(1000, 0.3, n)": [],
    "choice(1000, n, p=p1000)": [],
    "permutation(n)": [],
}
GENERATOR_SINGLES = ["random()", "normal(1, 2)", "integers(1, 100)", "choice(5, p=p5)"]
OF_RANDOM_STATE = ["rand(n)", "randn(n)", "randint(0, 1000, n)"]
RANDOM_STATE_SINGLES = ["rand()", "normal(1, 2)", "randint(100)"]
OTHER_ENGINES = ["NumPy PCG64", "NumPy SFC64", "randomgen Xoshiro256", "randomgen dSFMT"]

# The call, its values, and how many calls a round has.
OF_SCIPY = [
    ("stats.norm.rvs(1.5, 2.0)", 1, 300),
    ("stats.beta(2.5, 4.0).rvs()", 1, 30),
    ("stats.gamma.rvs(2.5, size=100)", 1, 200),
    ("stats.poisson.rvs(4, size=n)", MILLION, 1),
]
OF_NUMBA = ["np.random.random()", "np.random.normal()", "np.random.randint(1000)"]
OF_TORCH = [
    ("torch.rand(n)", MILLION, 2),
    ("torch.randn(n)", MILLION, 2),
    ("torch.randint(1000, (n,))", MILLION, 2),
    ("torch.randn(1000)", 1, 500),
]


def _of_numpy(
    group: str, drop_in: str, arrays: dict[str, list[Contender]], singles: list[str]
) -> Iterator[Job]:
    for call, rivals in arrays.items():
        yield also_on_all_cores(beside_host(group, call, drop_in, call, MILLION, *rivals))
    yield from (beside_host(group, call, drop_in, call, 1) for call in singles)


def _of_engines() -> Iterator[Job]:
    peers = [by(label, "rng.random(n)") for label in OTHER_ENGINES]
    peers.append(by("randompack", "rng.unif(n)"))
    yield Job(
        "engines", "Xoshiro256.uniform(n)", MILLION, by("Xoshiro256", "rng.uniform(n)"), peers
    )
    peers = [by("NumPy RandomState", "rng.rand(n)", same_values=True)]
    yield Job("engines", "MT19937.uniform(n)", MILLION, by("MT19937", "rng.uniform(n)"), peers)


def table() -> Iterator[Job]:
    for call, rivals in OF_STDLIB.items():
        yield beside_host("random", call, "stdlib", call, 1, *rivals, setup=ITEMS)
    yield from _of_numpy("NumPy's Generator", "default_rng", OF_GENERATOR, GENERATOR_SINGLES)
    arrays = {call: [by("mkl_random", f"rng.{call}")] for call in OF_RANDOM_STATE}
    yield from _of_numpy("NumPy's RandomState", "RandomState", arrays, RANDOM_STATE_SINGLES)
    yield from _of_engines()
    for host, rows in [(served.SCIPY, OF_SCIPY), (served.TORCH, OF_TORCH)]:
        for call, values, calls in rows:
            yield served.job(host, host.label, call, values, call, calls, f"n = {MILLION}")
    for call in OF_NUMBA:
        yield served.numba_job(served.NUMBA.label, call, 200_000, f"adding_up({call!r})")
