"""Fills of any layout and any number of threads, in pieces short enough to answer Ctrl-C."""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._binding import ffi, lib
from ._draws import Draw

PIECE = 2**21  # values a C call; a multiple of 8, so that pieces of bytes are whole words
SCRATCH = 2**15  # values of the buffer through which an irregular array is filled

# Work that yields after each piece. It does nothing until it is run.
Job: TypeAlias = Iterator[None]


def is_plain(array: NDArray[Any]) -> bool:
    """Whether C can write the array's values in place, one after another."""
    return array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative


def fill_rows(engines: Any, draw: Draw, rows: NDArray[Any]) -> Job:
    """Fill each row of a plain 2-D array from its own xt_engine, or shuffle it."""
    c_draw = ffi.new("xt_draw *", draw.fields)
    start, row_bytes = ffi.from_buffer(rows), rows.shape[1] * rows.itemsize
    count = rows.shape[1] if c_draw.value_size else rows.shape[1] - 1  # a shuffle counts swaps
    batch = max(1, PIECE // max(1, count))
    for first, done in itertools.product(range(0, len(rows), batch), range(0, count, PIECE)):
        piece = min(PIECE, count - done)
        c_draw.postponed = count - done - piece
        at = start + first * row_bytes + done * c_draw.value_size
        lib.xt_fill_rows(
            engines + first, min(batch, len(rows) - first), c_draw, at, row_bytes, piece
        )
        yield


def fill_array(engine: Any, draw: Draw, array: NDArray[Any]) -> Job:
    """Fill an array of any layout, in C order, from one xt_engine."""
    if is_plain(array):
        yield from fill_rows(engine, draw, array.reshape(1, -1))
    elif array.size <= SCRATCH:
        scratch = np.empty(array.shape, draw.dtype)
        yield from fill_array(engine, draw, scratch)
        array[...] = scratch
    else:
        rows = SCRATCH * len(array) // array.size
        for first in range(0, len(array), rows or 1):
            yield from fill_array(
                engine, draw, array[first : first + rows] if rows else array[first]
            )


def through_bytes(array: NDArray[Any], fill: Callable[[NDArray[np.uint8]], object]) -> None:
    """Call `fill` on the array's bytes in C order, by way of a copy if they are scattered."""
    target = array if array.flags.c_contiguous else np.empty(array.shape, array.dtype)
    fill(target.reshape(-1).view(np.uint8) if target.nbytes else np.empty(0, np.uint8))
    if target is not array:
        array[...] = target


def split(length: int, parts: int, multiple: int = 1) -> list[slice]:
    """Cut range(length) into at most `parts` nearly equal slices, at multiples of `multiple`."""
    cuts = sorted({length * i // parts // multiple * multiple for i in range(parts)} | {length})
    return [slice(start, stop) for start, stop in itertools.pairwise(cuts)]


def run(jobs: Sequence[Job]) -> None:
    """Run the first job on this thread and each other on its own. An exception stops them all."""
    if len(jobs) <= 1:
        for _ in itertools.chain(*jobs):
            pass
        return
    cancelled = threading.Event()

    def work(job: Job) -> None:
        for _ in job:
            if cancelled.is_set():
                return

    # A pool that outlived the call would be dead in the child of a fork.
    with ThreadPoolExecutor(len(jobs) - 1, "xotwist") as pool:
        try:
            others = [pool.submit(work, job) for job in jobs[1:]]
            pool.shutdown(wait=False)  # each thread now ends with its job, and needs no waking
            work(jobs[0])
            for other in others:
                other.result()
        finally:
            cancelled.set()
