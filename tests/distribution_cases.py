"""Parameters of NumPy's distributions, on both sides of every change of algorithm.

The fast paths must take all of these, but for those whose counts overflow a long of 32 bits.
tools/check_long_runs.py draws from them at length.
"""

import ctypes
import math

from hypothesis import strategies as st


def around(x):
    return math.nextafter(x, 0), x, math.nextafter(x, math.inf)


def each(*values):
    return [(value,) for value in values]


SHAPES = (1e-3, 0.3, *around(1.0), 1.2, 1.3, 2.5, 1e3, 1e15)
DEGREES = tuple(2 * shape for shape in SHAPES)
LOCATED = [(0, 1), (1.3, 3.1), (-1e300, 1e300), (2, 0)]

CASES = {
    "beta": [
        *[(0.3, 0.7), (1, 1), (1e-5, 1e-5), (2e-3, 0.5), (1e-99, 1e-99)],
        *[(math.nextafter(1, 2), 0.5), (0.5, 2), (2, 3), (1.3, 40), (1, 5), (1e8, 1.1)],
    ],
    "binomial": [
        *[(0, 0.3), (5, 0), (5, 1), (1, 0.5), (10, 0.3), (10, 0.9), (60, 0.5), (10**12, 1e-15)],
        *[(300, p) for p in (*around(0.1), 0.9)],
        *[(61, 0.5), (100, 0.35), (500, 0.5), (1000, 0.3), (1000, 0.95), (10**6, 1e-4)],
        *[(10**6, 0.7), (10**12, 0.25), (10**10, 2e-9)],
    ],
    "chisquare": each(*DEGREES),
    "exponential": each(0, 1, 3.1, 1e308),
    "f": [(0.6, 0.7), (1e-4, 1e-3), (2, 2), (1, 7), (5, 7), (2.2, 1e6)],
    "gamma": [(0, 2), *((shape, 3.1) for shape in SHAPES), (2.5, 0), (2.5, 1)],
    "geometric": each(1, 0.9, 0.5, *around(1 / 3), 0.05, 1e-3, 1e-9, 1e-15),
    "gumbel": LOCATED,
    "hypergeometric": [
        *[
            (0, 5, 2),
            (5, 0, 2),
            (1, 1, 1),
            (7, 3, 10),
            (15, 15, 5),
            (9, 9, 9),
            (30, 33, 60),
            (2, 2, 2),
            (3, 40, 9),
            (3, 40, 10),
        ],
        *[(40, 3, 11), (20, 30, 40), (20, 30, 41), (20, 30, 50), (500, 300, 100), (300, 500, 700)],
        *[(0, 100, 50), (10**9 - 1, 10**9 - 1, 10**9), (10**8, 10, 10**7), (10**8, 10**8, 5)],
    ],
    "laplace": LOCATED,
    "logistic": LOCATED,
    "lognormal": [(0, 1), (0.3, 1.1), (700, 10), (2, 0)],
    "logseries": each(0, 1e-9, 0.3, 0.6, 0.999, 1 - 1e-15),
    "negative_binomial": [
        (0.3, 0.5),
        (1, 0.5),
        (0.01, 0.01),
        (0.9, 1),
        (5, 0.7),
        (5, 0.3),
        (5, 1),
        (100, 0.01),
        (2.5, 1e-12),
    ],
    "noncentral_chisquare": [
        *[(3, 0), (3, 2), (1.5, 2), (2, 2), (7, 1e4)],
        *[(df, 2) for df in around(1.0)],
        *[(0.5, nonc) for nonc in (*around(20.0), 1e9)],
    ],
    "noncentral_f": [(3, 7, 0), (3, 7, 2), (5, 1, 2), (0.5, 7, 2), (1, 2, 50)],
    "normal": LOCATED,
    "pareto": each(1e-3, 1, 3, 1e9),
    "poisson": each(0, 1e-9, 0.09, 0.5, 4, *around(10.0), 12.5, 30, 100, 1e4, 1e7, 1e12, 1e16),
    "power": each(1e-3, 1, 3, 1e9),
    "random": [()],
    "rayleigh": each(0, 1, 3.1),
    "standard_cauchy": [()],
    "standard_exponential": [()],
    "standard_gamma": each(0, *SHAPES),
    "standard_normal": [()],
    "standard_t": each(*DEGREES),
    "triangular": [(0, 0, 1), (0, 1, 1), (-1.3, 0.2, 3.1), (-1e200, 0, 1e200)],
    "uniform": [(0, 1), (1.3, 4.1), (2, 2), (-1e307, 1e307)],
    "vonmises": [
        *[(0.3, kappa) for kappa in (0, *around(1e-8), *around(1e-5), 2, 100, *around(1e6))],
        *[(3.1, 1), (-13, 1), (1e9, 1), (math.pi, 1e7)],
    ],
    "wald": [(1, 2), (3.1, 0.01), (1e9, 2.25), (1e-9, 1e9)],
    "weibull": each(1e-3, 0.5, 1, 2, 1e9),
    "zipf": each(1.01, 1.2, 2, 3.5, 40),
}

