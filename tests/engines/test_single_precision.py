"""In single precision the values are the double ones rounded, and the stream moves alike."""

import math

import numpy as np
import pytest
from helpers import ONES, ZERO, assert_same_bits, odd_engine

import xotwist as xt


@pytest.mark.parametrize(
    ("name", "dtype", "options"),
    [("gaussian", "f4", {}), ("phase", "f4", {}), ("complex_gaussian", "c8", {"variance": 0.3})],
)
def test_the_values_are_rounded(cls, name, dtype, options, backend):
    narrow, wide = (getattr(odd_engine(cls), name) for _ in range(2))
    for size in (1, 7, 513, 100_001):
        assert_same_bits(narrow(size, dtype, **options), wide(size, **options).astype(dtype))
    for out in (np.empty(9, dtype), np.empty((3, 4), np.dtype(dtype).newbyteorder()).T):
        assert np.array_equal(narrow(out=out, **options), wide(out.shape, **options).astype(dtype))
    single = narrow(dtype=dtype, **options)
    assert type(single) in (float, complex) and single == np.array(wide(**options), dtype).item()
    assert narrow.__self__ == wide.__self__


@pytest.mark.parametrize("state", [ONES, ZERO])
def test_a_phase_stays_inside_its_range(state):
    phase = xt.Xoshiro256.from_state(state).phase(dtype=np.float32)
    assert math.pi - 3e-7 < abs(phase) < math.pi
