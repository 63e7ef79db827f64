"""Compares and shows the arguments and results of a call. No code of theirs runs."""

import sys
from collections import deque
from functools import partial
from typing import Any

from ..host_class import HostClass
from .reasons import described

_SCALARS = frozenset({type(None), bool, int, float, complex, str, bytes, range})
DictValues: Any = type({}.values())
_CONTAINERS = frozenset({list, tuple, deque, DictValues})
_DEEPEST = 40  # lists within lists; our fast methods take fewer
_MOST_SHOWN = 6


def _is_numpys(value: object, name: str) -> bool:
    """Whether its class is NumPy's own, and derives from the NumPy class with this name."""
    cls, numpy = type(value), sys.modules.get("numpy")
    return cls.__module__ in ("numpy", "numpy.dtypes") and issubclass(cls, getattr(numpy, name, ()))


def is_array(value: object) -> bool:
    return type(value).__name__ == "ndarray" and _is_numpys(value, "ndarray")


def foreign_part(
    host: HostClass, value: Any, *, items_are_moved: bool, depth: int = 0
) -> str | None:
    """Describe what in an argument has code of its own, which a second call would run again."""
    cls = type(value)
    if cls is dict and not items_are_moved:
        value, cls = [*value.items()], list
    if cls in _CONTAINERS and depth < _DEEPEST:
        if items_are_moved or set(map(type, value)) <= _SCALARS:
            return None
        parts = (foreign_part(host, item, items_are_moved=False, depth=depth + 1) for item in value)
        return next(filter(None, parts), None)
    if cls is type and value.__module__ in ("builtins", "numpy"):  # a dtype
        return None
    if (
        cls in _SCALARS
        or is_array(value)
        or cls in host.value_types
        or _is_numpys(value, "generic")
        or _is_numpys(value, "dtype")
    ):
        return None
    return described(host, value)


def same(host: HostClass, first: Any, second: Any) -> bool:
    """Whether the types and bits are equal. Other objects must be the very same."""
    cls = type(first)
    if first is second:
        return True
    if cls in host.value_types and type(second) in host.value_types:
        return host.fingerprint(first) == host.fingerprint(second)
    if cls is not type(second):
        return False
    if cls is dict:
        return same(host, [*first.items()], [*second.items()])
    if cls in _CONTAINERS:
        return len(first) == len(second) and all(map(partial(same, host), first, second))
    if cls in (float, complex):
        return repr(first) == repr(second)
    if cls in _SCALARS:
        return bool(first == second)
    if not is_array(first) and not _is_numpys(first, "generic"):
        return False
    is_same_dtype = first.dtype == second.dtype and first.dtype.char == second.dtype.char
    if not is_same_dtype or first.shape != second.shape:
        return False
    if first.dtype.names:  # the bytes between its fields are no part of it
        return all(same(host, first[name], second[name]) for name in first.dtype.names)
    if first.dtype.hasobject:
        return same(host, first.tolist(), second.tolist())
    if first.dtype.char in "gG":  # a long double has unused bytes
        return bool(((first == second) | ((first != first) & (second != second))).all())
    return bool(first.tobytes() == second.tobytes())


def first_difference(host: HostClass, first: Any, second: Any) -> tuple[str, Any, Any]:
    """Return where two values that are not the same first differ, and what each has there."""
    if (
        is_array(first)
        and is_array(second)
        and (first.shape, first.dtype) == (second.shape, second.dtype)
    ):
        pairs = zip(first.flat, second.flat, strict=True)
    elif type(first) is type(second) is list and len(first) == len(second):
        pairs = zip(first, second, strict=True)
    else:
        return "", first, second
    unequal = ((f" at item {i}", *pair) for i, pair in enumerate(pairs) if not same(host, *pair))
    return next(unequal, ("", first, second))


def shown(host: HostClass, value: Any) -> str:
    if type(value) in (list, tuple):
        items = [_shown_briefly(host, item) for item in value[:_MOST_SHOWN]]
        if len(value) > _MOST_SHOWN:
            items.append("...")
        return f"[{', '.join(items)}]"
    if is_array(value) and value.size <= _MOST_SHOWN and not value.dtype.hasobject:
        return f"array({value.tolist()}, {value.dtype})"
    return _shown_briefly(host, value)


def _shown_briefly(host: HostClass, value: Any) -> str:
    is_short = type(value) in (range, complex) or (type(value) is bytes and len(value) <= 20)
    return repr(value) if is_short else described(host, value)
