"""The code of a generator's methods. It is written into the caller, which saves compiling time."""

import functools
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import impl_ret_new_ref
from numba.extending import lower_builtin

from ..._binding import lib
from ..._binding.methods import FastMethod
from .bare_call import BareCall, emit_raise, method_address
from .draws import is_none
from .generator import GeneratorType, engine_of
from .generator_typing import METHODS, parameter_types, value_type
from .inline_draws import Attempt
from .inline_step import WORD, load_state, load_words, step, store_words

_FORM = cgutils.int32_t
_WIDE = ir.IntType(128)  # holds every int64 and uint64, and one less


class _Draw:
    def __init__(
        self, method: FastMethod, context: Any, builder: Any, signature: Any, arguments: Any
    ) -> None:
        self._method, self._context, self._builder = method, context, builder
        self._result_type = signature.return_type
        self._types = dict(zip(method.defaults, signature.args[1:], strict=True))
        self._values = dict(zip(method.defaults, arguments[1:], strict=True))
        self._value_type = value_type(method, self._types.get("dtype"))
        self._state = load_state(context, builder, engine_of(builder, arguments[0]))

    def emit(self) -> Any:
        return self._single() if is_none(self._types["size"]) else self._array()

    def _single(self) -> Any:
        context, builder = self._context, self._builder
        call = self._call(WORD(1))

        def by_call() -> Any:
            out = cgutils.alloca_once(builder, context.get_data_type(self._value_type))
            call.emit(context, builder, out, WORD(1))
            value = context.unpack_value(builder, self._value_type, out)
            return context.cast(builder, value, self._value_type, self._result_type)

        inline = getattr(Attempt, call.name, None)
        if not inline or call.form != _FORM(0):
            return by_call()
        word, stepped = step(builder, load_words(builder, self._state))
        roundings = builder.load(method_address(builder.module, call.name))
        attempt = Attempt(context, builder, word, roundings)
        outcome = [inline(attempt, *call.parameters), *stepped]
        places = [cgutils.alloca_once_value(builder, each) for each in outcome]
        if call.name != "random":  # which is the engine's own uniform, and needs no self-check
            is_usual = functools.reduce(builder.and_, attempt.conditions)
            with cgutils.if_unlikely(builder, builder.not_(is_usual)):
                outcome = [by_call(), *load_words(builder, self._state)]
                for each, place in zip(outcome, places, strict=True):
                    builder.store(each, place)
        # Both branches end in these stores, so LLVM can keep the state in registers between draws.
        value, *words = (builder.load(place) for place in places)
        store_words(builder, self._state, words)
        return value

    def _array(self) -> Any:
        context, builder, array_type = self._context, self._builder, self._result_type
        dtype = self._value_type

        def empty(size: Any) -> Any:
            return np.empty(size, dtype)

        signature = array_type(self._types["size"])
        value = context.compile_internal(builder, empty, signature, [self._values["size"]])
        array = context.make_array(array_type)(context, builder, value)

        def release() -> None:
            context.nrt.decref(builder, array_type, value)

        self._call(array.nitems, release).emit(context, builder, array.data, array.nitems, release)
        return impl_ret_new_ref(context, builder, array_type, value)

    def _call(self, count: Any, release: Any = None) -> BareCall:
        if self._method.name == "integers":
            is_bool = self._value_type == types.boolean
            form = _FORM(0 if is_bool else self._value_type.bitwidth // 8)
            layout = "QQ" if is_bool or not self._value_type.signed else "qq"
            parameters = self._bounds(count, release)
        else:
            kinds = parameter_types(self._method)
            form = self._form()
            layout = "".join("d" if kind == types.float64 else "q" for kind in kinds.values())
            parameters = [self._as(name, kind) for name, kind in kinds.items()]
        dtype = str(self._value_type)
        return BareCall(self._method.name, layout, dtype, self._state, form, parameters)

    def _as(self, name: str, kind: Any) -> Any:
        return self._context.cast(self._builder, self._values[name], self._types[name], kind)

    def _form(self) -> Any:
        plain = lib.XT_BARE_FLOAT32 if self._value_type == types.float32 else 0
        zig, inverse = _FORM(plain), _FORM(plain + lib.XT_BARE_INVERSE)
        method = self._types.get("method", types.none)
        if is_none(method):
            return zig
        if isinstance(method, types.StringLiteral):  # to NumPy, any other name means inversion
            return zig if method.literal_value == "zig" else inverse
        is_zig = self._context.compile_internal(
            self._builder, _is_zig, types.boolean(method), [self._values["method"]]
        )
        return self._builder.select(is_zig, zig, inverse)

    def _bounds(self, count: Any, release: Any) -> list[Any]:
        """Return the least and the greatest value of `integers`, or raise ValueError."""
        builder, kind = self._builder, self._value_type

        def wide(name: str) -> Any:
            is_signed = getattr(self._types[name], "signed", False)
            return (builder.sext if is_signed else builder.zext)(self._values[name], _WIDE)

        has_high = not is_none(self._types["high"])
        least, high = (wide("low"), wide("high")) if has_high else (_WIDE(0), wide("low"))
        greatest = builder.sub(high, _WIDE(1))
        if not is_none(self._types["endpoint"]):
            greatest = builder.select(self._as("endpoint", types.boolean), high, greatest)
        lowest, highest = (0, 1) if kind == types.boolean else (kind.minval, kind.maxval)
        for smaller, larger, message in (
            (_WIDE(lowest), least, f"low is out of bounds for {kind}"),
            (greatest, _WIDE(highest), f"high is out of bounds for {kind}"),
            (least, greatest, "low and high leave no value to draw"),
        ):
            # NumPy does not look at the bounds of an empty draw.
            is_bad = builder.icmp_signed(">", smaller, larger)
            with cgutils.if_unlikely(
                builder, builder.and_(is_bad, cgutils.is_true(builder, count))
            ):
                if release:
                    release()
                emit_raise(self._context, builder, ValueError, message)
        return [builder.trunc(least, WORD), builder.trunc(greatest, WORD)]


def _is_zig(method: str) -> bool:
    return method == "zig"


def _add(method: FastMethod) -> None:
    @lower_builtin(method, GeneratorType, types.VarArg(types.Any))
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _Draw(method, context, builder, signature, arguments).emit()


for _method in METHODS.values():
    _add(_method)
