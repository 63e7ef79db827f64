"""The counts of one profile or verification. csrc/python/call/api.h describes their memory."""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from mmap import mmap
from typing import Any, NamedTuple

from ..._binding import ffi, lib, native
from ..._signals import reraise_if_from_handler

_SIZE = ffi.sizeof("xt_ledger")
OVERFLOW = "all others"  # the title under which a full ledger counts


class Entry(NamedTuple):
    title: str
    detail: str
    note: str
    calls: int
    seconds: float


class Ledger:
    """Forked children inherit it, and others open it by its name."""

    def __init__(self, name: str, memory: mmap) -> None:
        self.name = name
        self.fields: Any = ffi.from_buffer("xt_ledger *", memory)

    def started(self) -> "Ledger":
        self.fields.start = lib.xt_profile_clock()
        return self

    def count(self, title: str, detail: str = "", note: str = "") -> None:
        lib.xt_count_in_ledger(self.fields, *map(encoded, (title, detail, note)))

    def entries(self) -> Iterator[Entry]:
        """Several entries may have the same title and detail."""
        for place, entry in enumerate(self.fields.entries):
            if entry.hash or place == 0:
                words = ffi.buffer(entry.words)[:].decode(errors="replace")
                title, detail, note, _ = words.split("\0", 3)
                counters = [lane[place] for lane in self.fields.counters]
                if calls := sum(counter.count for counter in counters):
                    seconds = _seconds([counter.nanoseconds for counter in counters])
                    yield Entry(title or OVERFLOW, detail, note, calls, seconds)

    def drawing_seconds(self) -> float:
        """Return the sum over all threads."""
        return _seconds(memoryview(ffi.buffer(self.fields.counters)).cast("Q")[1::2])

    def observing_seconds(self) -> float:
        return _seconds([lane[0] for lane in self.fields.observing])

    def keep_difference(self, text: str) -> None:
        lib.xt_keep_difference(self.fields, encoded(text))

    def difference(self) -> str:
        return str(ffi.string(self.fields.difference), errors="replace")

    def close(self) -> None:
        """The memory stays, for whoever is still counting."""
        self.fields.is_over = True
        with contextlib.suppress(OSError):  # it may have no file
            os.remove(self.name)


def create() -> Ledger:
    try:
        ledger = native.call_host_only(_create_with_name)  # tempfile draws its names
    except Exception as error:  # as with no folder to write in. Only forked children can count.
        reraise_if_from_handler(error)
        return create_unnamed()
    return ledger.started()


def create_unnamed() -> Ledger:
    return Ledger("", mmap(-1, _SIZE)).started()


def find(name: str) -> Ledger | None:
    """Return None if its run is over."""
    try:
        ledger = _open(name)
    except (OSError, ValueError):
        return None
    return ledger if ledger.fields.start and not ledger.fields.is_over else None


def _create_with_name() -> Ledger:
    if sys.platform == "win32":
        return _open(f"xotwist-{os.urandom(16).hex()}")
    import tempfile

    descriptor, name = tempfile.mkstemp(prefix="xotwist-")
    try:
        os.write(descriptor, bytes(_SIZE))  # a gap in the file would crash us if the disk filled up
        return _open(name)
    except BaseException:
        os.remove(name)
        raise
    finally:
        os.close(descriptor)


def _open(name: str) -> Ledger:
    if sys.platform == "win32":
        return Ledger(name, mmap(-1, _SIZE, tagname=name))
    descriptor = os.open(name, os.O_RDWR)
    try:
        if len(memory := mmap(descriptor, 0)) != _SIZE:
            raise ValueError("it is no ledger of this release")
        return Ledger(name, memory)
    finally:
        os.close(descriptor)


def encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _seconds(nanoseconds: Iterable[int]) -> float:
    """The counters wrap as unsigned numbers. A negative sum counts as 0."""
    total = sum(nanoseconds) % 2**64
    return 0.0 if total >= 2**63 else total / 1e9
