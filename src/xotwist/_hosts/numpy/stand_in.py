"""What our Generator and RandomState share: standing in for NumPy's class, and being pickled."""

from typing import Any

import numpy as np


def claims(cls: type, stand_in: type, other: type) -> Any:
    """Answer __subclasshook__. A stand-in claims its host's instances, and a subclass none."""
    return (cls is stand_in and stand_in.__base__ in other.__mro__) or NotImplemented


def reduce(generator: Any, stand_in: type, state: object) -> tuple[Any, ...]:
    arguments = (generator._bit_generator,)
    if type(generator) is stand_in:
        return stand_in, arguments, state
    # A subclass's __init__ may take anything, so it is not called.
    held: Any = object.__getstate__(generator)  # None, a dict, or that and the slots
    attributes = (held[0] or {}) | held[1] if type(held) is tuple else held or {}
    return _restore, (type(generator), *arguments), (state, attributes)


def restore_attributes(generator: object, state: Any) -> Any:
    """Return NumPy's part of a pickled state, after setting a subclass's own attributes."""
    if type(state) is not tuple or len(state) != 2:
        return state
    for name, value in state[1].items():
        object.__setattr__(generator, name, value)
    return state[0]


def _restore(cls: Any, bit_generator: np.random.BitGenerator) -> Any:
    generator = cls.__new__(cls)
    host: Any = np.random.Generator if np.random.Generator in cls.__mro__ else np.random.RandomState
    host.__init__(generator, bit_generator)
    return generator


_restore.__module__ = "xotwist.random"  # saved pickles name it
