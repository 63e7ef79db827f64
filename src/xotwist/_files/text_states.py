"""The text formats of an MT19937: 624 words in decimal, and in two of the three a position."""

import itertools
from collections.abc import Iterator
from typing import IO, NamedTuple

from .._engines.base import AnyFile
from .._engines.mt19937 import WORDS
from . import access

LONGEST_NUMBER = 40  # characters, leaving room for leading zeros
MOST_CHARACTERS = 2**20

_MIDDLE, _MATRIX, _TOP_BIT = 397, 0x9908B0DF, 2**31  # of the Twister's recurrence
_TRY_LIBCXX = f"for {WORDS} words and no position, as libc++ writes, pass format='libc++'"
_TRY_POSITION = f"for {WORDS} words and a position, pass format='libstdc++' or format='mtwist'"


class _Number(NamedTuple):
    value: int
    place: str


def is_text_format(format: object) -> bool:
    if format not in ("json", "npz", "mtwist", "libstdc++", "libc++"):
        raise ValueError(
            f"format must be 'json', 'npz', 'mtwist', 'libstdc++' or 'libc++', not {format!r}"
        )
    return format not in ("json", "npz")


def write(file: AnyFile, key: list[int], pos: int, format: str) -> None:
    if format == "libc++":
        numbers = _last_words(key, pos)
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


def _last_words(key: list[int], pos: int) -> list[int]:
    """Return the 624 words before `key[pos]`, which as a used-up block give the same stream.

    They are the C++ standard's state. Most of them belong to the block that the last twist
    overwrote, so this runs the recurrence backwards.
    """
    if pos == WORDS:
        return key
    # Word k + 624 is word k + 397 plus the twist of the top bit of word k and the rest of word
    # k + 1. So undoing two neighbouring steps gives both parts of a word.
    words = [0] * WORDS + key

    def joined(k: int) -> int:
        return _untwist(words[k + WORDS] ^ words[k + _MIDDLE])

    if pos == 0 and (joined(WORDS - 1) ^ key[0]) % _TOP_BIT:
        raise ValueError(
            "format 'libc++' cannot hold this state, as no twist leads to its first word: "
            "draw once first, or use another format"
        )
    # Once it is used, the low bits of key[0] matter no more, and seeding may have left any there.
    words[WORDS] = key[0] & _TOP_BIT | joined(WORDS - 1) % _TOP_BIT
    for k in reversed(range(pos, WORDS)):
        words[k] = joined(k) & _TOP_BIT | (joined(k - 1) % _TOP_BIT if k else 0)
    return words[pos : pos + WORDS]


def _untwist(word: int) -> int:
    # The matrix is added when a 1 is shifted out, and it alone sets the top bit.
    return (word ^ _MATRIX) << 1 | 1 if word & _TOP_BIT else word << 1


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
