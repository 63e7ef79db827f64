"""The numbers that other programs give from a seed.

It has the uniforms of eight programs, R's normals and samples, and MATLAB's permutations.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import Integers
from .._engines.base import Engine
from .._engines.unusual_calls import piece_length
from . import _r_draws, _r_seed, _seeds, _sorting, _uniforms

__all__ = ["Emulation", "like"]

Program: TypeAlias = Literal["cpp", "gfortran", "gsl", "lua", "matlab", "octave", "r", "ruby"]
_DrawDoubles: TypeAlias = Callable[[Engine, int], NDArray[np.float64]]


class _Rule(NamedTuple):
    seed: Callable[[Any], Engine]
    uniform: _DrawDoubles
    draws: tuple[str, ...] = ("uniform",)


_PROGRAMS = {
    "cpp": _Rule(_seeds.twister(zero_means=0), _uniforms.low_word_first),
    "gfortran": _Rule(_seeds.gfortran, _uniforms.own),
    "gsl": _Rule(_seeds.twister(zero_means=4357), _uniforms.one_word),
    "lua": _Rule(_seeds.lua, _uniforms.own),
    "matlab": _Rule(
        _seeds.twister(zero_means=5489), _uniforms.own_without_zeros, ("uniform", "permutation")
    ),
    "octave": _Rule(_seeds.octave, _uniforms.own_without_zeros),
    "r": _Rule(_r_seed.engine, _uniforms.one_word_never_zero, ("uniform", "normal", "sample")),
    "ruby": _Rule(_seeds.ruby, _uniforms.own),
}
_PIECE = 2**16  # values converted at a time, within the cache


class Emulation:
    """Another program's generator: `program` is its name, and `engine` the seeded engine.

    All draws share one stream. One that is not reproduced for this program raises
    NotImplementedError.
    """

    _sample_rounds = False  # on the class, since the pickles of earlier releases lack it

    def __init__(self, program: str, seed: SupportsIndex | Integers) -> None:
        if not isinstance(program, str) or program not in _PROGRAMS:
            raise ValueError(f"program must be one of {', '.join(_PROGRAMS)}, not {program!r}")
        self.program = program
        self.engine = _PROGRAMS[program].seed(seed)
        if program == "r":
            self._sample_rounds = _r_seed.sample_rounds(seed)

    def __repr__(self) -> str:
        return f"<Emulation of {self.program} on {self.engine!r}>"

    if not TYPE_CHECKING:  # or a type checker would accept any name

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or "program" not in vars(self):  # as while unpickling
                return object.__getattribute__(self, name)
            raise AttributeError(self._not_reproduced(name))

    @overload
    def uniform(self, count: None = None) -> float: ...
    @overload
    def uniform(self, count: SupportsIndex) -> NDArray[np.float64]: ...
    def uniform(self, count: SupportsIndex | None = None) -> float | NDArray[np.float64]:
        """Draw the program's next uniform, or the next `count`.

        MATLAB, Octave, R and Fortran fill arrays by columns: use `.reshape(shape, order="F")`.
        """
        return self._doubles(_PROGRAMS[self.program].uniform, count)

    @overload
    def normal(self, count: None = None) -> float: ...
    @overload
    def normal(self, count: SupportsIndex) -> NDArray[np.float64]: ...
    def normal(self, count: SupportsIndex | None = None) -> float | NDArray[np.float64]:
        """Draw R's `rnorm(count)`, to a relative 2e-15, or one value without a count."""
        self._require("normal")
        return self._doubles(_r_draws.normal, count)

    def sample(
        self, n: SupportsIndex, size: SupportsIndex, replace: bool = False
    ) -> NDArray[np.int64]:
        """Draw R's `sample.int(n, size, replace)`: `size` of the integers from 1 to n < 2**31."""
        self._require("sample")
        return _r_draws.sample(self.engine, n, size, replace, rounds=self._sample_rounds)

    def permutation(self, n: SupportsIndex) -> NDArray[np.int64]:
        """Draw MATLAB's `randperm(n)`: the integers from 1 to n, ordered by n uniforms."""
        self._require("permutation")
        order = np.empty(_arguments.integer(n, "n"), np.int64)
        _sorting.write_order(self.uniform(len(order)), order)
        return order

    def _doubles(
        self, draw: _DrawDoubles, count: SupportsIndex | None
    ) -> float | NDArray[np.float64]:
        if count is None:
            return float(draw(self.engine, 1)[0])
        values = np.empty(_arguments.integer(count, "count"))
        piece = piece_length(_PIECE, len(values))
        for start in range(0, len(values), piece):
            values[start : start + piece] = draw(self.engine, min(piece, len(values) - start))
        return values

    def _require(self, draw: str) -> None:
        if draw not in _PROGRAMS[self.program].draws:
            raise NotImplementedError(self._not_reproduced(draw))

    def _not_reproduced(self, draw: str) -> str:
        draws = ", ".join(_PROGRAMS[self.program].draws)
        return f"xotwist does not reproduce {draw!r} for {self.program!r}, only: {draws}"


def like(program: Program, seed: SupportsIndex | Integers) -> Emulation:
    """Return a generator of the numbers that `program` gives after this seed.

    The programs are cpp, gfortran, gsl, lua, matlab, octave, r and ruby. A seed of several
    numbers is a list: eight for gfortran, and optionally two for lua, more for octave, or a whole
    `.Random.seed` for r.
    """
    return Emulation(program, seed)
