"""SciPy has no generators of its own, so their states are those of NumPy as a host."""

from typing import Any

from ..._accelerate import hosts
from ..._accelerate.state import State
from ..._binding.layouts import MismatchError

NUMPY: Any = hosts.load("numpy")
if not NUMPY:
    raise MismatchError("it builds on numpy.random")

GENERATOR_CLASSES: tuple[Any, Any] = NUMPY.generator.cls, NUMPY.random_state.cls


def is_plain_class(cls: type) -> bool:
    """Whether it is NumPy's Generator or RandomState, or our drop-in for one."""
    return cls in GENERATOR_CLASSES or (
        cls.__module__ == "xotwist.random" and cls.__base__ in GENERATOR_CLASSES
    )


def is_plain_generator(generator: Any) -> bool:
    """Whether a draw from it runs no code of the program's."""
    return is_plain_class(type(generator)) and not getattr(generator, "__dict__", None)


class _NoState(State):
    """For a call that draws nothing, or makes a generator of its own from a seed."""

    def twin(self, cls: Any, old: Any = None) -> None:
        return None


NO_STATE = _NoState(None)


class _OfGenerator(State):
    def __init__(self, cls: type, state: State) -> None:
        super().__init__(state.words, state.spare)
        self._cls, self._state = cls, state

    def twin(self, cls: Any, old: Any = None) -> Any:
        return self._state.twin(self._cls, old if type(old) is self._cls else None)


def state_of(generator: Any) -> State | None:
    for cls in GENERATOR_CLASSES:
        if cls in type(generator).__mro__:
            state = NUMPY.state_of(generator)
            return state and _OfGenerator(cls, state)
    return NO_STATE


def crafted_state(cls: type, block: int) -> State:
    return _OfGenerator(cls, NUMPY.crafted_state(block))
