"""The xoshiro256** engine."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import Integers
from .._binding import ffi, lib
from .._draws import Draw
from .._fast import accelerate
from .base import Engine

PERIOD = 2**256 - 1


class Xoshiro256(Engine):
    """xoshiro256**, by David Blackman and Sebastiano Vigna: the faster engine, and the smaller.

    An integer seed below 2**64 is expanded by SplitMix64, as the authors advise. Any other seed
    goes through NumPy's SeedSequence.
    """

    __slots__ = ()

    _SAVED_NAME = "Xoshiro256"
    _WORD_BITS = 64
    _WORK_PER_THREAD = 2**26

    @classmethod
    def from_state(cls, state: Integers | Mapping[str, Any]) -> Self:
        """Return an engine with these four 64-bit words, not all zero, or this `state` dict."""
        return cls._from_state_dict(state if isinstance(state, Mapping) else _state_dict(state))

    def long_jump(self) -> Self:
        """Skip 2**192 words, and spawn from the new state from now on. Returns the engine."""
        return self._jump(2**192)

    def __repr__(self) -> str:
        words, has_half, half = self._future()
        waiting = f" half={half:#010x}" if has_half else ""
        return f"<{type(self).__name__} s=[{', '.join(f'{w:#018x}' for w in words)}]{waiting}>"

    @property
    def _c_state(self) -> Any:
        return ffi.addressof(self._c_engine, "xoshiro")

    def _seed_from_integer(self, seed: int) -> None:
        if seed >= 2**64:
            self._seed_from_sequence(np.random.SeedSequence(seed))
        else:
            lib.xt_xoshiro_seed(self._c_state, seed)
            self._seeding = seed

    def _seed_from_integers(self, seed: Any) -> None:
        entropy = [_arguments.integer(item, "each item of seed") for item in seed]
        self._seed_from_sequence(np.random.SeedSequence(entropy))

    def _seed_from_sequence(self, sequence: ISeedSequence) -> None:
        self._set_state(_state_dict(sequence.generate_state(4, np.uint64)))
        self._seeding = sequence

    def _get_state(self) -> dict[str, Any]:
        words, has_half, half = self._future()
        return _state_dict(np.array(words, np.uint64), has_half, half)

    def _set_state(self, state: Mapping[str, Any]) -> None:
        words = _arguments.words(state["state"]["s"], "state", 64, 4).tolist()
        if not any(words):
            raise ValueError("state must not be all zero: it would give only zeros")
        has_half = _arguments.integer(state.get("has_uint32", 0), "has_uint32", 0, 1)
        half = _arguments.integer(state["uinteger"], "uinteger", 0, 2**32 - 1) if has_half else 0
        self._c_state[0] = {"s": words, "half": half, "has_half": has_half}

    def _state_words(self) -> NDArray[np.uint32]:
        return np.array(self._future()[0], "<u8").view("<u4").astype(np.uint32)

    def _advance(self, words: int) -> None:
        lib.xt_xoshiro_advance(self._c_state, (words % PERIOD).to_bytes(32, "little"))

    def _skip(self, draw: Draw, count: int) -> None:
        if draw.bits != 32 or count == 0:
            super()._skip(draw, count)
            return
        if self._c_state.has_half:
            self.next_u32()
            count -= 1
        self._advance(count // 2)
        if count % 2:
            self.next_u32()

    def _future(self) -> tuple[list[int], int, int]:
        with self._core:
            state = self._c_state
            return list(state.s), state.has_half, state.half


def _state_dict(words: object, has_half: int = 0, half: int = 0) -> dict[str, Any]:
    return {
        "bit_generator": "Xoshiro256",
        "state": {"s": words},
        "has_uint32": has_half,
        "uinteger": half,
    }


accelerate(Xoshiro256, "engine", general=Engine)
