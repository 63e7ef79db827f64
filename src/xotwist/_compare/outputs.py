"""Compares what the runs of a program printed. Each output is a file of bytes, of any size."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

EQUAL, DIFFERENT, UNSTEADY, EMPTY = "equal", "different", "differs from itself", "prints nothing"
PIECE_BYTES = 2**16  # a longer line is read in pieces
SHOWN_BYTES = 70

Output = IO[bytes]  # Runs that printed the same bytes share one file.


class Verdict(NamedTuple):
    kind: str
    words: str  # a clause about the program
    shown: Sequence[str] = ()  # the lines that are the evidence


def _pieces(output: Output) -> Iterator[bytes]:
    output.seek(0)
    return iter(functools.partial(output.readline, PIECE_BYTES), b"")


def _side_by_side(outputs: list[Output]) -> Iterator[tuple[int, dict[Output, bytes]]]:
    """Yield each line's number, and what each output has there."""
    distinct, number = list(dict.fromkeys(outputs)), 1
    for pieces in itertools.zip_longest(*map(_pieces, distinct), fillvalue=b""):
        yield number, dict(zip(distinct, pieces, strict=True))
        number += pieces[0].endswith(b"\n")


def _shown(labels: tuple[str, str], first: bytes, second: bytes) -> list[str]:
    pairs = enumerate(itertools.zip_longest(first, second))
    start = max(0, next(i for i, (a, b) in pairs if a != b) - SHOWN_BYTES // 2)

    def excerpt(line: bytes) -> str:
        end = start + SHOWN_BYTES
        text = repr(line[start:end].decode(errors="backslashreplace"))
        return "..." * (start > 0) + text + "..." * (len(line) > end) if line else "nothing more"

    return [
        f"{label:15}{excerpt(line)}" for label, line in zip(labels, (first, second), strict=True)
    ]


def _different(number: int, plain: bytes, ours: bytes) -> Verdict:
    shown = _shown(("plainly:", "under xotwist:"), plain, ours)
    return Verdict(DIFFERENT, f"its output differs under xotwist, first on line {number:,}", shown)


def judge(plain: list[Output], ours: list[Output]) -> Verdict:
    if len(set(plain)) > 1:
        return _judge_steady_words(plain, ours)
    if set(ours) != set(plain):
        for number, line_of in _side_by_side(plain + ours):
            for line in line_of.values():
                if line != line_of[plain[0]]:
                    return _different(number, line_of[plain[0]], line)
    if not any(piece.strip() for piece in _pieces(plain[0])):
        return Verdict(EMPTY, "it prints nothing on standard output")
    return Verdict(EQUAL, "its output was the same in every run")


def _judge_steady_words(plain: list[Output], ours: list[Output]) -> Verdict:
    """A program that prints its time differs from itself, but its other words can be checked.

    Without a seed, the plain runs may agree on a word by chance. So a difference counts only if
    our runs also agree with each other on every such word.
    """
    unsteady = difference = None
    all_words, steady_words, is_chance = 0, 0, False
    for number, line_of in _side_by_side(plain + ours):
        first, *rest = lines = [line_of[output] for output in plain + ours]
        all_words += len(first.split())
        if len(set(lines)) == 1:
            steady_words += len(first.split())
            continue
        if not unsteady and (others := set(rest[: len(plain) - 1]) - {first}):
            unsteady = number, _shown(("in one run:", "in another:"), first, min(others))
        for words in itertools.zip_longest(*map(bytes.split, lines)):
            plain_words, our_words = set(words[: len(plain)]), set(words[len(plain) :])
            if len(plain_words) == 1:
                steady_words += 1
                is_chance |= len(our_words) > 1
                if not (difference or is_chance) and our_words != plain_words:
                    difference = _different(number, first, lines[-1])
        if unsteady and is_chance:
            break
    if difference and not is_chance:
        return difference
    assert unsteady
    number, shown = unsteady
    if steady_words and not is_chance:
        count = f"{steady_words:,} of {all_words:,}"
        shown.append(f"The words that never change ({count}) are the same under xotwist.")
    return Verdict(UNSTEADY, f"two plain runs differ, first on line {number:,}", shown)
