"""The MT19937 engine."""

import _random
import functools
import os
import zlib
from collections.abc import Mapping
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import Integers
from .._binding import ffi, lib, native
from .base import DRAWS, Engine
from .unusual_calls import add_draws

WORDS: int = lib.XT_MT_WORDS
PERIOD: int = 2**lib.XT_MT_DEGREE - 1
TOP_BIT = 2**31


class MT19937(Engine):
    """The Mersenne Twister, by Makoto Matsumoto and Takuji Nishimura.

    An integer seed, which must be below 2**32, gives the stream of C++'s std::mt19937. A sequence
    of such integers gives that of the authors' init_by_array, and a SeedSequence that of
    numpy.random.MT19937.
    """

    __module__ = "xotwist"
    __slots__ = ()

    _ALGORITHM = "MT19937"
    _KIND = lib.XT_MT19937
    _WORD_BITS = 32
    _C_TYPE = "xt_mt *"

    @classmethod
    def from_state(cls, state: Integers | Mapping[str, Any], pos: SupportsIndex = WORDS) -> Self:
        """Return an engine with these 624 words, of which `pos` are used, or this `state` dict."""
        return cls._from_state_dict(state if isinstance(state, Mapping) else state_dict(state, pos))

    def __repr__(self) -> str:
        words = self.state["state"]
        checksum = zlib.crc32(words["key"].astype("<u4").tobytes())
        return f"<{type(self).__name__} pos={words['pos']} key_crc32={checksum:#010x}>"

    def _seed_from_integer(self, seed: int) -> None:
        lib.xt_mt_seed_2002(self._c_state, _arguments.integer(seed, "seed", 0, 2**32 - 1))
        self._seeding = seed

    def _seed_from_integers(self, seed: Any) -> None:
        self._seed_by_array(_arguments.words(seed, "seed", 32))

    def _seed_as_cpython(self, number: int | None) -> None:
        self._seed_by_array(
            limbs(int.from_bytes(os.urandom(4 * WORDS)) if number is None else number)
        )
        native.tell_of_seeding(self, number is None)

    def _as_cpython_state(self) -> tuple[int, ...]:
        words = self.state["state"]
        return (*words["key"].tolist(), words["pos"])

    def _set_cpython_state(self, state: Any) -> None:
        reader = _random.Random(0)  # it raises what CPython raises
        reader.setstate(state)
        *key, pos = reader.getstate()
        self.state = state_dict(key, pos)

    def _seed_by_array(self, key: NDArray[np.uint32]) -> None:
        with self.lock:
            lib.xt_mt_seed_by_array(self._c_state, ffi.from_buffer("uint32_t[]", key), len(key))
            self._seeding = key

    def _seed_from_sequence(self, sequence: ISeedSequence) -> None:
        # As NumPy does it: word 0 is fixed, and the last word is output before the first twist.
        key = np.array(sequence.generate_state(WORDS, np.uint32))
        key[0] = TOP_BIT
        self._set_state(state_dict(key, WORDS - 1))
        self._seeding = sequence

    def _get_state(self) -> dict[str, Any]:
        state = self._c_state
        key = np.frombuffer(ffi.buffer(state.block), np.uint32, WORDS).copy()
        return state_dict(key, state.pos)

    def _set_state(self, state: Mapping[str, Any]) -> None:
        key = _arguments.words(state["state"]["key"], "key", 32, WORDS)
        fresh = ffi.new("xt_mt *", {"pos": check_block(key, state["state"]["pos"])})
        ffi.memmove(fresh.block, key, key.nbytes)
        self._c_state[0] = fresh[0]

    def _state_words(self) -> NDArray[np.uint32]:
        words = self._get_state()["state"]
        return np.append(words["key"], np.uint32(words["pos"]))

    def _advance(self, words: int) -> None:
        if words == 0:
            return
        # On a copy, so that Ctrl-C leaves the engine where it was.
        moved = ffi.new("xt_mt *", self._c_state[0])
        twists, last = divmod(moved.pos + words - 1, WORDS)
        if twists > lib.XT_MT_MOST_TWISTS:
            lib.xt_mt_apply_power(moved.block, _power_of_x((twists - 1) * WORDS % PERIOD))
            twists = 1
        lib.xt_mt_twist(moved.block, twists)
        moved.pos = last + 1
        self._c_state[0] = moved[0]

    def _identity(self) -> bytes:
        # Different blocks and positions can give one stream, but 624 outputs fix all the rest.
        return self.copy().next_u32(WORDS).tobytes()


def check_block(key: NDArray[np.uint32], pos: object) -> int:
    """Refuse a state that would give only zeros, or read outside its block. Return the position."""
    if not key[1] and key[0] < TOP_BIT and not np.count_nonzero(key[1:]):
        raise ValueError("key must not be all zero, apart from the low 31 bits of its first word")
    return _arguments.integer(pos, "pos", 0, WORDS)


def state_dict(key: object, pos: object) -> dict[str, Any]:
    return {"bit_generator": "MT19937", "state": {"key": key, "pos": pos}}


def limbs(number: int) -> NDArray[np.uint32]:
    """Cut a non-negative integer into 32-bit words, lowest first, as a key for seeding."""
    data = number.to_bytes(4 * max(1, -(-number.bit_length() // 32)), "little")
    return np.frombuffer(data, "<u4").astype(np.uint32)


@functools.lru_cache(maxsize=16)
def _power_of_x(exponent: int) -> Any:
    power = ffi.new("uint64_t[]", lib.XT_MT_POLYNOMIAL_LIMBS)
    power[0] = 1
    for digit in exponent.to_bytes(-(-exponent.bit_length() // 8), "big"):
        lib.xt_mt_extend_power(power, digit)
    return power


add_draws(MT19937, DRAWS)
