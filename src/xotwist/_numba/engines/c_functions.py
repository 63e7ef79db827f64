"""The functions of csrc/numba/api.h, for compiled code.

Their types are read from cffi. They are called by name, not by address, so kernels can be cached.
One that needs an engine takes the engine itself: given only its memory, numba would be free to
release it before the call.
"""

import functools
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import infer_global, make_concrete_template
from numba.extending import lower_builtin

from ..._binding import ffi, lib
from .representation import engine_type

_TYPES = {
    "xt_numba_engine *": engine_type,
    "void *": types.voidptr,
    "void": types.void,
    "int": types.intc,
    "int64_t": types.int64,
    "uint32_t": types.uint32,
    "uint64_t": types.uint64,
    "size_t": types.uintp,
    "float": types.float32,
    "double": types.float64,
}


def _signature(name: str) -> Any:
    declared = ffi.typeof(getattr(lib, f"xt_numba_{name}"))
    return _TYPES[declared.result.cname](*(_TYPES[argument.cname] for argument in declared.args))


def emit_call(context: Any, builder: Any, name: str, arguments: Any) -> Any:
    signature = _signature(name)
    given = [
        context.make_helper(builder, engine_type, value).memory if kind == engine_type else value
        for kind, value in zip(signature.args, arguments, strict=True)
    ]
    is_void = signature.return_type == types.void
    returned = ir.VoidType() if is_void else context.get_value_type(signature.return_type)
    declared = ir.FunctionType(returned, [value.type for value in given])
    callee = cgutils.get_or_insert_function(builder.module, declared, f"xt_numba_{name}")
    result = builder.call(callee, given)
    return context.get_dummy_value() if is_void else result


def _compilable(signature: Any, generate: Any) -> Any:
    """Return a function of this signature for compiled code, with the body that is generated."""

    def function() -> None:
        raise TypeError("only compiled code can call this")

    template = make_concrete_template("CFunction", function, [signature])
    infer_global(function, types.Function(template))
    lower_builtin(function, *signature.args)(generate)
    return function


@functools.cache
def c_function(name: str) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit_call(context, builder, name, arguments)

    return _compilable(_signature(name), generate)


def c_checked_draw(name: str, value_type: Any) -> Any:
    """Return draw(engine, *parameters), which gives the C function's status and its value."""
    declared = _signature(name)
    result_type = types.Tuple([declared.return_type, value_type])

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        out = cgutils.alloca_once(builder, context.get_value_type(value_type))
        given = [arguments[0], builder.bitcast(out, cgutils.voidptr_t), *arguments[1:]]
        status = emit_call(context, builder, name, given)
        return context.make_tuple(builder, result_type, [status, builder.load(out)])

    return _compilable(result_type(engine_type, *declared.args[2:]), generate)
