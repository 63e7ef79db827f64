"""One function of SciPy's with our fast form of it, and what the self-check needs to know of it."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..._accelerate.host_class import HostClass
from ..._accelerate.state import LiveState, State
from ..._binding.basic_types import FunctionType
from ..._binding.layouts import MismatchError
from ..._binding.methods import FastMethod, family
from .states import GENERATOR_CLASSES, NO_STATE, NUMPY, crafted_state, is_plain_class

if TYPE_CHECKING:
    from ..._accelerate.hosts import Host
    from ..._accelerate.self_check import Run

# A class or a module's dict, a name, and what must still stand there.
Guard = tuple[Any, str, Any]
# A label, and a function that makes the call's arguments afresh: those by place, with self first,
# and those by name. The self-check adds `random_state`.
Example = tuple[str, Callable[[], tuple[tuple[Any, ...], dict[str, Any]]]]


def call(*args: Any, **kwargs: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
    return args, kwargs


def is_scipys(value: object) -> bool:
    """Whether it is a function that SciPy defined, and no mock."""
    module = value.__globals__.get("__name__") if type(value) is FunctionType else None
    return type(module) is str and module.startswith("scipy.")


def _look_up(cls: type, name: str) -> Any:
    return next(vars(base)[name] for base in cls.__mro__ if name in vars(base))


def guards_on(cls: type, names: str) -> list[Guard]:
    """Return guards for the methods that a fast form skips."""
    found = [(cls, name, _look_up(cls, name)) for name in names.split()]
    for _, name, function in found:
        if not is_scipys(function):
            raise MismatchError(f"{cls.__name__}.{name} was replaced before xotwist saw it")
    return found


def guards_on_module(module: Any, names: str) -> list[Guard]:
    """Return guards for functions and ufuncs of a module of SciPy's."""
    found = [(vars(module), name, vars(module)[name]) for name in names.split()]
    for _, name, function in found:
        if not is_scipys(function) and type(function) is not np.ufunc:
            raise MismatchError(f"{module.__name__}.{name} was replaced before xotwist saw it")
    return found


def guards_on_helpers_of(*functions: Any) -> list[Guard]:
    """Return guards for the functions of SciPy's that these call by a global name."""
    return [
        (function.__globals__, name, function.__globals__[name])
        for function in functions
        for name in function.__code__.co_names
        if is_scipys(function.__globals__.get(name))
    ]


def packed(guards: Iterable[Guard]) -> tuple[object, ...]:
    """Return them as csrc/python/hosts/scipy/methods.h reads them, each just once."""
    distinct = {(id(home), name): (home, sys.intern(name), value) for home, name, value in guards}
    return tuple(part for guard in distinct.values() for part in guard)


def refuse_mocks(guards: Iterable[Guard]) -> None:
    """Raise to postpone a self-check, which would fail amid a program's mocks or call them."""
    NUMPY.refuse_mocks()
    for home, name, value in guards:
        if (home.get(name) if type(home) is dict else _look_up(home, name)) is not value:
            raise RuntimeError(f"{name} is replaced")


class _OwnTypes:
    """The classes whose instances have no code of the program's, for `--verify`."""

    def __contains__(self, cls: Any) -> bool:
        is_random_state = is_plain_class(cls) or cls is type(np.random)
        return is_random_state or str(cls.__module__).startswith("scipy.stats.")


class FastFunction(HostClass):
    """A subclass stands for one function. Its __init__ finds what it needs of SciPy's. It may
    raise if that is gone, which withdraws only this function.

    `payload` is our function, which takes the same arguments as SciPy's. It runs no code of the
    program's, and for a call that it does not take it returns NotImplemented before it draws. It is
    not called if a guard fails, or if the instance has its own attribute for a skipped method.
    """

    entry = "in_python"  # in csrc/python/hosts/scipy/host.c
    draws: ClassVar[bool] = True  # whether it takes `random_state`
    value_types = _OwnTypes()

    def __init__(
        self,
        host: "Host",
        cls: type,
        name: str,
        payload: object,
        guards: Iterable[Guard] = (),
        skipped_methods: str = "",
    ) -> None:
        method = next(each for each in family("scipy") if each.name == self.entry)
        method.name = self.name = name
        ((_, _, function),) = guards_on(cls, name)
        super().__init__(host, f"scipy.stats.{cls.__name__}", cls, [method], {name: function})
        self.guards = list(guards)  # a subclass may add those that only its examples need
        self.options = {"data": (packed(self.guards), interned(skipped_methods), payload)}
        parameters = function.__code__.co_varnames[1 : function.__code__.co_argcount]
        self._place = parameters.index("random_state") if "random_state" in parameters else None

    def examples(self, is_long: bool) -> Iterable[Example]:
        """Yield calls that the fast form takes. They may give only floating-point warnings."""
        raise NotImplementedError

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterator["Run"]:
        for i, (label, arguments) in enumerate(self.examples(is_long)):
            even = i % 7 * 2  # an even block goes to a Generator, and an odd one to a RandomState
            for block in (even, even + 1) if self.draws else (0,):
                yield label, block, [arguments] * (4 if is_long and self.draws else 1)

    def variant_of(self, method: FastMethod) -> int | None:
        refuse_mocks(self.guards)
        with np.errstate(all="ignore"):
            return super().variant_of(method)

    def start_at(self, method: FastMethod, block: int) -> State:
        return crafted_state(GENERATOR_CLASSES[block % 2], block) if self.draws else NO_STATE

    def call_example(self, function: Any, generator: Any, args: Any, kwargs: Any) -> Any:
        return function(*args, **{"random_state": generator} | kwargs if self.draws else kwargs)

    def fingerprint(self, value: Any) -> object:
        if isinstance(value, tuple | list):
            return type(value), [self.fingerprint(item) for item in value]
        if isinstance(value, np.ndarray | np.generic):
            return type(value), value.dtype.char, value.shape, value.strides, value.tobytes()
        return type(value), repr(value)

    def refuse_mocks(self) -> None:
        NUMPY.refuse_mocks()

    def live_state_of(self, generator: Any) -> LiveState:
        is_generator = issubclass(type(generator), GENERATOR_CLASSES)
        return NUMPY.live_state_of(generator) if is_generator else LiveState(object(), [])

    def generator_of(self, instance: Any, args: Any, kwargs: Any) -> Any:
        if not self.draws:
            return None
        is_by_place = self._place is not None and self._place < len(args)
        given = args[self._place] if is_by_place else kwargs.get("random_state")
        if given is np.random:
            return np.random.mtrand._rand
        return getattr(instance, "random_state", None) if given is None else given

    def hidden_arguments(self, instance: Any, generator: Any) -> dict[str, Any]:
        own = getattr(instance, "__dict__", {})
        replaced = {
            name: value
            for name, value in own.items()
            if callable(getattr(type(instance), name, None))
        }
        return {"the distribution": instance, "random_state": generator} | replaced

    def on_twin(self, method: FastMethod, instance: Any, twin: Any, args: Any, kwargs: Any) -> Any:
        if twin is not None and self._place is not None and self._place < len(args):
            args[self._place] = twin
        elif twin is not None:
            kwargs["random_state"] = twin
        return instance, args, kwargs


def interned(names: str) -> tuple[str, ...]:
    return tuple(map(sys.intern, names.split()))
