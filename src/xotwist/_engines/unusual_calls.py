"""The calls that the fast methods of the engines and of Streams pass on.

Each is either refused with a message, or made plain and given to the fast method again.
"""

import collections
from collections.abc import Callable, MutableSequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arguments
from .._binding import native
from .._binding.methods import FastMethod, family
from .._binding.workers import checked as checked_workers
from .._signals import reraise_if_from_handler

SCRATCH = 2**15  # values of the buffer through which one thread fills an irregular array
MOST_ITEMS = 2**32  # of a shuffle


def bind_family(owner: type, name: str, *, slot: str) -> dict[FastMethod, native.Binding]:
    return {method: _bind(owner, method, slot) for method in family(name)}


def add_draws(cls: type, bindings: dict[FastMethod, native.Binding]) -> None:
    """CPython calls a built-in method fastest on the very class that it was made for.

    That is why each subclass of ours gets its own.
    """
    for method, binding in bindings.items():
        setattr(cls, method.name, method.as_built_in(binding, cls, method.doc))


def _bind(owner: type, method: FastMethod, slot: str) -> native.Binding:
    def unusual(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        given = method.arguments_by_name(args, kwargs)
        is_streams = method.family == "streams"
        if "workers" in given:
            given["workers"] = checked_workers(given["workers"])
        handle: Any = {"shuffle": _shuffle, "fill_bytes": _fill_bytes}.get(method.name, _draw)
        return handle(method, fast.__get__(self), len(self) if is_streams else None, **given)

    unusual.__name__, unusual.__doc__ = method.name, method.doc
    fast = method.bind(owner, slot=slot, fallback=unusual, shown_as=unusual)
    return fast


def checked_parameters(
    method: FastMethod, given: dict[str, Any], rows: int | None
) -> dict[str, Any]:
    """Return a distribution's own parameters, as plain numbers or arrays within its limits."""
    checked: dict[str, Any] = {}
    for (name, value), (low, high, accepted) in zip(given.items(), method.limits, strict=True):
        is_per_trial = rows is not None and is_one_for_each_trial(value, name, rows)
        numbers = [
            _arguments.integer(each, name, None)
            if type(low) is int
            else _arguments.real(each, name)
            for each in (np.asarray(value, object).tolist() if is_per_trial else [value])
        ]
        for number in numbers:
            if not low <= number <= high:
                raise ValueError(f"{name} must be {accepted}, not {_arguments.shown(number)}")
        # Without any trial, a number must stand in for the empty array.
        checked[name] = np.array(numbers) if is_per_trial and rows else [*numbers, high][0]
    return checked


def is_one_for_each_trial(value: Any, name: str, rows: int) -> bool:
    """Return False for a single number, and refuse any other shape."""
    shape = np.shape(value)
    if shape not in ((), (rows,)):
        raise ValueError(
            f"{name} must be one number, or one for each of {rows} trials, not of shape {shape}"
        )
    return bool(shape)


def chosen_dtype(name: str, wide: Any, dtype: Any, out: object = None) -> np.dtype[Any]:
    """Return the draw's usual dtype `wide`, or that of half its precision."""
    choices = [np.dtype(wide), np.dtype("c8" if np.dtype(wide).kind == "c" else "f4")]
    if dtype is None:
        return choices[isinstance(out, np.ndarray) and out.dtype.type is choices[1].type]
    if name == "uniform" and isinstance(dtype, int | float | np.number):
        raise TypeError(
            "this uniform takes a size and a dtype, not bounds: it draws from [0, 1). "
            "For bounds, use xotwist.random.Generator(engine).uniform(low, high)"
        )
    try:
        return {choice.type: choice for choice in choices}[np.dtype(dtype).type]
    except (KeyError, TypeError) as error:
        reraise_if_from_handler(error)
        raise TypeError(f"dtype must be {choices[0]} or {choices[1]}, not {dtype!r}") from None


def _draw(
    method: FastMethod,
    fast: Callable[..., Any],
    rows: int | None,
    /,
    size: Any,
    out: Any,
    workers: int | None,
    **given: Any,
) -> Any:
    dtype = np.dtype(method.dtype)
    if "dtype" in given:
        dtype = chosen_dtype(method.name, dtype, given.pop("dtype"), out)
    parameters = checked_parameters(method, given, rows)
    result = _arguments.output(size, out, dtype, rows)
    array = np.asarray(result)

    def fill(plain: Any) -> None:
        fast(**parameters, out=plain, workers=workers)

    # The rows of Streams are drawn together, and helper threads need large pieces.
    piece = SCRATCH if workers in (None, 1) else SCRATCH << 4
    most = array.size if rows is not None else piece_length(piece, array.size)
    _fill_any_layout(fill, array, dtype, most)
    return result.item() if size is None and out is None and rows is None else result


def piece_length(usual: int, total: int) -> int:
    """Return how many of a draw's values to make at a time.

    Another thread could draw between two pieces. Holding the lock meanwhile is no cure, since a
    signal handler could then wait for that thread for ever.
    """
    return max(total, 1) if native.has_other_threads() else usual


def _fill_any_layout(
    fill: Callable[[NDArray[Any]], None], array: NDArray[Any], dtype: np.dtype[Any], most: int
) -> None:
    """Fill in C order, through copies of at most `most` values if C cannot write in place."""
    if array.flags.carray and array.dtype.isnative and array.dtype.num == dtype.num:
        fill(array)
    elif array.size <= most:
        scratch = np.empty(array.shape, dtype)
        fill(scratch)
        array[...] = scratch
    else:
        rows = most * len(array) // array.size
        for first in range(0, len(array), rows or 1):
            _fill_any_layout(
                fill, array[first : first + rows] if rows else array[first], dtype, most
            )


def _check_rows(array: NDArray[Any], rows: int, name: str, dimensions: int) -> None:
    if array.ndim < dimensions or len(array) != rows:
        wanted = f"({rows}, {'n, ' * (dimensions - 1)}...)"
        raise ValueError(f"{name} must have shape {wanted}, not {array.shape}")


def _fill_bytes(
    method: FastMethod,
    fast: Callable[..., Any],
    rows: int | None,
    /,
    buffer: Any,
    workers: int | None,
) -> None:
    array = _arguments.byte_buffer(buffer)
    if rows is not None:
        _check_rows(array, rows, "buffer", 1)
    if array.nbytes == 0:
        return
    # A view of some fields has the others among its bytes, and assignment leaves those alone.
    in_place = array.flags.c_contiguous and not array.dtype.names
    target = array if in_place else np.empty(array.shape, array.dtype)
    fast(target.reshape(rows or 1, -1).view(np.uint8), workers=workers)
    if not in_place:
        for name in array.dtype.names or [...]:
            array[name] = target[name]


def _shuffle(
    method: FastMethod,
    fast: Callable[..., Any],
    rows: int | None,
    /,
    items: Any,
    **workers: int | None,
) -> None:
    if rows is not None or isinstance(items, np.ndarray):
        _arguments.writable_array(items, "items")
    if rows is not None:
        _check_rows(items, rows, "items", 2)
    elif not (items.ndim if isinstance(items, np.ndarray) else isinstance(items, MutableSequence)):
        kind = type(items).__name__
        raise TypeError(f"items must be a mutable sequence or an array with an axis, not {kind}")
    length = len(items) if rows is None else items.shape[1]
    if length > MOST_ITEMS:
        raise ValueError(f"items must number at most 2**32, not {length}")
    if length == 0:
        return
    order = np.arange(length, dtype=np.int64)
    order = order if rows is None else np.tile(order, (rows, 1))
    fast(order, **workers)
    if isinstance(items, np.ndarray):
        _reorder_array(items, order if rows is None else (np.arange(rows)[:, np.newaxis], order))
    else:
        _reorder_sequence(items, order.tolist())


def _reorder_array(items: NDArray[Any], index: Any) -> None:
    if isinstance(items, np.ma.MaskedArray):
        # Assignment would skip what a hard mask covers, and so lose values.
        _reorder_array(np.ma.getdata(items), index)
        if (mask := np.ma.getmask(items)) is not np.ma.nomask:
            _reorder_array(mask, index)  # type: ignore[arg-type]
        return
    reordered = items[index]
    for name in items.dtype.names or [...]:
        items[name] = reordered[name]


def _reorder_sequence(items: MutableSequence[Any], order: list[int]) -> None:
    before = list(items)
    if isinstance(items, collections.deque):  # whose middle is slow to reach
        items.clear()
        items.extend([before[index] for index in order])
    else:
        for place, index in enumerate(order):
            items[place] = before[index]
