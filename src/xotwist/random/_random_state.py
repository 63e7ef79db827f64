"""RandomState. NumPy's own seeding and state methods refuse our MT19937, so those are extended."""

from abc import ABCMeta
from typing import Any

import numpy as np

from .._engines.mt19937 import MT19937, WORDS, check_block, state_dict
from .._hosts.numpy import own
from .._hosts.numpy.host import RANDOM_STATE
from . import _stand_in as stand_in

_Host: Any = own.RandomState


def seed_generator(generator: Any, /, seed: Any = None) -> None:
    """Reseed, with whatever NumPy's `seed` takes."""
    engine = generator._bit_generator
    if not isinstance(engine, MT19937):
        _Host.seed(generator, seed)
        return
    with engine.lock:
        if seed is None or (isinstance(seed, int | np.integer) and 0 <= seed < 2**32):
            MT19937.seed(engine, seed)
        else:
            # NumPy reads the seed, so that a bad one gets NumPy's error.
            reader = _Host(0)
            reader.seed(seed)
            engine._restart_at(state_dict(*reader.get_state()[1:3]))
        _Host.set_state(generator, engine.state)  # drops the spare Gaussian


def get_state(generator: Any, /, legacy: bool = True) -> Any:
    """Return the state in NumPy's form, the spare Gaussian included."""
    engine = generator._bit_generator
    if not isinstance(engine, MT19937):
        return _Host.get_state(generator, legacy)
    with engine.lock:
        state = _Host.get_state(generator, False)
    words = state["state"]
    return (
        ("MT19937", words["key"], words["pos"], state["has_gauss"], state["gauss"])
        if legacy
        else state
    )


def set_state(generator: Any, /, state: Any) -> None:
    """Set a state from `get_state`, ours or NumPy's. An error changes nothing."""
    if isinstance(generator._bit_generator, (own.MT19937, MT19937)):
        _Host.set_state(generator, _checked_twister_state(state))
        return
    before = _Host.get_state(generator, False)
    try:
        _Host.set_state(generator, state)
    except BaseException:
        _Host.set_state(generator, before)  # NumPy sets the spare before the rest can fail
        raise


def _checked_twister_state(state: Any) -> tuple[Any, ...]:
    """Return a state that NumPy cannot fail to set halfway, and that is safe to draw from."""
    parts: Any = state
    if type(state) is dict and type(words := state.get("state")) is dict:
        spare = state.get("has_gauss", 0), state.get("gauss", 0.0)
        parts = state.get("bit_generator"), words.get("key"), words.get("pos"), *spare
    if not (
        type(parts) is tuple
        and [*map(type, parts)] == [str, np.ndarray, int, int, float]
        and (parts[0], parts[1].dtype, parts[1].shape) == ("MT19937", np.uint32, (WORDS,))
    ):
        reader = _Host(0)  # it raises what NumPy raises for the state
        reader.set_state(state)
        parts = reader.get_state()
    check_block(parts[1], parts[2])
    return parts  # type: ignore[no-any-return]


class RandomState(own.RandomState, metaclass=ABCMeta):
    """numpy.random.RandomState, faster: the same numbers from the same seed."""

    __module__ = "xotwist.random"
    __slots__ = ()

    def seed(self, seed: Any = None) -> None:
        seed_generator(self, seed)

    def get_state(self, legacy: bool = True) -> Any:
        """Return the state in NumPy's form, the spare Gaussian included."""
        return get_state(self, legacy)

    def set_state(self, state: Any) -> None:
        """Set a state from `get_state`, ours or NumPy's. An error changes nothing."""
        set_state(self, state)

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return stand_in.claims(cls, RandomState, other)

    def __reduce__(self) -> tuple[Any, ...]:
        return stand_in.reduce(self, RandomState, self.get_state(legacy=False))

    def __setstate__(self, state: Any) -> None:
        self.set_state(stand_in.restore_attributes(self, state))


stand_in.add_methods(RandomState, RANDOM_STATE)
