"""The JSON text of a checkpoint, its version and its limits. docs/files.md describes the format."""

import json
import os
import re
from typing import IO, Any

from . import access, fields, seed_sequences, states
from .fields import Record

FORMAT = "xotwist-checkpoint"
NEWEST_VERSION = 2

MOST_CHARACTERS = 2**20
MOST_BRACKETS = 100
# Only a Streams may be longer. A trial takes at most 84 characters, which leaves room to reindent.
MOST_TRIALS = 4_000_000
MOST_STREAMS_CHARACTERS = 100 * MOST_TRIALS

TRIAL = re.compile(r"[0-9a-fA-F]{16}(?: [0-9a-fA-F]{16}){3}(?: [0-9a-fA-F]{8})?")
_QUOTED_TRIAL = re.compile(f'"{TRIAL.pattern}"')

_TOO_LONG = "over the limit of 1 MB for a checkpoint, or 400 MB for one of a Streams"


def describe_engine(name: str, state: states.State, sequence: object) -> Record:
    return {
        "engine": name,
        "seed_sequence": None if sequence is None else seed_sequences.describe(sequence),
        "state": states.describe(state),
    }


def write_engine(file: access.File, name: str, state: states.State, sequence: object) -> None:
    """Write version 1, which every release reads."""
    record = describe_engine(name, state, sequence)
    text = as_text(record, version=1)
    seed_sequences.restore(record)  # never write what could not be read back
    access.write(file, text)


def as_text(record: Record, version: int = NEWEST_VERSION) -> str:
    """Return a line for each field, and for each trial."""
    whole: Record = {"format": FORMAT, "version": version} | record
    lines = (
        f'  "{name}": {_one_to_a_line(value) if name == "trials" else json.dumps(value)}'
        for name, value in whole.items()
    )
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(text) >= MOST_CHARACTERS and "trials" not in record:
        raise ValueError("the seed is too long for a checkpoint of 1 MB; use pickle")
    return text


def _one_to_a_line(trials: list[str]) -> str:
    return '[\n    "' + '",\n    "'.join(trials) + '"\n  ]' if trials else "[]"


def read(file: IO[str], *, whole_file: bool) -> tuple[int, Record]:
    """Return the version and the fields."""
    text = _read_text(file, whole_file).removeprefix("\ufeff")
    record = _parse(text)
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise ValueError(f'not a checkpoint: "format" must be "{FORMAT}"')
    version = fields.number(record, "version", 32)
    if not 1 <= version <= NEWEST_VERSION:
        advice = "; upgrade xotwist to read it" if version else ""
        raise ValueError(
            f"format version {version}, but this release reads 1 to {NEWEST_VERSION}{advice}"
        )
    if len(text) >= MOST_CHARACTERS and (version == 1 or record.get("kind") != "Streams"):
        raise ValueError(_TOO_LONG)
    return version, record


def _read_text(file: IO[str], whole_file: bool) -> str:
    """Read on only while trials keep coming, so that a wrong or endless file is refused at once."""
    pieces = [file.read(MOST_CHARACTERS)]
    if re.match(r"\ufeff?\s*\d+\s+\d", pieces[0]):
        raise ValueError(
            "a list of numbers, which means different things in the text formats: "
            "pass format='mtwist', format='libstdc++' or format='libc++'"
        )
    size = os.fstat(file.fileno()).st_size if whole_file else 0
    length = len(pieces[0])
    while len(pieces[-1]) >= MOST_CHARACTERS and _QUOTED_TRIAL.search(pieces[-1]):
        pieces.append(file.read(MOST_CHARACTERS))
        length += len(pieces[-1])
        if max(size, length) > MOST_STREAMS_CHARACTERS:
            raise ValueError(_TOO_LONG)
    if len(pieces[-1]) >= MOST_CHARACTERS:
        raise ValueError(_TOO_LONG)
    return "".join(pieces)


def _parse(text: str) -> Any:
    if not text or text.isspace():
        raise ValueError("the file is empty")
    if text.count("[") + text.count("{") > MOST_BRACKETS:
        raise ValueError("nested too deeply to be a checkpoint")
    # These two bound the time and the memory that parsing takes: long integers are slow to read.
    if text.count(",") > MOST_TRIALS + 1000:
        raise ValueError(f"over the limit of {MOST_TRIALS:,} trials")
    try:
        return json.loads(text, parse_int=lambda digits: (float if digits[20:] else int)(digits))
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error}") from None
