"""A copy of a generator's state. The self-check and `--verify` run both sides from one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class State:
    """Each host has a subclass. Two are equal if their words and their spare Gaussians are."""

    def __init__(self, words: Any, spare: float | None = None) -> None:
        self.words, self.spare = words, spare

    def twin(self, cls: Any, old: Any = None) -> Any:
        """Return a generator of that class in this state. It may be `old`, an earlier twin."""
        raise NotImplementedError

    def __eq__(self, other: Any) -> bool:
        return bool((self.words, repr(self.spare)) == (other.words, repr(other.spare)))

    def __str__(self) -> str:
        from zlib import crc32

        is_raw = type(self.words) is bytes
        words = f"words with the checksum {crc32(self.words):08x}" if is_raw else str(self.words)
        return words if self.spare is None else f"{words}, and the spare {self.spare}"


class LiveState:
    """Where a state lies, so that `--verify` can tell whether someone else has drawn from it.

    All generators that share the state have the same `owner`. `read_spare` must be written in C.
    """

    def __init__(
        self,
        owner: object,
        memory: list[Any],
        lock: object = None,
        read_spare: Callable[[], object] | None = None,
    ) -> None:
        self.owner, self.memory, self.lock, self.read_spare = owner, memory, lock, read_spare
