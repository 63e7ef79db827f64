"""The class behind xotwist.stdlib."""

from __future__ import annotations

import copy
import sys
from abc import ABCMeta
from types import FunctionType

from .._accelerate.code_patch import private_copy
from .._binding import lib, native
from .._hosts.stdlib.host import HOST
from .._signals import reraise_if_from_handler
from ._primitives import Primitives, seed_number

RANDOM = HOST.current_class()

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random as CPythonsRandom
    from typing import Any, Self

    from .._engines.base import Engine
else:
    CPythonsRandom = RANDOM.cls

_SEED_TYPES = frozenset({int, type(None), str, bytes, float})
_seed_in_place: Any = CPythonsRandom.__base__.seed  # type: ignore[union-attr]


class _EngineAttribute:
    """The engine drawn from. Its fills and this object's methods share one stream."""

    # Not a property, so that a subclass may have an attribute `engine` of its own.
    def __get__(self, generator: Random | None, owner: type) -> Engine:
        if generator is None:
            return self  # type: ignore[return-value]
        if not hasattr(generator, "_xotwist_holder"):
            _move_into_an_engine(generator)
        return generator._xotwist_engine


class Random(CPythonsRandom, Primitives, metaclass=ABCMeta):
    """random.Random, with the same values from the same seed, and its methods in C.

    `Random(engine)` draws from that Xoshiro256 or MT19937 itself, not from a copy.
    """

    __module__ = "xotwist.stdlib"
    __slots__ = ("_xotwist_engine", "_xotwist_holder", "_xotwist_seed", "gauss_next")

    gauss_next: float | None
    engine = _EngineAttribute()

    # Naming it here makes random.Random.__init_subclass__ give this class its own _randbelow.
    getrandbits = Primitives.getrandbits

    def __init__(self, x: int | float | str | bytes | bytearray | Engine | None = None) -> None:
        if type(x) not in _SEED_TYPES and _is_engine(x):
            _attach(self, x)
        elif type(self) is Random:
            self.seed(x)
            self.gauss_next = None
        else:
            super().__init__(x)  # type: ignore[arg-type]

    def seed(self, a: Any = None, version: int = 2) -> None:
        """Restart from None, an int, a float, a str or bytes, as random.Random.seed does."""
        is_plain = type(self) is Random and (type(a) is int or a is None)
        if is_plain and not hasattr(self, "_xotwist_holder"):
            _seed_in_place(self, a)  # the commonest case, without two more Python calls
            self._xotwist_seed, self.gauss_next = a, None
        else:
            super().seed(a, version)

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return (cls is Random and CPythonsRandom in other.__mro__) or NotImplemented

    def setstate(self, state: tuple[Any, ...]) -> None:
        """Restore a state from getstate(), ours or random.Random's. An error changes nothing."""
        spare = getattr(self, "gauss_next", None)
        try:
            super().setstate(state)
        except BaseException:
            self.gauss_next = spare
            raise

    def __reduce__(self) -> tuple[Any, ...]:
        cls = Random if type(self) is SharedRandom else type(self)
        if hasattr(self, "_xotwist_engine"):
            source: object = self._xotwist_engine
        else:
            seed = getattr(self, "_xotwist_seed", None)
            source = None if seed is None else hex(seed_number(seed))
        # CPython calls the class without arguments. Where that cannot work, attributes are copied.
        if cls is Random or _takes_no_arguments(cls):
            return _on_engine, (cls, source), self.getstate()
        return _on_engine, (cls, source, vars(self)), self.getstate()

    def __copy__(self) -> Self:
        return _copy(self, None)  # type: ignore[no-any-return]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return _copy(self, memo)  # type: ignore[no-any-return]


