"""Copies of a call's arguments, on which it can be repeated. No code of theirs runs."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..._binding import ffi
from .values import DictValues, is_array


class Part:
    """An argument that can change, or several arrays that share memory.

    `take` makes a snapshot. It must be a C function, so that no Python code runs between the
    snapshot and the call.
    """

    def __init__(self, values: list[Any], size: int, take: Callable[[], Any]) -> None:
        self.values, self.size, self.take = values, size, take

    def copies_from(self, snapshot: Any) -> list[Any]:
        if type(self.values[0]) is DictValues:
            return [dict(enumerate(snapshot)).values()]
        return [snapshot.copy("K") if is_array(snapshot) else snapshot.copy()] * len(self.values)


class _Memory(Part):
    """The copies have the same strides, and overlap in the same way."""

    def __init__(self, arrays: list[Any], start: int, end: int) -> None:
        memory = ffi.buffer(ffi.cast("char *", start), end - start)
        super().__init__(arrays, sum(each.size for each in arrays), partial(bytearray, memory))
        self._layouts = [
            (each.shape, each.dtype, _address(each) - start, each.strides) for each in arrays
        ]

    def copies_from(self, snapshot: Any) -> list[Any]:
        memory, make = bytearray(snapshot), type(self.values[0])
        return [make(shape, dtype, memory, *place) for shape, dtype, *place in self._layouts]


def parts_of(arguments: Sequence[Any]) -> list[Part]:
    parts, arrays = [], []
    for value in {id(value): value for value in arguments}.values():
        cls = type(value)
        if cls is list or cls is deque:
            parts.append(Part([value], len(value), value.copy))
        elif cls is DictValues:
            parts.append(Part([value], len(value), partial(list, value)))
        elif is_array(value) and value.nbytes:
            arrays.append(value)
    for group, start, end in _overlapping(arrays):
        first = group[0]
        # A lone array with gaps may span far more memory than it holds.
        if first.dtype.hasobject or (len(group) == 1 and not first.flags.forc):
            parts += _by_layout(group)
        else:
            parts.append(_Memory(group, start, end))
    return parts


def with_copies(arguments: Sequence[Any], parts: list[Part], snapshots: Sequence[Any]) -> list[Any]:
    made = {
        id(value): copy
        for part, snapshot in zip(parts, snapshots, strict=True)
        for value, copy in zip(part.values, part.copies_from(snapshot), strict=True)
    }
    return [made.get(id(value), value) for value in arguments]


def _address(array: Any) -> int:
    return int(array.__array_interface__["data"][0])


def _bounds(array: Any) -> tuple[int, int]:
    reaches = [(length - 1) * step for length, step in zip(array.shape, array.strides, strict=True)]
    address = _address(array)
    backwards = sum(reach for reach in reaches if reach < 0)
    return address + backwards, address + sum(reaches) - backwards + array.itemsize


def _overlapping(arrays: list[Any]) -> list[tuple[list[Any], int, int]]:
    groups: list[tuple[list[Any], int, int]] = []
    for (start, end), i in sorted((_bounds(array), i) for i, array in enumerate(arrays)):
        if groups and start < groups[-1][2]:
            others, start, their_end = groups.pop()
            groups.append(([*others, arrays[i]], start, max(end, their_end)))
        else:
            groups.append(([arrays[i]], start, end))
    return groups


def _by_layout(arrays: list[Any]) -> list[Part]:
    """Views of the very same items get one copy."""
    alike: dict[object, list[Any]] = {}
    for array in arrays:
        alike.setdefault((_address(array), array.shape, array.strides), []).append(array)
    return [Part(each, each[0].size, partial(each[0].copy, "K")) for each in alike.values()]
