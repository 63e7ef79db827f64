"""Tells whether someone else drew from a generator during a call. Only that excuses a difference.

A draw just before or just after the call changes the state between two of our copies. A draw within
the call shows in one of three ways: it changed the generator's lock, it was a call that we watched
too, or its thread goes on drawing afterwards.
"""

import os
from _signal import NSIG, default_int_handler, getsignal  # type: ignore[import-not-found]
from _thread import get_ident
from _weakref import ref
from collections.abc import Callable, Sequence
from functools import partial
from time import sleep
from typing import Any

from ..._binding import native
from ..._binding.layouts import fields_of
from ..state import LiveState
from .reasons import package_of

# A call that these packages make within a fast call is part of that call.
_PACKAGES = ("xotwist", "scipy", "numpy")

_READ_NOTHING = type(None)  # unlike a lambda, it runs no Python code

_uses: dict["ref[Use]", None] = {}  # weak, since an error can skip `end`


class Use:
    """The time in which one call uses some objects. It notes if another call uses one as well."""

    def __init__(self, objects: Sequence[object], caller: Any) -> None:
        self._ids, self._thread, self._caller = {*map(id, objects)}, get_ident(), id(caller)
        self.was_shared = False
        _uses[ref(self, _uses.pop)] = None
        for other in [each() for each in _uses.copy()]:
            if other and other is not self and other._ids & self._ids:
                if other._thread != self._thread:
                    self.was_shared = other.was_shared = True
                elif other._caller != self._caller and package_of(caller) not in _PACKAGES:
                    other.was_shared = True  # as from a signal handler

    def end(self) -> None:
        self._ids = set()


class StateWatch:
    """Make it before the state is copied, and end it after the final state is."""

    SNAPSHOTS = 3  # of the state's memory, its spare Gaussian and its lock

    def __init__(self, state: LiveState) -> None:
        self._state = state  # which keeps the memory alive
        is_contested = state.lock is not None and native.has_other_threads()
        read_lock = fields_of(state.lock).tobytes if is_contested else _READ_NOTHING
        # C calls these right before and after the call.
        self.takers: list[Callable[[], object]] = [
            partial(b"".join, state.memory),
            state.read_spare or _READ_NOTHING,
            read_lock,
        ]
        self._first = self._last = self._read()

    def end(self) -> None:
        self._last = self._read()

    def was_disturbed(self, before: Sequence[object], after: Sequence[object]) -> bool:
        """`before` and `after` are the snapshots that `takers` made around the call."""
        moments = (self._first, before), (after, self._last)
        has_moved = any(one[0] != other[0] or one[1] is not other[1] for one, other in moments)
        return has_moved or before[2] != after[2]

    def has_moved_since(self) -> bool:
        return self._read()[0] != self._last[0]

    def _read(self) -> list[object]:
        return [take() for take in self.takers[:2]]


def others_may_run() -> bool:
    """Whether the program has other threads, or signal handlers of its own."""
    if native.has_other_threads():
        return True
    handlers = map(getsignal, range(1, NSIG))
    return any(callable(each) and each is not default_int_handler for each in handlers)


def happens_soon(has_happened: Callable[[], bool]) -> bool:
    """Give the other threads a tenth of a second."""
    for _ in range(50 if native.has_other_threads() else 0):
        sleep(0.002)
        if has_happened():
            return True
    return False


def _forget_other_threads() -> None:
    for use in [each() for each in _uses.copy()]:
        if use and use._thread != get_ident():
            use.end()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
