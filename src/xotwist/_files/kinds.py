"""The table of what a checkpoint of version 2 can hold, by its "kind"."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._engines.streams import Streams
from . import bit_generators, numpy_generators, stdlib_generators, trials
from .fields import Record


class Kind(NamedTuple):
    base: type  # of all that is saved as this kind
    describe: Callable[[Any], Record]
    restore: Callable[[Record], Any]


KINDS = {
    "BitGenerator": Kind(np.random.BitGenerator, bit_generators.describe, bit_generators.restore),
    "Generator": Kind(
        np.random.Generator, numpy_generators.describe_generator, numpy_generators.restore_generator
    ),
    "RandomState": Kind(
        np.random.RandomState,
        numpy_generators.describe_random_state,
        numpy_generators.restore_random_state,
    ),
    "Random": Kind(random.Random, stdlib_generators.describe, stdlib_generators.restore),
    "Streams": Kind(Streams, trials.describe, trials.restore),
}
