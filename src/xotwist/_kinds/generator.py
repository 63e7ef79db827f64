"""NumPy's Generator and ours, to and from a record."""

from typing import Any

from .._files import bit_generators, kinds
from .._files.fields import Record
from .._files.overrides import SAVE_LESS, refuse_overrides

SHAREABLE = bit_generators.SHAREABLE
restore_source = bit_generators.restore_source


def describe(generator: Any) -> Record:
    base = kinds.nearest_class(generator, ("xotwist.Generator", "numpy.Generator"))
    refuse_overrides(generator, base, SAVE_LESS)
    return bit_generators.describe(source_of(generator))


def source_of(generator: Any) -> Any:
    return generator._bit_generator


def restore(record: Record, source: Any) -> Any:
    from ..random import Generator

    return Generator(source)
