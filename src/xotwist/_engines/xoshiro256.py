"""The xoshiro256** engine."""

import os
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import Integers
from .._binding import lib
from .base import DRAWS, Engine
from .unusual_calls import add_draws

PERIOD = 2**256 - 1


class Xoshiro256(Engine):
    """xoshiro256**, by David Blackman and Sebastiano Vigna: the faster engine, and the smaller.

    An integer seed below 2**64 is expanded by SplitMix64, as the authors advise. Any other seed
    goes through NumPy's SeedSequence.
    """

    __module__ = "xotwist"
    __slots__ = ()

    _ALGORITHM = "Xoshiro256"
    _KIND = lib.XT_XOSHIRO256
    _WORD_BITS = 64
    _C_TYPE = "xt_xoshiro *"

    @classmethod
    def from_state(cls, state: Integers | Mapping[str, Any]) -> Self:
        """Return an engine with these four 64-bit words, not all zero, or this `state` dict."""
        return cls._from_state_dict(state if isinstance(state, Mapping) else _state_dict(state))

    def long_jump(self) -> Self:
        """Skip 2**192 words, and spawn from the new state from now on. Returns the engine."""
        return self._jump(2**192)

    def __repr__(self) -> str:
        words, has_half, half = self._identity()
        waiting = f" half={half:#010x}" if has_half else ""
        return f"<{type(self).__name__} s=[{', '.join(f'{w:#018x}' for w in words)}]{waiting}>"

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

    def _seed_as_cpython(self, number: int | None) -> None:
        self.seed(int.from_bytes(os.urandom(32)) if number is None else number)

    def _as_cpython_state(self) -> tuple[int, ...]:
        words, has_half, half = self._identity()
        return (*words, has_half, half)

    def _set_cpython_state(self, state: Any) -> None:
        if len(state) != 6:
            raise ValueError("the state is not that of a Random on a Xoshiro256")
        self.state = _state_dict(state[:4], *state[4:])

    def _get_state(self) -> dict[str, Any]:
        words, has_half, half = self._identity()
        return _state_dict(np.array(words, np.uint64), has_half, half)

    def _set_state(self, state: Mapping[str, Any]) -> None:
        words = _arguments.words(state["state"]["s"], "state", 64, 4).tolist()
        if not any(words):
            raise ValueError("state must not be all zero: it would give only zeros")
        has_half = _arguments.integer(state.get("has_uint32", 0), "has_uint32", 0, 1)
        half = _arguments.integer(state["uinteger"], "uinteger", 0, 2**32 - 1) if has_half else 0
        self._c_state[0] = {"s": words, "half": {"waiting": has_half, "value": half}}

    def _state_words(self) -> NDArray[np.uint32]:
        return np.array(self._identity()[0], "<u8").view("<u4").astype(np.uint32)

    def _advance(self, words: int) -> None:
        lib.xt_xoshiro_advance(self._c_state.s, (words % PERIOD).to_bytes(32, "little"))

    def _identity(self) -> tuple[list[int], int, int]:
        with self.lock:
            state = self._c_state
            return list(state.s), state.half.waiting, state.half.value * state.half.waiting


def _state_dict(words: object, has_half: int = 0, half: int = 0) -> dict[str, Any]:
    return {
        "bit_generator": "Xoshiro256",
        "state": {"s": words},
        "has_uint32": has_half,
        "uinteger": half,
    }


add_draws(Xoshiro256, DRAWS)
