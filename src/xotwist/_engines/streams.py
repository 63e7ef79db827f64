"""One stream for each trial of a simulation, as the Rust crate comnum-core derives them."""

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _arguments, _draws, _fill
from .._arguments import Integers, Size
from .._binding import ffi, lib, native
from .._draws import Draw
from .._source import Floats, Int64s
from .xoshiro256 import Xoshiro256

WORK_PER_THREAD = 2**26

_ENGINE = np.dtype(
    [("mt", np.uintp), ("s", np.uint64, 4), ("half", np.uint32), ("has_half", np.uint32)],
    align=True,
)  # xt_engine


def stream(
    base: SupportsIndex, experiment: str | bytes, condition: SupportsIndex, trial: SupportsIndex
) -> Xoshiro256:
    """Return the engine of one trial, which depends on these four arguments alone.

    The integers run from 0 to 2**64 - 1. `experiment` is a name.
    """
    seed = native.stream_seed(base, experiment, condition, trial)
    return native.new_engine(Xoshiro256, False, seed)


def batch_rng(seed: SupportsIndex, batch: SupportsIndex) -> Xoshiro256:
    """Return the engine of one batch: `stream(seed, "", 0, batch)`."""
    return native.new_engine(Xoshiro256, False, native.batch_seed(seed, batch))


def member(seed: SupportsIndex, index: SupportsIndex) -> Xoshiro256:
    """Return one of a family of engines that two parties can both derive from a shared seed.

    Neighbours can overlap in their state words. For independent trials, use `stream`.
    """
    return native.new_engine(Xoshiro256, False, native.member_seed(seed, index))


def streams(
    base: SupportsIndex, experiment: str | bytes, condition: SupportsIndex, trials: Integers
) -> "Streams":
    """Return the streams of many trials, given as a range or an array of trial numbers."""
    return Streams(base, experiment, condition, trials)


