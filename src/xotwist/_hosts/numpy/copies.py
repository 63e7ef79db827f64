"""Copies of a Generator's or RandomState's state, on which `--verify` has NumPy repeat a call."""

import collections
import contextlib
import struct
import zlib
from collections.abc import Iterator
from typing import Any

from ..._binding import ffi
from ..._binding.methods import FastMethod
from ..._engines.base import Engine
from . import layouts, own

_SPARE = struct.Struct("id")  # whether one waits, and its value

# Making a Twister takes a hundred times as long as most calls.
_idle_twins: collections.defaultdict[tuple[type, type], list[Any]] = collections.defaultdict(list)


class Snapshot:
    def __init__(self, generator: Any, kind: type) -> None:
        self.kind = kind
        memory = _words(generator._bit_generator, kind)
        self.words = (
            memory[:]
            if memory
            else vars(kind)["state"].__get__(generator._bit_generator)
            | {"bit_generator": kind.__name__}
        )
        # The spare Gaussian, and what RandomState remembers of its last binomial.
        self.extras = [layouts.memory_of(generator)[part] for part in _extras(generator)]
        self.spare = _SPARE.unpack(self.extras[0]) if self.extras else None

    def __eq__(self, other: Any) -> bool:
        ours, theirs = (
            words if type(words) is bytes else layouts.comparable(words)
            for words in (self.words, other.words)
        )
        return bool((ours, self.spare) == (theirs, other.spare))


def _words(bit_generator: Any, kind: type) -> Any:
    """Return the memory of a state that is slow to read through `state`."""
    if kind is own.MT19937:
        return ffi.buffer(ffi.cast("xt_mt *", layouts.state_address(bit_generator)))
    return ffi.buffer(bit_generator._c_state) if issubclass(kind, Engine) else None


def _extras(generator: Any) -> list[slice]:
    return layouts.random_state_extras if own.RandomState in type(generator).__mro__ else []


def snapshot(generator: Any, method: FastMethod) -> Snapshot | None:
    bit_generator = generator._bit_generator
    if isinstance(bit_generator, Engine):
        return Snapshot(generator, bit_generator._plain_class())
    for cls in type(bit_generator).__mro__:
        if cls in own.BIT_GENERATORS and cls.__name__ in layouts.proven():
            return Snapshot(generator, cls)
    return None


@contextlib.contextmanager
def twin(cls: Any, state: Snapshot) -> Iterator[Any]:
    idle = _idle_twins[cls, state.kind]
    try:
        generator = idle.pop()
    except IndexError:
        is_twister = state.kind is own.MT19937  # whose `seed` is fast only after one such
        generator = cls(own.RandomState(0)._bit_generator if is_twister else state.kind(0))
    if memory := _words(generator._bit_generator, state.kind):
        memory[:] = state.words
    else:
        generator._bit_generator.state = state.words
    for part, content in zip(_extras(generator), state.extras, strict=True):
        layouts.memory_of(generator)[part] = content
    yield generator
    idle.append(generator)


def shown(state: Snapshot) -> str:
    is_raw = type(state.words) is bytes
    words = f"words with the checksum {zlib.crc32(state.words):08x}" if is_raw else str(state.words)
    return words + (f", and the spare {state.spare[1]}" if state.spare and state.spare[0] else "")


def only_moves_items(method: FastMethod, argument: str) -> bool:
    return method.name == "shuffle" and argument == "x"
