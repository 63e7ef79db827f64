"""NumPy's RandomState and ours, to and from a record."""

from types import ModuleType
from typing import Any

from numpy.random import mtrand

from .._files import bit_generators, fields, kinds
from .._files.fields import Record
from .._files.overrides import SAVE_LESS, refuse_overrides

SHAREABLE = bit_generators.SHAREABLE
restore_source = bit_generators.restore_source


def global_generator(module: ModuleType) -> Any:
    if module.__name__ == "xotwist.random":
        module.get_bit_generator()  # in the child of a fork, this does any reseeding that is due
    return mtrand._rand


def describe(generator: Any) -> Record:
    base = kinds.nearest_class(generator, ("xotwist.RandomState", "numpy.RandomState"))
    refuse_overrides(generator, base, SAVE_LESS)
    bit_generator = source_of(generator)
    name = bit_generators.name_of(bit_generator)
    # The spare must belong to the state, so another thread may not draw between the two.
    with bit_generator.lock:
        shown: Any = mtrand.RandomState.get_state(generator, legacy=False)
        record = bit_generators.describe_locked(bit_generator, name)
    return record | fields.describe_spare(shown["gauss"] if shown["has_gauss"] else None)


def source_of(generator: Any) -> Any:
    return generator._bit_generator


def restore(record: Record, source: Any) -> Any:
    from ..random import RandomState

    generator = RandomState(source)
    if (spare := fields.spare(record)) is not None:
        generator.set_state(source.state | {"has_gauss": 1, "gauss": spare})
    return generator
