"""CPython's Random and ours, to and from a record."""

import _random
import hashlib
import random
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from .._engines.base import Engine
from .._files import bit_generators, fields, kinds
from .._files.fields import Record
from .._files.overrides import refuse_overrides

SHAREABLE = Engine

_BUILT_IN = "random.Random"  # the "engine" of a Random that keeps its state itself
_MOST_SEED_BITS = 2**22  # as many as a checkpoint has room for


class _BuiltIn(NamedTuple):
    words: tuple[int, ...]
    seed: int


def global_generator(module: ModuleType) -> Any:
    if module.__name__ == "xotwist.stdlib":
        _checked_class(module._inst)  # its functions are methods of this view of the host's
    return random._inst


def describe(generator: Any) -> Record:
    is_ours = kinds.short_name(_checked_class(generator)) == "xotwist.Random"
    holder = getattr(generator, "_xotwist_holder", generator)
    if hasattr(generator, "_xotwist_engine"):
        record = bit_generators.describe(generator._xotwist_engine)
    else:
        words = _random.Random.getstate(holder)  # a subclass may add to its own getstate
        seed = _our_seed(generator, words) if is_ours else _seed_from(words)
        *key, pos = words
        record = {"engine": _BUILT_IN, "seed": hex(seed), "state": {"pos": pos, "key": key}}
    return record | fields.describe_spare(getattr(generator, "gauss_next", None))


def _checked_class(generator: object) -> Any:
    """Return the class of ours or CPython's that it derives from, or refuse it."""
    if kinds.nearest_class(generator, ["random.SystemRandom"]):
        name = type(generator).__name__
        raise TypeError(f"cannot save a {name}: it has no state, but asks the operating system")
    base = kinds.nearest_class(
        generator, ("xotwist.SharedRandom", "xotwist.Random", "random.Random")
    )
    advice = "save its bit generator (`engine`) or a plain Random that has its state, or use pickle"
    refuse_overrides(generator, base, advice)
    return base


def _our_seed(generator: Any, words: tuple[int, ...]) -> int:
    """Return the seed from which `engine` will spawn, without making that engine."""
    from ..stdlib._primitives import seed_number

    if getattr(generator, "_xotwist_seed", None) is None:
        # Its children are not decided yet. Deciding now makes the original and every load agree.
        generator._xotwist_seed = _seed_from(words)
    return seed_number(generator._xotwist_seed)


def _seed_from(words: tuple[int, ...]) -> int:
    return int.from_bytes(hashlib.sha256(np.array(words, "<u4").tobytes()).digest())


def source_of(generator: Any) -> Any:
    return getattr(generator, "_xotwist_engine", generator)


def restore_source(record: Record) -> Any:
    if fields.choice(record, "engine", [_BUILT_IN, *bit_generators.OURS]) != _BUILT_IN:
        return bit_generators.restore_source(record)
    words = bit_generators.restore_words(record, "MT19937")
    seed = fields.number(record, "seed", _MOST_SEED_BITS)
    return _BuiltIn((*words["key"].tolist(), words["pos"]), seed)


def restore(record: Record, source: Any) -> Any:
    from ..stdlib import Random

    if isinstance(source, _BuiltIn):
        generator = Random(source.seed)
        generator.setstate((Random.VERSION, source.words, None))
    else:
        generator = Random(source)
    generator.gauss_next = fields.spare(record)
    return generator
