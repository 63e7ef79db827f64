"""How many threads share a large fill. csrc/python/call/workers.c finds the default."""

from __future__ import annotations

import os
import sys

from .. import _native as native
from . import thread_limits


def checked(workers: object) -> int | None:
    """Return a `workers` argument as None, -1 or a count that C can read."""
    if workers is None:
        return None
    if not hasattr(type(workers), "__index__"):
        raise TypeError(f"workers must be an integer or None, not {type(workers).__name__}")
    count: int = workers.__index__()  # type: ignore[attr-defined]
    if count < 1 and count != -1:
        raise ValueError("workers must be at least 1, or -1 for every core")
    return min(count, 2**63 - 1)


def from_text(text: str) -> int | None:
    """Return None unless the text is a count, or -1."""
    return native.read_count(os.fsencode(text)) or None


def chosen() -> int | None:
    """Return what install() was told in this very process."""
    count, _ = native.worker_settings()
    return count or None


def choose(workers: int | None) -> None:
    native.set_workers(workers or 0)


def describe() -> str:
    """Return the count in force, and where it came from."""
    count, source = native.default_workers()
    return f"{count}, from {source}"


def start() -> None:
    option = sys._xoptions.get("cpu_count")
    # As in CPython, "-X cpu_count=default" sets PYTHON_CPU_COUNT aside.
    cpu_count = 0 if option is None else from_text(str(option)) or -1
    native.start_workers(cpu_count, thread_limits.register, thread_limits.controllers())
    thread_limits.register()
