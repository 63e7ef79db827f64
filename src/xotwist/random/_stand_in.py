"""What our Generator and RandomState share: standing in for NumPy's class, and being pickled."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from .._accelerate.host_class import HostClass
from .._binding import native
from .._binding.methods import FastMethod
from .._hosts.numpy import own

ADDITIONS = {
    "dtype": "dtype : float64 or float32\n    The precision of the draw, its scale and its shift.",
    "out": "out : ndarray\n    A contiguous array of the result's dtype, to fill and return.",
    "workers": "workers : int\n    Threads for a large fill, or -1 for all. No value changes.",
}


def add_methods(
    cls: type, host: HostClass, with_additions: Callable[..., Any] | None = None
) -> None:
    """Give our class the fast methods. Calls that they pass on go to the method that it has now.

    `with_additions` takes the method and the arguments of such a call that uses an addition.
    """
    expected: dict[str, tuple[object, ...]] = {}
    for method in host.methods.values():
        options = {"expected": expected, "fallback": native.unpatched(getattr(cls, method.name))}
        if with_additions and method.additions:
            options["fallback_with_additions"] = functools.partial(with_additions, method)
            options["shown_as"] = _WithAdditions(host.functions[method.name], method)
        binding = host.bind(method, cls, **options)
        expected[method.name] = (binding,)
        setattr(cls, method.name, binding)


class _WithAdditions:
    """Shows NumPy's function, with our additions in its help and its signature."""

    def __init__(self, function: Any, method: FastMethod) -> None:
        self._parts = function, method

    def __getattribute__(self, name: str) -> Any:
        function, method = object.__getattribute__(self, "_parts")
        if name == "__doc__":
            added = [
                "",
                "Added by xotwist",
                "-" * 16,
                *(ADDITIONS[each] for each in method.additions),
            ]
            return "\n".join([inspect.cleandoc(function.__doc__ or ""), *added])
        if name == "__signature__":
            numpys = inspect.signature(function).parameters.values()
            return inspect.Signature([*numpys, *method.parameters()[-len(method.additions) :]])
        return getattr(function, name)

    def __repr__(self) -> str:
        return repr(object.__getattribute__(self, "_parts")[0])


def claims(cls: type, stand_in: type, other: type) -> Any:
    """Answer __subclasshook__. A stand-in claims its host's instances, and a subclass none."""
    return (cls is stand_in and stand_in.__base__ in other.__mro__) or NotImplemented


def reduce(generator: Any, stand_in: type, state: object) -> tuple[Any, ...]:
    arguments = (generator._bit_generator,)
    if type(generator) is stand_in:
        return stand_in, arguments, state
    # A subclass's __init__ may take anything, so it is not called.
    held: Any = object.__getstate__(generator)  # None, a dict, or that and the slots
    attributes = (held[0] or {}) | held[1] if type(held) is tuple else held or {}
    return _restore, (type(generator), *arguments), (state, attributes)


def restore_attributes(generator: object, state: Any) -> Any:
    """Return NumPy's part of a pickled state, after setting a subclass's own attributes."""
    if type(state) is not tuple or len(state) != 2:
        return state
    for name, value in state[1].items():
        object.__setattr__(generator, name, value)
    return state[0]


def _restore(cls: Any, bit_generator: own.BitGenerator) -> Any:
    generator = cls.__new__(cls)
    host: Any = own.Generator if own.Generator in cls.__mro__ else own.RandomState
    host.__init__(generator, bit_generator)
    return generator


_restore.__module__ = "xotwist.random"  # saved pickles name it
