"""One stream for each trial of a simulation, as the Rust crate comnum-core derives them."""

from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import Integers
from .._binding import ffi, lib, native
from .unusual_calls import add_draws, bind_family
from .xoshiro256 import Xoshiro256

if TYPE_CHECKING:
    from .draws import StreamsDraws
else:
    StreamsDraws = object

_KIND = Xoshiro256._KIND
_STATE = np.dtype([("s", np.uint64, 4), ("has_half", np.uint32), ("half", np.uint32)])  # xt_xoshiro
_SEEDED_AT_A_TIME = 2**21  # between chances for Ctrl-C

fnv1a64 = native.fnv1a64


def stream(
    base: SupportsIndex, experiment: str | bytes, condition: SupportsIndex, trial: SupportsIndex
) -> Xoshiro256:
    """Return the engine of one trial, which depends on these four arguments alone.

    The integers run from 0 to 2**64 - 1. `experiment` is a name.
    """
    seed = native.stream_seed(base, experiment, condition, trial)
    return native.new_engine(Xoshiro256, _KIND, seed)


def batch_rng(seed: SupportsIndex, batch: SupportsIndex) -> Xoshiro256:
    """Return the engine of one batch: `stream(seed, "", 0, batch)`."""
    return native.new_engine(Xoshiro256, _KIND, native.batch_seed(seed, batch))


def member(seed: SupportsIndex, index: SupportsIndex) -> Xoshiro256:
    """Return one of a family of engines that two parties can both derive from a shared seed.

    Neighbours can overlap in their state words. For independent trials, use `stream`.
    """
    return native.new_engine(Xoshiro256, _KIND, native.member_seed(seed, index))


def streams(
    base: SupportsIndex, experiment: str | bytes, condition: SupportsIndex, trials: Integers
) -> "Streams":
    """Return the streams of many trials, given as a range or an array of trial numbers."""
    return Streams(base, experiment, condition, trials)


class Streams(StreamsDraws):
    """Many trials' streams, drawn from together. Make one with `streams`.

    A draw gives an array of shape (trials, *size). Row i is what trial i's own `stream` would
    give, and the next draw continues it. `workers` threads share the rows.
    """

    __module__ = "xotwist"
    __slots__ = ("_rows",)

    _rows: tuple[native.Lock, NDArray[Any]]  # as csrc/python/engines/streams.c reads it

    def __init__(
        self,
        base: SupportsIndex,
        experiment: str | bytes,
        condition: SupportsIndex,
        trials: Integers,
    ) -> None:
        native.stream_seed(base, experiment, condition, 0)  # for its checks
        numbers = _trial_numbers(trials)
        states = np.empty(len(numbers), _STATE)
        key = base.__index__(), fnv1a64(experiment), condition.__index__()
        for first in range(0, len(numbers), _SEEDED_AT_A_TIME):
            piece = ffi.from_buffer("uint64_t[]", numbers[first : first + _SEEDED_AT_A_TIME])
            lib.xt_seed_streams(
                ffi.from_buffer("xt_xoshiro[]", states[first:]), *key, piece, len(piece)
            )
        self._rows = native.new_lock(), states

    def __len__(self) -> int:
        return len(self._rows[1])

    def __getitem__(self, row: SupportsIndex) -> Xoshiro256:
        """Return a copy of this row's engine, where it now stands. It spawns from that state."""
        index = _arguments.integer(row, "row", None)
        if not -len(self) <= index < len(self):
            raise IndexError(f"row {index} is out of range for {len(self)} trials")
        lock, states = self._rows
        with lock:
            words, has_half, half = states[index].copy().item()
        state = {"state": {"s": words}, "has_uint32": has_half, "uinteger": half}
        return Xoshiro256.from_state({"bit_generator": "Xoshiro256", **state})

    def __repr__(self) -> str:
        return f"<Streams of {len(self)} trials>"

    def __getstate__(self) -> dict[str, NDArray[Any]]:
        lock, states = self._rows
        with lock:
            half, has_half = states["half"], states["has_half"]
            return {"s": states["s"].copy(), "half": half * has_half, "has_half": has_half.copy()}

    def __setstate__(self, state: dict[str, NDArray[Any]]) -> None:
        states = np.zeros(len(state["s"]), _STATE)
        states["s"], states["half"] = state["s"], state["half"]
        states["has_half"] = state["has_half"] != 0
        if not states["s"].any(axis=1).all():
            raise ValueError("no stream's state may be all zero")
        self._rows = native.new_lock(), states


add_draws(Streams, bind_family(Streams, "streams", slot="_rows"))

for _function in (stream, batch_rng, member, streams):
    _function.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout


def _trial_numbers(trials: Integers) -> NDArray[np.uint64]:
    if not isinstance(trials, range) or not trials:
        return _arguments.words(trials, "trials", 64)
    first, last = _arguments.words([trials[0], trials[-1]], "trials", 64).tolist()
    # Unsigned arithmetic wraps, so a negative step works too.
    numbers = np.arange((last - first) // trials.step + 1, dtype=np.uint64)
    numbers *= np.uint64(trials.step % 2**64)
    numbers += np.uint64(first)
    return numbers
