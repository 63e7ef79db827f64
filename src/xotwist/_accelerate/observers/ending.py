"""The reports of `run`, which come last, however the program exits."""

import atexit
import contextlib
import os
import sys
from collections.abc import Callable
from os import _exit, getpid, write
from typing import NoReturn

from ..._binding import lib

# Each returns its text, and whether the run has failed.
_reports: list[Callable[[], tuple[str, bool]]] = []
_reporting_process = 0
_ENCODING = getattr(sys.__stderr__, "encoding", "utf-8")


def report_at_exit(report: Callable[[], tuple[str, bool]]) -> None:
    """Call this before the program starts. A forked child does not report."""
    global _reporting_process
    if not _reports:
        _reporting_process = getpid()
        lib.xt_prepare_exit()
        atexit.register(_flush_and_report)
        os._exit = _exit_after_reports
    _reports.append(report)


def _print_reports() -> bool:
    has_failed = False
    while _reports and getpid() == _reporting_process:
        text, is_failure = _reports.pop()()
        if is_failure:
            has_failed = True
            lib.xt_fail_at_exit()
        with contextlib.suppress(OSError):  # it may be closed
            write(2, f"{text}\n".encode(_ENCODING, "replace"))
    return has_failed


def _flush_and_report() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError, OSError, ValueError):  # it may be gone or closed
            stream.flush()
    _print_reports()


def _exit_after_reports(status: int) -> NoReturn:
    try:
        status = 1 if _print_reports() else status
    finally:
        _exit(status)


# A program may pickle os._exit, and pickle finds a function by its name.
_exit_after_reports.__module__, _exit_after_reports.__qualname__ = "os", "_exit"
