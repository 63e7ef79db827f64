"""Copies of the state of a Generator or a RandomState."""

from typing import Any

from ..._accelerate.examples import crafted_block
from ..._accelerate.state import LiveState, State
from ..._binding import ffi, native
from ..._binding.layouts import fields_of, memory_of
from . import layouts, own


class _Copy(State):
    """`extras` are a RandomState's spare Gaussian, and what it remembers of its last binomial."""

    def __init__(self, kind: Any, words: Any, extras: list[bytes]) -> None:
        is_waiting, spare = layouts.SPARE.unpack(extras[0]) if extras else (False, None)
        super().__init__(words, spare if is_waiting else None)
        self._kind, self._extras = kind, extras

    def twin(self, cls: Any, old: Any = None) -> Any:
        generator = old or cls(self._kind(0))
        if memory := memory_of_words(generator._bit_generator, self._kind):
            memory[:] = self.words
        else:
            generator._bit_generator.state = self.words
        for i, part in enumerate(_extras_of(generator)):
            content = self._extras[i] if self._extras else bytes(part.stop - part.start)
            memory_of(generator)[part] = content
        return generator


def memory_of_words(bit_generator: Any, kind: type) -> Any:
    """Return the memory of a state that is slow to read through `state`."""
    if kind is own.MT19937:
        return ffi.buffer(ffi.cast("xt_mt *", layouts.state_address(bit_generator)))
    return None if kind in own.BIT_GENERATORS else ffi.buffer(bit_generator._c_state)


def _extras_of(generator: Any) -> list[slice]:
    return layouts.random_state_extras if own.RandomState in type(generator).__mro__ else []


def _kind_of(bit_generator: Any) -> Any:
    if type(getattr(bit_generator, "lock", None)) is native.Lock:
        return bit_generator._plain_class()
    for cls in type(bit_generator).__mro__:
        if cls in own.BIT_GENERATORS and cls.__name__ in layouts.proven():
            return cls
    return None


def state_of(generator: Any) -> State | None:
    bit_generator = generator._bit_generator
    if not (kind := _kind_of(bit_generator)):
        return None
    if memory := memory_of_words(bit_generator, kind):
        words = memory[:]
    else:
        shown = vars(kind)["state"].__get__(bit_generator) | {"bit_generator": kind.__name__}
        words = layouts.comparable(shown)
    return _Copy(kind, words, [memory_of(generator)[part] for part in _extras_of(generator)])


def live_state_of(generator: Any) -> LiveState:
    """`generator` may also be a bit generator or a SeedSequence."""
    owner = getattr(generator, "_bit_generator", generator)
    lock = getattr(owner, "lock", None)
    words = ffi.buffer(owner._c_state) if type(lock) is native.Lock else fields_of(owner)
    return LiveState(owner, [words, fields_of(generator)], lock)


def crafted_words(block: int) -> bytes:
    return bytes(ffi.buffer(ffi.new("xt_mt *", (crafted_block(block), 0))))


def crafted_state(block: int) -> State:
    if "MT19937" in layouts.proven():
        return _Copy(own.MT19937, crafted_words(block), [])
    from ..._engines.mt19937 import MT19937

    return _Copy(MT19937, crafted_words(block), [])
