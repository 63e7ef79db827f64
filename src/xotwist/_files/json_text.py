"""A record, to and from the JSON text of a checkpoint, with its version and its limits."""

import json
from typing import IO, Any

from . import fields, json_extent
from .access import prefixed
from .fields import Record
from .json_extent import FORMAT, MOST_CHARACTERS, NOT_A_CHECKPOINT, TOO_LONG

NEWEST_VERSION = 4
NPZ_VERSION = 4  # the first that was written into an .npz file
MOST_STUDY_CHARACTERS = 32 * 2**20  # beside its trials
NOTHING_LEFT = "no checkpoint is left to read: the file is empty or at its end"
_MOST_DIGITS = 400  # No integer of a study has more, and longer ones are slow to read.


def as_text(record: Record, version: int) -> str:
    """Return a line for each field, and for each trial."""
    text = _object({"format": FORMAT, "version": version} | record, "") + "\n"
    generators = record.get("generators", [record])
    per_line = 12 if "generators" in record else 8  # the indent, the quotes, a comma and a newline
    lists = [each.get("trials", ()) for each in generators]
    of_trials = sum(sum(map(len, lines)) + per_line * len(lines) for lines in lists)
    if "generators" in record:
        check_study_length(len(text) - of_trials)
    elif len(text) - of_trials >= MOST_CHARACTERS:
        raise ValueError("the seed or the name is too long for a checkpoint of 1 MB; use pickle")
    return text


def check_study_length(characters: int) -> None:
    if characters >= MOST_STUDY_CHARACTERS:
        raise ValueError("over the limit of 32 MB for what a study holds beside its trials")


def _object(record: Record, indent: str) -> str:
    lines = (
        f'{indent}  "{name}": {_field(name, value, indent + "  ")}'
        for name, value in record.items()
    )
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _field(name: str, value: Any, indent: str) -> str:
    start = f"\n{indent}  "
    if name == "trials" and value:
        return f'[{start}"' + f'",{start}"'.join(value) + f'"\n{indent}]'
    if name == "generators" and value:
        objects = (_object(each, indent + "  ") for each in value)
        return f"[{start}" + f",{start}".join(objects) + f"\n{indent}]"
    return json.dumps(value)


def read(file: IO[str], *, whole_file: bool) -> tuple[int, Record]:
    """Return the next checkpoint's version and record, reading no further than its end.

    With `whole_file`, whatever follows must begin with another checkpoint, or the file is not what
    it seems.
    """
    if not (text := json_extent.next_object(file)):
        raise ValueError(NOTHING_LEFT)
    record, repeated_keys = _parse(text)
    version = fields.number(record, "version", 32)
    if not 1 <= version <= NEWEST_VERSION:
        advice = "; upgrade xotwist to read it" if version else ""
        raise ValueError(
            f"format version {version}, but this release reads 1 to {NEWEST_VERSION}{advice}"
        )
    may_be_long = version > 1 and record.get("kind") in ("Streams", "Study")
    if len(text) >= MOST_CHARACTERS and not may_be_long:
        raise ValueError(TOO_LONG)
    if repeated_keys and version >= 3:
        raise ValueError(f"the key {repeated_keys[0]!r:.40} stands twice in one object")
    with prefixed("in what follows the first checkpoint"):
        if whole_file and (text := json_extent.next_object(file)):
            _parse(text)
    return version, record


def _parse(text: str) -> tuple[Record, list[str]]:
    repeated_keys: list[str] = []

    def as_dict(pairs: list[tuple[str, Any]]) -> Record:
        made: Record = {}
        for key, value in pairs:
            if key in made:
                repeated_keys.append(key)
            made[key] = value
        return made

    with prefixed("not valid JSON"):
        record: Record = json.loads(
            text,
            object_pairs_hook=as_dict,
            parse_int=lambda digits: float(digits) if digits[_MOST_DIGITS:] else int(digits),
        )
    if record.get("format") != FORMAT:
        raise ValueError(NOT_A_CHECKPOINT)
    return record, repeated_keys
