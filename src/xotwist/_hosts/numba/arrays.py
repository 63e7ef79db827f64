"""The call by which one of numba's functions offers its array to our samplers."""

import functools
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ..._binding import lib
from .code import FILL

_GENERATOR, _BIT_GENERATOR = types.NumPyRandomGeneratorType, types.NumPyRandomBitGeneratorType
_BITS = {"INT64": 64, "OFFSET_INT64": 64, "OFFSET_INT32": 32}  # the other kinds are float64


@functools.cache
def unless_filled(kind: str) -> Any:
    """Return a function that wraps a loop's extent. If we fill `out`, it makes the loop empty."""

    @intrinsic
    def unless_filled(typing_context: Any, extent: Any, out: Any, given: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = list(zip(given, cgutils.unpack_tuple(builder, arguments[2]), strict=True))
            has_source = values and not _is_number(given[0])
            source_type, source = values.pop(0) if has_source else (None, None)
            if not _takes(kind, out.dtype, source_type, [each for each, _ in values]):
                return arguments[0]
            array = context.make_array(out)(context, builder, arguments[1])
            pointers = (
                *_state(context, builder, source_type, source),
                _parameters(context, builder, values, kind in _BITS),
                array.data,
            )
            filled = builder.call(
                _declining_fill(builder.module),
                [
                    cgutils.int32_t(getattr(lib, f"XT_NUMBA_{kind}")),
                    *(builder.bitcast(each, cgutils.voidptr_t) for each in pointers),
                    array.nitems,
                ],
            )
            zeros = arguments[0].type(None)
            return builder.select(cgutils.is_true(builder, filled), zeros, arguments[0])

        return extent(extent, out, given), generate

    return unless_filled


def _is_number(given: Any) -> bool:
    return isinstance(given, types.Number | types.Boolean | types.Omitted)


def _takes(kind: str, item: Any, source: Any, parameters: list[Any]) -> bool:
    if source is not None and type(source) not in (_GENERATOR, _BIT_GENERATOR):
        return False
    if kind in _BITS:
        return item.bitwidth == _BITS[kind] and all(
            isinstance(p, types.Integer) for p in parameters
        )
    plain = types.Integer | types.Omitted
    return item == types.float64 and all(p == item or isinstance(p, plain) for p in parameters)


def _state(context: Any, builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """Return a bit generator's state and its next_uint64, or the thread's Twister and null."""
    if kind is None:
        from numba.cpython.randomimpl import get_state_ptr

        return get_state_ptr(context, builder, "np"), cgutils.voidptr_t(None)
    if isinstance(kind, _GENERATOR):
        value = context.make_helper(builder, kind, value).bit_generator
        kind = _BIT_GENERATOR("bit_generator")
    bits = context.make_helper(builder, kind, value)
    pointer = cgutils.voidptr_t
    return builder.inttoptr(bits.state, pointer), builder.inttoptr(bits.fnptr_next_uint64, pointer)


def _parameters(context: Any, builder: Any, values: list[Any], are_integers: bool) -> Any:
    wanted = types.int64 if are_integers else types.float64
    room = cgutils.alloca_once(builder, context.get_value_type(wanted), size=2)
    for i, (kind, value) in enumerate(values):
        builder.store(context.cast(builder, value, kind, wanted), cgutils.gep(builder, room, i))
    return room


def _declining_fill(module: Any) -> Any:
    """Return a stub that fills nothing. It is weak, so second_round.py can link ours over it."""
    signature = ir.FunctionType(
        cgutils.int32_t, [cgutils.int32_t, *[cgutils.voidptr_t] * 4, cgutils.intp_t]
    )
    function = cgutils.get_or_insert_function(module, signature, FILL)
    if function.is_declaration:
        function.linkage = "weak"
        ir.IRBuilder(function.append_basic_block()).ret(cgutils.int32_t(0))
    return function
