"""The whole interface: every distribution of both classes, in each regime of its algorithm.

Parameters that leave nothing to chance, such as p = 0, are left out. So are aliases such as randn.
"""

from collections.abc import Iterator

from xotwist._compare.generators import MILLION, also_on_all_cores, beside_host
from xotwist._compare.measure import Job

# The groups, each of which has a geometric mean.
FORMS, OTHER_BIT_GENERATORS = ("arrays", "single values"), ("SFC64", "Philox")
MEANS = [f"{kind} {form}" for form in FORMS for kind in ("Generator", "RandomState")]
OTHER_MEANS = [f"{kind} {form}" for kind in OTHER_BIT_GENERATORS for form in FORMS]

# These take a size. A line has the regimes of one distribution.
UNIVARIATE = [
    *("beta(2, 3)", "beta(0.5, 2)", "beta(0.5, 0.5)"),  # from two gammas, or by Johnk's method
    *("binomial(10, 0.3)", "binomial(1000, 0.3)", "binomial(10**10, 0.3)"),  # the last has no table
    *("chisquare(5)", "chisquare(1)"),
    *("choice(1000)", "choice(5, p=p5)", "choice(1000, p=p1000)"),
    "exponential(2)",
    *("f(5, 7)", "f(1, 7)"),
    *("gamma(2.5, 2)", "gamma(1, 2)", "gamma(0.3, 2)"),
    *("geometric(0.5)", "geometric(0.05)"),  # by search, or by inversion
    "gumbel(0, 1)",
    *("hypergeometric(15, 15, 5)", "hypergeometric(500, 300, 100)"),  # from the urn, or by HRUA
    *("integers(0, 1000)", "integers(0, 10**12)", "integers(0, 200, dtype='u1')"),
    "laplace(0, 1)",
    "logistic(0, 1)",
    "lognormal(0, 1)",
    "logseries(0.6)",
    *("negative_binomial(5, 0.7)", "negative_binomial(5, 0.1)", "negative_binomial(0.5, 0.3)"),
    *("noncentral_chisquare(3, 2)", "noncentral_chisquare(0.5, 2)"),  # by a normal, or a Poisson
    *("noncentral_f(3, 7, 2)", "noncentral_f(0.5, 7, 2)"),
    "normal(1, 2)",
    "pareto(3)",
    *("poisson(0.5)", "poisson(4)", "poisson(100)", "poisson(1e9)"),  # the last has no table
    "power(3)",
    "random()",
    "rayleigh(2)",
    "standard_cauchy()",
    "standard_exponential()",
    *("standard_gamma(2.5)", "standard_gamma(0.3)"),
    "standard_normal()",
    *("standard_t(5)", "standard_t(1.5)"),
    "triangular(0, 1, 3)",
    "uniform(1, 3)",
    *("vonmises(0, 2)", "vonmises(0, 1e-9)", "vonmises(0, 1e7)"),  # by rejection, flat, or normal
    "wald(1, 2)",
    "weibull(2)",
    "zipf(2)",
    # Several of those raise to the power 2 or 1/2, which is quicker. These do not.
    *("beta(0.4, 2.3)", "beta(0.4, 0.7)", "chisquare(1.3)", "f(1.3, 7)", "weibull(1.7)"),
]
GENERATOR_UNIVARIATE = [
    "random(dtype='f4')",
    *("standard_exponential(dtype='f4')", "standard_exponential(method='inv')"),
    *("standard_gamma(2.5, dtype='f4')", "standard_gamma(0.3, dtype='f4')"),
    "standard_normal(dtype='f4')",
]

# call: the values in one vector
MULTIVARIATE = {
    "dirichlet([1, 2, 3, 4])": 4,
    "dirichlet([0.5] * 4)": 4,
    "dirichlet([0.4] * 4)": 4,
    "dirichlet([0.05] * 4)": 4,  # Generator breaks sticks
    "multinomial(20, p5)": 5,
    "multinomial(1000, p8)": 8,
    "multivariate_normal([0] * 4, cov)": 4,
}
GENERATOR_MULTIVARIATE = {
    "multivariate_hypergeometric(colors, 100)": 4,
    "multivariate_hypergeometric(colors, 10, method='count')": 4,
}

# These always make an array. call: the values in it
ARRAYS = {
    **dict.fromkeys(["binomial(20, chances)", "binomial(1000, chances)"], MILLION),
    **dict.fromkeys(["exponential(sigmas)", "gamma(shapes)", "integers(0, highs)"], MILLION),
    **dict.fromkeys(["normal(means, sigmas)", "uniform(means, sigmas)"], MILLION),
    **dict.fromkeys(["poisson(low_rates)", "poisson(rates)"], MILLION),
    "choice(2 * n, n, replace=False)": MILLION,
    "choice(10**5, 10**4, replace=False, p=p100000)": 10**4,
    **dict.fromkeys(["permutation(n)", "shuffle(objects)", "shuffle(rows_of_10)"], MILLION),
}
GENERATOR_ARRAYS = {
    "choice(100 * n, n, replace=False)": MILLION,  # by Floyd's method
    **dict.fromkeys(["permuted(rows_of_10, axis=1)", "permuted(rows_of_10000, axis=1)"], MILLION),
    "shuffle(rows_of_10000, axis=1)": MILLION,
}
SINGLES = ["choice(1000, replace=False)", "choice(1000, replace=False, p=p1000)"]


def with_size(call: str, size: str) -> str:
    return f"{call[:-1]}{'' if call.endswith('()') else ', '}size={size})"


def calls_of(kind: str) -> Iterator[tuple[str, str, str, int]]:
    """Yield the form, name, call and count of values of each row."""
    widths, arrays = dict.fromkeys(UNIVARIATE, 1) | MULTIVARIATE, ARRAYS
    if kind == "Generator":
        widths |= dict.fromkeys(GENERATOR_UNIVARIATE, 1) | GENERATOR_MULTIVARIATE
        arrays = ARRAYS | GENERATOR_ARRAYS
    for call, width in widths.items():
        yield "arrays", call, with_size(call, f"n // {width}"), MILLION
    for call, values in arrays.items():
        yield "arrays", call, call, values
    for call in (*widths, *SINGLES):
        yield "single values", call, call, 1


def table() -> Iterator[Job]:
    for kind, drop_in in [("Generator", "default_rng"), ("RandomState", "RandomState")]:
        for form, name, call, values in calls_of(kind):
            if kind == "RandomState":
                name, call = (text.replace("integers", "randint") for text in (name, call))
            job = beside_host(f"{kind} {form}", name, drop_in, call, values, round_seconds=0.003)
            yield also_on_all_cores(job) if form == "arrays" else job


def on_other_bit_generators() -> Iterator[Job]:
    for kind in OTHER_BIT_GENERATORS:
        for form, name, call, values in calls_of("Generator"):
            drop_in = f"default_rng({kind})"
            yield beside_host(f"{kind} {form}", name, drop_in, call, values, round_seconds=0.002)
