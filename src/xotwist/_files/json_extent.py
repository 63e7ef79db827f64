"""Reads the text of one checkpoint, up to its closing brace and no further.

The json module cannot stop there, and a pipe cannot take back what was read. The limits are checked
on the way, so that a wrong or endless file is refused before it is parsed. Any other damage is left
for the parser to report.
"""

import re
from typing import IO

from . import access, study, trials

FORMAT = "xotwist-checkpoint"

# The first two limits leave out the trials, which have the third.
MOST_CHARACTERS = 2**20
MOST_STUDY_CHARACTERS = 32 * 2**20
MOST_TRIAL_CHARACTERS = 125 * trials.MOST  # a trial takes at most 110
REINDENTED = 4  # how many times longer another program's indents may have made a study
DEEPEST = study.DEEPEST + 8

TOO_LONG = (
    "over the limit of 1 MB for a checkpoint or 32 MB for a study, beside 500 MB for their trials"
)
NOT_A_CHECKPOINT = f'not a checkpoint, which is a JSON object whose "format" is "{FORMAT}"'

_BLOCK = 2**16
_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"')
_UP_TO_A_BRACKET = re.compile(rf'(?:[^"\[\]{{}}]++|{_STRING.pattern})*+')
_REST_OF_STRING = re.compile(r'(?:[^"\\\n]++|\\.)*+')
_KEY = re.compile(r'"(\w+)"\s*:\s*\Z')
_AFTER_A_TRIAL = re.compile(rf'{trials.WORDS.pattern}"\s*,\Z')
_SHORTEST_ITEM = trials.WORDS_LENGTH + 3  # a trial, its quotes, and a comma or a bracket
_HALF = len(" 01234567")


class _Scanner:
    """Follows the brackets and strings of a text that comes in pieces."""

    def __init__(self) -> None:
        self.keys: list[str | None] = [None]  # under which each open bracket stands
        self.is_study = False
        self.commas = 0  # outside strings, so about as many as there are values
        self._in_string = self._escaped = False
        self._recent = ""  # the end of the earlier pieces

    def is_in_trials(self) -> bool:
        return self.keys in ([None, "trials"], [None, "generators", None, "trials"])

    def is_before_a_trial(self) -> bool:
        return (
            self.is_in_trials()
            and self._recent.endswith(",")
            and bool(_AFTER_A_TRIAL.search(self._recent))
        )

    def end_in(self, piece: str) -> int | None:
        """If the object ends in this piece, return how much of the piece belongs to it."""
        at = 0
        while at < len(piece):
            if self._in_string:
                at = _REST_OF_STRING.match(piece, at + self._escaped).end()  # type: ignore[union-attr]
                character = piece[at : at + 1]
                self._in_string, self._escaped = character != '"', character == "\\"
            else:
                passed = _UP_TO_A_BRACKET.match(piece, at)[0]  # type: ignore[index]
                self._count_commas(passed)
                at += len(passed)
                character = piece[at : at + 1]
                self._in_string = character == '"'
                if character in ("[", "{"):
                    self._open(piece[max(at - 99, 0) : at], is_at_start=at < 99)
                elif character in ("]", "}"):
                    self.keys.pop()
            at += 1
            if not self.keys or character == "\n":  # no string holds a newline
                return at
        self._recent = (self._recent + piece[-199:])[-199:]
        return None

    def _count_commas(self, text: str) -> None:
        if "," in text:  # a trial has none inside it, and there may be millions of those
            self.commas += (text if self.is_in_trials() else _STRING.sub("", text)).count(",")

    def _open(self, before: str, *, is_at_start: bool) -> None:
        matters = len(self.keys) == 1 or self.keys == [None, "generators", None]
        key = matters and _KEY.search(self._recent * is_at_start + before)
        self.keys.append(key[1] if key else None)
        self.is_study |= self.keys in ([None, "generators"], [None, "values"])
        if len(self.keys) > DEEPEST:
            raise ValueError("nested too deeply to be a checkpoint")


class _Limits:
    """Bounds the time and the memory that parsing will take."""

    def __init__(self) -> None:
        self._in_trials = self._elsewhere = 0  # characters

    def count(self, piece: str, scanner: _Scanner) -> None:
        """The scanner has just passed over the piece."""
        if len(piece) >= _SHORTEST_ITEM and scanner.is_in_trials() and trials.WORDS.search(piece):
            self._in_trials += len(piece)
        else:
            self._elsewhere += len(piece)
        most = REINDENTED * MOST_STUDY_CHARACTERS if scanner.is_study else MOST_CHARACTERS
        if self._in_trials > MOST_TRIAL_CHARACTERS or self._elsewhere > most:
            raise ValueError(TOO_LONG)
        # As it is written, a value takes at least three characters with its comma and space.
        most_values = MOST_STUDY_CHARACTERS // 3 if scanner.is_study else 1000
        if scanner.commas > trials.MOST + most_values:
            raise ValueError(
                f"over the limit of {trials.MOST:,} trials or {study.MOST_VALUES:,} values"
            )


def next_object(file: IO[str]) -> str:
    """Return the text up to the brace that closes the next object, or "" at the end of the file."""
    pieces = [_space_before_object(file)]
    if not pieces[0].endswith("{"):
        return ""
    scanner, limits = _Scanner(), _Limits()
    can_go_back = access.position(file) is not None
    while True:
        start = file.tell() if can_go_back else 0
        if can_go_back:
            piece = file.read(_BLOCK if len(pieces) > 4 else _BLOCK // 32)
        elif scanner.is_before_a_trial():
            piece = _read_trials_exactly(file)
        else:  # each open bracket has yet to close, so that many characters are sure to be left
            piece = file.read(1 if scanner.is_in_trials() else len(scanner.keys))
        length = scanner.end_in(piece)
        if length is not None and can_go_back:
            file.seek(start)
            file.read(length)
        pieces.append(piece[:length])
        if length is not None or not piece:
            return "".join(pieces)
        limits.count(piece, scanner)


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


def _read_trials_exactly(file: IO[str]) -> str:
    """Read about a block, from comma to comma, never asking for more than is sure to be left."""
    pieces = []
    for _ in range(_BLOCK // _SHORTEST_ITEM):
        piece = file.read(_SHORTEST_ITEM)
        # The indent and the trial's number are no part of the shortest item.
        piece += file.read(max(_SHORTEST_ITEM - len(piece.lstrip()), piece.find(":") + 1))
        if piece[-2:-1] == " ":  # a half follows
            piece += file.read(_HALF)
        while piece[-1:] not in ",]" and len(piece) < _BLOCK and (more := file.read(1)):
            piece += more
        pieces.append(piece)
        if piece[-1:] != "," or "]" in piece:
            break
    return "".join(pieces)
