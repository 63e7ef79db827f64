"""Reads a record, and turns it into a generator."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar, overload

from .._engines.base import Format
from .._engines.mt19937 import MT19937
from .._engines.streams import Streams
from .._hosts.stdlib.drop_in import Random
from ..random import Generator, RandomState
from . import access, bit_generators, fields, json_text, text_states
from .fields import Record

T = TypeVar("T")

_MOST_SEED_BITS = 2**22  # as many as a checkpoint has room for


@overload
def load(file: access.File, format: Format = "json", *, expect: type[T]) -> T: ...
@overload
def load(file: access.File, format: Literal["mtwist", "libstdc++", "libc++"]) -> MT19937: ...
@overload
def load(file: access.File, format: Format = "json") -> Any: ...
def load(file: access.File, format: Format = "json", *, expect: type = object) -> Any:
    """Return the generator saved at a path or in an open text file, as xotwist's class of its kind.

    A path gives its first generator. An open file is read to the end of its next and no further.
    The text formats look alike, so they must be named.

    A damaged file raises ValueError. So does one that holds no instance of the class `expect`,
    which also tells a type checker the result.
    """
    as_text, whole_file = text_states.is_text_format(format), access.is_path(file)
    if not isinstance(expect, type):
        raise TypeError(f"expect must be a class, not {type(expect).__name__}")
    with access.reading(file) as text:
        if as_text:
            generator = MT19937.from_state(*text_states.read(text, format, whole_file=whole_file))
        else:
            version, record = json_text.read(text, whole_file=whole_file)
            generator = _restore_engine(record) if version == 1 else restore(record)
        if not isinstance(generator, expect):
            raise ValueError(f"holds a {_full_name(type(generator))}, not a {_full_name(expect)}")
        return generator


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


def restore(record: Record) -> Any:
    return _KINDS[fields.choice(record, "kind", _KINDS)](record)


def _restore_engine(record: Record) -> Any:
    return bit_generators.restore(record, bit_generators.OURS)


def _restore_random_state(record: Record) -> RandomState:
    bit_generator, spare = bit_generators.restore(record), fields.spare(record)
    generator = RandomState(bit_generator)
    if spare is not None:
        generator.set_state(bit_generator.state | {"has_gauss": 1, "gauss": spare})
    return generator


def _restore_random(record: Record) -> Random:
    if fields.choice(record, "engine", [fields.BUILT_IN, *bit_generators.OURS]) == fields.BUILT_IN:
        words = bit_generators.restore_words(record, "MT19937")
        generator = Random(fields.number(record, "seed", _MOST_SEED_BITS))
        generator.setstate((Random.VERSION, (*words["key"].tolist(), words["pos"]), None))
    else:
        generator = Random(_restore_engine(record))
    generator.gauss_next = fields.spare(record)
    return generator


def _restore_streams(record: Record) -> Streams:
    if len(fields.field(record, "trials", list)) > json_text.MOST_TRIALS:
        raise ValueError(f"over the limit of {json_text.MOST_TRIALS:,} trials")
    streams = Streams.__new__(Streams)
    streams.__setstate__(fields.trials(record))
    return streams


_KINDS: dict[str, Callable[[Record], Any]] = {
    "BitGenerator": bit_generators.restore,
    "Generator": lambda record: Generator(bit_generators.restore(record)),
    "RandomState": _restore_random_state,
    "Random": _restore_random,
    "Streams": _restore_streams,
}

load.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout
