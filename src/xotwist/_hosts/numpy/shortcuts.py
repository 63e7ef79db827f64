"""Adds the shortcuts of csrc/python/hosts/numpy/shortcuts.h to NumPy's classes, and checks them."""

import functools
import pickle
import struct
from collections.abc import Callable
from typing import Any

from numpy.random import bit_generator

from ..._accelerate.self_check import MismatchError, unless_it_fails
from ..._binding import native
from . import layouts, own

_Sequence: Any = own.SeedSequence


def _describe_layouts() -> None:
    sequence = _Sequence(2**70, spawn_key=(1,), pool_size=37)
    entropy, spawn_key, pool = (
        layouts.offset_of_field(sequence, getattr(sequence, name), name)
        for name in ("entropy", "spawn_key", "pool")
    )
    pool_size = layouts.offset_of(sequence, struct.pack("n", 37), "pool_size")
    native.set_sequence_layout(entropy, spawn_key, pool_size, pool)
    model = own.MT19937(sequence)
    native.set_twister_layout(
        model,
        layouts.offset_of_field(model, sequence, "the seed sequence"),
        layouts.offset_of_field(model, model.lock, "the lock"),
        native.callbacks_address(model.capsule) - id(model),
    )


def _contents(instance: Any, *fields: str) -> list[object]:
    """Return all of its memory, with names for the addresses that differ between instances."""
    memory = bytes(layouts.memory_of(instance))
    names = {id(instance) + offset: f"self + {offset}" for offset in range(0, 256, layouts.WORD)}
    names |= {id(getattr(instance, name)): name for name in fields}
    words = memoryview(memory)[object.__basicsize__ :].cast("P")
    return [names.get(word, word) for word in words]


def _sequence(*args: Any, **kwargs: Any) -> object:
    sequence = _Sequence(*args, **kwargs)
    # On CPython 3.11 only a call from C takes the shortcut, as NumPy's own calls are.
    generate = functools.partial(sequence.generate_state)
    words = generate(9), generate(3, "u8")
    return _contents(sequence, "entropy", "spawn_key", "pool"), pickle.dumps((sequence, words))


def _twister() -> object:
    twister = own.MT19937(7)
    made = _contents(twister, "_seed_seq", "lock", "capsule")
    twister.random_raw(3)
    state = twister.state
    state["state"]["key"][5] ^= 1
    twister.state = state
    return made, pickle.dumps(state), twister.random_raw(9).tolist()


_EXAMPLES: dict[str, Callable[[], object]] = {
    "SeedSequence(0)": lambda: _sequence(0),
    "a child of a SeedSequence": lambda: _sequence(2**32, spawn_key=(3, 2**40), pool_size=4),
    "a SeedSequence of many words": lambda: _sequence([2**128 + 5, 0, 7], pool_size=5),
    "MT19937(7)": _twister,
}


def _compare() -> bool:
    if "MT19937" not in layouts.proven():
        return False
    _describe_layouts()
    for name, example in _EXAMPLES.items():
        if native.try_shortcuts(example) != example():
            raise MismatchError(f"{name} differs from NumPy's")
    return True


@functools.cache
def check() -> bool:
    return bool(unless_it_fails("making and restoring NumPy's generators", _compare))


def switch_on() -> None:
    """Let every caller take them, until uninstall()."""
    native.install_shortcuts(True)


native.add_shortcuts(
    check,
    *(own.SeedSequence, vars(own.SeedSequence)["generate_state"], vars(bit_generator)),
    *(own.MT19937, vars(own.MT19937)["state"]),
)
