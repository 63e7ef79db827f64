"""Any number of threads gives the serial call's values and final state, for every draw."""

import numpy as np
import pytest
from distribution_cases import CASES, HAS_NARROW_LONG, fast_cases
from helpers import BIT_GENERATORS, DRAWS, Pair, assert_same_bits, odd_engine, state_of

import xotwist as xt
from xotwist import random
from xotwist._binding import lib, native, workers

JUMPING = [np.random.PCG64, np.random.MT19937, xt.Xoshiro256, np.random.Philox, np.random.PCG64DXSM]
COUNTS = (1, 2, 3, 8, 64)
KINDS = pytest.mark.parametrize("kind", ["Generator", "RandomState"])


@pytest.fixture(autouse=True)
def the_default_comes_back():
    yield
    workers.choose(None)


def totals():
    so_far = lib.xt_threads_so_far()
    return np.array([so_far.shared_fills, so_far.joins, so_far.failed_joins])


def assert_equals_numpy(pair, count, name, *arguments, **keywords):
    """Returns what the call added to the totals."""
    workers.choose(count)
    lib.xt_forget_busy_cores()
    before, passed_on = totals(), native.passed_on()
    values = getattr(pair.ours, name)(*arguments, **keywords)
    assert_same_bits(values, getattr(pair.theirs, name)(*arguments, **keywords))
    pair.assert_same_state()
    assert native.passed_on() == passed_on
    return totals() - before


@KINDS
@pytest.mark.parametrize("name", CASES)
def test_every_distribution(kind, name, small_pieces):
    shared = 0
    for i, parameters in enumerate(fast_cases(kind, name)):
        pair = Pair(kind, lambda i=i: JUMPING[i % 5](i), odd=True)
        for count, size in [(2, 16_385), (3, 12_288), (8, 20_479), (64, 33_001)]:
            shared += assert_equals_numpy(pair, count, name, *parameters, size=size)[0]
    assert shared > 0


@KINDS
@pytest.mark.parametrize(
    "call",
    [
        *[("standard_normal",), ("standard_cauchy",), ("gamma", 0.3), ("gamma", 4)],
        *[("f", 2, 2), ("f", 9, 9), ("f", 1, 1), ("beta", 4, 4), ("poisson", 4)],
        *[("hypergeometric", 15, 15, 5), ("logseries", 0.9), ("dirichlet", [4] * 7)],
    ],
    ids=str,
)
def test_joins_seldom_fail(kind, call):
    pair = Pair(kind, lambda: np.random.MT19937(1), odd=True)
    shared, joins, failed = assert_equals_numpy(pair, 3, *call, size=200_001)
    assert shared and failed <= joins / 4


@KINDS
@pytest.mark.parametrize("bit_generator", BIT_GENERATORS)
@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "u4", "i8"])
def test_integers(kind, bit_generator, dtype, small_pieces):
    pair = Pair(kind, lambda: bit_generator(1), odd=True)
    name = "integers" if kind == "Generator" else "randint"
    highs = {"?": [1, 2], "u1": [3, 200, 256], "i2": [1000, 2**15], "u4": [1000, 3 << 30, 2**32]}
    for high in highs.get(dtype, [1, 1000, 2**32, 3 << 61]):
        for count, size in [(2, 40_001), (3, 40_002), (8, 40_003), (64, 100_000)]:
            assert_equals_numpy(pair, count, name, 0, high, size, dtype)


@pytest.mark.parametrize("bit_generator", JUMPING)
def test_float32_with_and_without_a_half_word_waiting(bit_generator, small_pieces):
    pair = Pair("Generator", lambda: bit_generator(1))
    for size in (30_000, 30_001, 30_001, 30_002):
        for name in ("random", "standard_normal", "standard_exponential"):
            assert_equals_numpy(pair, 3, name, size, "f4")
        for shape in (0.3, 2.5):
            assert_equals_numpy(pair, 3, "standard_gamma", shape, size, "f4")


RAMP = np.linspace(0, 1, 50_001)


@KINDS
@pytest.mark.parametrize(
    "call",
    [
        ("normal", RAMP, 1 + RAMP),
        ("uniform", RAMP[::100, None], 2 + RAMP[:99]),
        ("gamma", 2.5, RAMP[::-1]),
        ("gamma", 5 * RAMP, RAMP),
        ("chisquare", 0.1 + 5 * RAMP),
        ("poisson", 30 * RAMP),
        ("binomial", 100, RAMP),
        ("hypergeometric", (40 * RAMP).astype(int), 30, 12),
        ("choice", 1000, 50_001),
        ("choice", [1.5, 2.5, 4], 50_001, True, [0.2, 0.3, 0.5]),
        ("dirichlet", [0.5, 0.5, 0.5], 20_001),
        ("dirichlet", [1, 0.2, 3], 20_001),
        ("dirichlet", [0.05, 0.01, 0.09], 20_001),
        ("dirichlet", [2] * 999, 100),
        ("multinomial", 20, [0.1, 0, 0.5, 0.4], 20_001),
        ("multinomial", 1000, [0.1, 0.2, 0.3, 0.4], 20_001),
        ("multivariate_normal", [0, 0], np.eye(2), 20_001),
        ("bytes", 200_001),
    ],
    ids=lambda call: call[0],
)
def test_arrays_of_parameters_and_rows(kind, call, small_pieces):
    for bit_generator, count in zip(JUMPING, COUNTS, strict=True):
        pair = Pair(kind, lambda b=bit_generator: b(1), odd=True)
        assert bool(assert_equals_numpy(pair, count, *call)[0]) == (count > 1)


