"""Reads the text of one checkpoint, up to its closing brace and no further.

The json module cannot stop there, and a pipe cannot take back what was read. The size is checked
on the way, so that a wrong or endless file is refused before it is parsed. Any other damage is left
for the parser to report.
"""

import re
from typing import IO

from . import access, study

FORMAT = "xotwist-checkpoint"

MOST_CHARACTERS = 2**20  # unless it holds trials or a study
MOST_IN_ALL = 640 * 10**6  # room for the most trials and the longest study, even if reindented
# Parsing takes memory in proportion to what is neither white space nor inside a string.
MOST_OUTSIDE_STRINGS = 48 * 2**20
DEEPEST = study.DEEPEST + 8

TOO_LONG = (
    "over the limit of 1 MB for a checkpoint or 32 MB for a study, beside 500 MB for their trials"
)
NOT_A_CHECKPOINT = f'not a checkpoint, which is a JSON object whose "format" is "{FORMAT}"'

_BLOCK = 2**16
_BRACKET = re.compile(r"[][{}]")
_LONG_FIELD = re.compile(r'"(?:trials|generators|values)"\s*:')
_WITHOUT_SPACE = str.maketrans("", "", " \t\r\n")


class _Scanner:
    """Follows the brackets and strings of a text that comes in pieces."""

    def __init__(self) -> None:
        self.depth = 1
        self.outside_strings = 0  # characters
        self._unfinished = ""  # the quote of an open string, and a backslash that awaits its pair

    def end_in(self, piece: str) -> int | None:
        """If the object ends in this piece, return how much of the piece belongs to it."""
        text = self._unfinished + piece
        if "\\" in text:
            text = text.replace("\\\\", "__").replace('\\"', "__")
        parts = text.split('"')
        outside, strings = '"'.join(parts[::2]), parts[1::2]  # one quote stands for each string
        for bracket in _BRACKET.finditer(outside):
            self.depth += 1 if bracket[0] in "[{" else -1
            if self.depth > DEEPEST:
                raise ValueError("nested too deeply to be a checkpoint")
            if self.depth == 0:
                passed = strings[: outside.count('"', 0, bracket.end())]
                return bracket.end() + len(passed) + len("".join(passed)) - len(self._unfinished)
        if "\n" in "".join(strings):
            return len(piece)  # a quote was lost, so the closing brace may never be found
        self.outside_strings += len(outside.translate(_WITHOUT_SPACE))
        self._unfinished = ""
        if len(parts) % 2 == 0:
            self._unfinished = '"\\' if text.endswith("\\") else '"'
        return None


def next_object(file: IO[str]) -> str:
    """Return the text up to the brace that closes the next object, or "" at the end of the file."""
    pieces = [_space_before_object(file)]
    if not pieces[0].endswith("{"):
        return ""
    scanner, length, most = _Scanner(), 0, MOST_CHARACTERS
    can_go_back = access.position(file) is not None
    while True:
        if can_go_back:
            start = file.tell()
            piece = file.read(min(length + 2048, _BLOCK))
        else:
            piece = _read_to_a_closing_bracket(file, scanner.depth)
        end = scanner.end_in(piece)
        if end is not None and can_go_back:
            file.seek(start)
            file.read(end)
        pieces.append(piece[:end])
        if end is not None or not piece:
            return "".join(pieces)
        length += len(piece)
        if most == MOST_CHARACTERS and length > most and _LONG_FIELD.search("".join(pieces)):
            most = MOST_IN_ALL
        if length > most or scanner.outside_strings > MOST_OUTSIDE_STRINGS:
            raise ValueError(TOO_LONG)


def _space_before_object(file: IO[str]) -> str:
    """Return the text up to the opening brace, with it if there is one."""
    characters = []
    for _ in range(MOST_CHARACTERS):
        characters.append(character := file.read(1))
        if character in ("", "{"):
            return "".join(characters).replace("\ufeff", "")
        if character.isdigit():
            raise ValueError(
                "not a checkpoint but numbers, which mean different things in the text formats: "
                "pass format='mtwist', format='libstdc++' or format='libc++'"
            )
        if character not in " \t\r\n\ufeff":
            raise ValueError(NOT_A_CHECKPOINT)
    raise ValueError(TOO_LONG)


def _read_to_a_closing_bracket(file: IO[str], depth: int) -> str:
    """With `depth` brackets open, that many characters can be read without passing the end."""
    parts = []
    for _ in range(_BLOCK // depth):
        parts.append(part := file.read(depth))
        if "]" in part or "}" in part or not part:
            break
    return "".join(parts)
