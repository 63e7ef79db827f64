"""workers= gives the serial call's values and final state, for every distribution."""

import numpy as np
import pytest
from distribution_cases import CASES
from helpers import BIT_GENERATORS, DRAWS, Pair, assert_same_bits, odd_engine, state_of

import xotwist as xt
from xotwist import random
from xotwist._binding import lib

JUMPING = [np.random.PCG64, xt.Xoshiro256, np.random.PCG64DXSM]
# Their values take a fixed number of like draws, so a thread that starts out of step stays so.
SELDOM_IN_STEP = {"standard_cauchy", "hypergeometric"}


def totals():
    so_far = lib.xt_threads_so_far()
    return np.array([so_far.started, so_far.joins, so_far.failed_joins])


def assert_equals_numpy(pair, workers, name, *arguments, **keywords):
    values = getattr(pair.ours, name)(*arguments, workers=workers, **keywords)
    assert_same_bits(values, getattr(pair.theirs, name)(*arguments, **keywords))
    pair.assert_same_state()


@pytest.mark.parametrize("name", CASES)
def test_every_distribution(name, small_pieces):
    before = totals()
    for i, parameters in enumerate(CASES[name]):
        pair = Pair("Generator", lambda i=i: JUMPING[i % 3](i), odd=True)
        for workers, size in [(2, 16_385), (3, 24_576), (7, 20_479), (64, 66_001)]:
            assert_equals_numpy(pair, workers, name, *parameters, size=size)
    started, joins, failed = totals() - before
    assert started > 0
    assert failed <= joins / 4 or name in SELDOM_IN_STEP


@pytest.mark.parametrize("bit_generator", BIT_GENERATORS)
@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "u4", "i8"])
def test_integers(bit_generator, dtype, small_pieces):
    pair = Pair("Generator", lambda: bit_generator(1), odd=True)
    highs = {"?": [1, 2], "u1": [3, 200, 256], "i2": [1000, 2**15], "u4": [1000, 3 << 30, 2**32]}
    for high in highs.get(dtype, [1, 1000, 2**32, 3 << 61]):
        for workers, size in [(2, 40_001), (3, 40_002), (7, 40_003), (64, 100_000)]:
            assert_equals_numpy(pair, workers, "integers", 0, high, size, dtype)


@pytest.mark.parametrize("bit_generator", JUMPING)
def test_float32_with_and_without_a_half_word_waiting(bit_generator, small_pieces):
    pair = Pair("Generator", lambda: bit_generator(1))
    for size in (30_000, 30_001, 30_001, 30_002):
        for name in ("random", "standard_normal", "standard_exponential"):
            assert_equals_numpy(pair, 3, name, size, "f4")
        assert_equals_numpy(pair, 3, "standard_gamma", 2.5, size, "f4")


def test_lengths_around_a_join(small_pieces):
    """A stretch is 2048 words, and so a little fewer normals."""
    for size in range(16 * 1990, 16 * 2020, 1):
        assert_equals_numpy(
            Pair("Generator", lambda: np.random.PCG64(1)), 2, "standard_normal", size
        )


@pytest.mark.parametrize(
    ("name", "parameters"), [("f", (5, 7)), ("poisson", (4,)), ("beta", (2, 3))]
)
def test_joins_that_fail(name, parameters, small_pieces):
    small_pieces.lead_in_values = 0
    before = totals()
    pair = Pair("Generator", lambda: np.random.PCG64(1), odd=True)
    # A join can fail only while two threads run at once, which a busy machine makes rare.
    for workers in [2, 7] * 500:
        assert_equals_numpy(pair, workers, name, *parameters, size=200_000)
        if (totals() - before)[2] > 10:
            return
    pytest.fail("no join failed")


@pytest.mark.parametrize("shape", [0.3, 1, 1.7, 2.5, 7.5])
def test_the_engines_gamma(cls, shape, small_pieces):
    threaded, serial = odd_engine(cls), odd_engine(cls)
    for workers in (2, 3, 7, 64):
        assert_same_bits(
            threaded.gamma(shape, 2, 90_001, workers=workers), serial.gamma(shape, 2, 90_001)
        )
        assert state_of(threaded) == state_of(serial)


def test_the_usual_settings():
    pair, before = Pair("Generator", lambda: np.random.PCG64(1), odd=True), totals()
    for name, *parameters in [("standard_normal",), ("gamma", 2.5), ("poisson", 100), ("random",)]:
        assert_equals_numpy(pair, 2, name, *parameters, size=3_000_001)
    started, joins, failed = totals() - before
    assert started >= 4 and joins > 40 and failed == 0


def test_where_threads_cannot_serve_one_does(small_pieces):
    before = totals()
    for bit_generator in (np.random.SFC64, np.random.MT19937):
        assert_equals_numpy(
            Pair("Generator", lambda b=bit_generator: b(1)), 4, "normal", 1, 2, 50_000
        )
    pair = Pair("Generator", lambda: np.random.PCG64(1))
    assert_equals_numpy(pair, 4, "poisson", np.arange(50_000))
    assert_equals_numpy(pair, 4, "poisson", 5)
    assert_equals_numpy(pair, 4, "normal", 1, np.inf, 50_000)
    assert not (totals() - before).any()


def test_the_others_finish_if_no_thread_starts(small_pieces):
    usual, before = small_pieces.stack_bytes, totals()
    small_pieces.stack_bytes = 2**60
    try:
        pair = Pair("Generator", lambda: np.random.PCG64(1), odd=True)
        for name in ("random", "standard_normal"):
            assert_equals_numpy(pair, 7, name, 100_000)
        gaussians = DRAWS["gaussian"](xt.streams(1, "", 0, range(9)), 999, workers=3)
    finally:
        small_pieces.stack_bytes = usual
    assert_same_bits(gaussians, xt.streams(1, "", 0, range(9)).gaussian(999))
    started, joins, _ = totals() - before
    assert started == 0 < joins


@pytest.mark.parametrize("workers", [0, -2, 1.0, "2", None])
def test_a_bad_count_of_workers(workers):
    generator = random.default_rng(1)
    for call in (
        lambda **how: generator.poisson([1, 2], **how),
        lambda **how: generator.integers(5, **how),
    ):
        with pytest.raises((TypeError, ValueError), match="workers"):
            call(workers=workers)
    assert generator.bit_generator.state == np.random.PCG64(1).state
