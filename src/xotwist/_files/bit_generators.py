"""A bit generator, to and from the fields "engine", "seed_sequence" and "state" of a record."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .. import _arguments
from .._engines.base import Engine
from .._engines.mt19937 import MT19937, WORDS, check_block
from .._engines.xoshiro256 import Xoshiro256
from ..mtwist import State
from . import fields
from .fields import Record

# A file's names are only ever looked up in these. A class stands before those it derives from.
OURS: dict[str, Any] = {cls._SAVED_NAME: cls for cls in (Xoshiro256, State, MT19937)}
NUMPYS: dict[str, Any] = {
    f"numpy.{name}": getattr(np.random, name)
    for name in ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
}
CLASSES = OURS | NUMPYS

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


def algorithm(name: str) -> str:
    return "MT19937" if name == "mtwist.State" else name.removeprefix("numpy.")


def words_of(bit_generator: Any, name: str) -> dict[str, Any]:
    """Return the state dict without its nesting. The caller holds the lock."""
    state = CLASSES[name].state.__get__(bit_generator)  # a subclass's `state` may be anything
    return {**state, **state["state"]}


def describe(bit_generator: Any, name: str) -> Record:
    """The caller holds the lock, which in older NumPy is not re-entrant."""
    # Each of these is what `spawn` reads, whatever a subclass has made of `seed_seq`.
    sequence = bit_generator.seed_seq if name in OURS else bit_generator._seed_seq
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


def restore(record: Record, classes: Mapping[str, Any] = CLASSES) -> Any:
    name = fields.choice(record, "engine", classes)
    words = restore_words(record, algorithm(name))
    # Each class finds its entries at one level or the other, and ignores the rest.
    state = words | {"bit_generator": algorithm(name), "state": words}
    # RandomState's seeding leaves NumPy's no sequence, and neither does Philox's `key`.
    has_sequence = name in OURS or fields.field(record, "seed_sequence") is not None
    bit_generator = Engine.__new__(OURS[name]) if name in OURS else NUMPYS[name](0)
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
