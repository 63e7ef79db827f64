"""The call of xt_bare_draw from compiled code, and of Python where that declines."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from .. import declined, method_symbol
from .inline_step import keeps_state_pointers
from .representation import call_python

_INT, _SIZE, _POINTER = cgutils.int32_t, cgutils.intp_t, cgutils.voidptr_t
_AFTER_THE_METHOD = [_POINTER, _INT, _POINTER, _POINTER, _SIZE]
_DREW, _REFUSED, _FAILED = _INT(1), _INT(0), _INT(-1)  # as from PyObject_IsTrue


def external(module: Any, name: str, value_type: Any) -> Any:
    """Return the address of a variable whose symbol `init` added."""
    return module.globals.get(name) or ir.GlobalVariable(module, value_type, name)


def method_address(module: Any, name: str) -> Any:
    return external(module, method_symbol(name), _SIZE)


def emit_raise(context: Any, builder: Any, exception: type, *args: str) -> None:
    """Raise an exception, in a way that is also safe inside `try`.

    numba marks a raise as an exit, and prunes the reference counting that only such exits need.
    Inside `try` it is a jump, so the mark must go, or the handler would release a reference twice.
    """
    block = builder.block
    context.call_conv.return_user_exc(builder, exception, args)
    if isinstance(block.terminator, ir.Branch):
        for instruction in block.instructions:
            instruction.metadata.pop("numba_exception_output", None)


class BareCall:
    """`layout` is the format in which `struct` unpacks the parameters."""

    def __init__(
        self, name: str, layout: str, dtype: str, state: Any, form: Any, parameters: list[Any]
    ) -> None:
        self.name, self.state, self.form, self.parameters = name, state, form, parameters
        self._texts = name, layout, dtype

    def emit(self, context: Any, builder: Any, out: Any, count: Any, release: Any = None) -> None:
        """Write `count` values to `out`. Before an exception, call `release`."""
        module = builder.module
        packed = cgutils.make_anonymous_struct(builder, self.parameters)
        parameters = builder.bitcast(cgutils.alloca_once_value(builder, packed), _POINTER)
        arguments = [self.state, self.form, parameters, builder.bitcast(out, _POINTER), count]
        signature = ir.FunctionType(_INT, [_SIZE.as_pointer(), *_AFTER_THE_METHOD])
        in_c = cgutils.get_or_insert_function(module, signature, "xt_bare_draw")
        drew = builder.call(in_c, [method_address(module, self.name), *arguments])
        keeps_state_pointers(drew)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, drew)):
            texts = [context.insert_const_string(module, text) for text in self._texts]
            outcome = builder.call(_in_python(context, module), [*texts, *arguments])
            keeps_state_pointers(outcome)
            with builder.if_then(builder.icmp_signed("!=", outcome, _DREW)):
                if release:
                    release()
                with builder.if_then(builder.icmp_signed("==", outcome, _REFUSED)):
                    emit_raise(context, builder, declined.Refusal)
                # Python has an error set, such as KeyboardInterrupt. The one below is not raised.
                # It marks this as an exit, or numba would count references at every draw.
                context.call_conv.set_static_user_exc(builder, RuntimeError)
                context.call_conv.return_exc(builder)


def _in_python(context: Any, module: Any) -> Any:
    """Return the function that calls declined.draw.

    Any thread can wait for the GIL here, since numba releases it around a parallel loop.
    """
    signature = ir.FunctionType(_INT, [_POINTER] * 3 + _AFTER_THE_METHOD)
    function = cgutils.get_or_insert_function(module, signature, "xotwist_draw_in_python")
    if function.is_declaration:
        function.linkage = "linkonce_odr"
        function.attributes.add("noinline")
        function.attributes.add("cold")
        builder = ir.IRBuilder(function.append_basic_block())
        python = context.get_python_api(builder)
        outcome = cgutils.alloca_once_value(builder, _FAILED)
        builds = ir.FunctionType(python.pyobj, [_POINTER], var_arg=True)
        build_value = cgutils.get_or_insert_function(module, builds, "Py_BuildValue")
        gil = python.gil_ensure()
        fields = context.insert_const_string(module, "sssKiKKK")
        request = builder.call(build_value, [fields, *function.args])
        with builder.if_then(cgutils.is_not_null(builder, request)):
            answer = call_python(python, declined.draw, request)
            python.decref(request)
            with builder.if_then(cgutils.is_not_null(builder, answer)):
                builder.store(python.object_istrue(answer), outcome)
                python.decref(answer)
        python.gil_release(gil)
        builder.ret(builder.load(outcome))
    return function
