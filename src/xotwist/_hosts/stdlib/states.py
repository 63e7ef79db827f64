"""Where a Random keeps its state, and copies of that."""

from __future__ import annotations

import _random

from ..._accelerate.examples import crafted_block
from ..._accelerate.state import LiveState, State
from ..._binding import ffi, native
from ..._binding.basic_types import MemberDescriptorType, MethodType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BuiltInRandom = _random.Random


def state_words(generator: _random.Random) -> Any:
    """Return the memory in which we expect the position, and then the 624 words."""
    return ffi.cast("uint32_t(*)[625]", id(generator) + object.__basicsize__)[0]


def layout_fault() -> str | None:
    if BuiltInRandom.__basicsize__ < object.__basicsize__ + 4 * 625:
        return "the object is too small"
    generator, block = BuiltInRandom(0), crafted_block(0)
    generator.setstate((*block, 7))
    words = state_words(generator)
    if list(words) != [7, *block]:
        return "its state is not where we read it"
    words[0], words[624] = 9, 1
    if generator.getstate() != (*block[:-1], 1, 9):
        return "its state is not where we write it"
    return None


class _Copy(State):
    def __init__(self, words: bytes, spare: float | None = None, engine: Any = None) -> None:
        super().__init__(words, spare)
        self._engine = engine  # its class, or None for the Twister inside a Random

    def twin(self, cls: Any, old: Any = None) -> Any:
        generator = cls.__new__(cls)
        generator.gauss_next = self.spare
        if self._engine:
            engine = generator._xotwist_engine = self._engine.__new__(self._engine)
            generator._xotwist_holder = engine._state
        ffi.buffer(engine._c_state if self._engine else state_words(generator))[:] = self.words
        return generator


def crafted_state(block: int) -> State:
    return _Copy(ffi.buffer(ffi.new("uint32_t[]", [0, *crafted_block(block)]))[:])


def state_of(generator: Any) -> State:
    holder = _attribute(generator, "_xotwist_holder") or generator
    is_on_engine = type(holder) is native.State
    spare = _attribute(generator if is_on_engine else holder, "gauss_next")
    spare = spare if type(spare) is float else None
    if not is_on_engine:
        return _Copy(ffi.buffer(state_words(holder))[:], spare)
    engine = generator._xotwist_engine
    return _Copy(ffi.buffer(engine._c_state)[:], spare, engine._plain_class())


def live_state_of(generator: Any) -> LiveState:
    holder = _attribute(generator, "_xotwist_holder") or generator
    if type(holder) is native.State:
        engine = generator._xotwist_engine
        return LiveState(
            engine, [ffi.buffer(engine._c_state)], engine.lock, _spare_reader(generator)
        )
    return LiveState(holder, [ffi.buffer(state_words(holder))], None, _spare_reader(holder))


def _spare_reader(generator: object) -> Any:
    """Return a function that reads `gauss_next` and runs no Python, or None if there is none."""
    if _attribute(generator, "gauss_next", ...) is ...:
        return None
    return MethodType(MethodType(object.__getattribute__, generator), "gauss_next")


def _attribute(generator: object, name: str, default: object = None) -> Any:
    """Read it from a slot or the dict, without running a subclass's code."""
    if type(getattr(type(generator), name, None)) not in (type(None), MemberDescriptorType):
        return default
    try:
        return object.__getattribute__(generator, name)
    except AttributeError:
        return default
