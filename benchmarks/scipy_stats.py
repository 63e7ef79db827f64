"""scipy.stats under install(), beside SciPy alone."""

import importlib.util
from collections.abc import Iterator

from xotwist._compare import served
from xotwist._compare.measure import Job

GROUP = "scipy"
SINGLE, SIZED, ARRAYS = "scipy single values", "scipy size=100", "scipy array parameters"
EVERY, MULTIVARIATE = "scipy every distribution", "scipy multivariate"
MEANS = (SINGLE, SIZED, ARRAYS, EVERY, MULTIVARIATE)

HOST = served.SCIPY.with_names("""
hundred, lows = np.linspace(0.5, 1.5, 100), np.linspace(-3, 2, 1000)
highs, rates, chances, limits = lows + 1.5, 4 * hundred, hundred / 2, np.arange(10, 110)
mean, cov, weights = np.zeros(4), np.eye(4) + 0.5, np.array([0.1, 0.2, 0.3, 0.4])
wide_mean, wide_cov = np.zeros(100), np.eye(100) + 0.5
die = stats.rv_discrete(values=(np.arange(50), np.full(50, 0.02)))
""")

# The parameters of each, as numbers and with one array.
COMMON = {
    "norm": ("1.5, 2.0", "hundred, 2.0"),
    "uniform": ("1.0, 2.0", "1.0, hundred"),
    "expon": ("scale=2.0", "scale=hundred"),
    "gamma": ("2.5", "rates"),
    "beta": ("2.5, 4.0", "rates, 4.0"),
    "lognorm": ("0.5", "hundred"),
    "t": ("5", "rates"),
    "chi2": ("3", "rates"),
    "poisson": ("4.0", "rates"),
    "binom": ("20, 0.3", "20, chances"),
    "bernoulli": ("0.3", "chances"),
    "randint": ("0, 10", "0, limits"),
}
OF_VECTORS = [
    "dirichlet.rvs(weights)",
    "multinomial.rvs(10, weights)",
    "wishart.rvs(6, cov)",
    "invwishart.rvs(6, cov)",
]
# The call, and how many of them a round has.
OTHERS = [
    ("stats.beta(2.5, 4.0).rvs()", 50),
    ("stats.truncnorm.rvs(-1.0, 2.0)", 50),
    ("stats.truncnorm.rvs(lows, highs)", 20),
    ("die.rvs()", 200),
    ("die.rvs(size=1000)", 50),
    ("stats.multivariate_normal.rvs(mean, cov)", 100),
    ("stats.multivariate_t.rvs(mean, cov, 5)", 100),
    ("np.random.multivariate_normal(wide_mean, wide_cov)", 10),
]


def job(group: str, call: str, calls: int) -> Job:
    return served.job(HOST, group, call, 1, call, calls, setup=call)


def every_distribution() -> list[str]:
    """Return a call for each of the examples in SciPy's own tests."""
    if not importlib.util.find_spec("scipy"):
        return []
    from scipy.stats._distr_params import distcont, distdiscrete

    return [
        f"stats.{name}.rvs({', '.join(map(repr, shapes))})"
        for name, shapes in distcont + distdiscrete
        if type(name) is str
    ]


def table() -> Iterator[Job]:
    for name, (numbers, _) in COMMON.items():
        yield job(SINGLE, f"stats.{name}.rvs({numbers})", 500)
        setup = f"frozen = stats.{name}({numbers}); frozen.rvs()"
        yield served.job(HOST, SINGLE, f"frozen {name}({numbers})", 1, "frozen.rvs()", 500, setup)
    for name, (numbers, _) in COMMON.items():
        yield job(SIZED, f"stats.{name}.rvs({numbers}, size=100)", 200)
    for name, (_, arrays) in COMMON.items():
        yield job(ARRAYS, f"stats.{name}.rvs({arrays})", 200)
    for call in every_distribution():
        yield job(EVERY, call, 1 if "studentized_range" in call else 50)
    yield from (job(MULTIVARIATE, f"stats.{call}", 200) for call in OF_VECTORS)
    yield from (job(GROUP, *row) for row in OTHERS)
