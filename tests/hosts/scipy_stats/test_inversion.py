"""truncnorm and rv_discrete(values=...) under install(), beside SciPy's own."""

import math
import sys
from unittest import mock

import numpy as np
import pytest
from helpers import ZERO, fingerprint
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy_outcomes import result_and_warnings

import xotwist as xt

stats = pytest.importorskip("scipy.stats")

GENERATORS = st.sampled_from([np.random.default_rng, np.random.RandomState])


def observed(draw, make):
    generator = make(5)
    outcome = result_and_warnings(lambda: fingerprint(draw(random_state=generator)))
    return outcome, generator.bytes(12)


def is_alike_and_fast(draw, make=np.random.default_rng):
    """Assert that it gives what SciPy does, and return whether it did without SciPy's _ppf."""
    expected = observed(draw, make)
    with xt.install():
        assert observed(draw, make) == expected
        called = set()
        sys.setprofile(lambda frame, *_: called.add(frame.f_code.co_name))
        try:
            observed(draw, make)
        finally:
            sys.setprofile(None)
    return "_ppf" not in called


def truncnorm(*args, **kwargs):
    return lambda random_state: stats.truncnorm.rvs(*args, **kwargs, random_state=random_state)


@pytest.mark.parametrize("size", [None, 1, 200, (3, 1, 4)])
@pytest.mark.parametrize(
    "bounds",
    [
        *[(-1, 2), (0, 1), (-1, 0), (-0.0, 0.5), (1.5, 2.5), (-3.0, -2.0), (38, 40), (-1e5, -9e4)],
        *[(0, math.inf), (-math.inf, 0), (-math.inf, math.inf), (9, math.inf), (-math.inf, -50)],
        *[(1, 1 + 1e-12), (-1e-12, 1e-12), (-1e9, 1e9)],
    ],
)
def test_usual_bounds(bounds, size):
    assert is_alike_and_fast(truncnorm(*bounds, 0.5, 3, size=size))


def test_extreme_bounds_are_scipys():
    for bounds in (0, 1e200), (-1e-300, 0), (np.float32([0, 1]), np.float32(2)):
        assert not is_alike_and_fast(truncnorm(*bounds))


def test_bounds_of_their_own():
    rng = np.random.default_rng(1)
    a = rng.normal(size=(100, 200)) * 10 ** rng.uniform(-3, 2, 200)
    b = a + 10 ** rng.uniform(-8, 2, a.shape)
    for bounds in (
        (a, b),
        (a.T, b.T),
        (a, math.inf),
        (-math.inf, b[::-2]),
        (a[:, :1], b[:, :1] + b[0] ** 2),
    ):
        assert is_alike_and_fast(truncnorm(*bounds))
    assert is_alike_and_fast(truncnorm([0, -2], [[1], [3]], size=(5, 2, 2)))


def test_single_values_over_many_bounds():
    rng = np.random.default_rng(2)
    starts, widths = rng.normal(size=400) * 3, 10 ** rng.uniform(-6, 2, 400)

    def draw(random_state):
        return [truncnorm(a, a + w)(random_state) for a, w in zip(starts, widths, strict=True)]

    assert is_alike_and_fast(draw)


BOUNDS = st.floats() | st.floats(-40, 40) | st.integers(-(2**63), 2**63) | st.just(np.float32(0.1))


@settings(max_examples=300)
@given(BOUNDS, BOUNDS | st.integers(1, 9).map(str), st.booleans(), GENERATORS)
def test_any_bounds(a, b, is_array, make):
    if type(b) is str:  # so many steps above a
        b = math.nextafter(a, math.inf) + math.ulp(a) * (int(b) - 1)
    a, b = sorted([a, b], key=float)
    is_alike_and_fast(truncnorm([a, a] if is_array else a, b), make)


@pytest.mark.parametrize("size", [None, 3])
@pytest.mark.parametrize("bounds", [(-1, 1), (1, 2), (-math.inf, 0)])
def test_a_uniform_value_of_zero(bounds, size):
    def make(seed):
        return np.random.Generator(xt.Xoshiro256.from_state(ZERO))

    assert make(0).random() == 0
    is_alike_and_fast(truncnorm(*bounds, size=size), make)


@pytest.mark.parametrize("kind", ["under", "over", "divide", "invalid"])
def test_floating_point_errors(kind):
    with np.errstate(**{kind: "raise"}):
        for bounds in (40, 50), (-math.inf, -1), (-50, 1), ([0, 1, -60], math.inf):
            is_alike_and_fast(truncnorm(*bounds))


def die():
    return stats.rv_discrete(values=([3, 1, 2, 7], [0.2, 0.5, 0.0, 0.3]))


def test_a_mock_is_called():
    listed = die()
    with xt.install():
        for home, name, draw in [
            (stats.truncnorm, "_ppf", truncnorm(1, 2)),
            (type(stats.truncnorm), "_ppf", truncnorm(1, 2)),
            (stats._continuous_distns, "_log_gauss_mass", truncnorm(1, 2)),
            (stats._continuous_distns.sc, "logsumexp", truncnorm(1, 2)),
            (listed, "_ppf", listed.rvs),
            (type(listed), "_ppf", listed.rvs),
        ]:
            draw(random_state=1)
            with mock.patch.object(home, name, side_effect=KeyError), pytest.raises(KeyError):
                draw(random_state=1)


SIZES = st.sampled_from([None, (), 1, 15, 16, 300, (4, 9), (2, 1), (0, 3)])


@given(st.lists(st.integers(0, 5), max_size=30), st.sampled_from([1, 0.5]), SIZES, GENERATORS)
def test_listed_outcomes(weights, step, size, make):
    chances = np.array([*weights, 1]) / (sum(weights) + 1)
    dist = stats.rv_discrete(values=(np.arange(len(chances))[::-1] * step, chances))
    for rvs in dist.rvs, dist(loc=2).rvs:
        is_fast = is_alike_and_fast(lambda **given: rvs(size=size, **given), make)  # noqa: B023
        assert is_fast


@given(
    st.sampled_from(["xk", "pk", "qvals"]),
    st.lists(st.floats(-0.5, 1.5) | st.just(math.nan), min_size=3, max_size=5),
    st.sampled_from([np.array, np.float32, list, None]),
    SIZES,
)
def test_listed_outcomes_that_were_changed(name, values, convert, size):
    dist = die()
    is_alike_and_fast(dist.rvs)
    if convert:
        setattr(dist, name, convert(values))
    else:
        getattr(dist, name)[:3] = np.nan_to_num(values[:3])
    is_alike_and_fast(lambda **given: dist.rvs(size=size, **given))
