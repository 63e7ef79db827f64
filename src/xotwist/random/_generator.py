"""Generator and default_rng. Their types are in _generator.pyi."""

from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

from .._engines.base import Engine
from .._engines.xoshiro256 import Xoshiro256
from .._fast import accelerate, withdraw_unless_equal
from ._additions import Additions


class Generator(Additions):
    """numpy.random.Generator, vectorised: the same values and final state from the same engine.

    The fast paths need a Xoshiro256 or an MT19937 of xotwist, and scalar parameters.
    """

    __module__ = "xotwist.random"
    __slots__ = ("_core",)

    def __init__(self, bit_generator: np.random.BitGenerator) -> None:
        super().__init__(bit_generator)
        self._core = bit_generator._core if isinstance(bit_generator, Engine) else None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.bit_generator,), None


def default_rng(seed: Any = None) -> Generator:
    """Return a Generator on a Xoshiro256, whose values differ from those of NumPy's PCG64.

    `seed` is whatever NumPy's default_rng takes. A bit generator, or that of a RandomState, is
    used as it is, and a Generator is returned as it is.
    """
    if type(seed) is int or seed is None or isinstance(seed, np.integer | ISeedSequence):
        return Generator(Xoshiro256(seed))
    if isinstance(seed, np.random.Generator):
        return seed
    if isinstance(seed, np.random.RandomState):
        return Generator(seed._bit_generator)
    if hasattr(seed, "capsule"):
        return Generator(seed)
    return Generator(Xoshiro256(seed if isinstance(seed, int) else np.random.SeedSequence(seed)))


accelerate(Generator, "generator", general=Additions, host=np.random.Generator)


def _check(**calls: tuple[Any, ...]) -> bool:
    return withdraw_unless_equal(
        Generator(Xoshiro256(1)), np.random.Generator(Xoshiro256(1)), calls
    )


_check(integers=(-5, 1000, 64), bytes=(9,), shuffle=(np.arange(40),), permutation=(40,))
Additions._matches_numpy = _check(
    uniform=(1.5, 4.1, 64),
    standard_normal=(64, np.float32),
    normal=(1.5, 3.1, 64),
    standard_exponential=(64, np.float32),
    exponential=(3.1, 64),
    standard_gamma=(0.3, 64),
    gamma=(2.5, 3.1, 64),
)
