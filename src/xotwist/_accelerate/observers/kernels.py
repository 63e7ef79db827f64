"""The compiled kernels that draw. No draw of theirs passes through Python."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat

Reader = Callable[[], int]

# Each name comes with a reader of the words that it drew while profiled, if they can be counted.
known: list[tuple[str, Reader | None]] = []
watchers: dict[str, Callable[[str], None]] = {}  # Each is called with a new kernel's name.
may_lack_some = False  # whether numba compiled or loaded kernels while xotwist was off


def add(name: str, words: Reader | None) -> None:
    known.append((name, words))
    for watcher in list(watchers.values()):
        watcher(name)


def words_so_far() -> list[int]:
    return [words() if words else 0 for _, words in known]


def drawn_since(before: Sequence[int]) -> list[tuple[str, int | None]]:
    """Return the kernels that drew, with the most words first, and then those that may have."""
    counted: dict[str, int] = {}
    uncounted: dict[str, None] = {}
    for (name, words), earlier in zip(list(known), chain(before, repeat(0)), strict=False):
        if not words:
            uncounted[name] = None
        elif drawn := words() - earlier:
            counted[name] = counted.get(name, 0) + drawn
    return [*sorted(counted.items(), key=lambda each: -each[1]), *uncounted.items()]
