"""profile(). The C code counts and times the calls, and this gathers the reasons."""

import _thread
import contextlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ..._binding import lib, native, workers
from ..install import install
from . import kernels
from .reasons import caller, in_words, title_of
from .report import Findings, Kernel, Reason, Row

_lock = _thread.RLock()
_running: list["Report"] = []
_installation = contextlib.ExitStack()  # until the last profile ends


class Report:
    """What `profile` found. Print it, show it in a notebook, or read its attributes."""

    __module__ = "xotwist"
    _words_before: Sequence[int] = ()  # for a report from 0.3.0

    def __init__(self) -> None:
        self._reasons: dict[tuple[str | None, ...], Reason] = {}
        self._final: Findings | None = None
        self._start = native.read_profile()
        self._words_before = kernels.words_so_far()

    @property
    def rows(self) -> list[Row]:
        """A row for each method that was called, with the slowest first."""
        return self._findings().rows

    @property
    def kernels(self) -> list[Kernel]:
        """The kernels of numba's that draw. Their time is in none of the other figures."""
        return list(self._findings().kernels)

    @property
    def seconds(self) -> float:
        """How long the code ran, without the time that profiling and self-checks added."""
        return self._findings().seconds

    @property
    def share(self) -> float:
        """The part of that time, from 0 to 1, in which some thread was drawing."""
        return self._findings().share

    def __repr__(self) -> str:
        return self._findings().as_text()

    def _repr_html_(self) -> str:
        return self._findings().as_html()

    def _findings(self) -> Findings:
        if self._final:
            return self._final
        (first, began, drawn_before, _), (last, now, drawn, tick) = (
            self._start,
            native.read_profile(),
        )
        calls: Counter[str] = Counter()
        seconds: defaultdict[str, float] = defaultdict(float)
        metered: Counter[tuple[str, str]] = Counter()  # by title and reason, as C counted them
        for sign, counts in ((1, last), (-1, first)):
            for tag, count, time in counts:
                calls[title_of(tag)] += sign * count
                seconds[title_of(tag)] += sign * (time - count * tick)
                if type(tag) is tuple and tag[1]:
                    metered[tag] += sign * count
        with _lock:
            known = list(self._reasons.items())
        known += [(tag, Reason(tag[1], count, "", 0)) for tag, count in (+metered).items()]
        rows = []
        for title, count in (+calls).items():
            reasons = tuple(reason for key, reason in known if key[0] == title)
            passed_on = sum(reason.calls for reason in reasons)
            rows.append(Row(title, count, max(seconds[title], 0.0), passed_on, reasons))
        rows.sort(key=lambda row: -row.seconds)
        # Each call read the clock twice, and one reading fell within its time.
        drawing = max(drawn - drawn_before - calls.total() * tick, 0.0)
        running = max(now - began - 2 * calls.total() * tick, drawing)
        compiled = [Kernel(*each) for each in kernels.drawn_since(self._words_before)]
        return Findings(rows, running, drawing, workers.describe(), compiled)


def _note_reason(tag: Any, sentence: str, name: str | None, *value: object) -> None:
    if not tag.host_class:
        return  # an engine's unusual call, which is still our own work
    key = title_of(tag), sentence, name, *(type(each).__name__ for each in value)
    with _lock:
        for report in _running:
            known = report._reasons.get(key) or Reason(
                in_words(tag.host_class, sentence, name, *value), 0, *caller()
            )
            report._reasons[key] = Reason(known.text, known.calls + 1, known.file, known.line)


@contextlib.contextmanager
def profile() -> Iterator[Report]:
    """Count and time the draws of all threads, for the length of a `with` block.

    It calls `install` for that time, if need be. The block's value is a Report.
    """
    report = Report()
    try:
        with _lock:
            _running.append(report)
            if len(_running) == 1:
                _installation.enter_context(install())
                native.set_profiler(_note_reason)
                lib.xt_numba_host.counts = True
            report._start = native.read_profile()
        yield report
    finally:
        with _lock:
            report._final = report._findings()
            _running.remove(report)
            if not _running:
                native.set_profiler(None)
                lib.xt_numba_host.counts = False
                _installation.close()


profile.__module__ = "xotwist"

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_lock._at_fork_reinit)  # type: ignore[attr-defined]