def _copy(generator: Any, memo: dict[int, Any] | None) -> Any:
    recipe = generator.__reduce_ex__(4)
    if isinstance(recipe, str):
        return generator
    restore, arguments, *rest = recipe
    if restore is _on_engine and memo is None and _is_engine(arguments[1]):
        # A copy of a random.Random shares nothing, so this one must not share the engine.
        arguments = (arguments[0], arguments[1].copy(), *arguments[2:])
    elif restore is _on_engine and memo is not None and type(generator) is Random:
        memo[id(rest[0])] = rest[0]  # or its 625 integers would be visited one by one
    return copy._reconstruct(generator, memo, restore, arguments, *rest)  # type: ignore[attr-defined]


class SharedRandom(Random):
    """Draws from the generator behind the functions of `random`, in place."""

    __module__ = "xotwist.stdlib"
    __slots__ = ()

    def __init__(self) -> None:
        self._xotwist_holder = RANDOM.global_generator

    def seed(self, a: Any = None, version: int = 2) -> None:
        """Reseed the functions of `random` and ours, as random.seed does."""
        if type(self) is SharedRandom:
            self._xotwist_holder.seed(a, version)
        else:  # cloudpickle and dill bind this very function to a copy, which is a plain Random
            Random.seed(self, a, version)

    @property
    def gauss_next(self) -> float | None:
        return self._xotwist_holder.gauss_next  # type: ignore[no-any-return]

    @gauss_next.setter
    def gauss_next(self, value: float | None) -> None:
        self._xotwist_holder.gauss_next = value


def _is_engine(value: object) -> bool:
    engines = sys.modules.get("xotwist._engines.base")  # without it there is no engine yet
    return isinstance(value, getattr(engines, "Engine", ()))


def _attach(generator: Random, engine: Any) -> None:
    # CPython's own unbound methods still reach the built-in state, which must not stay all zero.
    _seed_in_place(generator)
    generator._xotwist_engine, generator._xotwist_holder = engine, engine._state
    generator.gauss_next = None


def _move_into_an_engine(generator: Random) -> None:
    from .._engines.mt19937 import MT19937

    seed = getattr(generator, "_xotwist_seed", None)
    engine = MT19937()
    if seed is not None:
        engine._seed_as_cpython(seed_number(seed))  # for the children that it spawns
    native.move_state(generator, engine._state, engine)


def _takes_no_arguments(cls: type) -> bool:
    import inspect

    try:
        inspect.signature(cls).bind()
    except TypeError as error:
        reraise_if_from_handler(error)
        return False
    return True


def _on_engine(cls: type[Random], source: Any, attributes: dict[str, Any] | None = None) -> Random:
    """Start to unpickle a Random, on an engine or with its last seed. Saved pickles name this."""
    generator = cls.__new__(cls) if cls is Random or attributes is not None else cls()
    if attributes:
        vars(generator).update(attributes)
    if _is_engine(source):
        _attach(generator, source)
    else:
        generator._xotwist_seed = int(source, 16) if source else None
    return generator


_on_engine.__module__ = "xotwist.stdlib"


def _add_methods() -> None:
    expected: dict[str, tuple[object, ...]] = {
        "_randbelow": RANDOM.expected["_randbelow"],
        "gauss_next": tuple(vars(cls)["gauss_next"] for cls in (Random, SharedRandom)),
    }
    for method in RANDOM.methods.values():
        hosts = RANDOM.functions[method.name]
        # CPython's `random` and `getrandbits` are built-in methods, so ours are too.
        is_built_in = type(hosts) is not FunctionType
        fallback = vars(Primitives)[method.name] if is_built_in else private_copy(hosts)
        fallback.__module__ = Random.__module__
        ours = RANDOM.bind(
            method,
            Random,
            slot="_xotwist_holder",
            expected=expected,
            fallback=fallback,
            shown_as=fallback,
        )
        ours = method.as_built_in(ours, Random, hosts.__doc__) if is_built_in else ours
        expected[method.name] = (ours,)
        setattr(Random, method.name, ours)


lib.xt_random_layout.gauss_next = native.slot_offset(Random, "gauss_next")
_add_methods()
