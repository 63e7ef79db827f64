"""Calls whose result depends on how NumPy goes about them: overlaps, error settings and limits."""

import tracemalloc

import numpy as np
import pytest
from distribution_cases import CASES
from helpers import Pair, outcome
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import as_strided

import xotwist.random as xr
from xotwist._binding import native

each_class = pytest.mark.parametrize("kind", ["Generator", "RandomState"])


def both(kind, work, may_raise=()):
    """Run `work` on our generator and on NumPy's, and compare the outcomes and the states."""
    pair = Pair(kind, lambda: np.random.PCG64(1))
    expected = outcome(work, pair.theirs)
    assert not isinstance(expected[0], type) or expected[0] in may_raise
    assert outcome(work, pair.ours) == expected
    pair.assert_same_state()


VIEWS = {
    "reversed": lambda x: (x[::-1], x),
    "behind": lambda x: (x[:-1], x[1:]),
    "ahead": lambda x: (x[1:], x[:-1]),
    "first": lambda x: (x[:1], x),
    "transposed": lambda x: (x.reshape(30, 30).T, x.reshape(30, 30)),
    "buffer": lambda x: (memoryview(x)[::-1], x),
    "itself": lambda x: (x, x),
}


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("view", VIEWS)
def test_an_output_that_overlaps_a_parameter(view, dtype):
    def work(rng):
        shapes, out = VIEWS[view](np.linspace(5, 9, 900, dtype=dtype))
        return rng.standard_gamma(shapes, dtype=dtype, out=out)

    before = native.passed_on()
    both("Generator", work)
    assert native.passed_on() - before == (view != "itself")


@each_class
@given(
    st.lists(st.tuples(st.integers(1, 5), st.integers(-9, 9)), min_size=1, max_size=3), st.data()
)
def test_shuffling_any_view(kind, axes, data):
    axis = data.draw(st.integers(0, len(axes) - 1))
    name = data.draw(
        st.sampled_from(["shuffle", "permuted"] if kind == "Generator" else ["shuffle"])
    )

    def work(rng):
        memory = np.arange(400, dtype="u2")
        # Items overlap whole or not at all. NumPy's own memcpy is undefined for the rest.
        view = as_strided(memory[200:], [n for n, _ in axes], [2 * stride for _, stride in axes])
        options = {"out": view} if name == "permuted" else {}
        getattr(rng, name)(view, **options | ({"axis": axis} if kind == "Generator" else {}))
        return memory

    both(kind, work)


@each_class
def test_views_with_gaps_are_still_fast(kind):
    for view in (np.s_[::2], np.s_[:, ::2], np.s_[::-3, 1:4], np.s_[2]):
        before = native.passed_on()
        both(
            kind, lambda rng, view=view: (rng.shuffle((x := np.arange(45).reshape(9, 5))[view]), x)
        )
        assert native.passed_on() == before


@each_class
@pytest.mark.parametrize("under", ["raise", "warn", "ignore"])
@pytest.mark.parametrize("replace", [True, False])
@pytest.mark.parametrize("p", [[0, 3e-320, 0.3, 0.7 + 1e-9], [0.3, 3e-320, 0.7 + 1e-9, 1e-310]])
def test_choice_with_a_denormal_probability(kind, under, replace, p):
    before = native.passed_on()
    errors = [FloatingPointError] if under == "raise" else []
    with np.errstate(under=under):
        both(kind, lambda rng: rng.choice(4, 3, replace, p), errors)
    assert under != "ignore" or native.passed_on() == before


