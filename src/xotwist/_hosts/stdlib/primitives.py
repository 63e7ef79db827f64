"""What CPython's Random asks of its built-in generator, answered from wherever the state is."""

from __future__ import annotations

import _random
import os
import sys
from operator import index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..._engines.base import Engine

_BuiltIn: Any = _random.Random


class Primitives(_random.Random):
    """It stands after random.Random in the method order, so that CPython's own code for seeds of
    every type and states of every version ends up here when it calls super().
    """

    __slots__ = ()

    # Unset while the state is in the object itself. Else an engine's State, or a random.Random.
    _xotwist_holder: Any
    _xotwist_engine: Engine  # set if the holder is a State
    _xotwist_seed: object  # the last, from which `engine` gets its seed sequence

    def seed(self, n: object = None, /) -> None:
        holder = getattr(self, "_xotwist_holder", self)
        if isinstance(holder, _BuiltIn):
            _BuiltIn.seed(holder, n)
            self._xotwist_seed = n
        else:
            size = 4 * 624 if self._xotwist_engine._WORD_BITS == 32 else 32
            number = int.from_bytes(os.urandom(size)) if n is None else seed_number(n)
            self._xotwist_engine._seed_as_cpython(number)

    def getstate(self) -> tuple[int, ...]:
        holder = getattr(self, "_xotwist_holder", self)
        if isinstance(holder, _BuiltIn):
            return _BuiltIn.getstate(holder)  # type: ignore[no-any-return]
        state = self._xotwist_engine.state
        words = state["state"]
        if "key" in words:
            return (*words["key"].tolist(), words["pos"])
        return (*words["s"].tolist(), state["has_uint32"], state["uinteger"])

    def setstate(self, state: Any, /) -> None:
        holder = getattr(self, "_xotwist_holder", self)
        if isinstance(holder, _BuiltIn):
            _BuiltIn.setstate(holder, _refusing_zeros(state))
            return
        engine = self._xotwist_engine
        if engine._WORD_BITS == 32:
            *key, pos = _as_cpython_reads(state)
            engine.state = engine.state | {"state": {"key": key, "pos": pos}}
        elif len(state) == 6:
            words = {"state": {"s": state[:4]}, "has_uint32": state[4], "uinteger": state[5]}
            engine.state = engine.state | words
        else:
            raise ValueError("the state is not that of a Random on a Xoshiro256")

    def random(self) -> float:
        holder = getattr(self, "_xotwist_holder", self)
        if isinstance(holder, _BuiltIn):
            return _BuiltIn.random(holder)  # type: ignore[no-any-return]
        return self._xotwist_engine.uniform()

    def getrandbits(self, k: int, /) -> int:
        holder = getattr(self, "_xotwist_holder", self)
        if isinstance(holder, _BuiltIn):
            return _BuiltIn.getrandbits(holder, k)  # type: ignore[no-any-return]
        k = index(k)
        if not 0 <= k < 2**63:
            return super().getrandbits(k)  # for CPython's exception
        words = self._xotwist_engine.next_u32(-(-k // 32))
        words[-1:] >>= -k % 32
        return int.from_bytes(words.astype("<u4").tobytes(), "little")


def seed_number(seed: object) -> int:
    """Return the integer from which CPython makes its key."""
    return int.__abs__(seed) if isinstance(seed, int) else hash(seed) % 2**sys.hash_info.width


def _as_cpython_reads(state: Any) -> tuple[int, ...]:
    """Return the 624 words and the position, or raise what CPython raises."""
    reader = _random.Random(0)
    reader.setstate(state)
    return reader.getstate()


def _refusing_zeros(state: Any) -> Any:
    if type(state) is tuple and len(state) > 1 and type(state[1]) is int and state[1] % 2**32:
        return state
    first, *others, _ = _as_cpython_reads(state)
    if first < 2**31 and not any(others):
        raise ValueError(
            "the state must not be all zero, apart from the low 31 bits of its first word"
        )
    return state
