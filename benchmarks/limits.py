"""The checks that are not single ratios: sizes, calls passed on, memory and jumps."""

import subprocess
import sys
from collections.abc import Iterator

from jobs import GENERATORS, OUT, STORE_LOOP, by
from measure import Contender, Job

HOSTS = {
    "xotwist default_rng": "NumPy PCG64",
    "xotwist RandomState": "NumPy RandomState",
    "xotwist.stdlib": "random",
}

# The calls that are drawn in the chart of time by size, and always run up to 10^8.
CHARTED = ["random(n)", "standard_normal(n)", "integers(0, 1000, n)"]
SIZED_CALLS = {
    "xotwist default_rng": [
        *CHARTED,
        *("random(n, 'f4')", "uniform(1, 3, n)", "normal(1, 3, n)", "standard_normal(n, 'f4')"),
        *("exponential(2, n)", "gamma(2.5, 2, n)", "gamma(0.3, 2, n)", "bytes(n)"),
        *("integers(0, 200, n, 'u1')", "integers(0, 2, n, bool)", "integers(0, 3 << 61, n)"),
        *("permutation(n)", "choice(1000, n)"),
    ],
    "xotwist RandomState": [
        *("rand(n)", "uniform(1, 3, n)", "randn(n)", "normal(1, 3, n)", "randint(0, 1000, n)"),
        *("bytes(n)", "permutation(n)", "choice(1000, n)"),
    ],
    "xotwist.stdlib": [
        *("getrandbits(n)", "randbytes(n)", "shuffle(items)", "sample(items, n)"),
        *("choices('abc', k=n)", "choices('abc', (1, 2, 3), k=n)"),
    ],
}
PASSED_ON = {
    "xotwist default_rng": ["normal(pair)", "normal(pair, size=2)", "integers(pair)", "beta(2, 3)"],
    "xotwist RandomState": ["randn()", "randn(10)", "normal(1, 3)", "uniform(pair, 5)"],
    "xotwist.stdlib": ["randrange(2**70)", "choice(pair)", "betavariate(2, 3)"],
}


def sizes(largest: int, largest_charted: int) -> Iterator[Job]:
    """Every fast call that takes a size, beside its host, at each power of ten."""
    for label, calls in SIZED_CALLS.items():
        for call in calls:
            statement, setup = f"rng.{call}", "items = list(range(n))" if "items" in call else ""
            for power in range(1 + (largest_charted if call in CHARTED else largest)):
                peers = [by(HOSTS[label], statement)]
                yield Job(
                    "sizes", f"{label}: {call}", 10**power, by(label, statement), peers, setup
                )


def passed_on() -> Iterator[Job]:
    for label, calls in PASSED_ON.items():
        for call in calls:
            ours, host = by(label, f"rng.{call}"), by(HOSTS[label], f"rng.{call}")
            yield Job("passed-on", f"{label}: {call}", 1, ours, [host], "pair = np.array([2, 3])")


def large_fills() -> Iterator[Job]:
    for label in ("Xoshiro256", "MT19937"):
        for count in (10**6, 10**8):
            yield Job(
                "large-fill", label, count, by(label, "rng.uniform(out=out)"), [STORE_LOOP], OUT
            )


def jumps() -> Iterator[Job]:
    """Each distance is new, so that no cached polynomial helps."""
    for label in ("Xoshiro256", "MT19937"):
        ours = Contender(label, GENERATORS[label][0], "rng.advance(random.getrandbits(128))")
        yield Job("advance", label, 1, ours, [])


MEMORY_CALLS = [
    ("Xoshiro256", "uniform(out=out)"),
    ("MT19937", "uniform(out=out)"),
    ("Xoshiro256", "gaussian(out=out, workers=2)"),
    ("Xoshiro256", "gamma(0.3, out=out)"),
    ("xotwist default_rng", "normal(1, 3, out=out)"),
    ("NumPy PCG64", "standard_normal(out=out)"),
]

MEMORY_PROGRAM = """
import resource, sys, numpy as np, xotwist as xt
rng, out = {make}, np.ones(30_000_000)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
rng.{call}
grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
print(grown if sys.platform == "darwin" else 1024 * grown)
"""


def peak_memory(label: str, call: str) -> int:
    """Return how many bytes a fill of 240 MB adds to the peak resident size of a new process.

    Linux hands a process's peak down to its children, so this must run before the large timings.
    """
    program = MEMORY_PROGRAM.format(make=GENERATORS[label][0], call=call)
    return int(subprocess.check_output([sys.executable, "-c", program]))