@each_class
@pytest.mark.parametrize("axes", [31, 32, 33, 63, 64, 65])
def test_many_axes(kind, axes):
    shape = (1,) * (axes - 1) + (2,)
    integers = "integers" if kind == "Generator" else "randint"
    calls = {
        "normal": lambda rng: rng.normal(np.ones(shape)),
        "normal's size": lambda rng: rng.normal([1, 2], size=shape),
        "random": lambda rng: rng.random(shape),
        "binomial": lambda rng: rng.binomial(np.full(shape, 9), 0.5),
        "hypergeometric": lambda rng: rng.hypergeometric([5, 6], 7, 3, shape),
        "integers": lambda rng: getattr(rng, integers)(np.full(shape, 9)),
        "integers' size": lambda rng: getattr(rng, integers)(0, [8, 9], shape),
        "choice": lambda rng: rng.choice([1.5, 2.5], shape),
        "weighted": lambda rng: rng.choice(2, shape, p=[0.5, 0.5]),
        "dirichlet": lambda rng: rng.dirichlet([1, 2], shape),
        "multinomial": lambda rng: rng.multinomial(9, [0.5, 0.5], shape),
        "permutation": lambda rng: rng.permutation(np.arange(2).reshape(shape[::-1])),
        "shuffle": lambda rng: (rng.shuffle(x := np.arange(2).reshape(shape[::-1])), x),
    }
    only_in_generator = {
        "choice of rows": lambda rng: rng.choice(np.ones(shape[::-1]), 2),
        "rows": lambda rng: rng.multinomial(9, np.full(shape, 0.5)),
        "permuted": lambda rng: rng.permuted(np.arange(2).reshape(shape), axis=-1),
        "permuted flat": lambda rng: rng.permuted(np.arange(2).reshape(shape)),
    }
    if kind == "Generator":
        calls |= only_in_generator
    # NumPy broadcasts up to 32 axes, and an array has up to 64.
    errors = [ValueError, RuntimeError] if axes > 31 else []
    for call in calls.values():
        both(kind, call, errors)


@each_class
@pytest.mark.parametrize("name", CASES)
def test_tiny_and_huge_parameters_with_every_error_raised(kind, name):
    errors = [ValueError, FloatingPointError]
    # From the second of its cases, NumPy 2.0's RandomState never returns.
    for parameters in CASES[name][: 1 if name == "negative_binomial" else 2]:
        for factor in (1e-320, 1e-300):
            scaled = [
                np.array([each * factor, each]) if type(each) is float else each
                for each in parameters
            ]
            with np.errstate(all="raise"):
                both(kind, lambda rng, scaled=scaled: getattr(rng, name)(*scaled), errors)


@pytest.mark.parametrize(
    ("population", "count"), [(10**12, 10**7), (10**9, 10**6), (10**12, 70_000)]
)
def test_choice_without_replacement_takes_no_more_memory_than_numpys(population, count):
    def peak(rng):
        rng.choice(population, 2, replace=False)
        tracemalloc.start()
        try:
            return rng.choice(population, count, replace=False)[
                -1
            ], tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    ours, numpys = peak(xr.default_rng(1)), peak(np.random.default_rng(1))
    slack = 50_000  # tracemalloc also counts what other threads allocate
    assert ours[0] == numpys[0] and 8 * count < ours[1] <= numpys[1] + slack


@each_class
@pytest.mark.parametrize("counter", [2**64 - 3, 2**128 - 200, 2**256 - 3])
def test_philox_carries_through_its_counter(kind, counter):
    for size in (*range(1, 30), 2000):
        pair = Pair(kind, lambda: np.random.Philox(1, counter), odd=size % 2)
        pair.fast("random", size)
        pair.fast("bytes", 4 * size)


SIGNALLING_NAN = np.array([0x3F800000, 0x7F800001], "u4").view("f4")


@pytest.mark.parametrize("setting", ["ignore", "warn", "raise"])
@pytest.mark.parametrize(
    "shape",
    [
        np.array([1e-40, 1.0]),
        np.array([1.1754943e-38, 1.0]),  # which rounds up to a normal float32
        np.array(1e-50),
        np.float64(1e-40),
        1e-40,
        np.array([1e39, 1.0]),
        np.array([2**60 + 2**36 + 1, 1]),  # which would round twice on its way through a float64
    ],
    ids=repr,
)
def test_a_shape_that_numpy_casts_to_float32(shape, setting):
    with np.errstate(all=setting):
        Pair("Generator", lambda: np.random.PCG64(1)).alike("standard_gamma", shape, dtype="f4")


@each_class
@pytest.mark.parametrize("setting", ["warn", "raise"])
@pytest.mark.parametrize("name", ["normal", "exponential"])
@pytest.mark.parametrize("value", [SIGNALLING_NAN, SIGNALLING_NAN[::-1], SIGNALLING_NAN[1]])
def test_a_float32_whose_widening_numpy_reports(kind, setting, name, value):
    with np.errstate(all=setting):
        Pair(kind, lambda: np.random.PCG64(1)).alike(name, value)