# RandomState counts in a C long. Where that has 32 bits, as on Windows, these are the limits.
HAS_NARROW_LONG = ctypes.sizeof(ctypes.c_long) == 4
NARROW_LIMITS = {
    "binomial": lambda n, p: n < 2**31 - 1 and n * p * (1 - p) <= 5e6,
    "geometric": lambda p: p >= 2e-8,
    "logseries": lambda p: p <= 1 - 2e-8,
    "multinomial": lambda n: n <= 2e7,
    "negative_binomial": lambda n, p: 2 * n + 1000 <= 1e9 * p,
    "poisson": lambda rate: rate <= 1e9,
}


def fits_long(kind, name, parameters):
    is_limited = HAS_NARROW_LONG and kind == "RandomState" and name in NARROW_LIMITS
    return not is_limited or NARROW_LIMITS[name](*parameters)


def fast_cases(kind, name):
    return [case for case in CASES[name] if fits_long(kind, name, case)]


def spread(low, high):
    """Reals whose logarithm is uniform."""
    return st.floats(math.log(low), math.log(high)).map(math.exp)


POSITIVE, PLACE = spread(0.01, 100), st.floats(-1e3, 1e3)
PROBABILITY = st.floats(0, 1).map(abs) | spread(1e-9, 1)

# Parameters from anywhere that the fast paths take, for the distributions whose regimes matter.
ANYWHERE = {
    "beta": st.tuples(POSITIVE, POSITIVE),
    "binomial": st.tuples(spread(1, 1e12).map(int) | st.integers(0, 3000), PROBABILITY),
    "f": st.tuples(POSITIVE, POSITIVE),
    "gamma": st.tuples(POSITIVE, POSITIVE),
    "geometric": st.tuples(spread(1e-6, 1)),
    "hypergeometric": st.tuples(
        *[spread(1, 1e8).map(int) | st.integers(1, 60)] * 2, st.floats(0, 1)
    ).map(lambda x: (x[0], x[1], max(1, int((x[0] + x[1]) * x[2])))),
    "logseries": st.tuples(st.floats(0, 0.9999).map(abs)),
    "negative_binomial": st.tuples(POSITIVE, spread(1e-4, 1)),
    "noncentral_chisquare": st.tuples(POSITIVE, POSITIVE),
    "noncentral_f": st.tuples(POSITIVE, POSITIVE, POSITIVE),
    "poisson": st.tuples(spread(0.01, 1e17) | spread(5, 500)),
    "standard_t": st.tuples(POSITIVE),
    "vonmises": st.tuples(PLACE, spread(1e-9, 1e7)),
    "wald": st.tuples(POSITIVE, POSITIVE),
    "zipf": st.tuples(spread(1.01, 30)),
}
