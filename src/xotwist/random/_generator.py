"""Generator and default_rng. Their types are in _generator.pyi."""

from abc import ABCMeta
from typing import Any

from .._hosts.numpy import own
from .._hosts.numpy.host import GENERATOR
from . import _stand_in as stand_in
from ._additions import call_with_additions


class Generator(own.Generator, metaclass=ABCMeta):
    """numpy.random.Generator, faster: the same values and final state from the same bit generator.

    The fast paths run on all of NumPy's bit generators, and on xotwist's engines.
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


stand_in.add_methods(Generator, GENERATOR, call_with_additions)


def default_rng(seed: Any = None) -> Generator:
    """Return what numpy.random.default_rng does, as a faster Generator with the same values.

    `seed` is whatever NumPy's takes. A bit generator, or that of a RandomState, is used as it is,
    and a Generator is returned as it is. `default_rng(xotwist.Xoshiro256(seed))` is faster still.
    """
    if type(seed) is int or seed is None:
        return Generator(own.PCG64(seed))
    if isinstance(seed, own.Generator):
        return seed
    if isinstance(seed, own.RandomState):
        return Generator(seed._bit_generator)
    return Generator(seed if hasattr(seed, "capsule") else own.PCG64(seed))


default_rng.__module__ = "xotwist.random"  # pickles name it
