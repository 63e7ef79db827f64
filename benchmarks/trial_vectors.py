"""Draws with a vector for each trial, beside the usual way to make as many from one generator."""

from collections.abc import Iterator

from xotwist._compare.generators import by
from xotwist._compare.measure import Contender, Job

GROUP = "trial vectors"

SETUP = "p = np.random.default_rng(2).dirichlet(np.ones({k}), n); alpha = 0.5 + {k} * p; k = {k}"
WEIGHTED = "choice(k, p=p)", "(p.cumsum(1) > rng.random((n, 1))).argmax(1)"
MULTINOMIAL = "multinomial(100, p)", "rng.multinomial(100, p)"
DIRICHLET = "dirichlet(alpha)", "(g := rng.standard_gamma(alpha)) / g.sum(1, keepdims=True)"

# The trials, the outcomes, our call and NumPy's.
ROWS = [
    (20_000, 8, *WEIGHTED),
    (20_000, 2, *WEIGHTED),
    (20_000, 30, *WEIGHTED),
    (2_000, 1000, *WEIGHTED),
    (10, 8, *WEIGHTED),
    (20_000, 8, "choice(k, p=p[0])", "rng.choice(k, n, p=p[0])"),
    (20_000, 8, "choice(k, 3, replace=False)", "rng.random((n, k)).argsort(1)[:, :3]"),
    (20_000, 8, *MULTINOMIAL),
    (10, 8, *MULTINOMIAL),
    (20_000, 8, "multinomial(100, p[0])", "rng.multinomial(100, p[0], n)"),
    (20_000, 8, *DIRICHLET),
    (10, 8, *DIRICHLET),
    (20_000, 8, "dirichlet(alpha[0])", "rng.dirichlet(alpha[0], n)"),
]


def table() -> Iterator[Job]:
    for trials, outcomes, call, numpys in ROWS:
        ours = Contender("streams", "xt.streams(1, 'ber', 3, range(n))", f"rng.generator().{call}")
        name = f"{call}, {trials:,} trials of {outcomes:,} outcomes"
        yield Job(GROUP, name, trials, ours, [by("NumPy PCG64", numpys)], SETUP.format(k=outcomes))
