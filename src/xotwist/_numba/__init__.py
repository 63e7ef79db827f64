"""numba's extension entry point.

numba runs it before the first compilation of every program, whether that uses xotwist or not. So
it only leaves hooks, and the engines' part is loaded when one of them meets an engine.
"""

from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from llvmlite.binding import add_symbol
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.typeof import Purpose, typeof_impl
from numpy.random import BitGenerator

from .._binding import lib, native
from .._binding.layouts import address_in, address_of
from .module_functions import type_of_function


def init() -> None:
    # A kernel from the disk cache needs these, and meets no hook.
    for name in dir(lib):
        if name.startswith("xt_numba_") or name == "xt_bare_draw":
            add_symbol(name, address_of(name))
    for name, *_ in native.describe_family("trials_generator"):
        add_symbol(method_symbol(name), address_in(lib.xt_bare_method_named(name.encode())))
    for cls in (BuiltinFunctionType, FunctionType, MethodType, type):
        _ask_first(cls, _type_of_callable)
    _ask_first(BitGenerator, _type_of_bit_generator)


def method_symbol(name: str) -> str:
    """Return the name by which compiled code knows an xt_bare_method."""
    return f"xt_bare_method.{name}"


def _ask_first(cls: type, type_of: Callable[[Any, bool], Any]) -> None:
    """Let `type_of` give the numba type of an instance of `cls`, or None to leave it to numba."""
    numbas = typeof_impl.dispatch(cls)

    def hook(value: object, context: Any) -> Any:
        ours = type_of(value, context.purpose is Purpose.constant)
        return numbas(value, context) if ours is None else ours

    typeof_impl.register(cls, hook)


def _type_of_callable(value: Any, is_constant: bool) -> Any:
    if not is_constant:
        return None
    if getattr(value, "__module__", None) == "xotwist":
        return _engines().type_of_constructor(value)
    return type_of_function(value)


def _type_of_bit_generator(value: object, is_constant: bool) -> Any:
    if type(value).__module__ == "xotwist":
        return _engines().type_of_engine(value, is_constant)
    return None


def _engines() -> Any:
    # The import takes this lock. Taking it first keeps two threads from waiting for each other.
    if not (engines := globals().get("engines")):
        with global_compiler_lock:
            from . import engines
    return engines
