"""Checks of users' arguments, with messages that name the argument and what it accepts."""

import math
import numbers
import operator
import os
from collections.abc import Sequence
from typing import IO, Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._signals import reraise_if_from_handler

Size: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Integers: TypeAlias = Sequence[int | np.integer[Any]] | NDArray[np.integer[Any]]
File: TypeAlias = str | os.PathLike[str] | IO[str]


def integer(value: Any, name: str, low: int | None = 0, high: int | None = None) -> int:
    """Return `value` as an int from `low` to `high`, where None sets no limit."""
    try:
        number = operator.index(value)
    except TypeError as error:
        reraise_if_from_handler(error)
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if (low is not None and number < low) or (high is not None and number > high):
        accepted = f"at least {low}" if high is None else f"from {low} to {high}"
        raise ValueError(f"{name} must be {accepted}, not {shown(number)}")
    return number


def shown(number: float) -> str:
    is_huge = isinstance(number, int) and number.bit_length() > 256
    return f"a {int(number).bit_length()}-bit number" if is_huge else str(number)


def real(value: Any, name: str) -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be one real number, not {type(value).__name__}")
    try:
        return float(value) + 0.0  # which turns -0.0 into 0.0
    except OverflowError as error:
        reraise_if_from_handler(error)
        return math.inf


def is_sequence(value: object) -> bool:
    """Whether `value` could be a sequence of numbers. Text and bytes are not."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)


def words(values: Any, name: str, bits: int, count: int | None = None) -> NDArray[Any]:
    """Return a new array of the unsigned `bits`-bit integers in `values`."""
    if not is_sequence(values):
        raise TypeError(f"{name} must be a sequence of integers, not {type(values).__name__}")
    if count is not None and len(values) != count:
        raise ValueError(f"{name} must hold {count} words, not {len(values)}")
    largest, dtype = 2**bits - 1, np.dtype(f"u{bits // 8}")
    if isinstance(values, np.ndarray):
        if values.ndim != 1:
            raise ValueError(f"{name} must have one dimension, not {values.ndim}")
        if values.dtype == dtype:
            return np.array(values)
        if (
            values.dtype.kind in "iu"
            and values.size
            and 0 <= values.min() <= values.max() <= largest
        ):
            return np.array(values, dtype)
    return np.array([integer(word, f"each item of {name}", 0, largest) for word in values], dtype)


def shape(size: Any, name: str = "size") -> tuple[int, ...]:
    lengths = size if is_sequence(size) else [size]
    if len(lengths) > 64:
        raise ValueError(f"{name} must have at most 64 dimensions, not {len(lengths)}")
    return tuple(integer(length, name) for length in lengths)


def writable_array(out: Any, name: str) -> NDArray[Any]:
    """Return `out` as a plain ndarray that shares its memory."""
    if not isinstance(out, np.ndarray):
        raise TypeError(f"{name} must be a NumPy array, not {type(out).__name__}")
    if not out.flags.writeable:
        raise ValueError(f"{name} is read-only")
    return np.asarray(out)


def output(size: Size | None, out: Any, dtype: np.dtype[Any], rows: int | None = None) -> Any:
    """Return the array that a draw fills: `out` if it fits, else a new one.

    With `rows`, the array has a first axis of that length before the axes of `size`.
    """
    leading = () if rows is None else (rows,)
    wanted = leading if size is None else leading + shape(size)
    if out is None:
        return np.empty(wanted, dtype)
    array = writable_array(out, "out")
    if not np.can_cast(array.dtype, dtype, "equiv"):
        raise TypeError(f"out must have dtype {dtype}, not {array.dtype}")
    if size is not None and array.shape != wanted:
        raise ValueError(f"size asks for shape {wanted}, but out has shape {array.shape}")
    if array.shape[: len(leading)] != leading:
        raise ValueError(
            f"out must have one row for each of {rows} trials, not shape {array.shape}"
        )
    return out


def byte_buffer(buffer: Any) -> NDArray[Any]:
    """Return an array over a writable buffer in which any bytes make valid items."""
    if not isinstance(buffer, np.ndarray):
        try:
            buffer = np.asarray(memoryview(buffer))
        except TypeError as error:
            reraise_if_from_handler(error)
            kind = type(buffer).__name__
            raise TypeError(f"buffer must be a bytearray, array or the like, not {kind}") from None
    if buffer.dtype.kind in "fc":
        raise TypeError("buffer holds floats, and random bytes are no uniforms: use uniform(out=)")
    if not _takes_any_bytes(buffer.dtype):
        raise TypeError(f"buffer must hold bytes or integers, not {buffer.dtype}")
    return writable_array(buffer, "buffer")


def _takes_any_bytes(dtype: np.dtype[Any]) -> bool:
    if dtype.names:
        return all(_takes_any_bytes(dtype[name].base) for name in dtype.names)
    return dtype.kind in "iuSV"
