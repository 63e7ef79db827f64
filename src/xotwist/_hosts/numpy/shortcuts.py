"""SeedSequence and MT19937, whose fast methods make a generator and move its state."""

import functools
from collections.abc import Iterator
from struct import pack, unpack
from typing import TYPE_CHECKING, Any

from ..._accelerate.examples import examples_in
from ..._accelerate.state import State
from ..._binding import lib
from ..._binding.layouts import WORD, memory_of, offset_of, offset_of_field, pointer_to
from ..._binding.methods import FastMethod
from . import own
from .classes import NumpyClass
from .layouts import LAYOUTS, proven
from .states import crafted_words, memory_of_words

if TYPE_CHECKING:
    from ..._accelerate.self_check import Run

_SEQUENCE_FIELDS = ("entropy", "spawn_key", "pool")


def _contents(instance: Any, fields: tuple[str, ...]) -> list[object]:
    """Return all of its memory, with names for the addresses that differ between instances."""
    names = {id(instance) + offset: f"self + {offset}" for offset in range(0, 256, WORD)}
    names |= {id(getattr(instance, name)): name for name in fields}
    words = memoryview(bytes(memory_of(instance)))[object.__basicsize__ :].cast("P")
    return [names.get(word, word) for word in words]


class _Blank(State):
    """An object whose __init__ has not run."""

    def twin(self, cls: Any, old: Any = None) -> Any:
        return cls.__new__(cls)


class _Sequence(State):
    def __init__(self, sequence: Any) -> None:
        entropy, spawn_key, pool = (getattr(sequence, name) for name in _SEQUENCE_FIELDS)
        layout = pool.dtype.str, pool.shape, pool.tobytes()
        super().__init__((entropy, spawn_key, layout, _contents(sequence, _SEQUENCE_FIELDS)))
        self._sequence = sequence

    def twin(self, cls: Any, old: Any = None) -> Any:
        return self._sequence  # which generate_state only reads


class _Twister(State):
    """Its words are those of the state, and then all else that its __init__ sets."""

    def twin(self, cls: Any, old: Any = None) -> Any:
        twister = old or cls(0)
        memory = memory_of_words(twister, cls)
        memory[:] = self.words[: len(memory)]
        return twister


def state_of(instance: Any) -> State:
    if type(instance) is own.SeedSequence:
        return _Blank(None) if instance.pool is None else _Sequence(instance)
    if instance.lock is None:
        return _Blank(None)
    memory, at = memory_of(instance), lib.xt_bit_generator_layout.callbacks
    (address,) = unpack("P", memory[at : at + WORD])
    if address - id(instance) != LAYOUTS.twister.state:
        return _Blank("a Twister whose bitgen_t does not lead to its state")
    functions, rest = memory[at + WORD : at + 5 * WORD], memory[own.BitGenerator.__basicsize__ :]
    return _Twister(memory_of_words(instance, own.MT19937)[:] + functions + rest)


@functools.cache
def _describe_sequence() -> None:
    sequence: Any = own.SeedSequence(2**70, spawn_key=(1,), pool_size=37)
    offsets = {
        name: offset_of_field(sequence, getattr(sequence, name), name) for name in _SEQUENCE_FIELDS
    }
    LAYOUTS.sequence = offsets | {
        "pool_size": offset_of(sequence, pack("n", 37), "pool_size"),
        "names": pointer_to(own.SEQUENCE_MODULE_NAMES),
        "cls": pointer_to(own.SeedSequence),
    }


class ShortcutClass(NumpyClass):
    value_types = (own.SeedSequence,)

    def is_proven(self, method: FastMethod) -> bool:
        _describe_sequence()
        return self.cls is own.SeedSequence or "MT19937" in proven()

    def start_at(self, method: FastMethod, block: int) -> State:
        if method.name == "__init__":
            return _Blank(None)
        if self.cls is own.MT19937:
            return _Twister(crafted_words(block))
        return _Sequence(own.SeedSequence(2**70, pool_size=5))

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterator["Run"]:
        for example in examples_in(method.examples, arange=own.arange):
            yield example.text, 0, [example.arguments]

    def on_twin(self, method: FastMethod, instance: Any, twin: Any, args: Any, kwargs: Any) -> Any:
        """Repeat an unseeded __init__ with the entropy that the first call drew."""
        if method.name == "__init__":
            first = args[0] if args else kwargs.pop(method.arguments[0][0], None)
            taken = instance.entropy if self.cls is own.SeedSequence else instance.seed_seq
            args = [taken if first is None else first]
        return twin, args, kwargs
