"""A study: lists and dicts of generators and of plain JSON values.

The record keeps the two apart. Its "values" are the structure, with null wherever a generator
stood, and each of its "generators" lists its places. So no user's value can pass for a generator.
"""

import json
import math
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from . import fields
from .fields import Record

DEEPEST = 32  # lists and dicts within each other
MOST_VALUES = 1_000_000  # in all, counting lists, dicts and generators too
MOST_INTEGER_BITS = 1024

# Those that a plain value holds exactly, which leaves out longdouble.
_NUMPY_SCALARS = np.bool_ | np.integer | np.float16 | np.float32 | np.float64 | np.str_

Place: TypeAlias = tuple[str | int, ...]


def shown(place: Place) -> str:
    return "".join(f"[{step!r:.40}]" for step in place) or "the top"


def split(
    study: object, meet_other: Callable[[object, Place], None], *, exact: bool = False
) -> Any:
    """Return a copy that holds only JSON's values. Anything else goes to `meet_other`.

    With `exact`, so do NumPy's scalars and the floats that are not finite.
    """
    room = MOST_VALUES

    def copied(value: Any, place: Place) -> Any:
        nonlocal room
        is_container = isinstance(value, dict | list)
        if is_container and len(place) >= DEEPEST:
            raise ValueError(
                f"lists and dicts nest over {DEEPEST} deep, or in a loop, at {shown(place[:4])}"
            )
        if (room := room - (len(value) if is_container else 0)) < 0:
            raise ValueError(f"over the limit of {MOST_VALUES:,} values in a checkpoint")
        if isinstance(value, dict):
            return {_key(key, place): copied(item, (*place, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [copied(item, (*place, i)) for i, item in enumerate(value)]
        if exact and type(value) is float and not math.isfinite(value):
            return meet_other(value, place)
        if (
            not exact
            and isinstance(value, _NUMPY_SCALARS)
            and not isinstance(value, np.timedelta64)
        ):
            value = value.item()
        if value is None or type(value) in (bool, int, float, str):
            return _plain(value, place)
        return meet_other(value, place)

    return copied(study, ())


def _key(key: object, place: Place) -> Any:
    if type(key) not in (str, np.str_):
        raise TypeError(
            f"a dict's keys must be strings, but the one at {shown(place)} has {key!r:.40}"
        )
    return _plain(str(key), place)


def _plain(value: Any, place: Place) -> Any:
    if type(value) is float and not math.isfinite(value):
        raise ValueError(
            f"JSON has no {value}, which is at {shown(place)}; save None, or pass format='npz'"
        )
    if type(value) is int and value.bit_length() > MOST_INTEGER_BITS:
        raise ValueError(f"the integer at {shown(place)} has over {MOST_INTEGER_BITS} bits")
    if type(value) is str and not value.isascii() and json.loads(json.dumps(value)) != value:
        raise ValueError(f"the text at {shown(place)} has surrogates that JSON would join")
    return value


def root_of(record: Record, *, may_be_single: bool) -> list[Any]:
    """Return a list whose one item is the structure, with None for each generator."""
    values = fields.field(record, "values")
    if not isinstance(values, dict | list) and not (may_be_single and values is None):
        raise ValueError(f'"values" must be a list or a dict, not {type(values).__name__}')
    return [split(values, lambda value, place: None)]


def slots_of(generator: Record, root: list[Any]) -> Iterator[tuple[Any, str | int]]:
    """Yield the list or dict, and the index, of each of a generator's places."""
    if not (places := fields.field(generator, "places", list)):
        raise ValueError('"places" must not be empty')
    for place in places:
        holder: Any = None
        item: Any = root
        for step in [0, *place] if type(place) is list else ():
            if (index := _index_in(item, step)) is None:
                holder = None
                break
            holder, item = item, item[index]
        if holder is None or index is None or item is not None:
            raise ValueError(f'the place {place!r:.60} must lead to a null in "values"')
        yield holder, index


def _index_in(holder: object, step: object) -> str | int | None:
    """Return the key or the index that a step of a place names, or None if it names nothing."""
    if type(holder) is dict and type(step) is str and step in holder:
        return step
    if type(holder) is list and (index := fields.as_whole(step)) is not None:
        return index if index < len(holder) else None
    return None
