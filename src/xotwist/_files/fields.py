"""The values in a checkpoint. Each reader raises a ValueError that names the field."""

import re
from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]


def field(record: Record, name: str, kind: type = object) -> Any:
    if name not in record:
        raise ValueError(f'"{name}" is missing')
    if not isinstance(record[name], kind):
        raise ValueError(f'"{name}" must be a {kind.__name__}, not {type(record[name]).__name__}')
    return record[name]


def choice(record: Record, name: str, choices: list[str]) -> str:
    value: str = field(record, name, str)
    if value not in choices:
        raise ValueError(f'"{name}" must be one of {", ".join(choices)}, not {value[:40]!r}')
    return value


def number(record: Record, name: str, bits: int) -> int:
    return _whole(field(record, name), name, bits)


def numbers(record: Record, name: str, bits: int, count: int | None = None) -> list[int]:
    items = field(record, name, list)
    if count not in (None, len(items)):
        raise ValueError(f'"{name}" must hold {count} words, not {len(items)}')
    return [_whole(item, f"{name}[{i}]", bits) for i, item in enumerate(items)]


def _whole(value: object, name: str, bits: int) -> int:
    """Read a string of digits, or a number that a tool with only doubles cannot have rounded."""
    whole = -1
    if isinstance(value, str) and re.fullmatch("0x[0-9a-fA-F]+|0|[1-9][0-9]{0,99}", value):
        whole = int(value, 0)
    elif type(value) in (int, float) and 0 <= value < 2**53 and value % 1 == 0:  # type: ignore[operator]
        whole = int(value)  # type: ignore[call-overload]
    if whole < 0 or whole.bit_length() > bits:
        form = "a whole number" if bits <= 32 else 'a string like "0x1f"'
        raise ValueError(f'"{name}" must be {form} of at most {bits} bits, not {value!r:.40}')
    return whole


def hex_words(words: Any) -> list[str]:
    return [f"{word:#018x}" for word in words.tolist()]


def hex_spare(value: object) -> str | None:
    """Return a spare Gaussian in a form that no tool will round."""
    if value is None:
        return None
    if not isinstance(value, float):
        raise TypeError(f"the spare Gaussian must be a float or None, not {type(value).__name__}")
    return value.hex()


def spare(record: Record) -> float | None:
    value = field(record, "spare_gaussian")
    if value is None:
        return None
    form = isinstance(value, str) and re.fullmatch(
        r"-?0x[01](?:\.[0-9a-f]{1,13})?p([+-]?[0-9]{1,4})", value, re.IGNORECASE
    )
    if not form or int(form[1]) > 1023:
        raise ValueError(
            f'"spare_gaussian" must be null or a finite double like "-0x1.8p-1", not {value!r:.40}'
        )
    return float.fromhex(value)
