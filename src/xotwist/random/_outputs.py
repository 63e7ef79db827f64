"""The `out=` and `dtype=` that we add to Generator, checked as NumPy checks its own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arguments


def real_dtype(dtype: Any) -> np.dtype[Any]:
    checked: np.dtype[Any] = np.dtype(dtype)
    if checked not in (np.float64, np.float32):
        raise TypeError(f"dtype must be float64 or float32, not {checked!r}")
    return checked


def output(size: Any, dtype: np.dtype[Any], out: Any, parameter_shape: tuple[int, ...] = ()) -> Any:
    """Return `out` or a new array, with a shape to which the parameters broadcast."""
    if out is None:
        out = np.empty(parameter_shape if size is None else size, dtype)
    else:
        flags = _arguments.writable_array(out, "out").flags
        if not (flags.forc and flags.aligned and out.dtype.isnative):
            raise ValueError("out must be contiguous, aligned and in the machine's byte order")
        _arguments.output(size, out, dtype)
    if np.broadcast_shapes(parameter_shape, out.shape) != out.shape:
        raise ValueError(f"parameters of shape {parameter_shape} do not fit shape {out.shape}")
    return out


def in_memory_order(out: NDArray[Any]) -> NDArray[Any]:
    """Return a C-contiguous view. NumPy fills a Fortran-ordered array in memory order."""
    array = np.asarray(out)
    return array if array.flags.c_contiguous else array.T


def parameter(value: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Return a copy in `dtype`, which stays as it is even if `value` is also the output."""
    try:
        with np.errstate(over="raise"):
            return np.asarray(value, np.float64).astype(dtype)
    except FloatingPointError:
        raise ValueError(f"a parameter is too large for {dtype}") from None
