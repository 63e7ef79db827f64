"""The "seed_sequence" of a checkpoint, from which `spawn` makes children."""

from typing import Any

import numpy as np

from .. import _arguments
from . import fields
from .fields import Record

# NumPy's time to rebuild a SeedSequence grows with the squares of these.
LARGEST_POOL = 256
MOST_INTEGER_BITS = 2**15


def describe(sequence: Any) -> Record:
    if type(sequence) is not np.random.SeedSequence:
        raise TypeError(f"a checkpoint cannot hold a {type(sequence).__name__}; use pickle")
    return {
        "entropy": _as_hex(sequence.entropy),
        "spawn_key": _as_hex(sequence.spawn_key),
        "pool_size": sequence.pool_size,
        "children_spawned": sequence.n_children_spawned,
    }


def _as_hex(entropy: Any) -> str | list[str]:
    """Return hexadecimal strings. Nested sequences are flattened, as SeedSequence flattens them."""
    if not _arguments.is_sequence(entropy):
        return hex(_arguments.integer(entropy, "the seed sequence's entropy"))
    parts = [_as_hex(item) for item in entropy]
    return [text for part in parts for text in ([part] if isinstance(part, str) else part)]


def restore(record: Record) -> np.random.SeedSequence:
    """Return the seed sequence in a whole checkpoint."""
    saved = fields.field(record, "seed_sequence", dict)
    pool_size = fields.number(saved, "pool_size", 32)
    return np.random.SeedSequence(
        fields.numbers(saved, "entropy", MOST_INTEGER_BITS)
        if isinstance(fields.field(saved, "entropy"), list)
        else fields.number(saved, "entropy", MOST_INTEGER_BITS),
        spawn_key=fields.numbers(saved, "spawn_key", MOST_INTEGER_BITS),
        pool_size=_arguments.integer(pool_size, '"pool_size"', 4, LARGEST_POOL),
        n_children_spawned=fields.number(saved, "children_spawned", 32),
    )
