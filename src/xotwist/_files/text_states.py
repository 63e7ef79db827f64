"""The text formats of mtwist and libstdc++: 624 words and then a position, in decimal."""

from collections.abc import Iterator, Mapping
from typing import IO, Any

from .._binding import lib
from . import access

WORDS: int = lib.XT_MT_WORDS
LONGEST_NUMBER = 40  # characters, leaving room for leading zeros


def is_text_format(format: object) -> bool:
    if format not in ("json", "mtwist", "libstdc++"):
        raise ValueError(f"format must be 'json', 'mtwist' or 'libstdc++', not {format!r}")
    return format != "json"


def write(file: Any, state: Mapping[str, Any], format: str) -> None:
    if state["bit_generator"] != "MT19937":
        raise ValueError(f"format {format!r} holds only an MT19937; use 'json'")
    key, pos = state["state"]["key"], state["state"]["pos"]
    text = "".join(f"{word} " for word in key.tolist())
    if format == "mtwist":
        text += f"{WORDS - pos}\n"
    else:
        # Nothing ends a libstdc++ state, so a second one would run into its last number.
        follows_text = hasattr(file, "seekable") and file.seekable() and file.tell() > 0
        text = f"{' ' if follows_text else ''}{text}{pos}"
    access.write(file, text)


def read(file: IO[str], format: str, *, whole_file: bool) -> tuple[list[int], int]:
    """Return the next state's key and pos, reading no further than its end.

    With `whole_file`, whatever follows must begin with another state, or the file is not what it
    seems.
    """
    numbers = _numbers(file)
    state = _next_state(numbers)
    if state is None:
        raise ValueError("no state is left to read: the file is empty or at its end")
    if whole_file:
        _next_state(numbers)
    *key, last = state
    return key, WORDS - last if format == "mtwist" else last


def _next_state(numbers: Iterator[tuple[str, int]]) -> list[int] | None:
    state = []
    for place, number in numbers:
        state.append(number)
        if len(state) > WORDS:
            if number > WORDS:
                raise ValueError(f"{place} is {number}, but a position runs from 0 to {WORDS}")
            return state
    if state:
        raise ValueError(f"the file ends after {place}, but each state has {WORDS + 1} numbers")
    return None


def _numbers(file: IO[str]) -> Iterator[tuple[str, int]]:
    """Yield each number and its place. Reading by the character leaves the next state unread."""
    line, count, digits = 1, 0, ""
    for _ in range(access.MOST_CHARACTERS):
        character = file.read(1)
        separates = character.isspace() or character in ("", "\N{BYTE ORDER MARK}")
        if not separates:
            digits += character
        if digits and (separates or len(digits) > LONGEST_NUMBER):
            count += 1
            place = f"number {count} (line {line})"
            if not (separates and digits.isascii() and digits.isdigit() and int(digits) < 2**32):
                raise ValueError(f"{place} is {digits!r}, not a 32-bit decimal number")
            yield place, int(digits)
            digits = ""
        if not character:
            return
        line += character == "\n"
    raise ValueError("no whole state within the limit of 1 MB")
