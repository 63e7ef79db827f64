"""Reads a record, and turns it into a generator or a study."""

from typing import Any, Literal, TypeVar, overload

from .._engines.base import Engine, Format
from .._engines.mt19937 import MT19937
from ..random import Generator, RandomState
from ..stdlib._drop_in import Random
from . import access, bit_generators, fields, json_text, study, text_states, trials
from .fields import Record

T = TypeVar("T")

_KINDS = ("BitGenerator", "Generator", "RandomState", "Random", "Streams")
_MOST_SEED_BITS = 2**22  # as many as a checkpoint has room for


@overload
def load(file: access.File, format: Format = "json", *, expect: type[T]) -> T: ...
@overload
def load(file: access.File, format: Literal["mtwist", "libstdc++", "libc++"]) -> MT19937: ...
@overload
def load(file: access.File, format: Format = "json") -> Any: ...
def load(file: access.File, format: Format = "json", *, expect: type = object) -> Any:
    """Return what was saved at a path or in an open text file, with xotwist's classes.

    A path gives its first checkpoint. An open file is read to the end of its next and no further.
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
            generator = restore(record, version)
        if not isinstance(generator, expect):
            raise ValueError(f"holds a {_full_name(type(generator))}, not a {_full_name(expect)}")
        return generator


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


def restore(record: Record, version: int) -> Any:
    if version == 1:
        return bit_generators.restore(record, bit_generators.OURS)
    kind = fields.choice(record, "kind", _KINDS if version == 2 else [*_KINDS, "Study"])
    if kind == "Study":
        return _restore_study(record)
    if kind == "Streams":
        trials.check_count(len(fields.field(record, "trials", list)))
        return trials.restore(record, is_numbered=version >= 3)
    return _around(_restore_source(record, kind), record)


def _restore_source(record: Record, kind: str) -> Any:
    """Return the bit generator, or None for a Random that keeps its state itself."""
    if kind != "Random":
        return bit_generators.restore(record)
    if fields.choice(record, "engine", [fields.BUILT_IN, *bit_generators.OURS]) == fields.BUILT_IN:
        return None
    return bit_generators.restore(record, bit_generators.OURS)


def _around(bit_generator: Any, record: Record) -> Any:
    if record["kind"] == "RandomState":
        generator: Any = RandomState(bit_generator)
        if (spare := fields.spare(record)) is not None:
            generator.set_state(bit_generator.state | {"has_gauss": 1, "gauss": spare})
    elif record["kind"] == "Random":
        generator = Random(bit_generator) if bit_generator else _restore_built_in(record)
        generator.gauss_next = fields.spare(record)
    else:
        generator = Generator(bit_generator) if record["kind"] == "Generator" else bit_generator
    return generator


def _restore_built_in(record: Record) -> Random:
    words = bit_generators.restore_words(record, "MT19937")
    generator = Random(fields.number(record, "seed", _MOST_SEED_BITS))
    generator.setstate((Random.VERSION, (*words["key"].tolist(), words["pos"]), None))
    return generator


def _restore_study(record: Record) -> Any:
    values, count = study.values_of(record), 0
    sources: list[Any] = []
    for i, each in enumerate(fields.field(record, "generators", list)):
        with access.prefixed(f'in "generators[{i}]"'):
            if not isinstance(each, dict):
                raise ValueError(f"a generator must be a dict, not {type(each).__name__}")
            if (kind := fields.choice(each, "kind", _KINDS)) == "Streams":
                trials.check_count(count := count + len(fields.field(each, "trials", list)))
                source, generator = None, trials.restore(each, is_numbered=True)
            else:
                source = _shared(each, sources) if "shares" in each else _restore_source(each, kind)
                generator = _around(source, each)
            sources.append(source)
            for holder, index in study.slots_of(each, values):
                holder[index] = generator
    return values


def _shared(record: Record, sources: list[Any]) -> Any:
    index = fields.number(record, "shares", 32)
    kind = Engine if record["kind"] == "Random" else object
    if index >= len(sources) or sources[index] is None or not isinstance(sources[index], kind):
        raise ValueError('"shares" must be the index of an earlier generator with a fitting engine')
    return sources[index]


load.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout
