"""xotwist.random beside NumPy: values, dtypes, return types, exception types and final states."""

import copy
import math

import numpy as np
import pytest
from helpers import ONES, ZERO, assert_same_bits, fingerprint, odd_engine, outcome, state_of
from hypothesis import given
from hypothesis import strategies as st

import xotwist as xt
from xotwist import random

INTEGER_TYPES = [bool, *(np.dtype(kind + size).type for kind in "iu" for size in "1248")]

SIZES = st.one_of(
    st.none(),
    st.integers(0, 70),
    st.integers(0, 9000),
    st.sampled_from([(), (3, 40), [2, 0], np.int8(5), -1, 2.0, True, (2, -1), 2**62, "3"]),
)
REALS = st.one_of(
    st.floats(0.01, 20),
    st.sampled_from([0, 1, 1.0, -0.0, -1.5, 1e300, 1e-300, math.inf, 3, 10**400, None, "2", True]),
    st.sampled_from([np.float32(0.3), np.float64(2), np.int16(2), np.array(2.5), [1, 2.5]]),
)
PRECISIONS = st.sampled_from(
    [np.float64, np.float32, "f4", np.dtype("f8"), float, None, int, ">f8"]
)
BOUNDS = st.one_of(
    st.integers(-3, 300),
    st.builds(
        lambda sign, bits, step: sign * 2**bits + step,
        st.sampled_from([1, 1, -1]),
        st.sampled_from([7, 8, 15, 16, 24, 31, 32, 40, 63, 64]),
        st.integers(-1, 1),
    ),
    st.sampled_from([None, 7.5, True, np.uint64(2**63 + 9), np.int8(-5), [3, 9], 3 * 2**30, "5"]),
)
INTEGER_DTYPES = st.sampled_from([*INTEGER_TYPES, int, np.bool_, np.longlong, "i4", ">i4", float])
ITEMS = st.builds(
    lambda make, n: make(n),
    st.sampled_from(
        [
            int,
            np.arange,
            range,
            lambda n: list(range(n)),
            lambda n: np.arange(2 * n, dtype="u2")[::-2],
            lambda n: np.arange(3.0 * n).reshape(n, 3),
            lambda n: np.arange(3.0 * n).reshape(3, n).T,
            lambda n: np.arange(n).astype(object),
            lambda n: np.arange(n).astype("U5"),
            lambda n: np.empty((n, 0)),
            lambda n: np.broadcast_to(1, n),
            np.array,
        ]
    ),
    st.integers(0, 20) | st.integers(0, 1500),
)


def call(name, *arguments, **optional):
    return st.tuples(
        st.just(name), st.tuples(*arguments), st.fixed_dictionaries({}, optional=optional)
    )


SHARED_CALLS = [
    call("uniform", low=REALS, high=REALS, size=SIZES),
    call("normal", REALS, scale=REALS, size=SIZES),
    call("exponential", scale=REALS, size=SIZES),
    call("gamma", REALS, REALS, SIZES),
    call("bytes", st.integers(-1, 70) | SIZES),
    call("shuffle", ITEMS),
    call("permutation", ITEMS),
    call("choice", ITEMS, size=st.none() | st.integers(0, 20), replace=st.booleans()),
    call("choice", st.just(3), st.integers(0, 9), p=st.just([0.2, 0.3, 0.5])),
    call("beta", st.just(2), st.just(3), size=st.integers(0, 3)),
    call("standard_t", st.just(4)),
]
GENERATOR_CALLS = st.one_of(
    call("random", SIZES, dtype=PRECISIONS),
    call("standard_normal", size=SIZES, dtype=PRECISIONS),
    call("standard_exponential", SIZES, dtype=PRECISIONS, method=st.sampled_from(["zig", "inv"])),
    call("standard_gamma", REALS, size=SIZES, dtype=PRECISIONS),
    call("integers", BOUNDS, high=BOUNDS, size=SIZES, dtype=INTEGER_DTYPES, endpoint=st.booleans()),
    call("shuffle", ITEMS, axis=st.integers(-1, 1)),
    *SHARED_CALLS,
)
SEEDS = st.integers(-1, 2**32) | st.sampled_from(
    [[1], [], np.array([1]), np.array([[5]]), [1, 2**32], np.arange(700), 1.5, "a", True, [[1, 2]]]
)
LEGACY_CALLS = st.one_of(
    *[
        call(name, SIZES)
        for name in ("random", "random_sample", "standard_normal", "rand", "randn")
    ],
    call("rand", *[st.integers(1, 3)] * 3),
    call("rand", *[st.integers(1, 2)] * 7),
    call("rand"),
    call("randn"),
    call("randint", BOUNDS, high=BOUNDS, size=SIZES, dtype=INTEGER_DTYPES),
    call("seed", SEEDS),
    call("get_state", legacy=st.booleans()),
    *SHARED_CALLS,
)


