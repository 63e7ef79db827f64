"""Generator and default_rng. Their types are in _generator.pyi."""

from abc import ABCMeta
from typing import Any

import numpy as np
from numpy.random import PCG64

from . import stand_in
from .additions import call_with_additions
from .methods import bind_all


class Generator(np.random.Generator, metaclass=ABCMeta):
    """numpy.random.Generator, faster: the same values and final state from the same bit generator.

    The fast paths run on PCG64, PCG64DXSM, MT19937 and xotwist's engines.
    """

    __module__ = "xotwist.random"
    __slots__ = ()

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return stand_in.claims(cls, Generator, other)

    def __reduce__(self) -> tuple[Any, ...]:
        return stand_in.reduce(self, Generator, None)

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(stand_in.restore_attributes(self, state))


for _name, _method in bind_all(Generator, "generator", general=call_with_additions).items():
    setattr(Generator, _name, _method)


def default_rng(seed: Any = None) -> Generator:
    """Return what numpy.random.default_rng does, as a faster Generator with the same values.

    `seed` is whatever NumPy's takes. A bit generator, or that of a RandomState, is used as it is,
    and a Generator is returned as it is. `default_rng(xotwist.Xoshiro256(seed))` is faster still.
    """
    if type(seed) is int or seed is None:
        return Generator(PCG64(seed))
    if isinstance(seed, np.random.Generator):
        return seed
    if isinstance(seed, np.random.RandomState):
        return Generator(seed._bit_generator)
    return Generator(seed if hasattr(seed, "capsule") else PCG64(seed))
