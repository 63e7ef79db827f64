"""What CPython's Random asks of its built-in generator, answered from wherever the state is."""

from __future__ import annotations

import _random
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .._engines.base import Engine


class Primitives(_random.Random):
    """It stands after random.Random in the method order, so that CPython's own code for seeds of
    every type and states of every version ends up here when it calls super(). A user's class may
    stand between this one and the built-in generator, so each method calls super() in its turn.
    """

    __slots__ = ()

    # Unset while the state is in the object itself. Else an engine's State, or a random.Random.
    _xotwist_holder: Any
    _xotwist_engine: Engine  # set if the holder is a State
    _xotwist_seed: object  # the last, from which `engine` gets its seed sequence

    # This and the two that draw use no global name. At exit Python empties the module, and a
    # destructor may still call them, as it may call the built-in ones.
    def _xotwist_built_in(self) -> Any:
        """Return what has the methods that come after ours, or None if the state is an engine's."""
        holder = getattr(self, "_xotwist_holder", self)
        if holder is self:
            return super()
        return None if hasattr(self, "_xotwist_engine") else super(type(holder), holder)

    def seed(self, n: object = None, /) -> None:
        if built_in := self._xotwist_built_in():
            built_in.seed(n)
            self._xotwist_seed = n
        else:
            self._xotwist_engine._seed_as_cpython(None if n is None else seed_number(n))

    def getstate(self) -> tuple[int, ...]:
        if built_in := self._xotwist_built_in():
            return built_in.getstate()  # type: ignore[no-any-return]
        return self._xotwist_engine._as_cpython_state()

    def setstate(self, state: Any, /) -> None:
        if built_in := self._xotwist_built_in():
            built_in.setstate(_refusing_zeros(state))
        else:
            self._xotwist_engine._set_cpython_state(state)

    def random(self) -> float:
        if built_in := self._xotwist_built_in():
            return built_in.random()  # type: ignore[no-any-return]
        return self._xotwist_engine.uniform()

    def getrandbits(self, k: int, /) -> int:
        if built_in := self._xotwist_built_in():
            return built_in.getrandbits(k)  # type: ignore[no-any-return]
        k = range(k).stop  # operator.index
        if not 0 <= k < 2**63:
            return super().getrandbits(k)  # for CPython's exception
        words = self._xotwist_engine.next_u32(-(-k // 32))
        words[-1:] >>= -k % 32
        return int.from_bytes(words.astype("<u4").tobytes(), "little")


def seed_number(seed: object) -> int:
    """Return the integer from which CPython makes its key."""
    return int.__abs__(seed) if isinstance(seed, int) else hash(seed) % 2**sys.hash_info.width


def _refusing_zeros(state: Any) -> Any:
    if type(state) is not tuple or len(state) != 625:
        return state  # for the next class to take or refuse
    if type(state[1]) is int and state[1] % 2**32:
        return state
    reader = _random.Random(0)  # it raises what CPython raises
    reader.setstate(state)
    first, *others, _ = reader.getstate()
    if first < 2**31 and not any(others):
        raise ValueError(
            "the state must not be all zero, apart from the low 31 bits of its first word"
        )
    return state
