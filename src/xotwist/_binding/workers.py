"""How many threads share a large fill when the call does not say."""

from __future__ import annotations

import os
import sys

from .. import _native as native
from .._native import lib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VARIABLE = "XOTWIST_WORKERS"
MOST_UNASKED = 8
MOST = 256  # XT_MOST_THREADS

# "pid" is the process that first imported xotwist. "chosen" and "found" name their process too.
_settings: dict[str, Any] = {}


def checked(workers: object) -> int | None:
    """Return a `workers` argument as None, -1 or a count."""
    if workers is None:
        return None
    if not hasattr(type(workers), "__index__"):
        raise TypeError(f"workers must be an integer or None, not {type(workers).__name__}")
    count: int = workers.__index__()  # type: ignore[attr-defined]
    if count < 1 and count != -1:
        raise ValueError("workers must be at least 1, or -1 for every core")
    return min(count, MOST)


def from_text(text: str) -> int | None:
    """Return None unless the text is a count, or -1."""
    text = text.strip()
    is_count = text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0
    return checked(int(text)) if is_count or text == "-1" else None


def chosen() -> int | None:
    """Return what install() was told in this very process."""
    process, count = _settings.get("chosen", (None, None))
    return count if process == os.getpid() else None


def choose(workers: int | None) -> None:
    _settings["chosen"] = os.getpid(), workers
    _settings.pop("found", None)
    native.set_worker_finder(_count_for_c)


def _is_child() -> bool:
    process = sys.modules.get("multiprocessing.process")
    # A spawned child has no parent yet while it imports the main module.
    is_spawned = process and (
        process.parent_process() or getattr(process.current_process(), "_inheriting", False)
    )
    return bool(is_spawned) or os.getpid() != _settings["pid"]


def _find() -> tuple[int, bool, str]:
    """Return the count, whether the usable processors limit it, and where it came from."""
    text = os.environ.get(VARIABLE, "")
    for count, source in ((chosen(), "install() or --workers"), (from_text(text), VARIABLE)):
        if count:
            return (MOST, True, source) if count == -1 else (count, False, source)
    if text.strip():
        if sys.stderr:
            words = f"{VARIABLE} is {text[:40]!r}, but must be a count or -1"
            print(f"xotwist uses one thread: {words}", file=sys.stderr)
        return 1, False, f"a mistake in {VARIABLE}"
    if _is_child():
        return 1, False, "being a child process"
    # OpenMP takes a count for each level of nesting.
    count = from_text(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0])
    if count and 0 < count < MOST_UNASKED:
        return count, True, "OMP_NUM_THREADS"
    return MOST_UNASKED, True, f"the limit of {MOST_UNASKED} unless more are asked for"


def _count_for_c() -> int:
    count, is_limited, _ = found = _find()
    _settings["found"] = os.getpid(), found
    return -count if is_limited else count


def describe() -> str:
    """Return the count in force, and where it came from."""
    process, found = _settings.get("found", (None, None))
    count, is_limited, source = found if process == os.getpid() else _find()
    if is_limited and lib.xt_usable_processors() < count:
        count, source = lib.xt_usable_processors(), "the processors that this process may use"
    return f"{count}, from {source}"


def start() -> None:
    global _settings
    _settings = native.kept_across_imports.setdefault("workers", {"pid": os.getpid()})
    native.set_worker_finder(_count_for_c)
