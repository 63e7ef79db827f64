"""A record, to and from the JSON text of a checkpoint, with its version and its limits."""

import json
import re
from typing import IO

from . import access, fields
from .access import prefixed
from .fields import TRIAL, Record

FORMAT = "xotwist-checkpoint"
NEWEST_VERSION = 2

MOST_CHARACTERS = 2**20
MOST_BRACKETS = 100
# Only a Streams may be longer. A trial takes at most 84 characters, which leaves room to reindent.
MOST_TRIALS = 4_000_000
MOST_STREAMS_CHARACTERS = 100 * MOST_TRIALS

_TOO_LONG = "over the limit of 1 MB for a checkpoint, or 400 MB for one of a Streams"
_NOT_A_CHECKPOINT = f'not a checkpoint, which is a JSON object whose "format" is "{FORMAT}"'
_BLOCK = 2**16  # characters of trials between checks of the limits
_SHORTEST_ITEM = fields.TRIAL_LENGTH + 3  # a trial, its quotes, and a comma or a bracket
_NUMBERS = re.compile(r"[\d\s,]*")
_HALF = len(" 01234567")


def as_text(record: Record, version: int) -> str:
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
    """Return the next checkpoint's version and record, reading no further than its end.

    With `whole_file`, whatever follows must begin with another checkpoint, or the file is not what
    it seems.
    """
    if not (text := _next_object(file)):
        raise ValueError("no checkpoint is left to read: the file is empty or at its end")
    record = _parse(text)
    version = fields.number(record, "version", 32)
    if not 1 <= version <= NEWEST_VERSION:
        advice = "; upgrade xotwist to read it" if version else ""
        raise ValueError(
            f"format version {version}, but this release reads 1 to {NEWEST_VERSION}{advice}"
        )
    if len(text) >= MOST_CHARACTERS and (version == 1 or record.get("kind") != "Streams"):
        raise ValueError(_TOO_LONG)
    with prefixed("in what follows the first checkpoint"):
        if whole_file and (text := _next_object(file)):
            _parse(text)
    return version, record


def _parse(text: str) -> Record:
    if text.count("[") + text.count("{") > MOST_BRACKETS:
        raise ValueError("nested too deeply to be a checkpoint")
    # These two bound the time and the memory that parsing takes: long integers are slow to read.
    if text.count(",") > MOST_TRIALS + 1000:
        raise ValueError(f"over the limit of {MOST_TRIALS:,} trials")
    with prefixed("not valid JSON"):
        record: Record = json.loads(text, parse_int=lambda n: float(n) if n[20:] else int(n))
    if record.get("format") != FORMAT:
        raise ValueError(_NOT_A_CHECKPOINT)
    return record


def _next_object(file: IO[str]) -> str:
    """Return the text up to the brace that closes the next object, or "" at the end of the file.

    The json module cannot stop there, and a pipe cannot take back what was read. So this reads by
    the character, except in long lists. It leaves the parser to report any damage.
    """
    pieces: list[str] = []
    brackets: list[str] = []
    string_start, in_string, escaped, unread, trials_length = 0, False, False, "", 0
    has_read_words = False
    for _ in range(MOST_CHARACTERS):
        character, unread = unread[:1] or file.read(1), unread[1:]
        pieces.append(character)
        if not character or (in_string and character == "\n"):
            return "".join(pieces) if brackets else ""
        if in_string:
            in_string, escaped = escaped or character != '"', character == "\\" and not escaped
        elif not brackets and character != "{":
            pieces[-1] = _space_before_object(character)
        elif character == '"':
            in_string, string_start = True, len(pieces)
        elif character in "[{":
            brackets.append(character)
        elif character in "]}":
            brackets.pop()
            if not brackets:
                return "".join(pieces) + unread
        elif character == "," and brackets[-1] == "[" and string_start and not unread:
            if TRIAL.match("".join(pieces[string_start:])):
                blocks, unread = _rest_of_trials(file, MOST_STREAMS_CHARACTERS - trials_length)
                pieces += blocks
                trials_length += sum(map(len, blocks))
            elif pieces[-2].isdigit() and not has_read_words:  # a Twister's, most of its text
                has_read_words = True
                unread = access.read_through(file, "]", _BLOCK)
                pieces.append(_NUMBERS.match(unread)[0])  # type: ignore[index]
                unread = unread[len(pieces[-1]) :]
            string_start = 0
    raise ValueError(_TOO_LONG)


def _space_before_object(character: str) -> str:
    if character.isdigit():
        raise ValueError(
            "not a checkpoint but numbers, which mean different things in the text formats: "
            "pass format='mtwist', format='libstdc++' or format='libc++'"
        )
    if character not in " \t\r\n\ufeff":
        raise ValueError(_NOT_A_CHECKPOINT)
    return character.strip("\ufeff")


def _rest_of_trials(file: IO[str], room: int) -> tuple[list[str], str]:
    """Read on from a comma. Return the text before the list's "]", and what was read from there.

    It goes on only while trials keep coming, so that a wrong or endless file is refused at once.
    """
    blocks: list[str] = []
    room_for_the_rest = MOST_CHARACTERS
    while True:
        block = access.read_through(file, "]", _BLOCK) or _read_trials_exactly(file)
        trials, bracket, after = block.partition("]")
        blocks.append(trials)
        room -= len(trials)
        room_for_the_rest -= 0 if TRIAL.search(trials) else len(trials)
        if room < 0 or room_for_the_rest < 0:
            raise ValueError(_TOO_LONG)
        if bracket or not block:
            return blocks, bracket + after


def _read_trials_exactly(file: IO[str]) -> str:
    """Read about a block, from comma to comma, never asking for more than is sure to be left."""
    pieces = []
    for _ in range(_BLOCK // _SHORTEST_ITEM):
        piece = file.read(_SHORTEST_ITEM)
        piece += file.read(_SHORTEST_ITEM - len(piece.lstrip()))  # to make up for the indent
        if piece[-2:-1] == " ":  # a half follows
            piece += file.read(_HALF)
        while piece[-1:] not in ",]" and len(piece) < _BLOCK and (more := file.read(1)):
            piece += more
        pieces.append(piece)
        if piece[-1:] != "," or "]" in piece:
            break
    return "".join(pieces)
