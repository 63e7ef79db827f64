"""Tells whether someone else drew from a generator during a call. Only that excuses a difference.

A draw between our copy of the state and the call, or just after the call, shows in the state. One
within the call shows in the generator's lock, or it is a call that we have seen too, or at the
least its thread is still at it.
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

# Whose calls within a fast call are part of it.
_PACKAGES = ("xotwist", "scipy", "numpy")

_visits: dict["ref[Visit]", None] = {}  # weak, in case that the end of one is never told


class Visit:
    """The time in which one call uses some objects."""

    def __init__(self, objects: Sequence[object], caller: Any) -> None:
        self._ids, self._thread, self._caller = {*map(id, objects)}, get_ident(), id(caller)
        self.had_company = False
        _visits[ref(self, _visits.pop)] = None
        for other in [each() for each in _visits.copy()]:
            if other and other is not self and other._ids & self._ids:
                if other._thread != self._thread:
                    self.had_company = other.had_company = True
                elif other._caller != self._caller and _package_of(caller) not in _PACKAGES:
                    other.had_company = True  # as from a signal handler

    def end(self) -> None:
        self._ids = set()


class StateWatch:
    """Make it before the state is copied, and end it after the final state is."""

    TAKERS = 3

    def __init__(self, state: LiveState) -> None:
        self._state = state  # which keeps the memory alive
        is_contested = state.lock is not None and native.has_other_threads()
        read_lock = fields_of(state.lock).tobytes if is_contested else type(None)
        self.takers: list[Callable[[], object]] = [
            partial(b"".join, state.memory),
            state.read_spare or type(None),
            read_lock,
        ]
        self._first = self._last = self._read()

    def end(self) -> None:
        self._last = self._read()

    def was_disturbed(self, before: Sequence[object], after: Sequence[object]) -> bool:
        """It is given what the takers returned around the call."""
        moments = (self._first, before), (after, self._last)
        has_moved = any(one[0] != other[0] or one[1] is not other[1] for one, other in moments)
        return has_moved or before[2] != after[2]

    def has_moved_since(self) -> bool:
        return self._read()[0] != self._last[0]

    def _read(self) -> list[object]:
        return [take() for take in self.takers[:2]]


def others_may_run() -> bool:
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


def _package_of(frame: Any) -> str:
    return str(frame and frame.f_globals.get("__name__")).partition(".")[0]


def _forget_other_threads() -> None:
    for visit in [each() for each in _visits.copy()]:
        if visit and visit._thread != get_ident():
            visit.end()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