def test_rows_from_an_urn(small_pieces):
    pair, name = (
        Pair("Generator", lambda: np.random.PCG64(1), odd=True),
        "multivariate_hypergeometric",
    )
    for count in COUNTS:
        for sample in (0, 5, 100, 900, 1000):
            assert_equals_numpy(pair, count, name, [500, 0, 300, 150, 50], sample, 9001)
        assert not assert_equals_numpy(pair, count, name, [50, 30], 9, 9001, "count").any()


def test_an_invalid_parameter_is_found_in_any_part(small_pieces):
    pair = Pair("Generator", lambda: np.random.PCG64(1))
    workers.choose(3)
    for place in (0, 3124, 3125, 3126, 25_000, 50_000):
        scales = RAMP.copy()
        scales[place] = -1
        assert pair.alike("normal", 0, scales) is ValueError


@pytest.mark.skipif(HAS_NARROW_LONG, reason="NumPy refuses so many trials")
def test_the_binomials_cache_is_as_after_the_serial_fill(small_pieces):
    pair, n, p = Pair("RandomState", lambda: np.random.MT19937(1)), 10**12, 1e-11
    for _ in range(2):
        assert_equals_numpy(pair, 3, "multinomial", n, [p, 1 - p], 200_000)
        assert_equals_numpy(pair, 3, "binomial", n, p, 200_000)
        pair.fast("binomial", 5, 0.5)
        assert_equals_numpy(pair, 3, "binomial", n, p, 200_000)


@KINDS
@pytest.mark.parametrize(
    "call",
    [("random",), ("standard_normal",), ("gamma", 2.5), ("standard_cauchy",), ("poisson", 100)],
    ids=str,
)
def test_sizes_around_each_threshold(kind, call):
    """With the usual settings. A second thread pays from some size, and more at multiples."""
    pair = Pair(kind, lambda: np.random.MT19937(1), odd=True)
    alone, shared = 1, 2**20
    while shared - alone > 1:
        size = (alone + shared) // 2
        is_shared = assert_equals_numpy(pair, 2, *call, size=size)[0]
        alone, shared = (alone, size) if is_shared else (size, shared)
    assert 1000 < shared < 100_000
    for count in COUNTS:
        for size in (shared, shared * 3 // 2, shared * 4):
            for step in (-1, 0, 1):
                assert_equals_numpy(pair, count, *call, size=size + step)


@KINDS
def test_lengths_around_a_join(kind, small_pieces):
    small_pieces.longest_stretch = 256
    pair = Pair(kind, lambda: np.random.PCG64(1))
    for size in range(4000, 4300):
        assert assert_equals_numpy(pair, 2, "standard_normal", size)[1]


@KINDS
@pytest.mark.parametrize("call", [("f", 5, 7), ("poisson", 4), ("beta", 2, 3)], ids=str)
def test_joins_that_fail(kind, call, small_pieces):
    small_pieces.longest_lead_in = 0
    pair, failed = Pair(kind, lambda: np.random.PCG64(1), odd=True), 0
    # A join can fail only while two threads run at once, which a busy machine makes rare.
    for count in [2, 8] * 500:
        if (failed := failed + assert_equals_numpy(pair, count, *call, size=200_000)[2]) > 10:
            return
    pytest.fail("no join failed")


@pytest.mark.parametrize("shape", [0.3, 1, 1.7, 2.5, 7.5])
def test_the_engines_gamma(cls, shape, small_pieces):
    threaded, serial, before = odd_engine(cls), odd_engine(cls), totals()
    for count in COUNTS:
        assert_same_bits(
            threaded.gamma(shape, 2, 90_001, workers=count),
            serial.gamma(shape, 2, 90_001, workers=1),
        )
        assert state_of(threaded) == state_of(serial)
    assert (totals() - before)[1]


def test_where_threads_cannot_serve_one_does(small_pieces):
    pair = Pair("Generator", lambda: np.random.SFC64(1))
    assert not assert_equals_numpy(pair, 4, "normal", 1, 2, 50_000).any()
    assert not assert_equals_numpy(pair, 4, "poisson", 5).any()


def test_the_caller_does_the_work_if_no_thread_starts(small_pieces):
    usual, before = small_pieces.stack_bytes, totals()
    small_pieces.stack_bytes = 2**60
    try:
        pair = Pair("Generator", lambda: np.random.PCG64(1), odd=True)
        for call in [("random", 100_000), ("standard_cauchy", 100_000), ("poisson", RAMP)]:
            assert_equals_numpy(pair, 8, *call)
        gaussians = DRAWS["gaussian"](xt.streams(1, "", 0, range(9)), 999, workers=3)
    finally:
        small_pieces.stack_bytes = usual
    assert not (totals() - before).any()
    assert_same_bits(gaussians, xt.streams(1, "", 0, range(9)).gaussian(999, workers=1))


def test_a_count_in_the_call_wins(small_pieces):
    for default, asked in [(1, 2), (2, 1)]:
        workers.choose(default)
        before = totals()
        random.default_rng(1).random(10_000, workers=asked)
        assert (totals() - before)[0] == (asked > 1)


@pytest.mark.parametrize("count", [0, -2, 1.0, "2"])
def test_a_bad_count_of_workers(count):
    generator = random.default_rng(1)
    for call in (
        lambda **how: generator.poisson([1, 2], **how),
        lambda **how: generator.integers(5, **how),
        xt.install,
    ):
        with pytest.raises((TypeError, ValueError), match="workers"):
            call(workers=count)
    assert generator.bit_generator.state == np.random.PCG64(1).state
    assert not xt.is_installed()