def assert_alike(ours, theirs, name, arguments, keywords):
    results = []
    for generator in (ours, theirs):
        own = copy.deepcopy(arguments)
        results.append((outcome(getattr(generator, name), *own, **keywords), fingerprint(own)))
    assert results[0] == results[1]


@given(seed=st.integers(0, 2**32 - 1), calls=st.lists(GENERATOR_CALLS, min_size=5, max_size=25))
def test_generator(cls, backend, seed, calls):
    ours, theirs = random.Generator(cls(seed)), np.random.Generator(cls(seed))
    for one in calls:
        assert_alike(ours, theirs, *one)
        assert state_of(ours.bit_generator) == state_of(theirs.bit_generator)


@given(seed=st.integers(0, 2**32 - 1), calls=st.lists(LEGACY_CALLS, min_size=5, max_size=25))
def test_random_state(backend, seed, calls):
    ours, theirs = random.RandomState(seed), np.random.RandomState(seed)
    for one in calls:
        assert_alike(ours, theirs, *one)
        assert fingerprint(ours.get_state()) == fingerprint(theirs.get_state())


@given(calls=st.lists(LEGACY_CALLS, min_size=5, max_size=15))
@pytest.mark.parametrize("engine", [xt.Xoshiro256, np.random.MT19937, np.random.PCG64])
def test_random_state_on_other_engines(engine, calls):
    ours, theirs = random.RandomState(engine(1)), np.random.RandomState(engine(1))
    for one in calls:
        assert_alike(ours, theirs, *one)
    assert fingerprint(ours.get_state(False)) == fingerprint(theirs.get_state(False))


@given(calls=st.lists(GENERATOR_CALLS, min_size=5, max_size=15))
def test_generator_on_a_foreign_engine(calls):
    ours, theirs = random.Generator(np.random.PCG64(1)), np.random.default_rng(1)
    for one in calls:
        assert_alike(ours, theirs, *one)


def pairs(cls):
    for ours, theirs in (
        (random.Generator, np.random.Generator),
        (random.RandomState, np.random.RandomState),
    ):
        yield ours(odd_engine(cls)), theirs(odd_engine(cls))


@pytest.mark.parametrize("dtype", INTEGER_TYPES)
def test_integers_at_the_edges_of_each_dtype(cls, backend, dtype):
    low, high = (0, 1) if dtype is bool else (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))
    widths = [0, 1, 2, 999, 2**22 + 1, 2**31, 2**32 - 2, 2**32 - 1, 2**32, (high - low) // 2 + 1]
    ranges = [(low, high), (low + 1, high), (low, high - 1), (low - 1, high), (low, high + 1)]
    ranges += [
        *((low, low + width) for width in widths),
        *((high - width, high) for width in widths),
    ]
    for ours, theirs in pairs(cls):
        name = "integers" if isinstance(ours, random.Generator) else "randint"
        for first, last in ranges:
            for size in (None, 3, 33_001, 300_001 if dtype is bool else 64):
                assert_alike(ours, theirs, name, (first, last + 1, size, dtype), {})


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_long_runs_of_every_sampler(cls, backend, dtype):
    ours, theirs = next(pairs(cls))
    for name in ("random", "standard_normal", "standard_exponential"):
        assert_alike(ours, theirs, name, (2_000_001, dtype), {})
    for shape in (0, 1e-3, 0.5, 1 - 1e-9, 1, 1.01, 2.5, 1e6):
        assert_alike(ours, theirs, "standard_gamma", (shape, 100_001, dtype), {})
    assert state_of(ours.bit_generator) == state_of(theirs.bit_generator)


def test_long_legacy_runs_and_permutations(cls, backend):
    for ours, theirs in pairs(cls):
        for size in (500_001, 500_000, 47, 48, 49, 50, 50):
            assert_alike(ours, theirs, "normal", (1.5, 3, size), {})
            assert_alike(ours, theirs, "permutation", (size,), {})


@pytest.mark.parametrize("state", [ZERO, ONES])
def test_extreme_words(state):
    for ours, theirs in pairs(lambda _: xt.Xoshiro256.from_state(state)):
        for name in ("standard_normal", "standard_exponential", "random"):
            for generator in (ours, theirs):
                generator._bit_generator.state = xt.Xoshiro256.from_state(state).state
            assert_alike(ours, theirs, name, (100,), {})


def test_a_hundred_million_normals_reach_the_tails():
    ours, theirs = random.default_rng(1), np.random.default_rng(1)
    largest = 0
    for _ in range(100):
        values = ours.standard_normal(10**6)
        assert_same_bits(values, theirs.standard_normal(10**6))
        largest = max(largest, values.max())
    assert largest > 5.3
