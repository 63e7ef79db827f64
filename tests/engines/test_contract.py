"""One stream: what every draw promises, on every engine and backend."""

import math

import numpy as np
import pytest
from helpers import (
    DRAWS,
    FIXED_WIDTH,
    ONES,
    ZERO,
    assert_same_bits,
    each,
    model_of,
    odd_engine,
    state_of,
    twister_giving,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import xotwist as xt

# Vectors, gamma batches, MT blocks, the brief fill, and xoshiro blocks of each width of value.
EDGES = [4, 8, 16, 32, 64, 312, 624, 960, 1024, 1248, 1920, 2048, 3840, 7680, 11520, 15360]
LENGTHS = sorted({0, 1, 2, 6} | {edge + step for edge in EDGES for step in (-1, 0, 1)})


def assert_near_model(values, expected, draw):
    expected = np.array(expected, draw.dtype)
    if draw.tolerance:
        np.testing.assert_allclose(values.view(float), expected.view(float), draw.tolerance)
    else:
        assert_same_bits(values, expected)


@each(DRAWS)
def test_a_fill_equals_the_model(cls, backend, draw):
    engine, model = cls(2026), model_of(cls, 2026)
    assert_near_model(draw(engine, 8000), [draw.model(model) for _ in range(8000)], draw)
    assert state_of(engine) == model.state()


@each(DRAWS)
@pytest.mark.parametrize("odd", [False, True], ids=["even", "odd"])
def test_a_fill_equals_single_draws_at_every_boundary(cls, backend, draw, odd):
    start = odd_engine(cls) if odd else cls(11)
    singly, singles = start.copy(), []
    for length in LENGTHS:
        singles += [draw(singly) for _ in range(length - len(singles))]
        engine = start.copy()
        assert_same_bits(draw(engine, length), np.array(singles, draw.dtype))
        assert state_of(engine) == state_of(singly)


@each(DRAWS)
def test_two_fills_equal_one(cls, backend, draw):
    whole = cls(5)
    expected = draw(whole, 600_001)
    for first in (1, 3841, 30_720, 245_759, 245_761, 491_521):
        engine = cls(5)
        parts = draw(engine, first), draw(engine, len(expected) - first)
        assert_same_bits(np.concatenate(parts), expected)
        assert state_of(engine) == state_of(whole)


@settings(max_examples=30)
@given(
    seed=st.integers(0, 2**32 - 1),
    calls=st.lists(
        st.tuples(
            st.sampled_from([*DRAWS, "bytes", "advance", "shuffle"]),
            st.integers(0, 40) | st.integers(0, 4500),
        ),
        max_size=8,
    ),
)
def test_any_mix_of_calls_follows_the_model(cls, backend, seed, calls):
    engine, model = cls(seed), model_of(cls, seed)
    for name, count in calls:
        if name == "bytes":
            buffer = bytearray(count)
            engine.fill_bytes(buffer)
            assert buffer == model.bytes(count)
        elif name == "advance":
            engine.advance(count)
            model.bytes(count * model.word_size)
        elif name == "shuffle":
            ours, expected = list(range(count)), list(range(count))
            engine.shuffle(ours)
            model.shuffle(expected)
            assert ours == expected
        else:
            draw = DRAWS[name]
            assert_near_model(draw(engine, count), [draw.model(model) for _ in range(count)], draw)
        assert state_of(engine) == model.state()


@each(DRAWS)
def test_the_general_method_equals_the_fast_one(cls, draw):
    general, fast = cls(3), cls(3)
    for size in (None, 0, (), 5, (3, 700)):
        value = getattr(xt.Engine, draw.method)(general, size=size, **draw.arguments)
        expected = draw(fast, size)
        assert type(value) is type(expected)
        assert_same_bits(value, expected)
    assert general == fast


@each(DRAWS)
def test_a_single_draw_is_a_python_number(cls, draw):
    assert type(draw(cls(1))) is type(draw.dtype(0).item())


@each(FIXED_WIDTH)
@pytest.mark.parametrize("workers", [2, 3, 7, -1])
def test_workers_change_nothing(cls, draw, workers, small_pieces):
    for start in (cls(8), odd_engine(cls)):
        for size in (None, 0, 1, 2, 15, 16, 17, 1001, (7, 190)):
            serial, threaded = start.copy(), start.copy()
            assert_same_bits(draw(threaded, size, workers=workers), draw(serial, size))
            assert state_of(threaded) == state_of(serial)


@pytest.mark.parametrize("length", [0, 7, 64, 1001, 1004])
def test_workers_change_no_byte(cls, length, small_pieces):
    serial, threaded = odd_engine(cls), odd_engine(cls)
    expected, actual = bytearray(length), bytearray(length)
    serial.fill_bytes(expected)
    threaded.fill_bytes(actual, workers=3)
    assert actual == expected
    assert state_of(threaded) == state_of(serial)


def test_workers_at_full_size(cls):
    serial, threaded = odd_engine(cls), odd_engine(cls)
    assert_same_bits(threaded.uniform(13_000_001, workers=3), serial.uniform(13_000_001))
    assert state_of(threaded) == state_of(serial)


@each(DRAWS)
def test_extreme_words_stay_inside_the_support(backend, draw):
    low, high = {
        "uniform": (0, 1),
        "below": (0, 1000),
        "bit": (0, 2),
        "phase": (-math.pi, math.pi),
        "gamma": (0, math.inf),
    }.get(draw.method, (-math.inf, math.inf))
    starts = [xt.Xoshiro256.from_state(state) for state in (ZERO, ONES)]
    starts += [twister_giving([word] * 20) for word in (0, 2**32 - 1)]
    for start in starts:
        for size in (None, 9, 4000):
            values = draw(start.copy(), size)
            assert np.all(np.isfinite(values))
            assert np.all((low <= np.real(values)) & (np.real(values) < high))


def test_the_largest_word(backend):
    ones = xt.Xoshiro256.from_state(ONES)
    assert ones.copy().next_u64() == 2**64 - 1
    assert ones.copy().uniform(8000, "float32")[0] == np.float32(0.99999994) < 1
    assert ones.copy().uniform(8000)[0] == 1 - 2**-53
    for n in (1, 3, 2**31 + 1, 2**32 - 1, 2**32):
        assert ones.copy().below(n) == n - 1


def test_numpy_draws_the_same_stream(cls):
    generator, model = np.random.Generator(cls(4)), model_of(cls, 4)
    assert generator.random() == model.uniform()
    assert generator.random(dtype=np.float32) == model.uniform32()
    assert generator.integers(2**64, dtype=np.uint64) == model.next_u64()
    assert generator.bit_generator.next_u32() == model.next_u32()
    assert generator.bit_generator.random_raw() == model.word()
    raw = generator.bit_generator.random_raw(3)
    assert_same_bits(raw, np.array([model.word() for _ in range(3)], np.uint64))
    assert generator.bit_generator.random_raw((2, 3), output=False) is None
    model.bytes(6 * model.word_size)
    interface = generator.bit_generator.ctypes
    assert interface.next_double(interface.state) == model.uniform()
    interface = generator.bit_generator.cffi
    assert interface.next_uint64(interface.state) == model.next_u64()
