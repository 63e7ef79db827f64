"""Copies of a Random's state, on which `--verify` has CPython repeat a call."""

import contextlib
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..._binding import ffi, native
from ..._binding.methods import FastMethod
from .host import state_words


class Snapshot(NamedTuple):
    engine: type | None  # None for the Twister inside a Random
    words: bytes
    spare: str | None  # gauss_next, in hexadecimal


def _attribute(generator: object, name: str, default: object) -> Any:
    """Read it without a subclass's __getattr__."""
    with contextlib.suppress(AttributeError):
        return object.__getattribute__(generator, name)
    return default


def snapshot(generator: Any, method: FastMethod) -> Snapshot:
    spare = _attribute(generator, "gauss_next", None) if method.name == "gauss" else None
    spare = spare.hex() if type(spare) is float else None
    holder = _attribute(generator, "_xotwist_holder", generator)
    if type(holder) is not native.State:
        return Snapshot(None, ffi.buffer(state_words(holder))[:], spare)
    engine = generator._xotwist_engine
    return Snapshot(engine._plain_class(), ffi.buffer(engine._c_state)[:], spare)


@contextlib.contextmanager
def twin(cls: Any, state: Snapshot) -> Iterator[Any]:
    generator = cls.__new__(cls)
    generator.gauss_next = None if state.spare is None else float.fromhex(state.spare)
    if state.engine:
        engine: Any = state.engine.__new__(state.engine)  # type: ignore[call-overload]
        generator._xotwist_engine, generator._xotwist_holder = engine, engine._state
    ffi.buffer(engine._c_state if state.engine else state_words(generator))[:] = state.words
    yield generator


def shown(state: Snapshot) -> str:
    spare = "" if state.spare is None else f", and the spare {float.fromhex(state.spare)}"
    return f"words with the checksum {zlib.crc32(state.words):08x}{spare}"


def only_moves_items(method: FastMethod, argument: str) -> bool:
    return argument in ("population", "seq", "x")
