"""Outputs of every layout, and arguments that must be refused with the state unchanged."""

import array
import collections
import contextlib
import ctypes
import inspect
import math
import mmap
import tracemalloc

import numpy as np
import pytest
from helpers import (
    DRAWS,
    FIXED_WIDTH,
    assert_same_bits,
    each,
    model_of,
    odd_engine,
    outcome,
    state_of,
)

import xotwist as xt


def irregular_arrays(dtype):
    dtype = np.dtype(dtype)
    yield np.zeros((12, 90), dtype)[::2, 1::3]
    yield np.zeros((6, 70), dtype, order="F")
    yield np.zeros(300, dtype)[::-1]
    yield np.zeros((3, 4, 30), dtype).transpose(1, 2, 0)
    yield np.zeros(1 + 300 * dtype.itemsize, np.uint8)[1:].view(dtype)
    yield np.zeros((2, 150), dtype.newbyteorder())
    yield np.zeros((), dtype.newbyteorder())
    yield np.ma.zeros((20, 5), dtype)[::2]


def read_only(values):
    values.flags.writeable = False
    return values


@each(DRAWS)
def test_any_offset_and_no_neighbour(cls, backend, draw):
    expected = draw(odd_engine(cls), 7700)
    for offset in range(8):
        buffer = np.full(7716, 7, draw.dtype)
        out = buffer[offset : offset + 7700]
        assert draw(odd_engine(cls), out=out) is out
        assert_same_bits(out, expected)
        assert np.all(buffer[:offset] == 7) and np.all(buffer[offset + 7700 :] == 7)


@each(DRAWS)
def test_any_layout_gets_the_values_of_a_fresh_array(cls, draw, small_pieces):
    for options in [{}, {"workers": 3}] if draw in FIXED_WIDTH.values() else [{}]:
        for out in irregular_arrays(draw.dtype):
            engine, fresh = odd_engine(cls), odd_engine(cls)
            assert draw(engine, out=out, **options) is out
            assert np.array_equal(out, draw(fresh, out.shape))
            assert state_of(engine) == state_of(fresh)


@pytest.mark.parametrize("dtype", ["float32", ">f4", "float64"])
def test_uniform_takes_the_dtype_of_out(cls, dtype):
    out = cls(1).uniform(out=np.empty(5, dtype))
    assert np.array_equal(out, cls(1).uniform(5, np.dtype(dtype).name))


@each(DRAWS)
def test_sizes(cls, draw):
    assert draw(cls(1), 0).shape == (0,)
    assert draw(cls(1), (2, 0, 3)).shape == (2, 0, 3)
    assert_same_bits(draw(cls(1), ()), np.array(draw(cls(1)), draw.dtype))
    for size in (np.int8(6), [2, 3], (np.uint64(3), 2), np.array([6, 1]), range(2, 4)):
        assert_same_bits(draw(cls(1), size).ravel(), draw(cls(1), 6))


