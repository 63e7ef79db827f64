"""Reads a record, and turns it into a generator or a study."""

from typing import Any, Literal, TypeVar, overload

from .._arguments import File, Format
from .._engines.mt19937 import MT19937
from . import access, bit_generators, fields, json_text, kinds, sharing, study, text_states, trials
from .fields import Record

T = TypeVar("T")


@overload
def load(file: File, format: Format = "json", *, expect: type[T]) -> T: ...
@overload
def load(file: File, format: Literal["mtwist", "libstdc++", "libc++"]) -> MT19937: ...
@overload
def load(file: File, format: Format = "json") -> Any: ...
def load(file: File, format: Format = "json", *, expect: type = object) -> Any:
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
            generator = _restore(record, version)
        if not isinstance(generator, expect):
            raise ValueError(f"holds a {_full_name(type(generator))}, not a {_full_name(expect)}")
        return generator


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


def _restore(record: Record, version: int) -> Any:
    if version == 1:
        fields.choice(record, "engine", bit_generators.OURS)
        return bit_generators.restore_source(record)
    names = [name for name, row in kinds.ROWS.items() if row.version <= version] + ["Streams"]
    name = fields.choice(record, "kind", names if version == 2 else [*names, "Study"])
    if name == "Study":
        return _restore_study(record, names, version)
    if name == "Streams":
        trials.check_count(len(fields.field(record, "trials", list)))
        return trials.restore(record, is_numbered=version >= 3)
    kind = kinds.named(name)
    return kind.restore(record, kind.restore_source(record))


def _restore_study(record: Record, names: list[str], version: int) -> Any:
    values, count = study.values_of(record), 0
    sources: list[Any] = []
    for i, each in enumerate(fields.field(record, "generators", list)):
        with access.prefixed(f'in "generators[{i}]"'):
            if not isinstance(each, dict):
                raise ValueError(f"a generator must be a dict, not {type(each).__name__}")
            if (name := fields.choice(each, "kind", names)) == "Streams":
                trials.check_count(count := count + len(fields.field(each, "trials", list)))
                source, generator = None, trials.restore(each, is_numbered=True)
            else:
                kind = kinds.named(name)
                source = sharing.restore_source(each, kind, sources, version)
                generator = kind.restore(each, source)
            sources.append(source)
            for holder, index in study.slots_of(each, values):
                holder[index] = generator
    return values


load.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout
