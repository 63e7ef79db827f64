"""The distributions of xotwist.stdlib beside CPython's, in values, types, errors and state."""

import decimal
import fractions
import itertools
import math
import random
import traceback
import warnings

import numpy as np
import pytest
from helpers import outcome, twister_giving
from hypothesis import given
from hypothesis import strategies as st

import xotwist
from xotwist import stdlib
from xotwist._binding import native

SHAPES = (1e-300, 1e-3, 0.3, math.nextafter(1, 0), 1, math.nextafter(1, 2), 2.5, 1e9, 1e100)
LOCATED = [(0, 1), (1.3, 3.1), (-0.0, 0), (2, -3), (1e308, 1e308), (math.nan, math.inf)]

# The fast paths must take all of these.
CASES = {
    "uniform": [*LOCATED, (-(2**52), 2**52)],
    "triangular": [(), (1, 9), (2, 2), (0, 1, 0), (0, 1, 1), (9, -1.3, 0.2), (0, 1, 5), (0, 1, -5)],
    "gauss": [(), *LOCATED, (np.float64(1), np.float64(2))],
    "normalvariate": [(), *LOCATED, (np.float64(1), 2)],
    "lognormvariate": [*LOCATED[:4], (696, 1), (0, -58), (-745, 1), (-math.inf, 1)],
    "expovariate": [(1,), (3.1,), (-2,), (5e-324,), (math.inf,)],
    "paretovariate": [(a,) for a in (0.06, *SHAPES[2:], math.inf)],
    "weibullvariate": [*((3.1, b) for b in (0.06, *SHAPES[2:], math.inf)), (1e308, 0.06)],
    "vonmisesvariate": [
        *[(0.3, kappa) for kappa in (-1, 0, 1e-6, 1.0001e-6, 1.7, 100, 1e12)],
        *[(mu, 2) for mu in (0, -13, math.tau, 1e300)],
    ],
    "gammavariate": [*((shape, 3.1) for shape in SHAPES), (2.5, 1e308), (0.5, 1e-307)],
    "betavariate": list(itertools.product((1e-300, 1e-3, 0.3, 1, 2.5, 1e100), repeat=2)),
}
if hasattr(random, "binomialvariate"):
    CASES["binomialvariate"] = [
        *[(), (0, 0.3), (1, 0.9), (2, 0.5), (19, 0.5), (20, 0.5), (100, 0.1), (100, 0.91)],
        *[(1000, 0.3), (10**6, 0.7), (2**40, 0.5), (2**40, 1e-12), (10, 1e-17), (10, 1 - 1e-16)],
    ]

each_distribution = pytest.mark.parametrize("name", CASES)


def compare(name, arguments, state, calls):
    ours, theirs = stdlib.Random(), random.Random()
    results = []
    for generator in (ours, theirs):
        generator.setstate(state)
        method = getattr(generator, name)
        results.append([outcome(method, *arguments) for _ in range(calls)])
    assert results[0] == results[1], arguments
    assert ours.getstate() == theirs.getstate(), arguments


@each_distribution
def test_each_regime_runs_in_c(name):
    assert native.is_fast(getattr(stdlib.Random, name)) and native.is_fast(getattr(stdlib, name))
    before = native.passed_on()
    for seed, arguments in enumerate(CASES[name]):
        compare(name, arguments, random.Random(seed).getstate(), 400)
    assert native.passed_on() == before


def state_giving(uniforms):
    steps = [round(u * 2**53) for u in uniforms]
    words = [word for step in steps for word in (step >> 26 << 5, step % 2**26 << 6)]
    words += map(random.Random(1).getrandbits, [32] * 40)
    return 3, (*twister_giving(words).state["state"]["key"].tolist(), 0), None


RARE = (0, 2**-53, 1e-7, 0.5, 0.9999999, 1 - 2**-53)
RARE_STATES = [state_giving(pair) for pair in itertools.product(RARE, repeat=2)]


@each_distribution
def test_uniforms_at_the_edges(name):
    before = native.passed_on()
    for arguments, state in itertools.product(CASES[name], RARE_STATES):
        compare(name, arguments, state, 2)
    assert native.passed_on() == before


HUGE = np.float64(1.7e308)


def places_of_complaints(method, arguments):
    """The file and line of each warning, and of each frame of an error."""
    frames = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            for _ in range(50):
                method(*arguments)
        except (ArithmeticError, TypeError) as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
    return [(each.filename, each.lineno) for each in (*caught, *frames)]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *itertools.product(
            ("gauss", "normalvariate"),
            [(HUGE, HUGE), (np.float32(3e38), 1e38), ("a", 1), (0, 10**400)],
        ),
        ("lognormvariate", (709, 1)),
        ("paretovariate", (1e-3,)),
        ("weibullvariate", (1, 1e-3)),
        ("weibullvariate", (1, -1e-3)),
    ],
)
def test_warnings_and_errors_name_cpythons_lines(name, arguments):
    expected = native.call_host_only(
        places_of_complaints, getattr(random.Random(1), name), arguments
    )
    assert expected and {file for file, _ in expected} == {random.__file__}
    assert places_of_complaints(getattr(stdlib.Random(1), name), arguments) == expected
    xotwist.install()
    try:
        assert places_of_complaints(getattr(random.Random(1), name), arguments) == expected
    finally:
        xotwist.uninstall()


EXTREMES = st.sampled_from(
    [
        *[0, -0.0, 5e-324, 1e-301, 1, -1, 2**52, 2**53 + 1, 10**400, math.inf, -math.inf, math.nan],
        *[True, None, "1", 1j, np.float64(2.5), np.float32(0.5), np.int64(7)],
        *[fractions.Fraction(1, 3), decimal.Decimal(2)],
    ]
)
NUMBERS = st.floats(0, 1) | st.floats(-30, 30) | st.integers(-3, 3000) | st.floats() | EXTREMES


class Endless(Exception):
    pass


class Impatient(random.Random):
    """CPython rejects for ever on some parameters, such as a shape of NaN."""

    left = 20_000

    def random(self):
        self.left -= 1
        if not self.left:
            raise Endless
        return super().random()


@each_distribution
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_any_arguments(name, data, seed):
    most = max(map(len, CASES[name]))
    lengths = st.just(most) | st.integers(0, most + 1)
    arguments = data.draw(lengths.flatmap(lambda n: st.tuples(*[NUMBERS] * n)))
    probe = getattr(Impatient(seed), name)
    if all(outcome(probe, *arguments)[0] is not Endless for _ in range(5)):
        compare(name, arguments, random.Random(seed).getstate(), 5)


@pytest.mark.parametrize("spare", [0.25, -0.0, 3, np.float64(0.25), "x"], ids=repr)
def test_a_spare_of_any_type(spare):
    compare("gauss", (1, 2), (*random.Random(1).getstate()[:2], spare), 3)


@pytest.mark.parametrize(
    ("hook", "name"),
    [
        ("normalvariate", "lognormvariate"),
        ("gammavariate", "betavariate"),
        *[("random", name) for name in CASES],
    ],
)
def test_an_override_is_called_where_cpython_calls_it(hook, name):
    def values(base):
        source = random.Random(5)
        cls = type("Sub", (base,), {hook: lambda self, *arguments: source.random()})
        return [outcome(getattr(cls(1), name), *CASES[name][2]) for _ in range(9)]

    assert values(stdlib.Random) == values(random.Random)
