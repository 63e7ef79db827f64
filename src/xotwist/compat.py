"""The uniform doubles that other programs give from a seed. Their other draws do not match."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias, overload

import numpy as np

from . import _arguments
from ._arguments import Integers
from ._engines.base import Engine
from ._engines.mt19937 import MT19937, WORDS, limbs
from ._engines.xoshiro256 import Xoshiro256
from ._source import Floats

__all__ = ["Emulation", "like"]

Program: TypeAlias = Literal["cpp", "gfortran", "gsl", "lua", "matlab", "octave", "r", "ruby"]

_MASK32 = 2**32 - 1
_GFORTRAN_KEYS = (0xBD0C5B6E50C2DF49, 0xD46061CD46E1DF38, 0xBB4F4D4ED6103544, 0x114A583D0756AD39)


def _twister(zero_means: int) -> Callable[[Any], Engine]:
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


def _seed_octave(seed: Any) -> Engine:
    # Octave takes 625 numbers as a whole state, which is no seed.
    return MT19937([min(max(item, 0), _MASK32) for item in _several(seed, 1, WORDS, None)])


def _seed_r(seed: Any) -> Engine:
    sequence = _several(seed, 1, 1, 32)
    for _ in range(51 + WORDS):
        sequence.append((69069 * sequence[-1] + 1) & _MASK32)
    return MT19937.from_state(sequence[52:])


def _seed_ruby(seed: Any) -> Engine:
    key = limbs(abs(_arguments.integer(seed, "seed", None)))
    if len(key) > 1 and key[-1] == 1:
        key = key[:-1]
    return MT19937(key if len(key) > 1 else key[0])


def _seed_lua(seed: Any) -> Engine:
    a, b, *_ = *_several(seed, 1, 2, 64), 0
    return Xoshiro256.from_state([a, 255, b, 0]).advance(16)


def _seed_gfortran(seed: Any) -> Engine:
    put = _several(seed, 8, 8, 32)
    return Xoshiro256.from_state(
        [(put[7 - 2 * k] | put[6 - 2 * k] << 32) ^ key for k, key in enumerate(_GFORTRAN_KEYS)]
    )


def _own(engine: Engine, count: int) -> Any:
    return engine.uniform(count)


def _one_word(engine: Engine, count: int) -> Any:
    return engine.next_u32(count) * 2.0**-32


def _one_word_never_zero(engine: Engine, count: int) -> Any:
    return np.maximum(_one_word(engine, count), float.fromhex("0x1.00000000fffffp-33"))


def _low_word_first(engine: Engine, count: int) -> Any:
    joined = engine.next_u32(2 * count).astype("<u4", copy=False).view("<u8")
    return np.minimum(joined * 2.0**-64, 1 - 2**-53)


def _own_without_zeros(engine: Engine, count: int) -> Any:
    with engine.lock:
        values = engine.uniform(count)
        while missing := count - int(np.count_nonzero(values)):
            values = np.append(values[values != 0], engine.uniform(missing))
    return values


class _Rule(NamedTuple):
    seed: Callable[[Any], Engine]
    uniform: Callable[[Engine, int], Floats]


_PROGRAMS = {
    "cpp": _Rule(_twister(zero_means=0), _low_word_first),
    "gfortran": _Rule(_seed_gfortran, _own),
    "gsl": _Rule(_twister(zero_means=4357), _one_word),
    "lua": _Rule(_seed_lua, _own),
    "matlab": _Rule(_twister(zero_means=5489), _own),
    "octave": _Rule(_seed_octave, _own_without_zeros),
    "r": _Rule(_seed_r, _one_word_never_zero),
    "ruby": _Rule(_seed_ruby, _own),
}
_PIECE = 2**16  # values converted at a time, within the cache


class Emulation:
    """Another program's generator: `program` is its name, and `engine` the seeded engine."""

    def __init__(self, program: str, seed: SupportsIndex | Integers) -> None:
        if not isinstance(program, str) or program not in _PROGRAMS:
            raise ValueError(f"program must be one of {', '.join(_PROGRAMS)}, not {program!r}")
        self.program = program
        self.engine = _PROGRAMS[program].seed(seed)

    def __repr__(self) -> str:
        return f"<Emulation of {self.program} on {self.engine!r}>"

    @overload
    def uniform(self, count: None = None) -> float: ...
    @overload
    def uniform(self, count: SupportsIndex) -> Floats: ...
    def uniform(self, count: SupportsIndex | None = None) -> float | Floats:
        """Draw the program's next uniform, or the next `count`.

        MATLAB, Octave, R and Fortran fill arrays by columns: use `.reshape(shape, order="F")`.
        """
        draw = _PROGRAMS[self.program].uniform
        if count is None:
            return float(draw(self.engine, 1)[0])
        values = np.empty(_arguments.integer(count, "count"))
        with self.engine.lock:
            for start in range(0, len(values), _PIECE):
                values[start : start + _PIECE] = draw(self.engine, min(_PIECE, len(values) - start))
        return values


def like(program: Program, seed: SupportsIndex | Integers) -> Emulation:
    """Return a generator of the uniforms that `program` gives after this seed.

    The programs are cpp, gfortran, gsl, lua, matlab, octave, r and ruby. A seed of several
    numbers is a list: eight for gfortran, and optionally two for lua or more for octave.
    """
    return Emulation(program, seed)
