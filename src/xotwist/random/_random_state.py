"""RandomState on our MT19937. NumPy's own seeding and state methods refuse a foreign engine."""

from typing import Any

import numpy as np

from .._binding import native
from .._engines.base import Engine
from .._engines.mt19937 import MT19937, WORDS, state_dict
from .._fast import accelerate, withdraw_unless_equal

_Host: Any = np.random.RandomState

# NumPy reads unusual seeds and states into this one, and so raises what it raises for them.
_interpreter = _Host(0)
_interpreter_lock = native.new_lock()


class RandomState(np.random.RandomState):
    """numpy.random.RandomState, vectorised: the same numbers from the same seed."""

    __module__ = "xotwist.random"
    __slots__ = ("_core",)

    def __init__(self, seed: Any = None) -> None:
        if hasattr(seed, "capsule"):
            self._attach(seed)
        else:
            engine = Engine.__new__(MT19937)
            _seed_as_numpy(engine, seed)
            self._attach(engine)

    def _attach(self, bit_generator: Any) -> None:
        """Draw from `bit_generator` from now on, and drop the spare Gaussian."""
        if not hasattr(bit_generator, "capsule"):
            raise TypeError(f"expected a bit generator, not {type(bit_generator).__name__}")
        _Host.__init__(self, bit_generator)
        self._core = bit_generator._core if isinstance(bit_generator, Engine) else None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._bit_generator,), self.get_state(legacy=False)

    def seed(self, seed: Any = None) -> None:
        """Reseed, with whatever NumPy's `seed` takes."""
        engine = self._bit_generator
        if not isinstance(engine, MT19937):
            _Host.seed(self, seed)
            return
        with engine.lock:
            _seed_as_numpy(engine, seed)
            self._attach(engine)

    def get_state(self, legacy: bool = True) -> Any:
        """Return the state in NumPy's form, the spare Gaussian included."""
        engine = self._bit_generator
        if not isinstance(engine, MT19937):
            return _Host.get_state(self, legacy)
        with engine.lock:
            state = _Host.get_state(self, False)
        if not legacy:
            return state
        words = state["state"]
        return "MT19937", words["key"], words["pos"], state["has_gauss"], state["gauss"]

    def set_state(self, state: Any) -> None:
        """Set a state from `get_state`, ours or NumPy's. An error changes nothing."""
        engine = self._bit_generator
        if not isinstance(engine, Engine):
            _Host.set_state(self, state)
            return
        if isinstance(engine, MT19937) and not _is_plain_legacy_state(state):
            with _interpreter_lock:
                _interpreter.set_state(state)
                state = _interpreter.get_state(legacy=False)
        with engine.lock:
            # NumPy sets the spare before the engine has had the chance to refuse.
            before = _Host.get_state(self, False)
            try:
                _Host.set_state(self, state)
            except BaseException:
                _Host.set_state(self, before)
                raise


def _is_plain_legacy_state(state: Any) -> bool:
    if type(state) is not tuple or len(state) != 5 or type(state[2]) is not int:
        return False
    return type(state[1]) is np.ndarray and (state[1].dtype, state[1].shape) == (
        np.uint32,
        (WORDS,),
    )


def _seed_as_numpy(engine: MT19937, seed: Any) -> None:
    if seed is None or (isinstance(seed, int | np.integer) and 0 <= seed < 2**32):
        MT19937.seed(engine, seed)
        return
    with _interpreter_lock:
        _interpreter.seed(seed)
        _, key, pos, *_ = _interpreter.get_state()
    engine._restart_at(state_dict(key, pos))


accelerate(RandomState, "random_state", general=_Host)

withdraw_unless_equal(
    RandomState(1),
    _Host(1),
    {"uniform": (1.5, 4.1, 64), "standard_normal": (101,), "normal": (1.5, 3.1, 101)},
)
