"""The sweep of sizes: each call beside its host, from one value to many."""

from collections.abc import Iterator
from dataclasses import replace

from xotwist._compare.generators import MILLION, beside_host
from xotwist._compare.measure import Job

GROUP = "sizes"

# These are drawn in the chart of time by size, and always run up to 10^8.
CHARTED = ["random(n)", "standard_normal(n)", "integers(0, 1000, n)"]
PLAIN = {
    "default_rng": [
        *CHARTED,
        *("random(n, 'f4')", "uniform(1, 3, n)", "normal(1, 3, n)", "standard_normal(n, 'f4')"),
        *("exponential(2, n)", "gamma(2.5, 2, n)", "gamma(0.3, 2, n)", "bytes(n)"),
        *("integers(0, 200, n, 'u1')", "integers(0, 2, n, bool)", "integers(0, 3 << 61, n)"),
        *("permutation(n)", "choice(1000, n)"),
    ],
    "RandomState": [
        *("rand(n)", "uniform(1, 3, n)", "randn(n)", "normal(1, 3, n)", "randint(0, 1000, n)"),
        *("bytes(n)", "permutation(n)", "choice(1000, n)"),
    ],
    "stdlib": [
        *("getrandbits(n)", "randbytes(n)", "shuffle(items)", "sample(items, n)"),
        *("choices('abc', k=n)", "choices('abc', (1, 2, 3), k=n)"),
    ],
}

# Both of NumPy's classes build a table for these. Each has a small table and a large one.
TABULATED = [
    *("binomial(10, 0.3, n)", "binomial(10**6, 2e-5, n)"),
    *("binomial(1000, 0.3, n)", "binomial(10**7, 0.3, n)"),
    *("choice(5, n, p=p5)", "choice(1000, n, p=p1000)", "choice(10**5, n, p=p100000)"),
    *("geometric(0.5, n)", "geometric(0.005, n)"),
    *("hypergeometric(15, 15, 5, n)", "hypergeometric(500, 300, 100, n)"),
    "hypergeometric(10**7, 10**7, 10**6, n)",
    *("poisson(100, n)", "poisson(10**6, n)"),
    "zipf(2, n)",
]


def job(drop_in: str, call: str, size: int) -> Job:
    made = beside_host(
        GROUP, f"{drop_in}.{call}", drop_in, call, size, round_seconds=0.0007, checked_calls=1
    )
    # Larger results would take gigabytes to compare.
    return replace(made, peers=[replace(made.peers[0], same_values=size <= MILLION)])


def table(all_sizes: bool) -> Iterator[Job]:
    every_decade = [10**power for power in range(9)]
    decades = every_decade if all_sizes else every_decade[:6]
    for drop_in, calls in PLAIN.items():
        for call in calls:
            yield from (
                job(drop_in, call, n) for n in (every_decade if call in CHARTED else decades)
            )
    # A table pays least just above the size at which it is first built, wherever that is.
    between = [2**power for power in range(1, 18)] if all_sizes else [32, 320, 3200, 32000]
    for drop_in in ("default_rng", "RandomState"):
        for call in TABULATED:
            yield from (job(drop_in, call, n) for n in sorted(decades + between))
