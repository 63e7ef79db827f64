"""The text formats of an MT19937: 624 words in decimal, and in two of the three a position."""

import itertools
from collections.abc import Iterator, Mapping
from typing import IO, Any, NamedTuple

from . import access
from .mt_history import WORDS, last_words

LONGEST_NUMBER = 40  # characters, leaving room for leading zeros
MOST_CHARACTERS = 2**20

_TRY_LIBCXX = f"for {WORDS} words and no position, as libc++ writes, pass format='libc++'"
_TRY_POSITION = f"for {WORDS} words and a position, pass format='libstdc++' or format='mtwist'"


class _Number(NamedTuple):
    value: int
    place: str


def is_text_format(format: object) -> bool:
    if format not in ("json", "mtwist", "libstdc++", "libc++"):
        raise ValueError(
            f"format must be 'json', 'mtwist', 'libstdc++' or 'libc++', not {format!r}"
        )
    return format != "json"


def write(file: Any, state: Mapping[str, Any], format: str) -> None:
    if state["bit_generator"] != "MT19937":
        raise ValueError(f"format {format!r} holds only an MT19937; use 'json'")
    key, pos = state["state"]["key"].tolist(), state["state"]["pos"]
    if format == "libc++":
        numbers = last_words(key, pos)
    else:
        numbers = [*key, WORDS - pos if format == "mtwist" else pos]
    text = " ".join(map(str, numbers))
    with access.writing(file) as opened:
        opened.write(f"{text}\n" if format == "mtwist" else _set_apart(text, opened))


def _set_apart(text: str, file: IO[str]) -> str:
    """Nothing ends a C++ state, so its numbers would run into those of its neighbours."""
    if access.is_known_empty(file):
        return text
    # The reader of a pipe must not have to wait for the next state to see where this one ends.
    is_stream = not (hasattr(file, "seekable") and file.seekable())
    return f" {text}\n" if is_stream else f" {text}"


def read(file: IO[str], format: str, *, whole_file: bool) -> tuple[list[int], int]:
    """Return the next state's key and pos, reading no further than its end.

    With `whole_file`, whatever follows must begin with another state, or the file is not what it
    seems.
    """
    length = WORDS if format == "libc++" else WORDS + 1
    numbers = list(itertools.islice(_numbers(file), 2 * (WORDS + 1) if whole_file else length))
    if not numbers:
        raise ValueError("no state is left to read: the file is empty or at its end")
    positions = numbers[WORDS :: WORDS + 1]
    too_large = [number for number in positions if number.value > WORDS]
    if format == "libc++":
        if len(positions) == 2 and not too_large:
            raise ValueError(f"every {WORDS + 1}th number looks like a position; {_TRY_POSITION}")
    elif too_large:
        value, place = too_large[0]
        raise ValueError(
            f"{place} is {value}, but a position runs from 0 to {WORDS}; {_TRY_LIBCXX}"
        )
    if len(numbers) < 2 * length and len(numbers) != length:
        advice = _TRY_POSITION if format == "libc++" else _TRY_LIBCXX
        raise ValueError(
            f"the file ends after {numbers[-1].place}, but each state has {length} numbers; "
            + advice
        )
    key = [number.value for number in numbers[:WORDS]]
    if format == "libc++":
        return key, WORDS
    return key, WORDS - positions[0].value if format == "mtwist" else positions[0].value


def _numbers(file: IO[str]) -> Iterator[_Number]:
    """Yield each number and its place. Reading by the character leaves the next state unread."""
    line, count, digits = 1, 0, ""
    for _ in range(MOST_CHARACTERS):
        character = file.read(1)
        separates = character.isspace() or character in ("", "\ufeff")
        if not separates:
            digits += character
        if digits and (separates or len(digits) > LONGEST_NUMBER):
            count += 1
            place = f"number {count} (line {line})"
            if not (separates and digits.isascii() and digits.isdigit() and int(digits) < 2**32):
                raise ValueError(f"{place} is {digits!r}, not a 32-bit decimal number")
            yield _Number(int(digits), place)
            digits = ""
        if not character:
            return
        line += character == "\n"
    raise ValueError("no whole state within the limit of 1 MB")
