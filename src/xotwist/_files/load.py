"""Turns a saved file into an engine."""

from typing import Literal, overload

from .._engines.base import Engine, Format
from .._engines.mt19937 import MT19937
from .._engines.xoshiro256 import Xoshiro256
from ..mtwist import State
from . import access, checkpoint, text_states

_CLASSES: dict[str, type[Engine]] = {cls._SAVED_NAME: cls for cls in (Xoshiro256, MT19937, State)}


@overload
def load(file: access.File, format: Literal["mtwist", "libstdc++", "libc++"]) -> MT19937: ...
@overload
def load(file: access.File, format: Format = "json") -> Engine: ...
def load(file: access.File, format: Format = "json") -> Engine:
    """Return the engine saved at a path or in an open text file.

    The text formats look alike, so they must be named. An open file in one of them is read to
    the end of its next state and no further. A damaged file raises ValueError.
    """
    as_text = text_states.is_text_format(format)
    with access.reading(file) as text:
        if as_text:
            key, pos = text_states.read(text, format, whole_file=access.is_path(file))
            return MT19937.from_state(key, pos)
        name, state, sequence = checkpoint.read(text)
        engine = Engine.__new__(_CLASSES[name])
        engine.__setstate__((state, sequence))
        return engine


load.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout
