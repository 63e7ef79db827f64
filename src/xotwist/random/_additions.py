"""Our `out`, `dtype` and `workers`, for the calls that the fast methods pass on.

Those are calls with a mistake, with unusual parameters, or on another bit generator. NumPy draws
them, on one thread.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arguments
from .._binding import workers
from .._binding.methods import FastMethod
from .._hosts.numpy import own
from .._signals import reraise_if_from_handler

_PIECE = 2**16  # values that NumPy makes at a time for an `out`


def _host(name: str) -> Any:
    return getattr(own.Generator, name)


def call_with_additions(method: FastMethod, generator: Any, /, *args: Any, **kwargs: Any) -> Any:
    workers.checked(kwargs.pop("workers", None))
    out = kwargs.pop("out", None) if "out" in method.additions else None
    dtype = _real_dtype(kwargs.pop("dtype", np.float64)) if "dtype" in method.additions else None
    if out is None and (dtype is None or dtype == np.float64):
        return _host(method.name)(generator, *args, **kwargs)
    given = method.arguments_by_name(args, kwargs)
    size = given.pop("size")
    if dtype is None:
        return _integers(generator, size, out, **given)
    # An empty draw raises whatever NumPy raises for these parameters.
    parameters = [np.array(value, np.float64) for value in given.values()]
    shape = np.broadcast_shapes(*(parameter.shape for parameter in parameters))
    _host(method.name)(generator, *given.values(), size=(0, *shape))
    filled = _output(size, dtype, out, shape)
    if method.name == "gamma" and not filled.flags.c_contiguous:
        raise ValueError("out must be C-contiguous, as for NumPy's standard_gamma")
    fill = _fill_float64 if dtype == np.float64 else _fill_float32
    fill(generator, method.name, parameters, np.asarray(filled))
    return filled.item() if size is None and out is None and not filled.ndim else filled


def _real_dtype(dtype: Any) -> np.dtype[Any]:
    checked: np.dtype[Any] = np.dtype(dtype)
    if checked not in (np.float64, np.float32):
        raise TypeError(f"dtype must be float64 or float32, not {checked!r}")
    return checked


def _output(size: Any, dtype: np.dtype[Any], out: Any, parameter_shape: tuple[int, ...]) -> Any:
    """Return `out` or a new array, checked as NumPy checks its own `out`."""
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


def _in_memory_order(array: NDArray[Any], out: NDArray[Any]) -> NDArray[Any]:
    """NumPy fills a Fortran-ordered array in memory order."""
    return array if out.flags.c_contiguous else array.T


def _fill_float64(
    generator: Any, name: str, parameters: list[NDArray[Any]], out: NDArray[Any]
) -> None:
    """By NumPy's own method, so that the values round as its plain call's do."""
    spread = [
        _in_memory_order(np.broadcast_to(values, out.shape), out).flat if values.ndim else values
        for values in parameters
    ]
    flat = _in_memory_order(out, out).reshape(-1)
    for first in range(0, flat.size, _PIECE):
        piece = slice(first, first + _PIECE)
        given = [values[piece] if isinstance(values, np.flatiter) else values for values in spread]
        flat[piece] = _host(name)(generator, *given, size=len(flat[piece]))


def _fill_float32(
    generator: Any, name: str, parameters: list[NDArray[Any]], out: NDArray[Any]
) -> None:
    try:
        with np.errstate(over="raise", invalid="ignore", under="ignore"):
            *first, last = (values.astype(np.float32) for values in parameters)
            scale = (
                (parameters[1] - parameters[0]).astype(np.float32) if name == "uniform" else last
            )
    except FloatingPointError as error:
        reraise_if_from_handler(error)
        raise ValueError("a parameter is too large for float32") from None
    standard = _host("random" if name == "uniform" else f"standard_{name}")
    standard(generator, *(first if name == "gamma" else ()), dtype=np.float32, out=out)
    with np.errstate(all="ignore"):
        out *= scale
        if name in ("uniform", "normal"):
            out += first[0]
        if name == "uniform":  # rounding can reach `high`
            np.copyto(out, np.nextafter(last, first[0]), where=(out >= last) & (first[0] < last))


def _integers(
    generator: Any, size: Any, out: Any, low: Any, high: Any, dtype: Any, endpoint: Any
) -> Any:
    bounds = np.broadcast_shapes(np.shape(low), np.shape(high))
    array = np.asarray(_output(size, np.dtype(dtype), out, bounds))
    target = array if bounds else _in_memory_order(array, array)
    target[...] = _host("integers")(generator, low, high, target.shape, dtype, endpoint)
    return out
