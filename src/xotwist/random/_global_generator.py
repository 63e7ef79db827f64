"""NumPy's global generator, as our module's functions use it.

In the child of a fork they reseed it if nobody ever chose its state.
csrc/python/hosts/numpy/seeding.c keeps track of that.
"""

import os
from types import MethodType
from typing import Any

from .._accelerate.install import is_installed
from .._accelerate.self_check import unless_it_fails
from .._binding import native
from .._binding.layouts import pointer_to
from .._binding.methods import FastMethod
from .._engines.base import Engine
from .._engines.mt19937 import MT19937
from .._hosts.numpy import own
from .._hosts.numpy.host import RANDOM_STATE
from .._hosts.numpy.layouts import LAYOUTS, proven
from . import _random_state as random_state

_rand = own.GLOBAL_GENERATOR
_MOST_TWISTS = 2**16  # that NumPy's functions may have drawn before our import: 40 million words


def _reseed_if_due() -> None:
    if not native.repeats_parent():
        return
    # install() promises NumPy's very numbers, and we cannot watch another's bit generator.
    is_watched = type(_rand._bit_generator) in own.BIT_GENERATORS or isinstance(
        _rand._bit_generator, Engine
    )
    if is_watched and not is_installed():
        seed()


def _bind(method: FastMethod) -> native.Binding:
    def before_first_call() -> int | None:
        _reseed_if_due()
        return RANDOM_STATE.check(method.name)

    return RANDOM_STATE.bind(method, own.RandomState, check=before_first_call)


class _Forwarding(own.RandomState):
    """Lets NumPy's composite methods call our functions, where they would call the generator's."""

    def __reduce__(self) -> Any:
        return _rand.__reduce__()

    def __repr__(self) -> str:
        return repr(_rand)


_methods = dict(RANDOM_STATE.methods)
_seed_method = _methods.pop("seed", None)
_seed_twister = _seed_method and RANDOM_STATE.bind(_seed_method, own.RandomState)
_bindings = {name: _bind(method) for name, method in _methods.items()}

# The fast methods, and the rest, all bound to NumPy's global generator.
functions = _Forwarding.__new__(_Forwarding)
vars(functions).update({name: MethodType(binding, _rand) for name, binding in _bindings.items()})


def seed(seed: Any = None) -> None:
    """Reseed NumPy's global generator, as numpy.random.seed does."""
    if isinstance(_rand._bit_generator, MT19937):
        random_state.seed_generator(_rand, seed)
        native.tell_of_seeding(_rand, seed is None)
    elif _seed_twister and type(seed) is int and type(_rand._bit_generator) is own.MT19937:
        _seed_twister(_rand, seed)
    else:
        own.MODULE_FUNCTIONS["seed"](seed)


def _get_state(generator: Any, /, legacy: bool = True) -> Any:
    """Return the state of NumPy's global generator, as numpy.random.get_state does."""
    _reseed_if_due()
    return random_state.get_state(generator, legacy)


_get_state.__name__ = "get_state"  # by which a bound method is pickled
get_state = MethodType(_get_state, _rand)
set_state = MethodType(random_state.set_state, _rand)


def get_bit_generator() -> own.BitGenerator:
    """Return the bit generator behind our functions and NumPy's."""
    _reseed_if_due()
    return _rand._bit_generator  # type: ignore[no-any-return]


def set_bit_generator(bitgen: own.BitGenerator) -> None:
    """Make our functions and NumPy's draw from `bitgen`."""
    if not hasattr(bitgen, "capsule"):
        raise TypeError(f"expected a bit generator, not {type(bitgen).__name__}")
    own.MODULE_FUNCTIONS["set_bit_generator"](bitgen)


def ranf(*args: Any, **kwargs: Any) -> Any:
    """Return what `random_sample` does."""
    return functions.random_sample(*args, **kwargs)


def sample(*args: Any, **kwargs: Any) -> Any:
    """Return what `random_sample` does."""
    return functions.random_sample(*args, **kwargs)


for _function in (seed, get_bit_generator, set_bit_generator, ranf, sample):
    _function.__module__ = "xotwist.random"  # pickles name it


def _was_left_unseeded() -> bool:
    """Whether the state descends from the one that NumPy's import took from the operating system.

    Seeding drops the seed sequence, and a user's own seldom has the 128 bits that NumPy's has.
    Setting a state leaves the sequence, so the words must follow from it too.
    """
    twister = _rand._bit_generator
    if type(twister) is not own.MT19937:
        return False
    sequence: Any = twister.seed_seq
    entropy = getattr(sequence, "entropy", None)
    if type(entropy) is not int or not 96 < entropy.bit_length() <= 128 or sequence.spawn_key:
        return False
    first, now = (each.state["state"]["key"].tobytes() for each in (own.MT19937(sequence), twister))
    return native.twists_into(first, now, _MOST_TWISTS)


def _watch_seeding() -> None:
    if "RandomState" not in proven():  # the watchers read its bit generator
        return
    setters = [vars(own.RandomState)[name] for name in ("__init__", "set_state")]
    setters += [vars(cls)[name] for cls in own.BIT_GENERATORS for name in ("__init__", "state")]
    for setter in (*setters, vars(own.MT19937)["_legacy_seeding"]):
        native.watch_seeding(setter, True)
    for function in own.MODULE_FUNCTIONS.values():
        if type(function) is type(own.RandomState.seed):  # and not a mock
            native.watch_seeding(function, False)
    if LAYOUTS.global_generator != pointer_to(_rand):
        LAYOUTS.global_generator = pointer_to(_rand)
        native.tell_of_seeding(_rand, _was_left_unseeded())


def _after_fork() -> None:
    if native.repeats_parent():
        for binding in _bindings.values():
            binding.check_again()
    # Another thread of the parent may have been drawing. NumPy sees to a lock of its own class.
    lock = _rand._bit_generator.lock
    if not hasattr(lock, "_at_fork_reinit"):
        return
    if lock.acquire(blocking=False):
        lock.release()
    else:
        lock._at_fork_reinit()


unless_it_fails("reseeding after a fork", _watch_seeding)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
