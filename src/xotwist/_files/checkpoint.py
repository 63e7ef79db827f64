"""The JSON checkpoint. docs/files.md describes the format."""

import json
import re
from collections.abc import Mapping
from typing import IO, Any

import numpy as np

from .. import _arguments
from . import access

FORMAT = "xotwist-checkpoint"
VERSION = 1

# NumPy's time to rebuild a SeedSequence grows with the squares of these.
LARGEST_POOL = 256
MOST_INTEGER_BITS = 2**15
MOST_BRACKETS = 100


def write(file: access.File, name: str, state: Mapping[str, Any], sequence: object) -> None:
    words = state["state"]
    if state["bit_generator"] == "MT19937":
        saved_state = {"pos": words["pos"], "key": words["key"].tolist()}
    else:
        half = state["uinteger"] if state["has_uint32"] else None
        saved_state = {"s": [f"{word:#018x}" for word in words["s"].tolist()], "half": half}
    record = {
        "format": FORMAT,
        "version": VERSION,
        "engine": name,
        "seed_sequence": _sequence_record(sequence),
        "state": saved_state,
    }
    lines = (f"  {json.dumps(field)}: {json.dumps(value)}" for field, value in record.items())
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    # Never write what could not be read back.
    if len(text) > access.MOST_CHARACTERS:
        raise ValueError("the seed is too long for a checkpoint of 1 MB; use pickle")
    _sequence(record["seed_sequence"])
    access.write(file, text)


def _sequence_record(sequence: Any) -> dict[str, Any]:
    if type(sequence) is not np.random.SeedSequence:
        raise TypeError(f"a checkpoint cannot hold a {type(sequence).__name__}; use pickle")
    return {
        "entropy": _as_hex(sequence.entropy),
        "spawn_key": _as_hex(sequence.spawn_key),
        "pool_size": sequence.pool_size,
        "children_spawned": sequence.n_children_spawned,
    }


def _as_hex(entropy: Any) -> str | list[str]:
    """Return hexadecimal strings. Nested sequences are flattened, as SeedSequence flattens them."""
    if not _arguments.is_sequence(entropy):
        return hex(_arguments.integer(entropy, "the seed sequence's entropy"))
    parts = [_as_hex(item) for item in entropy]
    return [text for part in parts for text in ([part] if isinstance(part, str) else part)]


def read(file: IO[str]) -> tuple[str, dict[str, Any], np.random.SeedSequence]:
    """Return the engine's name, its state dict and its seed sequence."""
    record = _parse(file.read(access.MOST_CHARACTERS + 1).removeprefix("\N{BYTE ORDER MARK}"))
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise ValueError(f'not a checkpoint: "format" must be "{FORMAT}"')
    version = _number(_field(record, "version"), "version", 32)
    if version != VERSION:
        advice = "; upgrade xotwist to read it" if version > VERSION else ""
        raise ValueError(f"format version {version}, but this release reads {VERSION}{advice}")
    name = _field(record, "engine", str)
    sequence = _sequence(_field(record, "seed_sequence", dict))
    return name, _state(name, _field(record, "state", dict)), sequence


def _parse(text: str) -> Any:
    if re.match(r"\s*\d+\s+\d", text):
        raise ValueError(
            "a list of numbers, which means different things in the text formats: "
            "pass format='mtwist', format='libstdc++' or format='libc++'"
        )
    if len(text) >= access.MOST_CHARACTERS:
        raise ValueError("over the limit of 1 MB for a checkpoint")
    if not text.strip():
        raise ValueError("the file is empty")
    if text.count("[") + text.count("{") > MOST_BRACKETS:
        raise ValueError("nested too deeply to be a checkpoint")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error}") from None


def _state(name: str, saved: dict[str, Any]) -> dict[str, Any]:
    if name in ("MT19937", "mtwist.State"):
        words = {"key": _numbers(saved, "key", 32), "pos": _number(_field(saved, "pos"), "pos", 32)}
        return {"bit_generator": "MT19937", "state": words}
    if name != "Xoshiro256":
        raise ValueError(f'"engine" must be Xoshiro256, MT19937 or mtwist.State, not {name[:40]!r}')
    half = _field(saved, "half")
    return {
        "bit_generator": name,
        "state": {"s": _numbers(saved, "s", 64)},
        "has_uint32": int(half is not None),
        "uinteger": 0 if half is None else _number(half, "half", 32),
    }


def _sequence(saved: Any) -> np.random.SeedSequence:
    entropy = _field(saved, "entropy")
    pool_size = _number(_field(saved, "pool_size"), "pool_size", 32)
    return np.random.SeedSequence(
        _numbers(saved, "entropy", MOST_INTEGER_BITS)
        if isinstance(entropy, list)
        else _number(entropy, "entropy", MOST_INTEGER_BITS),
        spawn_key=_numbers(saved, "spawn_key", MOST_INTEGER_BITS),
        pool_size=_arguments.integer(pool_size, '"pool_size"', 4, LARGEST_POOL),
        n_children_spawned=_number(_field(saved, "children_spawned"), "children_spawned", 32),
    )


def _field(record: dict[str, Any], name: str, kind: type = object) -> Any:
    if name not in record:
        raise ValueError(f'"{name}" is missing')
    if not isinstance(record[name], kind):
        raise ValueError(f'"{name}" must be a {kind.__name__}, not {type(record[name]).__name__}')
    return record[name]


def _numbers(record: dict[str, Any], name: str, bits: int) -> list[int]:
    items = _field(record, name, list)
    return [_number(item, f"{name}[{i}]", bits) for i, item in enumerate(items)]


def _number(value: object, name: str, bits: int) -> int:
    """Read a string of digits, or a number that a tool with only doubles cannot have rounded."""
    number = -1
    if isinstance(value, str) and re.fullmatch("0x[0-9a-fA-F]+|0|[1-9][0-9]{0,99}", value):
        number = int(value, 0)
    elif type(value) in (int, float) and 0 <= value < 2**53 and value % 1 == 0:  # type: ignore[operator]
        number = int(value)  # type: ignore[call-overload]
    if number < 0 or number.bit_length() > bits:
        form = "a whole number" if bits <= 32 else 'a string like "0x1f"'
        raise ValueError(f'"{name}" must be {form} of at most {bits} bits, not {value!r:.40}')
    return number