@each(DRAWS)
def test_bad_sizes_and_outputs(cls, draw):
    engine = odd_engine(cls)
    for keywords, error, words in [
        ({"size": -1}, ValueError, "size"),
        ({"size": (2, -1)}, ValueError, "size"),
        ({"size": 2.0}, TypeError, "size"),
        ({"size": "3"}, TypeError, "size"),
        ({"size": 2**58}, (MemoryError, ValueError), None),
        ({"size": 2**70}, (MemoryError, ValueError), None),
        ({"size": (2**40, 2**40)}, (MemoryError, ValueError), None),
        ({"size": range(10**12)}, ValueError, "size"),
        ({"out": [0.0]}, TypeError, "out must be a NumPy array"),
        ({"out": np.empty(3, np.int16)}, TypeError, "out must have dtype"),
        ({"out": np.empty(3, object)}, TypeError, "out must have dtype"),
        ({"out": read_only(np.empty(3, draw.dtype))}, ValueError, "out is read-only"),
        ({"size": 4, "out": np.empty((2, 2), draw.dtype)}, ValueError, "size.*out"),
        ({"size": 3, "workers": 0}, (TypeError, ValueError), "workers"),
        ({"workers": 1.0}, TypeError, "workers"),
        ({"sise": 3}, TypeError, "sise"),
    ]:
        with pytest.raises(error, match=words):
            draw(engine, **keywords)
    assert state_of(engine) == state_of(odd_engine(cls))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        *[(lambda e, a=a: e.gamma(a), ValueError, "shape") for a in (0, -1, math.nan, math.inf)],
        (lambda e: e.gamma(10**400), ValueError, "shape"),
        (lambda e: e.gamma("2"), TypeError, "shape"),
        (lambda e: e.gamma([1, 2]), TypeError, "shape"),
        (lambda e: e.gamma(), TypeError, "shape"),
        (lambda e: e.gamma(2, -1), ValueError, "scale"),
        (lambda e: e.complex_gaussian(variance=-1), ValueError, "variance"),
        (lambda e: e.complex_gaussian(variance=math.nan), ValueError, "variance"),
        (lambda e: e.below(0), ValueError, "n must"),
        (lambda e: e.below(2.5), TypeError, "n must"),
        (lambda e: e.below(2**32 + 1), ValueError, "Generator.integers"),
        (lambda e: e.below(6, 10), TypeError, "positional"),
        *[
            (lambda e, b=b: e.uniform(*b), TypeError, r"takes a size.*Generator\(engine\).uniform")
            for b in ((0, 1), (-1.0, 1.0), (0, np.float64(2)))
        ],
        (lambda e: e.uniform(3, "int32"), TypeError, "dtype"),
        (lambda e: e.uniform(3, "nonsense"), TypeError, "dtype"),
        (lambda e: e.uniform(dtype="float32", out=np.empty(3)), TypeError, "out must"),
        (lambda e: e.uniform(3, size=3), TypeError, "size"),
        (lambda e: e.advance(-1), ValueError, "n must"),
        (lambda e: e.advance(1e3), TypeError, "n must"),
        (lambda e: e.jumped(-1), ValueError, "jumps"),
        (lambda e: e.spawn(-1), ValueError, "n_children"),
        (lambda e: e.shuffle((1, 2)), TypeError, "items"),
        (lambda e: e.shuffle("ab"), TypeError, "items"),
        (lambda e: e.shuffle({0: 1, 1: 0}), TypeError, "items"),
        (lambda e: e.shuffle(np.array(1)), TypeError, "items"),
        (lambda e: e.shuffle(memoryview(b"ab")), TypeError, "items"),
        (lambda e: e.shuffle(read_only(np.arange(3))), ValueError, "read-only"),
        (lambda e: e.shuffle(np.empty((2**40, 0))), ValueError, "at most"),
        (lambda e: e.fill_bytes(b"ab"), ValueError, "read-only"),
        (lambda e: e.fill_bytes(5), TypeError, "buffer"),
        (lambda e: e.fill_bytes(np.empty(3)), TypeError, r"uniform\(out=\)"),
        (lambda e: e.fill_bytes(array.array("f", [0])), TypeError, r"uniform\(out=\)"),
        (lambda e: e.fill_bytes(np.empty(3, object)), TypeError, "object"),
        (lambda e: e.fill_bytes(np.empty(3, "i4,O")), TypeError, "buffer"),
        (lambda e: e.fill_bytes(np.empty(3, bool)), TypeError, "bool"),
    ],
)
def test_bad_parameters(cls, call, error, words):
    engine = odd_engine(cls)
    with pytest.raises(error, match=words):
        call(engine)
    assert state_of(engine) == state_of(odd_engine(cls))


def test_fill_bytes_takes_any_writable_buffer(cls, backend, small_pieces):
    for buffer in [
        bytearray(0),
        bytearray(40_003),
        memoryview(bytearray(40_003))[3:],
        memoryview(bytearray(50))[::2],
        array.array("h", range(21)),
        (ctypes.c_uint32 * 5)(),
        ctypes.create_string_buffer(11),
        mmap.mmap(-1, 100),
        np.zeros(3, "i2,u1"),
        np.zeros((), np.int32),
        np.zeros((5, 7), np.uint16, order="F"),
        np.zeros(30, ">u4")[::3],
    ]:
        engine, model = cls(6), model_of(cls, 6)
        engine.fill_bytes(buffer)
        assert memoryview(buffer).tobytes() == model.bytes(memoryview(buffer).nbytes)
        assert state_of(engine) == model.state()


@pytest.mark.parametrize("length", [0, 1, 2, 33, 1026, 3000])
def test_every_container_is_shuffled_alike(cls, length, small_pieces):
    model, order = model_of(cls, 9), list(range(length))
    model.shuffle(order)
    numbers = np.arange(length * 45).reshape(length, 45)
    for items in [
        list(range(length)),
        collections.deque(range(length)),
        array.array("i", range(length)),
        bytearray(i % 256 for i in range(length)),
        *[numbers[:, 0].astype(dtype) for dtype in ("u1", "i2", "f4", ">i8", "c16", "U3", "O")],
        numbers.copy(),
        numbers.astype("u1")[::-1],
        numbers.copy()[:, 3],
        numbers.copy()[:, ::2],
        np.asfortranarray(numbers),
        np.ma.masked_equal(numbers[:, 0], 45),
    ]:
        before = items.tolist() if isinstance(items, np.ndarray) else list(items)
        engine = cls(9)
        assert engine.shuffle(items) is None
        after = items.tolist() if isinstance(items, np.ndarray) else list(items)
        assert after == [before[i] for i in order]
        assert state_of(engine) == model.state()


def records(shape=12):
    table = np.zeros(shape, [("before", "i2"), ("id", "i4"), ("after", "f8")])
    for name in table.dtype.names:
        table[name].flat = range(table.size)
    return table


@pytest.mark.parametrize("shape", [12, (4, 3)])
@pytest.mark.parametrize("method", ["fill_bytes", "shuffle"])
@pytest.mark.parametrize("view", [np.asarray, np.ma.asarray, lambda a: a.view(np.recarray)])
def test_the_fields_outside_a_view_stay(cls, method, shape, view):
    table = records(shape)
    getattr(cls(1), method)(view(table[["id"]]))
    assert np.array_equal(table[["before", "after"]], records(shape)[["before", "after"]])
    assert not np.array_equal(table["id"], records(shape)["id"])


@pytest.mark.parametrize("method", ["fill_bytes", "shuffle"])
def test_the_fields_outside_a_view_stay_under_streams(method):
    table = records((2, 9))
    getattr(xt.streams(1, "", 0, [1, 2]), method)(table[["id"]])
    assert np.array_equal(table[["before", "after"]], records((2, 9))[["before", "after"]])
    assert not np.array_equal(table["id"], records((2, 9))["id"])


def test_the_fields_outside_a_view_stay_when_it_comes_as_a_memoryview(cls):
    table = records()
    with contextlib.suppress(TypeError, RuntimeError):
        cls(1).fill_bytes(memoryview(table[["id"]]))
    assert np.array_equal(table[["before", "after"]], records()[["before", "after"]])


def hard_masked(shape=(4,)):
    values = np.arange(math.prod(shape)).reshape(shape)
    return np.ma.masked_array(values, values % 3 == 0, hard_mask=True)


@pytest.mark.parametrize("shape", [(4,), (9, 2)])
def test_a_shuffle_loses_nothing_under_a_hard_mask(cls, shape):
    items, order = hard_masked(shape), list(range(shape[0]))
    cls(1).shuffle(items), model_of(cls, 1).shuffle(order)
    assert np.array_equal(items.data, hard_masked(shape).data[order])
    assert np.array_equal(items.mask, hard_masked(shape).mask[order])


@pytest.mark.parametrize("kind", ["Generator", "RandomState"])
@pytest.mark.parametrize("shape", [(12,), (4, 3)])
def test_a_drop_in_shuffles_views_and_masks_as_its_host_does(kind, shape):
    def results(module):
        rng = getattr(module, kind)(np.random.PCG64(1))
        table, masked = records(shape), hard_masked(shape)
        calls = [outcome(rng.shuffle, table[["id"]]), outcome(rng.shuffle, masked)]
        return calls, table.tolist(), masked.data.tolist(), masked.mask.tolist()

    assert results(xt.random) == results(np.random)


def test_a_deque_is_shuffled_without_reaching_into_its_middle(cls):
    class Watched(collections.deque):
        def __getitem__(self, *arguments):
            raise AssertionError("this takes time in proportion to the length")

        __setitem__ = __getitem__

    items, order = Watched(range(999), maxlen=999), list(range(999))
    cls(1).shuffle(items), model_of(cls, 1).shuffle(order)
    assert list(items) == order


@each(DRAWS)
def test_a_fill_needs_little_other_memory(cls, draw, one_thread):
    dtype = np.dtype(draw.dtype)
    for out in (np.empty(500_000, dtype), np.empty(500_000, dtype.newbyteorder())):
        tracemalloc.start()
        draw(cls(1), out=out)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 10**6


@pytest.mark.large
def test_a_count_past_two_to_the_31(cls):
    buffer = np.zeros(2**31 + 24, np.uint8)
    engine = cls(1)
    engine.fill_bytes(buffer)
    skipped = cls(1).advance(2**31 // model_of(cls, 1).word_size)
    tail = bytearray(24)
    skipped.fill_bytes(tail)
    assert buffer[2**31 :].tobytes() == tail
    assert engine == skipped


def test_fast_methods_show_the_parameters_of_the_general_ones(cls):
    for name in [*(draw.method for draw in DRAWS.values()), "shuffle", "fill_bytes"]:
        fast = inspect.signature(getattr(cls(1), name))
        general = inspect.signature(getattr(xt.Engine, name).__get__(cls(1)))
        assert inspect.ismethoddescriptor(getattr(cls, name))
        assert [(p.name, p.kind, p.default) for p in fast.parameters.values()] == [
            (p.name, p.kind, p.default) for p in general.parameters.values()
        ]
