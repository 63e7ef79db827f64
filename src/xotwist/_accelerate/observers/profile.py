"""profile(), and its Report, which reads what profiler.py has counted in every process."""

import _thread
import contextlib
import os
from collections import defaultdict
from collections.abc import Iterator

from ..._binding import lib, workers
from ..children import switch_on_children_for_now
from ..install import install
from . import costs, kernels, ledger, profiler, unseen
from .ledger import Entry
from .report import LITTLE, Findings, Kernel, Reason, Row

_lock = _thread.RLock()
_running: list["Report"] = []
_installation = contextlib.ExitStack()  # until the last profile ends


class Report:
    """What `profile` found. Print it, show it in a notebook, or read its attributes."""

    __module__ = "xotwist"

    _final: Findings | None = None
    _recording: "_Recording | None" = None  # while its block runs

    @property
    def rows(self) -> list[Row]:
        """A row for each method that was called, with the slowest first."""
        return self._findings().rows

    @property
    def kernels(self) -> list[Kernel]:
        """The numba kernels that draw. Their time is in none of the other figures."""
        return list(self._findings().kernels)

    @property
    def unseen(self) -> list[str]:
        """What else may have drawn, in words. It is in none of the figures."""
        return list(self._findings().unseen)

    @property
    def seconds(self) -> float:
        """How long the code ran, without the time that profiling and self-checks added."""
        return self._findings().seconds

    @property
    def share(self) -> float:
        """The part of that time, from 0 to 1, which went to drawing, after the speed-up."""
        return self._findings().share

    def __repr__(self) -> str:
        return self._findings().as_text()

    def _repr_html_(self) -> str:
        return self._findings().as_html()

    def __getstate__(self) -> dict[str, Findings]:
        return {"_final": self._findings()}

    def _findings(self) -> Findings:
        if recording := self._recording:
            return recording.findings()
        # A report that 0.3.0 pickled within its block has no findings. It had seen no draw.
        return self._final or Findings([], 0.0, 0.0, "1")


class _Recording:
    def __init__(self) -> None:
        self._process = os.getpid()
        self._words_before = kernels.words_so_far()
        self._had_children = unseen.has_children()
        self._childrens_seconds_before = unseen.seconds_of_ended_children()
        self._ledger = ledger.create()
        self._ledger.fields.costs = costs.of_calls()

    def start(self) -> None:
        profiler.add(self._ledger)
        self._ledger.started()

    def stop(self) -> None:
        profiler.remove(self._ledger)
        if os.getpid() == self._process:  # and not a forked child
            self._ledger.close()

    def findings(self) -> Findings:
        fields, now = self._ledger.fields, lib.xt_profile_clock()
        entries: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in self._ledger.entries():
            entries[entry.title].append(entry)
        children, modules, compiled = (
            {entry.detail for entry in entries.pop(title, ())}
            for title in (profiler.CHILD, profiler.MODULE, profiler.KERNEL)
        )
        rows = sorted(map(_row_of, entries.values()), key=lambda row: -row.seconds)
        drawing = lib.xt_seconds_of_run(
            fields, lib.XT_DRAWING, sum(row.seconds for row in rows), now
        )
        observing = lib.xt_seconds_of_run(
            fields, lib.XT_OBSERVING, self._ledger.observing_seconds(), now
        )
        running = max(now - fields.start - observing, drawing)

        drew = [Kernel(*each) for each in kernels.drawn_since(self._words_before)]
        drew += [Kernel(f"{name}, in a child process", None) for name in sorted(compiled)]
        missed = unseen.described(modules, any(title.startswith("torch.") for title in entries))
        if self._had_children:
            missed.append(unseen.OLDER_CHILDREN)
        childrens_seconds = unseen.seconds_of_ended_children() - self._childrens_seconds_before
        if not children and childrens_seconds > LITTLE * running:
            missed.append(unseen.UNREACHED_CHILDREN)
        return Findings(rows, running, drawing, workers.describe(), drew, missed)


def _row_of(entries: list[Entry]) -> Row:
    """An entry with a detail counts the calls that were passed on for one reason."""
    calls, seconds = 0, 0.0
    reasons: dict[str, Reason] = {}
    for entry in entries:
        if not entry.detail:
            calls, seconds = calls + entry.calls, seconds + entry.seconds
            continue
        note = entry.note or f"0\n{entry.detail}"
        line, text, file, *_ = f"{note}\n".split("\n")
        known = reasons.get(entry.detail, Reason(text, 0, file, int(line)))
        reasons[entry.detail] = known._replace(calls=known.calls + entry.calls)
    ordered = sorted(reasons.values(), key=lambda each: (-each.calls, each.line, each.text))
    return Row(entries[0].title, calls, seconds, sum(each.calls for each in ordered), (*ordered,))


@contextlib.contextmanager
def profile() -> Iterator[Report]:
    """Count and time the draws of all threads and child processes, for a `with` block.

    It calls `install` for that time, if need be. The block's value is a Report.
    """
    report = Report()
    with contextlib.ExitStack() as undo:
        with _lock:
            undo.callback(_leave, report)
            _running.append(report)
            if len(_running) == 1:
                _installation.enter_context(install())
                _installation.callback(switch_on_children_for_now())
        recording = report._recording = _Recording()
        undo.callback(recording.stop)
        recording.start()
        try:
            yield report
        finally:
            report._final, report._recording = recording.findings(), None


def _leave(report: Report) -> None:
    with _lock:
        _running.remove(report)
        if not _running:
            _installation.close()


profile.__module__ = "xotwist"

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_lock._at_fork_reinit)  # type: ignore[attr-defined]
