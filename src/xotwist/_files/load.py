"""Reads a record, and turns it into a generator or a study."""

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from .._engines.base import AnyFile, Format
from .._engines.mt19937 import MT19937
from . import access, bit_generators, fields, json_text, kinds, sharing, study, text_states, trials
from .fields import Record

if TYPE_CHECKING:
    from .npz import Archive

T = TypeVar("T")


@overload
def load(file: AnyFile, format: Format = "json", *, expect: type[T]) -> T: ...
@overload
def load(file: AnyFile, format: Literal["mtwist", "libstdc++", "libc++"]) -> MT19937: ...
@overload
def load(file: AnyFile, format: Format = "json") -> Any: ...
def load(file: AnyFile, format: Format = "json", *, expect: type = object) -> Any:
    """Return what was saved at a path or in an open file, with xotwist's classes.

    A path gives its first checkpoint. An open file is read to the end of its next and no further.
    The text formats look alike, so they must be named. So must "npz", whose file is binary and
    holds one checkpoint.

    A damaged file raises ValueError. So does one that holds no instance of the class `expect`,
    which also tells a type checker the result.
    """
    as_text, whole_file = text_states.is_text_format(format), access.is_path(file)
    if not isinstance(expect, type):
        raise TypeError(f"expect must be a class, not {type(expect).__name__}")
    with access.reading(file, binary=format == "npz") as opened:
        if as_text:
            generator = MT19937.from_state(*text_states.read(opened, format, whole_file=whole_file))
        elif format == "npz":
            generator = _load_npz(opened)
        else:
            version, record = json_text.read(opened, whole_file=whole_file)
            generator = _restore(record, version)
        if not isinstance(generator, expect):
            raise ValueError(f"holds a {_full_name(type(generator))}, not a {_full_name(expect)}")
        return generator


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


def _load_npz(file: Any) -> Any:
    from . import arrays, npz  # zipfile is slow to import

    with npz.reading(file) as archive:
        version, record = json_text.read(archive.record(), whole_file=True)
        fields.choice(record, "kind", ["Study"])
        return _restore_study(record, [*_kinds_in(version), *arrays.KINDS], version, archive)


def _kinds_in(version: int) -> list[str]:
    return [name for name, row in kinds.ROWS.items() if row.version <= version] + ["Streams"]


def _restore(record: Record, version: int) -> Any:
    if version == 1:
        fields.choice(record, "engine", bit_generators.OURS)
        return bit_generators.restore_source(record)
    names = _kinds_in(version)
    name = fields.choice(record, "kind", names if version == 2 else [*names, "Study"])
    if name == "Study":
        return _restore_study(record, names, version)
    if name == "Streams":
        trials.check_count(len(fields.field(record, "trials", list)))
        return trials.restore(record, is_numbered=version >= 3)
    kind = kinds.named(name)
    return kind.restore(record, kind.restore_source(record))


def _restore_study(
    record: Record, names: list[str], version: int, archive: "Archive | None" = None
) -> Any:
    root, count = study.root_of(record, may_be_single=archive is not None), 0
    sources: list[Any] = []
    for i, each in enumerate(fields.field(record, "generators", list)):
        with access.prefixed(f'in "generators[{i}]"'):
            if not isinstance(each, dict):
                raise ValueError(f"a generator must be a dict, not {type(each).__name__}")
            source = None
            if (name := fields.choice(each, "kind", names)) in kinds.ROWS:
                kind = kinds.named(name)
                source = sharing.restore_source(each, kind, sources, version)
                items: Iterable[Any] = itertools.repeat(kind.restore(each, source))
            elif archive:
                items = _restore_from_array(each, archive)
            else:
                trials.check_count(count := count + len(fields.field(each, "trials", list)))
                items = itertools.repeat(trials.restore(each, is_numbered=True))
            sources.append(source)
            for (holder, index), item in zip(study.slots_of(each, root), items, strict=False):
                holder[index] = item
    return root[0]


def _restore_from_array(record: Record, archive: "Archive") -> Iterable[Any]:
    from . import arrays

    if record["kind"] != "Streams":
        return arrays.restore(record, archive)
    rows = archive.take(fields.field(record, "array", str))
    return itertools.repeat(trials.restore_from_array(record, rows))


load.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout
