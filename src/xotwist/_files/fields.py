"""How a record spells its values. Each reader raises a ValueError that names the field."""

import re
from collections.abc import Collection
from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]

_INTEGER = re.compile("0x[0-9a-fA-F]+|0|[1-9][0-9]{0,99}")
_DOUBLE = re.compile(r"-?0x[01](?:\.[0-9a-f]{1,13})?p([+-]?[0-9]{1,4})", re.IGNORECASE)


def field(record: Record, name: str, kind: type = object) -> Any:
    if name not in record:
        raise ValueError(f'"{name}" is missing')
    if not isinstance(record[name], kind):
        raise ValueError(f'"{name}" must be a {kind.__name__}, not {type(record[name]).__name__}')
    return record[name]


def choice(record: Record, name: str, choices: Collection[str]) -> str:
    value: str = field(record, name, str)
    if value not in choices:
        raise ValueError(f'"{name}" must be one of {", ".join(choices)}, not {value[:40]!r}')
    return value


def number(record: Record, name: str, bits: int) -> int:
    return _whole(field(record, name), bits, name)


def numbers(record: Record, name: str, bits: int, count: int | None = None) -> list[int]:
    items = field(record, name, list)
    if count not in (None, len(items)):
        raise ValueError(f'"{name}" must hold {count} words, not {len(items)}')
    return [_whole(item, bits, name, i) for i, item in enumerate(items)]


def as_whole(value: Any) -> int | None:
    """Read a string of digits, or a number that a tool with only doubles cannot have rounded."""
    if isinstance(value, str) and _INTEGER.fullmatch(value):
        return int(value, 0)
    if type(value) in (int, float) and 0 <= value < 2**53 and value % 1 == 0:
        return int(value)
    return None


def _whole(value: object, bits: int, name: str, index: int | None = None) -> int:
    whole = as_whole(value)
    if whole is None or whole.bit_length() > bits:
        form = "a whole number" if bits <= 32 else 'a string like "0x1f"'
        place = name if index is None else f"{name}[{index}]"
        raise ValueError(f'"{place}" must be {form} of at most {bits} bits, not {value!r:.40}')
    return whole


def exact(value: int, bits: int) -> int | str:
    """Return an integer in a form that no tool will round. One bit is a flag, set by any but 0."""
    if bits > 32:
        return f"0x{value:0{bits // 4}x}"
    return int(value != 0) if bits == 1 else value


def describe_spare(value: object, name: str = "spare_gaussian") -> Record:
    if value is not None and not isinstance(value, float):
        raise TypeError(f"the spare Gaussian must be a float or None, not {type(value).__name__}")
    return {name: None if value is None else value.hex()}


def spare(record: Record, name: str = "spare_gaussian") -> float | None:
    value = field(record, name)
    if value is None:
        return None
    form = isinstance(value, str) and _DOUBLE.fullmatch(value)
    if not form or int(form[1]) > 1023:
        raise ValueError(
            f'"{name}" must be null or a finite double like "-0x1.8p-1", not {value!r:.40}'
        )
    return float.fromhex(value)
