"""The checkpoints of a Generator and a RandomState."""

from typing import Any

import numpy as np

from ..random import Generator, RandomState
from . import bit_generators, fields
from .fields import Record


def describe_generator(generator: Any) -> Record:
    return bit_generators.describe(generator._bit_generator)


def restore_generator(record: Record) -> Generator:
    return Generator(bit_generators.restore(record))


def describe_random_state(generator: Any) -> Record:
    bit_generator = generator._bit_generator
    name = bit_generators.saved_name(bit_generator)
    # The spare must belong to the state, so another thread may not draw between the two.
    with bit_generator.lock:
        shown: Any = np.random.RandomState.get_state(generator, legacy=False)
        record = bit_generators.describe_locked(bit_generator, name)
    spare = shown["gauss"] if shown["has_gauss"] else None
    return record | {"spare_gaussian": fields.hex_spare(spare)}


def restore_random_state(record: Record) -> RandomState:
    bit_generator, spare = bit_generators.restore(record), fields.spare(record)
    generator = RandomState(bit_generator)
    if spare is not None:
        generator.set_state(bit_generator.state | {"has_gauss": 1, "gauss": spare})
    return generator
