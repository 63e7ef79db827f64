"""The arrays and numbers of a study in an .npz file, to and from the records that name them.

An array is a member of the file. Numbers that JSON would change are gathered by their type, so that
a long list of them is one member too.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from . import fields, npz
from .fields import Record
from .study import Place, shown

KINDS = ("array", "scalars", "floats")

_LONGEST_NAME = 200  # bytes, so that an unzipped member can be a file
_ROOM_FOR_A_SHAPE = 2000  # in a header
# What zip or a file system would misread, and our own marks. numpy.load would confuse x.npy with x.
_ESCAPED = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|%@\ud800-\udfff]|^\.|\.(?=npy$)')
_LONG_DOUBLE = f"{np.finfo(np.longdouble).nmant + 1} bits"

_PLAIN_ARRAY = {
    "MaskedArray": "its mask would be lost, so save its data and its mask as two arrays",
    "MaskedConstant": "save None in its place",
}


class Collection:
    """The arrays of a study that is being saved, by their names in the file."""

    def __init__(self) -> None:
        self.named: dict[str, NDArray[Any]] = {}
        self._arrays: dict[int, tuple[NDArray[Any], list[Place]]] = {}
        self._numbers: dict[tuple[Any, ...], tuple[list[Any], list[Place]]] = {}

    def takes(self, value: Any, place: Place) -> bool:
        """Keep an array or a number, or refuse it if it would not load as it is."""
        if type(value) is float:
            self._add_number(("floats", np.dtype(float), ""), value, place)
        elif not isinstance(value, np.ndarray | np.generic):
            return False
        elif fault := _fault_of(value):
            raise TypeError(f"cannot save the {type(value).__name__} at {shown(place)}: {fault}")
        elif isinstance(value, np.generic):
            self._add_number(("scalars", value.dtype, value.dtype.char), value, place)
        else:
            self._arrays.setdefault(id(value), (value, []))[1].append(place)
            npz.check_count(len(self._arrays))
        return True

    def _add_number(self, key: tuple[Any, ...], value: Any, place: Place) -> None:
        values, places = self._numbers.setdefault(key, ([], []))
        values.append(value)
        places.append(place)

    def add(self, array: NDArray[Any], place: Place) -> str:
        """Return the name under which numpy.load will show it."""
        name = "/".join(_ESCAPED.sub(_percents, str(step)) or "%" for step in place) or "arr_0"
        if len(encoded := name.encode()) > _LONGEST_NAME:
            name = f"{encoded[:_LONGEST_NAME].decode(errors='ignore')}@{len(self.named)}"
        self.named[name] = array
        return name

    def records(self) -> Iterator[Record]:
        for array, places in self._arrays.values():
            yield self._record("array", self.add(array, places[0]), places)
        for i, ((kind, dtype, _), (values, places)) in enumerate(self._numbers.items()):
            self.named[name := f"@numbers{i}"] = np.array(values, dtype)
            yield self._record(kind, name, places)

    def _record(self, kind: str, name: str, places: list[Place]) -> Record:
        record = {"places": places, "kind": kind, "array": name}
        if any(part.char in "gG" for part in _parts(self.named[name].dtype)):
            record["long_double"] = _LONG_DOUBLE  # .npy does not tell x86's format from Arm's
        return record


def _percents(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))


def _parts(dtype: np.dtype[Any]) -> Iterator[np.dtype[Any]]:
    yield dtype
    if dtype.subdtype:
        yield from _parts(dtype.base)
    for name in dtype.names or ():
        yield from _parts(dtype[name])


def _fault_of(value: Any) -> str | None:
    if type(value) not in (np.ndarray, value.dtype.type) or isinstance(value, np.record):
        advice = "it would load without its class, so give np.asarray() of it"
        return _PLAIN_ARRAY.get(type(value).__name__, advice)
    if isinstance(value, str | bytes) and value[-1:] in ("\0", b"\0"):
        return "an array would drop the zeros at its end"
    return _fault_of_dtype(value.dtype)


def _fault_of_dtype(dtype: np.dtype[Any]) -> str | None:
    if dtype.hasobject:
        return f"its dtype {dtype!s:.60} needs pickle; give numbers, or strings of a fixed width"
    if dtype.isbuiltin == 1:  # 1 is one of NumPy's plain dtypes, and 2 an extension's
        return None
    for part in _parts(dtype):
        if part.metadata is not None:
            return "its dtype's metadata would be lost"
        if part.isbuiltin == 2 or not type(part).__module__.startswith("numpy"):
            return f"only NumPy's own dtypes can be saved, not {part!s:.60}"
        end = 0
        for name in part.names or ():
            field, offset, *title = part.fields[name]  # type: ignore[index]
            if offset < end:
                return "its fields overlap or are out of order; give repack_fields() of it"
            if not name or any(type(each) is not str for each in title):
                return "each of its fields needs a name, and a title must be a string"
            end = offset + field.itemsize
    if len(str(npy.dtype_to_descr(dtype)).encode()) > npz.LONGEST_HEADER - _ROOM_FOR_A_SHAPE:
        return "its dtype has too many fields for a header of 64 KB"
    return None


def restore(record: Record, archive: npz.Archive) -> list[Any]:
    """Return what stands at each of the record's places."""
    count = len(fields.field(record, "places", list))
    if record.get("long_double", _LONG_DOUBLE) != _LONG_DOUBLE:
        raise ValueError(
            f"its longdouble has a precision of {record['long_double']!s:.20}, and this "
            f"platform's has {_LONG_DOUBLE}, so the numbers would be misread"
        )
    array = archive.take(fields.field(record, "array", str))
    if record["kind"] == "array":
        return [array] * count
    if array.shape != (count,) or (record["kind"] == "floats" and array.dtype.char != "d"):
        raise ValueError(f'"array" must name a flat array of {count} {record["kind"]}')
    return array.tolist() if record["kind"] == "floats" else list(array)
