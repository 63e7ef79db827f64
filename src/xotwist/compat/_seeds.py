"""How each program but R turns its seed into an engine."""

from collections.abc import Callable
from typing import Any

from .. import _arguments
from .._engines.base import Engine
from .._engines.mt19937 import MT19937, WORDS, limbs
from .._engines.xoshiro256 import Xoshiro256

_MASK32 = 2**32 - 1
_GFORTRAN_KEYS = (0xBD0C5B6E50C2DF49, 0xD46061CD46E1DF38, 0xBB4F4D4ED6103544, 0x114A583D0756AD39)


def twister(zero_means: int) -> Callable[[Any], Engine]:
    return lambda seed: MT19937(_arguments.integer(seed, "seed", 0, _MASK32) or zero_means)


def _several(seed: Any, fewest: int, most: int, bits: int | None) -> list[int]:
    """Return the numbers of a seed. With `bits`, they may be signed and come back unsigned."""
    items = seed if _arguments.is_sequence(seed) else [seed]
    if not fewest <= len(items) <= most:
        count = fewest if fewest == most else f"{fewest} to {most}"
        raise ValueError(f"seed must hold {count} integers for this program, not {len(items)}")
    if bits is None:
        return [_arguments.integer(item, "seed", None) for item in items]
    return [
        _arguments.integer(item, "seed", -(2 ** (bits - 1)), 2**bits - 1) % 2**bits
        for item in items
    ]


def octave(seed: Any) -> Engine:
    # Octave takes 625 numbers as a whole state, which is no seed.
    return MT19937([min(max(item, 0), _MASK32) for item in _several(seed, 1, WORDS, None)])


def ruby(seed: Any) -> Engine:
    key = limbs(abs(_arguments.integer(seed, "seed", None)))
    if len(key) > 1 and key[-1] == 1:  # Ruby takes a top word of 1 as padding
        key = key[:-1]
    return MT19937(key if len(key) > 1 else key[0])


def lua(seed: Any) -> Engine:
    a, b, *_ = *_several(seed, 1, 2, 64), 0
    return Xoshiro256.from_state([a, 255, b, 0]).advance(16)


def gfortran(seed: Any) -> Engine:
    """It reads the eight numbers backwards, joins them in pairs, and scrambles each word."""
    put = _several(seed, 8, 8, 32)
    return Xoshiro256.from_state(
        [(put[7 - 2 * k] | put[6 - 2 * k] << 32) ^ key for k, key in enumerate(_GFORTRAN_KEYS)]
    )
