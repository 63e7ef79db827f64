"""A bit generator, to and from the fields "engine", "seed_sequence" and "state" of a record.

This is the kind "BitGenerator", and most other kinds build on it.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from .. import _arguments
from .._engines.base import Engine
from .._engines.mt19937 import MT19937, WORDS, check_block
from .._engines.xoshiro256 import Xoshiro256
from . import fields, kinds
from .fields import Record
from .overrides import refuse_overrides

SHAREABLE = np.random.BitGenerator

# A class that a file names is looked up here, and never imported by that name.
OURS = ("Xoshiro256", *kinds.HIGHER_ENGINES, "MT19937")
_NUMPYS: dict[str, Any] = {
    f"numpy.{name}": getattr(np.random, name)
    for name in ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
}
_NAMES = (*OURS, *_NUMPYS)
_CLASSES = {"Xoshiro256": Xoshiro256, "MT19937": MT19937} | _NUMPYS

_BY_SHORT_NAME = {kinds.short_name(cls): name for name, cls in _CLASSES.items()} | {
    f"xotwist.{cls}": name for name, (_, cls) in kinds.HIGHER_ENGINES.items()
}

# NumPy's time to rebuild a SeedSequence grows with the squares of these.
LARGEST_POOL = 256
MOST_INTEGER_BITS = 2**15


class _Field(NamedTuple):
    name: str  # the same in the file and in the state dict
    bits: int
    length: int | None = None  # of a list


# NumPy's state dict goes on showing a half that is used up, and users compare those dicts.
_HALF = [_Field("has_uint32", 1), _Field("uinteger", 32)]
_PCG = [_Field("state", 128), _Field("inc", 128), *_HALF]
_PHILOX = [_Field("counter", 64, 4), _Field("key", 64, 2), _Field("buffer", 64, 4)]
_STATE_FIELDS = {
    "Xoshiro256": [_Field("s", 64, 4)],  # and "half", which may be null
    "MT19937": [_Field("pos", 32), _Field("key", 32, WORDS)],
    "PCG64": _PCG,
    "PCG64DXSM": _PCG,
    "Philox": [*_PHILOX, _Field("buffer_pos", 32), *_HALF],
    "SFC64": [_Field("state", 64, 4), *_HALF],
}


def _class_named(name: str) -> Any:
    if name in _CLASSES:
        return _CLASSES[name]
    home, cls = kinds.HIGHER_ENGINES[name]
    return getattr(kinds.imported(home), cls)


def name_of(bit_generator: Any) -> str:
    """Return the name of the class that it will load as, or refuse it."""
    # Without a lock, NumPy's __init__ has not run, and reading the state would crash.
    if getattr(bit_generator, "lock", None) is None:
        raise TypeError("cannot save a generator whose __init__ has not run")
    if (cls := kinds.nearest_class(bit_generator, _BY_SHORT_NAME)) is None:
        raise TypeError(
            f"cannot save the bit generator {type(bit_generator).__name__}: a checkpoint holds "
            f"xotwist's engines and {', '.join(_NUMPYS)}; use pickle"
        )
    advice = f"save a plain {cls.__name__} that has its state, or use pickle"
    refuse_overrides(bit_generator, cls, advice)
    return _BY_SHORT_NAME[kinds.short_name(cls)]


def algorithm(name: str) -> str:
    return name.removeprefix("numpy.") if name in _NUMPYS else _class_named(name)._ALGORITHM


def words_of(bit_generator: Any, name: str) -> dict[str, Any]:
    """Return the state dict without its nesting. The caller holds the lock."""
    state = _class_named(name).state.__get__(bit_generator)  # a subclass's may be anything
    return {**state, **state["state"]}


def sequence_of(bit_generator: Any) -> Any:
    """Return what `spawn` reads, whatever a subclass has made of `seed_seq`."""
    return bit_generator.seed_seq if isinstance(bit_generator, Engine) else bit_generator._seed_seq


def global_generator(module: ModuleType) -> Any:
    return module.default_state


def source_of(bit_generator: Any) -> Any:
    return bit_generator


def describe(bit_generator: Any) -> Record:
    name = name_of(bit_generator)
    with bit_generator.lock:
        return describe_locked(bit_generator, name)


def describe_locked(bit_generator: Any, name: str) -> Record:
    """The caller holds the lock, which in older NumPy is not re-entrant."""
    sequence = sequence_of(bit_generator)
    return {
        "engine": name,
        "seed_sequence": None if sequence is None else _describe_sequence(sequence),
        "state": _describe_state(words_of(bit_generator, name), algorithm(name)),
    }


def _describe_sequence(sequence: Any) -> Record:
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


def _describe_state(words: Mapping[str, Any], algorithm: str) -> Record:
    saved = {
        name: [fields.exact(word, bits) for word in words[name].tolist()]
        if length
        else fields.exact(words[name], bits)
        for name, bits, length in _STATE_FIELDS[algorithm]
    }
    if algorithm == "Xoshiro256":
        return saved | {"half": words["uinteger"] if words["has_uint32"] else None}
    return saved


def restore(record: Record, source: Any) -> Any:
    return source


def restore_source(record: Record) -> Any:
    name = fields.choice(record, "engine", _NAMES)
    words = restore_words(record, algorithm(name))
    # Each class finds its entries at one level or the other, and ignores the rest.
    state = words | {"bit_generator": algorithm(name), "state": words}
    # RandomState's seeding leaves NumPy's no sequence, and neither does Philox's `key`.
    has_sequence = name in OURS or fields.field(record, "seed_sequence") is not None
    bit_generator = Engine.__new__(_class_named(name)) if name in OURS else _NUMPYS[name](0)
    bit_generator.__setstate__((state, _restore_sequence(record) if has_sequence else None))
    return bit_generator


def restore_words(record: Record, algorithm: str) -> dict[str, Any]:
    """Return what `words_of` did. Refuse the unsound states that NumPy would take."""
    saved = fields.field(record, "state", dict)
    words: dict[str, Any] = {
        name: np.array(fields.numbers(saved, name, bits, length), f"u{bits // 8}")
        if length
        else fields.number(saved, name, bits)
        for name, bits, length in _STATE_FIELDS[algorithm]
    }
    if algorithm == "Xoshiro256" and fields.field(saved, "half") is not None:
        words |= {"has_uint32": 1, "uinteger": fields.number(saved, "half", 32)}
    elif algorithm == "MT19937":
        check_block(words["key"], words["pos"])
    elif algorithm == "Philox":
        _arguments.integer(words["buffer_pos"], '"buffer_pos"', 0, 4)
    elif algorithm.startswith("PCG") and words["inc"] % 2 == 0:
        raise ValueError('"inc" must be odd: with an even one the generator can stand still')
    return words


def _restore_sequence(record: Record) -> np.random.SeedSequence:
    if isinstance(shared := record.get("seed_sequence"), np.random.SeedSequence):
        return shared  # an earlier generator's, which `sharing.py` has put there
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
