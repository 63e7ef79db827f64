"""What both engines share: seeding, state, copies, jumps, and NumPy's BitGenerator protocol."""

import copy
import copyreg
import math
from collections.abc import Mapping
from typing import (
    IO,
    TYPE_CHECKING,
    Any,
    ClassVar,
    Literal,
    Self,
    SupportsIndex,
    TypeAlias,
    overload,
)

import numpy as np
from numpy.random.bit_generator import ISeedSequence, ISpawnableSeedSequence
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import File, Integers, Size
from .._binding import ffi, lib, native
from .._binding.layouts import pointer_to
from .._signals import reraise_if_from_handler
from .bit_generator import describe_fields
from .generator_hints import hints_for
from .unusual_calls import add_draws, bind_family

if TYPE_CHECKING:
    from ..random import Generator
    from .draws import EngineDraws as BitGenerator

    class GeneratorHints: ...
else:
    from .bit_generator import BitGenerator

    GeneratorHints = hints_for("generator")

Seed: TypeAlias = SupportsIndex | Integers | ISeedSequence | None
AnyFile: TypeAlias = File | IO[bytes]
Format: TypeAlias = Literal["json", "npz", "mtwist", "libstdc++", "libc++"]


class Engine(BitGenerator, GeneratorHints):
    """The base of `Xoshiro256` and `MT19937`: a seeded stream, and a NumPy BitGenerator.

    Threads may share an engine. A fill of n values equals n single draws.
    """

    __module__ = "xotwist"
    __slots__ = ("_seeding", "_state")

    _state: native.State
    # A seed sequence, or the entropy to make one from when it is first needed.
    _seeding: Any
    _ALGORITHM: ClassVar[str]  # as its state dict names it
    _KIND: ClassVar[int]
    _WORD_BITS: ClassVar[int]
    _C_TYPE: ClassVar[str]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        if not hasattr(cls, "_KIND"):
            raise TypeError("Engine is a base class: make a Xoshiro256 or an MT19937")
        return native.new_engine(cls, cls._KIND, 0)

    def __init__(self, seed: Seed = None) -> None:
        self.seed(seed)

    # Each engine supplies these. Callers hold the lock, and a failure changes nothing.

    def _seed_from_integer(self, seed: int) -> None:
        """Set the state and `_seeding`. So do the next two."""
        raise NotImplementedError

    def _seed_from_integers(self, seed: Any) -> None:
        raise NotImplementedError

    def _seed_from_sequence(self, sequence: ISeedSequence) -> None:
        raise NotImplementedError

    def _seed_as_cpython(self, number: int | None) -> None:
        """This and the next two serve a Random on this engine. They take the lock themselves."""
        raise NotImplementedError

    def _as_cpython_state(self) -> tuple[int, ...]:
        raise NotImplementedError

    def _set_cpython_state(self, state: Any) -> None:
        raise NotImplementedError

    def _get_state(self) -> dict[str, Any]:
        raise NotImplementedError

    def _set_state(self, state: Mapping[str, Any]) -> None:
        raise NotImplementedError

    def _state_words(self) -> NDArray[np.uint32]:
        raise NotImplementedError

    def _advance(self, words: int) -> None:
        raise NotImplementedError

    def _identity(self) -> object:
        """Return a value that two engines share exactly when they will draw the same."""
        raise NotImplementedError

    def _plain_class(self) -> Any:
        """Return Xoshiro256 or MT19937, whichever this engine's class derives from."""
        return next(cls for cls in type(self).__mro__ if "_KIND" in vars(cls))

    @property
    def _c_state(self) -> Any:
        return ffi.cast(self._C_TYPE, self._state.address)

    def seed(self, seed: Seed = None) -> None:
        """Restart from an integer, a sequence of integers or a SeedSequence.

        None takes the whole state from the operating system.
        """
        with self.lock:
            if type(seed) is int or (
                hasattr(seed, "__index__") and not _arguments.is_sequence(seed)
            ):
                self._seed_from_integer(_arguments.integer(seed, "seed"))
            elif seed is None or isinstance(seed, ISeedSequence):
                self._seed_from_sequence(seed or np.random.SeedSequence())
            elif not _arguments.is_sequence(seed):
                raise TypeError(
                    "seed must be an integer, a sequence of integers, a SeedSequence or None, "
                    f"not {type(seed).__name__}"
                )
            elif len(seed) == 0:  # type: ignore[arg-type]
                raise ValueError("seed must not be an empty sequence")
            else:
                self._seed_from_integers(seed)
        native.tell_of_seeding(self, seed is None)

    @property
    def state(self) -> dict[str, Any]:
        """The state as a NumPy-style dict. Setting it leaves the seed sequence as it is."""
        with self.lock:
            return self._get_state()

    @state.setter
    def state(self, state: Mapping[str, Any]) -> None:
        if not isinstance(state, Mapping):
            raise TypeError(f"state must be a dict, not {type(state).__name__}")
        name = self._ALGORITHM
        if state.get("bit_generator") != name or not isinstance(state.get("state"), Mapping):
            raise ValueError(f"state must have 'bit_generator': {name!r} and a dict 'state'")
        with self.lock:
            try:
                self._set_state(state)
            except KeyError as missing:
                reraise_if_from_handler(missing)
                raise ValueError(f"state lacks the entry {missing}") from None
        native.tell_of_seeding(self, False)

    @classmethod
    def _from_state_dict(cls, state: Mapping[str, Any]) -> Self:
        engine = Engine.__new__(cls)
        engine._restart_at(state)
        return engine

    def _restart_at(self, state: Mapping[str, Any]) -> None:
        with self.lock:
            self.state = state
            self._seeding = self._state_words()

    def advance(self, n: SupportsIndex) -> Self:
        """Skip n >= 0 of the engine's own words, in time logarithmic in n. Returns the engine."""
        words = _arguments.integer(n, "n")
        with self.lock:
            self._advance(words)
        return self

    def _jump(self, words: int) -> Self:
        with self.lock:
            self._advance(words)
            self._seeding = self._state_words()
        return self

    def jump(self) -> Self:
        """Skip 2**128 words, and spawn from the new state from now on. Returns the engine."""
        return self._jump(2**128)

    def jumped(self, jumps: SupportsIndex = 1) -> Self:
        """Return a copy that has jumped `jumps` times. This engine stays as it is."""
        return self.copy()._jump(_arguments.integer(jumps, "jumps") * 2**128)

    @property
    def seed_seq(self) -> ISeedSequence:
        """The SeedSequence whose children `spawn` uses."""
        with self.lock:
            if not isinstance(self._seeding, ISeedSequence):
                self._seeding = np.random.SeedSequence(self._seeding)
            return self._seeding

    _seed_seq = seed_seq  # the name that SciPy and Dask read

    def spawn(self, n_children: int) -> list[Self]:
        """Return new, independent engines of this class, seeded by children of `seed_seq`."""
        with self.lock:
            sequence = self.seed_seq
            if not isinstance(sequence, ISpawnableSeedSequence):
                raise TypeError("the engine's seed sequence cannot spawn")
            # NumPy counts children in 32 bits.
            room = 2**32 - 1 - getattr(sequence, "n_children_spawned", 0)
            children = sequence.spawn(_arguments.integer(n_children, "n_children", 0, room))
        return [type(self)(child) for child in children]

    def generator(self) -> "Generator":
        """Return an `xotwist.random.Generator` on this very engine, so that its draws move it on.

        A Xoshiro256 has this method in numba's compiled code too.
        """
        from ..random import Generator  # late, since its import patches NumPy

        return Generator(self)

    def copy(self) -> Self:
        """Return an independent engine that will draw and spawn what this one would."""
        twin = Engine.__new__(type(self))
        with self.lock:
            twin._c_state[0] = self._c_state[0]
            twin._seeding = copy.copy(self._seeding)
        if hasattr(self, "__dict__"):
            vars(twin).update(vars(self))
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __eq__(self, other: object) -> bool:
        """Whether both will draw the same numbers."""
        if not isinstance(other, Engine):
            return NotImplemented
        return self is other or self._identity() == other._identity()

    def __getstate__(self) -> tuple[Any, ...]:
        with self.lock:
            state = self.state, self.seed_seq
        return (*state, vars(self)) if getattr(self, "__dict__", None) else state

    def __setstate__(self, saved: Any) -> None:
        state, sequence, *attributes = (saved, self.seed_seq) if isinstance(saved, dict) else saved
        with self.lock:
            self.state = state
            self._seeding = sequence
        if attributes:
            vars(self).update(*attributes)

    def __reduce__(self) -> tuple[Any, ...]:
        return copyreg.__newobj__, (type(self),), self.__getstate__()  # type: ignore[attr-defined]

    def save(self, file: AnyFile, format: Format = "json") -> None:
        """Write the engine to a path, atomically, or to an open file. See `xotwist.load`.

        "json" and "npz" hold everything. "mtwist", "libstdc++" and "libc++" hold an MT19937's
        words alone.
        """
        from .._files.save import save  # which imports this module

        save(file, self, format)

    @property
    def lock(self) -> native.Lock:  # type: ignore[override]
        """The re-entrant lock that our draws and NumPy's share."""
        return self._state.lock

    @overload  # type: ignore[override]
    def random_raw(self, size: None = None, output: Literal[True] = True) -> int: ...
    @overload
    def random_raw(self, size: Size, output: Literal[True] = True) -> NDArray[np.uint64]: ...
    @overload
    def random_raw(self, size: Size | None = None, *, output: Literal[False]) -> None: ...
    def random_raw(self, size: Size | None = None, output: bool = True) -> Any:
        """Draw the engine's own words, as uint64; with `output=False`, skip them."""
        if not output:
            self.advance(1 if size is None else math.prod(_arguments.shape(size)))
            return None
        draw = getattr(self, f"next_u{self._WORD_BITS}")
        return draw() if size is None else draw(size).astype(np.uint64, copy=False)


describe_fields()
lib.xt_engine_layout = {
    "base": pointer_to(BitGenerator),
    "state": native.slot_offset(Engine, "_state"),
    "seeding": native.slot_offset(Engine, "_seeding"),
}
DRAWS = bind_family(Engine, "engine", slot="_state")
add_draws(Engine, DRAWS)
