"""The checkpoint of a Random, ours or CPython's."""

import hashlib
import inspect
import random
from typing import Any

import numpy as np

from .._engines.mt19937 import check_block
from .._hosts.stdlib.drop_in import Random, SharedRandom
from .._hosts.stdlib.primitives import seed_number
from . import bit_generators, fields, states
from .fields import Record

BUILT_IN = "random.Random"  # the "engine" of a Random that keeps its state itself
MOST_SEED_BITS = 2**22  # as many as a checkpoint has room for


def describe(generator: Any) -> Record:
    _check_source(generator)
    if hasattr(generator, "_xotwist_engine"):
        record = bit_generators.describe(generator._xotwist_engine)
    else:
        # Not its own getstate, to which a subclass may add.
        *key, pos = words = super(random.Random, generator).getstate()
        seed = _seed_of_children(generator, words)
        record = {"engine": BUILT_IN, "seed": hex(seed), "state": {"pos": pos, "key": key}}
    return record | {"spare_gaussian": fields.hex_spare(getattr(generator, "gauss_next", None))}


def _check_source(generator: Any) -> None:
    """Refuse a Random whose numbers may not come from its state."""
    name = type(generator).__name__
    if isinstance(generator, random.SystemRandom):
        raise TypeError(f"cannot save a {name}: it has no state, but asks the operating system")
    for method in ("random", "getrandbits"):
        found = inspect.getattr_static(generator, method)
        if not any(found is vars(cls).get(method) for cls in Random.__mro__):
            raise TypeError(
                f"cannot save a {name}: it replaces {method}(), so a Random with its state would "
                "not continue it; use pickle"
            )


def _seed_of_children(generator: Any, words: tuple[int, ...]) -> int:
    """Return the seed from which `engine` will spawn, without making that engine."""
    is_ours = Random in type(generator).__mro__ and not isinstance(generator, SharedRandom)
    if is_ours and (seed := getattr(generator, "_xotwist_seed", None)) is not None:
        return seed_number(seed)
    # Its children are not decided yet. Deciding now makes the original and every load agree.
    seed = int.from_bytes(hashlib.sha256(np.array(words, "<u4").tobytes()).digest())
    if is_ours:
        generator._xotwist_seed = seed
    return seed


def restore(record: Record) -> Random:
    if fields.choice(record, "engine", [BUILT_IN, *bit_generators.OURS]) == BUILT_IN:
        words = states.restore(record, "MT19937")["state"]
        pos = check_block(**words)
        generator = Random(fields.number(record, "seed", MOST_SEED_BITS))
        generator.setstate((Random.VERSION, (*words["key"].tolist(), pos), None))
    else:
        generator = Random(bit_generators.restore_engine(record))
    generator.gauss_next = fields.spare(record)
    return generator
