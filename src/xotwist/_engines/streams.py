"""One stream for each trial of a simulation, as the Rust crate comnum-core derives them."""

import functools
import hashlib
import operator
from collections.abc import Sequence
from types import EllipsisType
from typing import (
    TYPE_CHECKING,
    Any,
    NamedTuple,
    NoReturn,
    Self,
    SupportsIndex,
    TypeAlias,
    cast,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import Integers
from .._binding import ffi, lib, native
from .generator_hints import hints_for
from .unusual_calls import add_draws, bind_family
from .xoshiro256 import Xoshiro256

if TYPE_CHECKING:
    from ..random._trials_generator import TrialsGenerator
    from .draws import StreamsDraws
else:
    StreamsDraws = hints_for("trials_generator", "trials_vectors")

Selection: TypeAlias = slice | EllipsisType | Sequence[int] | NDArray[Any]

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


class Key(NamedTuple):
    """What a trial's stream depends on, beside its number."""

    base_seed: int
    experiment: str | bytes
    condition: int

    def seed(self, trial: SupportsIndex) -> int:
        return native.stream_seed(*self, trial)


class Streams(StreamsDraws):
    """Many trials' streams, drawn from together. Make one with `streams`.

    A draw gives an array of shape `(trials, *size)`. Row i is what trial i's own `stream` would
    give, and the next draw continues it. A parameter is one number, or one for each trial.

    It is indexed like an array of engines. What an index gives is a copy, and assigning to the same
    index writes it back.
    """

    __module__ = "xotwist"
    __slots__ = ("_key", "_numbers", "_rows")

    _rows: tuple[native.Lock, NDArray[Any]]  # as csrc/python/engines/streams.c reads it
    # Files of xotwist 0.2 and earlier do not name their trials. Then the key is a digest of the
    # states that were loaded, and the numbers are the rows in that file, so that writing back can
    # still be checked.
    _key: Key | str
    _numbers: NDArray[np.uint64]

    def __init__(
        self,
        base: SupportsIndex,
        experiment: str | bytes,
        condition: SupportsIndex,
        trials: Integers,
    ) -> None:
        native.stream_seed(base, experiment, condition, 0)  # for its checks
        name = "".join(experiment) if isinstance(experiment, str) else bytes(experiment)
        key = Key(operator.index(base), name, operator.index(condition))
        numbers = _trial_numbers(trials)
        states = np.empty(len(numbers), _STATE)
        hashed = key.base_seed, fnv1a64(name), key.condition
        for first in range(0, len(numbers), _SEEDED_AT_A_TIME):
            piece = ffi.from_buffer("uint64_t[]", numbers[first : first + _SEEDED_AT_A_TIME])
            lib.xt_seed_streams(
                ffi.from_buffer("xt_xoshiro[]", states[first:]), *hashed, piece, len(piece)
            )
        self._start(key, numbers, states)

    def _start(self, key: Key | str, numbers: NDArray[np.uint64], states: NDArray[Any]) -> None:
        numbers.flags.writeable = False
        self._key, self._numbers, self._rows = key, numbers, (native.new_lock(), states)

    @property
    def base_seed(self) -> int | None:
        """The first argument of `streams`. This and the next three are None after loading a file
        that lacks them.
        """
        return self._key.base_seed if isinstance(self._key, Key) else None

    @property
    def experiment(self) -> str | bytes | None:
        """The experiment's name."""
        return self._key.experiment if isinstance(self._key, Key) else None

    @property
    def condition(self) -> int | None:
        """The condition's number."""
        return self._key.condition if isinstance(self._key, Key) else None

    @property
    def trials(self) -> NDArray[np.uint64] | None:
        """The trial number of each row, as a read-only array."""
        return self._numbers.view() if isinstance(self._key, Key) else None

    def generator(self) -> "TrialsGenerator":
        """Return the draws of NumPy's Generator, on these very streams."""
        return _generator_class()(self)

    def __len__(self) -> int:
        return len(self._rows[1])

    @overload
    def __getitem__(self, where: int | np.integer[Any]) -> Xoshiro256: ...
    @overload
    def __getitem__(self, where: Selection) -> Self: ...
    def __getitem__(self, where: Any) -> Any:
        """Return a copy of one row's engine, or of the streams of a slice, a mask or some rows."""
        rows = self._find(where)
        lock, states = self._rows
        with lock:
            chosen = states.take(rows)
        if isinstance(rows, int):
            return self._engine_of(chosen, rows)
        part = object.__new__(type(self))
        part._start(self._key, self._numbers.take(rows), chosen)
        if hasattr(self, "__dict__"):
            vars(part).update(vars(self))
        return part

    def __setitem__(
        self, where: int | np.integer[Any] | Selection, moved: "Streams | Xoshiro256"
    ) -> None:
        """Write back what the same index gave, after drawing from it."""
        rows = self._find(where)
        wanted = Xoshiro256 if isinstance(rows, int) else Streams
        if not isinstance(moved, wanted):
            raise TypeError(f"this index takes a {wanted.__name__}, not {type(moved).__name__}")
        if isinstance(moved, Streams):
            is_same = _identity(moved._key) == _identity(self._key)
            is_same = is_same and np.array_equal(moved._numbers, self._numbers.take(rows))
            new = moved._states()
        else:
            is_same = np.array_equal(_entropy_of(moved), _entropy_of(self[cast(int, rows)]))
            words, has_half, half = moved._identity()
            new = np.array((words, has_half, half), _STATE)
        if not is_same:
            raise ValueError("only the same trials can be written back, in the same order")
        lock, states = self._rows
        with lock:
            states[rows] = new

    def _find(self, where: Any) -> int | NDArray[np.intp]:
        """Return one row, or an array of rows."""
        count = len(self._numbers)
        if isinstance(where, slice) or where is ...:
            return np.arange(*(slice(None) if where is ... else where).indices(count))
        if isinstance(where, tuple):
            raise IndexError("a Streams has one axis; for several rows, give a list or an array")
        if not _arguments.is_sequence(where) and not np.ndim(where):
            row = _arguments.integer(where, "row", None)
            if not -count <= row < count:
                raise IndexError(f"row {row} is out of range for {count} trials")
            return row
        rows = np.asarray(where)
        if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "biu"):
            raise IndexError(
                f"rows must be flat, and integers or a mask, not {rows.dtype} of shape {rows.shape}"
            )
        if rows.dtype.kind == "b":
            if len(rows) != count:
                raise IndexError(f"the mask has {len(rows)} entries for {count} trials")
            return np.flatnonzero(rows)
        for row in (int(rows.min()), int(rows.max())) if rows.size else ():
            self._find(row)
        return rows.astype(np.intp)

    def _engine_of(self, state: Any, row: int) -> Xoshiro256:
        words, has_half, half = state.item()
        saved = {"state": {"s": words}, "has_uint32": has_half, "uinteger": half}
        engine = Xoshiro256.from_state({"bit_generator": "Xoshiro256", **saved})
        if isinstance(self._key, Key):  # so that it spawns what the trial's own `stream` does
            engine._seeding = self._key.seed(self._numbers[row])
        return engine

    def _states(self) -> NDArray[Any]:
        """Return a copy, without the halves that are used up."""
        lock, states = self._rows
        with lock:
            states = states.copy()
        states["half"] *= states["has_half"]
        return states

    def __iter__(self) -> NoReturn:
        raise TypeError(
            "a Streams cannot be iterated, since each item would be a copy that repeats its "
            "numbers the next time. Draw for all trials with trials.generator(), or take one by "
            "indexing, as in rng = trials[i], and write it back with trials[i] = rng"
        )

    __reversed__ = __iter__

    def copy(self) -> Self:
        """Return independent streams that will draw what these would."""
        return self[:]

    def __eq__(self, other: object) -> bool:
        """Whether both will draw the same numbers, row for row."""
        if not isinstance(other, Streams):
            return NotImplemented
        return self is other or self._states().tobytes() == other._states().tobytes()

    def __repr__(self) -> str:
        return f"<Streams of {len(self)} trials>"

    def __getstate__(self) -> dict[str, Any]:
        states = self._states()
        key = tuple(self._key) if isinstance(self._key, Key) else self._key
        state = {name: states[name].copy() for name in ("s", "half", "has_half")}
        attributes = {"attributes": vars(self)} if getattr(self, "__dict__", None) else {}
        return state | {"key": key, "trials": self._numbers} | attributes

    def __setstate__(self, state: dict[str, Any]) -> None:
        states = np.zeros(len(state["s"]), _STATE)
        states["s"], states["half"] = state["s"], state["half"]
        states["has_half"] = state["has_half"] != 0
        if not states["s"].any(axis=1).all():
            raise ValueError("no stream's state may be all zero")
        if "key" in state:
            key, numbers = state["key"], np.array(state["trials"], np.uint64).reshape(len(states))
        else:
            key = hashlib.sha256(states["s"].astype("<u8").tobytes()).hexdigest()[:32]
            numbers = np.arange(len(states), dtype=np.uint64)
        self._start(key if isinstance(key, str) else Key(*key), numbers, states)
        if "attributes" in state:
            vars(self).update(state["attributes"])


@functools.cache  # an import statement takes longer than a draw for a few trials
def _generator_class() -> type["TrialsGenerator"]:
    from ..random._trials_generator import TrialsGenerator  # late, as it patches NumPy

    return TrialsGenerator


def _identity(key: Key | str) -> object:
    """A name means the same as text and as its bytes."""
    return key.seed(0) if isinstance(key, Key) else key


def _entropy_of(engine: Xoshiro256) -> Any:
    """Return what the engine was seeded with, which its draws do not change."""
    seeding = engine._seeding
    if isinstance(seeding, np.random.SeedSequence):
        return None if seeding.spawn_key else seeding.entropy
    return seeding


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
