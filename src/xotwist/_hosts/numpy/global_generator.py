"""NumPy's global generator, as our module's functions use it.

In the child of a fork they reseed it if nobody ever chose its state. csrc/python/numpy/fork.c
keeps track of that.
"""

import os
from typing import Any

import numpy as np
from numpy.random import MT19937 as NumpyTwister
from numpy.random import mtrand

from ..._binding import native
from ..._engines.mt19937 import MT19937
from . import random_state
from .layouts import proven
from .methods import bind_all

_rand: Any = mtrand._rand
_Host: Any = np.random.RandomState


class _Forwarding(np.random.RandomState):
    """Lets NumPy's composite methods call our functions, where they would call the generator's."""

    def __reduce__(self) -> Any:
        return _rand.__reduce__()


_fast = {
    name: method.__get__(_rand)
    for name, method in bind_all(_Host, "random_state", is_global=True).items()
}
_seed_twister = _fast.pop("seed")

# The fast methods, and the rest, all bound to NumPy's global generator.
functions = _Forwarding.__new__(_Forwarding)
vars(functions).update(_fast)


def _follow(block: object = b"") -> None:
    native.follow_generator(block, _reseed_after_fork)


def _reseed_after_fork() -> None:
    if not native.lasting.get("patches"):  # install() promises NumPy's very numbers
        seed()


def seed(seed: Any = None) -> None:
    """Reseed NumPy's global generator, as numpy.random.seed does."""
    bit_generator = _rand._bit_generator
    if isinstance(bit_generator, NumpyTwister):
        if type(seed) is int and 0 <= seed < 2**32:
            _follow()
            _seed_twister(seed)
            return
        _rand.seed(seed)
    elif isinstance(bit_generator, MT19937):
        random_state.seed_generator(_rand, seed)
    else:
        mtrand.seed(seed)
    if seed is None:
        native.follow_from_here(_rand)
    else:
        _follow()


def get_state(legacy: bool = True) -> Any:
    """Return the state of NumPy's global generator, as numpy.random.get_state does."""
    native.settle_fork(_rand)
    return random_state.get_state(_rand, legacy)


def set_state(state: Any) -> None:
    """Set the state of NumPy's global generator. An error changes nothing."""
    random_state.set_state(_rand, state)
    _follow()


def get_bit_generator() -> np.random.BitGenerator:
    """Return the bit generator behind our functions and NumPy's."""
    native.settle_fork(_rand)
    return _rand._bit_generator  # type: ignore[no-any-return]


def set_bit_generator(bitgen: np.random.BitGenerator) -> None:
    """Make our functions and NumPy's draw from `bitgen`."""
    if not hasattr(bitgen, "capsule"):
        raise TypeError(f"expected a bit generator, not {type(bitgen).__name__}")
    mtrand.set_bit_generator(bitgen)
    _follow()


def ranf(*args: Any, **kwargs: Any) -> Any:
    """Return what `random_sample` does."""
    return functions.random_sample(*args, **kwargs)


def sample(*args: Any, **kwargs: Any) -> Any:
    """Return what `random_sample` does."""
    return functions.random_sample(*args, **kwargs)


for _function in (seed, get_state, set_state, get_bit_generator, set_bit_generator, ranf, sample):
    _function.__module__ = "xotwist.random"  # pickles name it


def _first_block() -> object:
    """Return the block that NumPy's import took from the operating system, unless it is gone.

    Seeding drops the seed sequence, and a user's own seldom has the 128 bits that NumPy's has.
    """
    sequence = _rand._bit_generator.seed_seq
    entropy = getattr(sequence, "entropy", None)
    if type(entropy) is not int or not 96 < entropy.bit_length() <= 128 or sequence.spawn_key:
        return b""
    return NumpyTwister(sequence).state["state"]["key"]


def _after_fork() -> None:
    native.note_fork()
    lock = _rand._bit_generator.lock
    if lock.acquire(blocking=False):
        lock.release()
    else:  # another thread of the parent was drawing
        lock._at_fork_reinit()


proven()  # following the generator needs its layout
_follow(_first_block())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
