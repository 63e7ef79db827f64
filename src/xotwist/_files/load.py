"""Turns a saved file into a generator."""

from typing import Any, Literal, TypeVar, overload

from .._engines.base import Format
from .._engines.mt19937 import MT19937
from . import access, bit_generators, checkpoint, fields, text_states
from .kinds import KINDS

T = TypeVar("T")


@overload
def load(file: access.File, format: Format = "json", *, expect: type[T]) -> T: ...
@overload
def load(file: access.File, format: Literal["mtwist", "libstdc++", "libc++"]) -> MT19937: ...
@overload
def load(file: access.File, format: Format = "json") -> Any: ...
def load(file: access.File, format: Format = "json", *, expect: type = object) -> Any:
    """Return the generator saved at a path or in an open text file, as xotwist's class of its kind.

    A damaged file raises ValueError. So does one that holds no instance of the class `expect`,
    which also tells a type checker the result.

    The text formats look alike, so they must be named. An open file in one of them is read to
    the end of its next state and no further.
    """
    as_text, whole_file = text_states.is_text_format(format), access.is_path(file)
    if not isinstance(expect, type):
        raise TypeError(f"expect must be a class, not {type(expect).__name__}")
    with access.reading(file) as text:
        if as_text:
            generator = MT19937.from_state(*text_states.read(text, format, whole_file=whole_file))
        else:
            generator = _restore(*checkpoint.read(text, whole_file=whole_file))
        if not isinstance(generator, expect):
            raise ValueError(f"holds a {_full_name(type(generator))}, not a {_full_name(expect)}")
        return generator


def _restore(version: int, record: fields.Record) -> Any:
    if version == 1:
        return bit_generators.restore_engine(record)
    return KINDS[fields.choice(record, "kind", [*KINDS])].restore(record)


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__name__}"


load.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout
