"""What the tests of .npz files share."""

import contextlib
import io
import struct
import tracemalloc

import numpy as np
from saved_generators import used

import xotwist as xt


def saved(study):
    xt.save(file := io.BytesIO(), study, format="npz")
    return file.getvalue()


def loaded(data):
    return xt.load(io.BytesIO(data), format="npz")


def contents(value):
    """Everything that must be kept, in a form that == compares exactly."""
    if isinstance(value, dict):
        return [(key, contents(item)) for key, item in value.items()]
    if isinstance(value, list):
        return list(map(contents, value))
    if isinstance(value, np.ndarray | np.generic):
        # A dtype is equal to its twin, such as longlong to int64, and .npy has one name for both.
        cls = type(value) if isinstance(value, np.ndarray) else np.generic
        return cls, value.dtype, value.shape, bits(np.asarray(value))
    return type(value), struct.pack("d", value) if type(value) is float else value


def bits(array):
    """Without the padding of structs and of x86's long doubles."""
    if array.dtype.names is not None:
        return [bits(array[name]) for name in array.dtype.names]
    return repr(array.tolist()) if array.dtype.char in "gG" else array.tobytes()


def example():
    trials = used(xt.streams(2026, "ber", 3, range(4)))
    x = np.asfortranarray(np.arange(6, dtype=">f4").reshape(2, 3))
    shards = [{"trials": trials, "x": x, "best": float("inf"), "count": np.int16(-3)}]
    return {"step": 40, "shards": shards, "x": x, "engine": used(xt.Xoshiro256(2026))}


@contextlib.contextmanager
def at_most(size):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < size
    finally:
        tracemalloc.stop()
