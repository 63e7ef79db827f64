"""An engine's numba type, its memory, and its way in from Python and back out.

It is a counted reference to an xt_numba_engine, which csrc/numba/api.h describes. No state is ever
copied and left behind, so no word is handed out twice.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.extending import NativeValue, box, intrinsic, models, register_model, unbox

from ..._binding import ffi
from ..._engines.xoshiro256 import Xoshiro256

_OWNER, _STATE = range(2)  # the pointers with which an xt_numba_engine starts


class EngineType(types.Type):
    def __init__(self) -> None:
        super().__init__("Xoshiro256")

    def can_convert_to(self, typing_context: Any, other: Any) -> Any:
        """Let Python pass an engine to a kernel whose signature asks for any BitGenerator."""
        return Conversion.safe if isinstance(other, types.NumPyRandomBitGeneratorType) else None


engine_type = EngineType()


@register_model(EngineType)
class _EngineModel(models.StructModel):
    def __init__(self, manager: Any, numba_type: EngineType) -> None:
        members = [("meminfo", types.MemInfoPointer(types.voidptr)), ("memory", types.voidptr)]
        super().__init__(manager, numba_type, members)


def type_of_engine(value: object, is_constant: bool) -> EngineType | None:
    if type(value) is not Xoshiro256:  # a subclass may have draws of its own
        return None
    if is_constant:
        raise ValueError("pass a Xoshiro256 as an argument: numba would freeze a global's state")
    return engine_type


@intrinsic
def unseeded_engine(typing_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        meminfo = _allocate(context, builder)
        cgutils.guard_memory_error(context, builder, meminfo, "no memory for an engine")
        return _engine_in(context, builder, meminfo)._getvalue()

    return engine_type(), generate


def _allocate(context: Any, builder: Any) -> Any:
    size = context.get_constant(types.uintp, ffi.sizeof("xt_numba_engine"))
    destructor = _destructor(context, builder.module)
    return context.nrt.meminfo_alloc_dtor_unchecked(builder, size, destructor)


def _engine_in(context: Any, builder: Any, meminfo: Any) -> Any:
    engine = context.make_helper(builder, engine_type)
    engine.meminfo, engine.memory = meminfo, context.nrt.meminfo_data(builder, meminfo)
    return engine


def _field(builder: Any, memory: Any, index: int) -> Any:
    return cgutils.gep(builder, builder.bitcast(memory, cgutils.voidptr_t.as_pointer()), index)


def state_field(context: Any, builder: Any, engine: Any) -> Any:
    """Return the place of the pointer to an engine's xt_xoshiro."""
    return _field(builder, context.make_helper(builder, engine_type, engine).memory, _STATE)


def _destructor(context: Any, module: Any) -> Any:
    """Return the function that lets go of an engine's Python object, if it has one."""
    pointer = cgutils.voidptr_t
    signature = ir.FunctionType(ir.VoidType(), [pointer, cgutils.intp_t, pointer])
    function = cgutils.get_or_insert_function(module, signature, "xotwist_release_engine")
    if function.is_declaration:
        function.linkage = "linkonce_odr"
        builder = ir.IRBuilder(function.append_basic_block())
        owner = builder.load(_field(builder, function.args[0], _OWNER))
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, owner)):
            python = context.get_python_api(builder)
            gil = python.gil_ensure()
            python.decref(owner)
            python.gil_release(gil)
        builder.ret_void()
    return function


def call_python(python: Any, function: Any, argument: Any) -> Any:
    """Return the result of a Python function, or NULL with an exception set."""
    builder = python.builder
    result = cgutils.alloca_once_value(builder, python.get_null_object())
    callee = python.unserialize(python.serialize_object(function))
    with builder.if_then(cgutils.is_not_null(builder, callee)):
        builder.store(python.call_function_objargs(callee, [argument]), result)
        python.decref(callee)
    return builder.load(result)


# Kernels in numba's disk cache name the next two functions, and EngineType.


def _state_address(engine: object) -> int:
    if type(engine) is not Xoshiro256:
        raise TypeError(f"expected a Xoshiro256, not {type(engine).__name__}")
    return engine._state.address


def _move_to_python(address: int) -> Xoshiro256:
    compiled = ffi.cast("xt_numba_engine *", address)
    engine = Xoshiro256(compiled.seed)  # the seed decides its children
    engine._c_state[0] = ffi.cast("xt_xoshiro *", compiled.state)[0]
    compiled.state = engine._c_state
    return engine


@unbox(EngineType)
def _unbox(numba_type: EngineType, owner: Any, c: Any) -> Any:
    builder = c.builder
    result = c.context.make_helper(builder, engine_type)
    address = call_python(c.pyapi, _state_address, owner)
    with builder.if_then(cgutils.is_not_null(builder, address)):
        state = c.pyapi.long_as_voidptr(address)
        c.pyapi.decref(address)
        meminfo = _allocate(c.context, builder)
        with builder.if_else(cgutils.is_null(builder, meminfo)) as (failed, allocated):
            with failed:
                c.pyapi.err_set_none("PyExc_MemoryError")
            with allocated:
                result._setvalue(_engine_in(c.context, builder, meminfo)._getvalue())
                c.pyapi.incref(owner)
                builder.store(owner, _field(builder, result.memory, _OWNER))
                builder.store(state, _field(builder, result.memory, _STATE))
    return NativeValue(result._getvalue(), is_error=cgutils.is_null(builder, result.meminfo))


@box(EngineType)
def _box(numba_type: EngineType, value: Any, c: Any) -> Any:
    builder = c.builder
    memory = c.context.make_helper(builder, engine_type, value).memory
    owner_field = _field(builder, memory, _OWNER)
    with builder.if_then(cgutils.is_null(builder, builder.load(owner_field))):
        address = c.pyapi.long_from_ulonglong(builder.ptrtoint(memory, c.pyapi.ulonglong))
        with builder.if_then(cgutils.is_not_null(builder, address)):
            builder.store(call_python(c.pyapi, _move_to_python, address), owner_field)
            c.pyapi.decref(address)
    owner = builder.load(owner_field)
    with builder.if_then(cgutils.is_not_null(builder, owner)):
        c.pyapi.incref(owner)
    c.context.nrt.decref(builder, engine_type, value)  # boxing takes over the reference
    return owner