class Streams:
    """Many trials' streams, drawn from together. Make one with `streams`.

    A draw gives an array of shape (trials, *size). Row i is what trial i's own `stream` would
    give, and the next draw continues it. `workers` threads share the rows.
    """

    __slots__ = ("_engines", "_lock")

    def __init__(
        self,
        base: SupportsIndex,
        experiment: str | bytes,
        condition: SupportsIndex,
        trials: Integers,
    ) -> None:
        native.stream_seed(base, experiment, condition, 0)  # for its checks
        numbers = _trial_numbers(trials)
        self._lock = native.new_lock()
        self._engines = np.empty(len(numbers), _ENGINE)
        key = base.__index__(), native.fnv1a64(experiment), condition.__index__()
        for first in range(0, len(numbers), _fill.PIECE):
            piece = ffi.from_buffer("uint64_t[]", numbers[first : first + _fill.PIECE])
            lib.xt_seed_streams(self._c_engines + first, *key, piece, len(piece))

    def __len__(self) -> int:
        return len(self._engines)

    def __repr__(self) -> str:
        return f"<Streams of {len(self)} trials>"

    def __getstate__(self) -> dict[str, NDArray[Any]]:
        with self._lock:
            return {name: self._engines[name].copy() for name in ("s", "half", "has_half")}

    def __setstate__(self, state: dict[str, NDArray[Any]]) -> None:
        engines = np.zeros(len(state["s"]), _ENGINE)
        engines["s"], engines["half"] = state["s"], state["half"]
        engines["has_half"] = state["has_half"] != 0
        if not engines["s"].any(axis=1).all():
            raise ValueError("no stream's state may be all zero")
        self._lock, self._engines = native.new_lock(), engines

    @property
    def _c_engines(self) -> Any:
        return ffi.cast("xt_engine *", self._engines.ctypes.data)

    def _fill_rows(self, draw: Draw, array: NDArray[Any], threads: int) -> None:
        if array.size == 0:
            return
        target = array if _fill.is_plain(array) else np.empty(array.shape, draw.dtype)
        rows = target.reshape(len(self), -1)
        threads = max(1, min(threads, array.size * draw.effort // WORK_PER_THREAD))
        with self._lock:
            engines = self._c_engines
            parts = _fill.split(len(self), threads)
            _fill.run([_fill.fill_rows(engines + part.start, draw, rows[part]) for part in parts])
        if target is not array:
            array[...] = target

    def _draw(
        self, draw: Draw, size: Size | None, out: NDArray[Any] | None, workers: int
    ) -> NDArray[Any]:
        threads = _arguments.thread_count(workers)
        result: NDArray[Any] = _arguments.output(size, out, draw.dtype, rows=len(self))
        self._fill_rows(draw, np.asarray(result), threads)
        return result

    def _check_rows(self, array: NDArray[Any], name: str, dimensions: int) -> None:
        if array.ndim < dimensions or len(array) != len(self):
            wanted = f"({len(self)}, {'n, ' * (dimensions - 1)}...)"
            raise ValueError(f"{name} must have shape {wanted}, not {array.shape}")

    def next_u32(
        self, size: Size | None = None, *, out: NDArray[Any] | None = None, workers: int = 1
    ) -> NDArray[np.uint32]:
        """As `Engine.next_u32`, one row a trial."""
        return self._draw(_draws.U32, size, out, workers)

    def next_u64(
        self, size: Size | None = None, *, out: NDArray[Any] | None = None, workers: int = 1
    ) -> NDArray[np.uint64]:
        """As `Engine.next_u64`, one row a trial."""
        return self._draw(_draws.U64, size, out, workers)

    def uniform(
        self,
        size: Size | None = None,
        dtype: DTypeLike | None = None,
        *,
        out: NDArray[Any] | None = None,
        workers: int = 1,
    ) -> NDArray[np.floating[Any]]:
        """As `Engine.uniform`, one row a trial."""
        return self._draw(_draws.uniform(dtype, out), size, out, workers)

    def gaussian(
        self, size: Size | None = None, *, out: NDArray[Any] | None = None, workers: int = 1
    ) -> Floats:
        """As `Engine.gaussian`, one row a trial."""
        return self._draw(_draws.GAUSSIAN, size, out, workers)

    def complex_gaussian(
        self,
        size: Size | None = None,
        *,
        variance: float = 1.0,
        out: NDArray[Any] | None = None,
        workers: int = 1,
    ) -> NDArray[np.complex128]:
        """As `Engine.complex_gaussian`, one row a trial."""
        return self._draw(_draws.complex_gaussian(variance), size, out, workers)

    def phase(
        self, size: Size | None = None, *, out: NDArray[Any] | None = None, workers: int = 1
    ) -> Floats:
        """As `Engine.phase`, one row a trial."""
        return self._draw(_draws.PHASE, size, out, workers)

    def gamma(
        self,
        shape: float,
        scale: float = 1.0,
        size: Size | None = None,
        *,
        out: NDArray[Any] | None = None,
        workers: int = 1,
    ) -> Floats:
        """As `Engine.gamma`, one row a trial."""
        return self._draw(_draws.gamma(shape, scale), size, out, workers)

    def below(
        self,
        n: SupportsIndex,
        *,
        size: Size | None = None,
        out: NDArray[Any] | None = None,
        workers: int = 1,
    ) -> Int64s:
        """As `Engine.below`, one row a trial."""
        return self._draw(_draws.below(n), size, out, workers)

    def bit(
        self, size: Size | None = None, *, out: NDArray[Any] | None = None, workers: int = 1
    ) -> Int64s:
        """As `Engine.bit`, one row a trial."""
        return self._draw(_draws.BIT, size, out, workers)

    def shuffle(self, items: NDArray[Any], *, workers: int = 1) -> None:
        """Shuffle each items[i] in place, along its first axis, with trial i's stream."""
        threads = _arguments.thread_count(workers)
        self._check_rows(_arguments.writable_array(items, "items"), "items", 2)
        draw = _draws.index_shuffle(items.shape[1])
        order = np.tile(np.arange(items.shape[1], dtype=np.int64), (len(self), 1))
        self._fill_rows(draw, order, threads)
        items[...] = items[np.arange(len(self))[:, np.newaxis], order]

    def fill_bytes(self, buffer: NDArray[Any], *, workers: int = 1) -> None:
        """Fill each buffer[i] with raw bytes of trial i's stream."""
        threads = _arguments.thread_count(workers)
        array = _arguments.byte_buffer(buffer)
        self._check_rows(array, "buffer", 1)
        _fill.through_bytes(array, lambda data: self._fill_rows(_draws.BYTES, data, threads))


def _trial_numbers(trials: Integers) -> NDArray[np.uint64]:
    if not isinstance(trials, range) or not trials:
        return _arguments.words(trials, "trials", 64)
    first, last = _arguments.words([trials[0], trials[-1]], "trials", 64).tolist()
    # Unsigned arithmetic wraps, so a negative step works too.
    numbers = np.arange((last - first) // trials.step + 1, dtype=np.uint64)
    numbers *= np.uint64(trials.step % 2**64)
    numbers += np.uint64(first)
    return numbers
