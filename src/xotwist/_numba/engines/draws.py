"""An engine's single draws in compiled code."""

from typing import Any

from numba.core import types
from numba.core.errors import TypingError
from numba.core.typing.npydecl import parse_dtype
from numba.extending import overload, overload_method, register_jitable
from numba.np.random import generator_core

from ..._binding.methods import family
from .c_functions import c_checked_draw, c_function
from .inline_step import next_word
from .representation import EngineType

# Inlined early, a draw sheds its reference counting before LLVM optimises the loop around it.
_INLINED = {"forceinline": True}

_LIMITS = {method.name: method.limits for method in family("engine")}
_draw_below = c_checked_draw("below", types.int64)
_draw_complex_gaussian = c_checked_draw("complex_gaussian", types.complex128)
_draw_gamma = c_checked_draw("gamma", types.float64)


@register_jitable(**_INLINED)
def _next_bit(engine: Any) -> Any:
    return types.int64(next_word(engine) >> 63)


@register_jitable(fastmath=False, **_INLINED)  # or it would inherit the caller's fastmath
def _next_uniform(engine: Any) -> Any:
    return types.int64(next_word(engine) >> 11) * 2.0**-53


_UNIFORMS = {types.float64: _next_uniform, types.float32: c_function("uniform32")}


def _error_message(draw: str, place: int, parameter: str) -> str:
    return f"{parameter} must be {_LIMITS[draw][place][2]}"


def is_none(given: Any) -> bool:
    return given is None or isinstance(given, types.NoneType | types.Omitted)


def _require_single(size: Any) -> None:
    if not is_none(size):
        raise TypingError("compiled code draws one value at a time: use a loop, not a size")


def _require_reals(**arguments: Any) -> None:
    real = types.Float | types.Integer | types.Boolean | types.Omitted | float
    for name, given in arguments.items():
        if not isinstance(given, real):
            raise TypingError(f"{name} must be a real number, not {given}")


def _add_plain_draw(name: str, draw: Any) -> None:
    @overload_method(EngineType, name, jit_options=_INLINED)
    def method(self: Any, size: Any = None) -> Any:
        _require_single(size)

        def compiled(self: Any, size: Any = None) -> Any:
            return draw(self)

        return compiled


_add_plain_draw("next_u64", next_word)
_add_plain_draw("bit", _next_bit)
for _name in ("next_u32", "phase", "gaussian"):
    _add_plain_draw(_name, c_function(_name))


@overload_method(EngineType, "uniform", prefer_literal=True, jit_options=_INLINED)
def _uniform(self: Any, size: Any = None, dtype: Any = None) -> Any:
    _require_single(size)
    draw = _UNIFORMS[float_type(dtype)]

    def compiled(self: Any, size: Any = None, dtype: Any = None) -> Any:
        return types.float64(draw(self))  # Python's is a float for either dtype

    return compiled


def float_type(dtype: Any) -> Any:
    if is_none(dtype) or getattr(dtype, "typing_key", None) is float:
        return types.float64
    if (chosen := parse_dtype(dtype)) not in _UNIFORMS:
        raise TypingError(f"dtype must be float64 or float32, not {dtype}")
    return chosen


@overload_method(EngineType, "below")
def _below(self: Any, n: Any, size: Any = None) -> Any:
    _require_single(size)
    if not isinstance(n, types.Integer | types.Boolean):
        raise TypingError(f"n must be an integer, not {n}")
    bad_n = _error_message("below", 0, "n")

    def compiled(self: Any, n: Any, size: Any = None) -> Any:
        status, value = _draw_below(self, n)
        if status:
            raise ValueError(bad_n)
        return value

    return compiled


@overload_method(EngineType, "complex_gaussian")
def _complex_gaussian(self: Any, size: Any = None, variance: Any = 1.0) -> Any:
    _require_single(size)
    _require_reals(variance=variance)
    bad_variance = _error_message("complex_gaussian", 0, "variance")

    def compiled(self: Any, size: Any = None, variance: Any = 1.0) -> Any:
        status, value = _draw_complex_gaussian(self, variance)
        if status:
            raise ValueError(bad_variance)
        return value

    return compiled


@overload_method(EngineType, "gamma")
def _gamma(self: Any, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
    _require_single(size)
    _require_reals(shape=shape, scale=scale)
    bad_shape, bad_scale = _error_message("gamma", 0, "shape"), _error_message("gamma", 1, "scale")

    def compiled(self: Any, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        status, value = _draw_gamma(self, shape, scale)
        if status == 1:
            raise ValueError(bad_shape)
        if status:
            raise ValueError(bad_scale)
        return value

    return compiled


def _serve_as_bit_generator(function: Any, draw: Any) -> None:
    """numba's own functions on any BitGenerator take an engine too."""

    def compiled(bitgen: Any) -> Any:
        return draw(bitgen)

    @overload(function)
    def on_engine(bitgen: Any) -> Any:
        return compiled if isinstance(bitgen, EngineType) else None


_serve_as_bit_generator(generator_core.next_double, _next_uniform)
_serve_as_bit_generator(generator_core.next_uint32, c_function("next_u32"))
_serve_as_bit_generator(generator_core.next_uint64, next_word)
