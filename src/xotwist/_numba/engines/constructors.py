"""stream, batch_rng, member and Xoshiro256 in compiled code."""

from typing import Any

from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload, register_jitable

from ..._engines.streams import batch_rng, fnv1a64, member, stream
from ..._engines.xoshiro256 import Xoshiro256
from .c_functions import c_function, emit_call
from .representation import unseeded_engine

_seed = c_function("seed")
_stream_seed = c_function("stream_seed")
_member_seed = c_function("member_seed")

_BYTES = types.Bytes | types.ByteArray
_NO_NAME = fnv1a64("")


def type_of_constructor(value: object) -> Any:
    return cpu_target.typing_context._lookup_global(value)


def _require_integers(**arguments: Any) -> None:
    for name, given in arguments.items():
        if not isinstance(given, types.Integer | types.Boolean):
            raise TypingError(f"{name} must be an integer in compiled code, not {given}")


@register_jitable
def _seeded(seed: Any) -> Any:
    engine = unseeded_engine()
    _seed(engine, seed)
    return engine


@intrinsic
def _hash_of(typing_context: Any, name: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        fields = context.make_helper(builder, name, arguments[0])
        data = builder.bitcast(fields.data, cgutils.voidptr_t)
        if isinstance(name, _BYTES):
            return emit_call(context, builder, "hash_bytes", [data, fields.nitems])
        text = [data, fields.length, builder.zext(fields.kind, cgutils.intp_t)]  # a kind is a width
        surrogate = emit_call(context, builder, "has_surrogate", text)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, surrogate)):
            complaint = "experiment has a surrogate, which UTF-8 cannot encode"
            context.call_conv.return_user_exc(builder, ValueError, (complaint,))
        return emit_call(context, builder, "hash_text", text)

    return types.uint64(name), generate


@overload(stream)
def _stream(base: Any, experiment: Any, condition: Any, trial: Any) -> Any:
    _require_integers(base=base, condition=condition, trial=trial)
    if isinstance(experiment, types.UnicodeCharSeq):  # an item of an array of strings

        def from_item(base: Any, experiment: Any, condition: Any, trial: Any) -> Any:
            return stream(base, str(experiment), condition, trial)

        return from_item
    if not isinstance(experiment, _BYTES | types.UnicodeType):
        raise TypingError(f"experiment must be a str or bytes, not {experiment}")

    def compiled(base: Any, experiment: Any, condition: Any, trial: Any) -> Any:
        if base < 0:
            raise ValueError("base must be from 0 to 2**64 - 1")
        if condition < 0:
            raise ValueError("condition must be from 0 to 2**64 - 1")
        if trial < 0:
            raise ValueError("trial must be from 0 to 2**64 - 1")
        return _seeded(_stream_seed(base, _hash_of(experiment), condition, trial))

    return compiled


@overload(batch_rng)
def _batch_rng(seed: Any, batch: Any) -> Any:
    _require_integers(seed=seed, batch=batch)

    def compiled(seed: Any, batch: Any) -> Any:
        if seed < 0:
            raise ValueError("seed must be from 0 to 2**64 - 1")
        if batch < 0:
            raise ValueError("batch must be from 0 to 2**64 - 1")
        return _seeded(_stream_seed(seed, _NO_NAME, 0, batch))

    return compiled


@overload(member)
def _member(seed: Any, index: Any) -> Any:
    _require_integers(seed=seed, index=index)

    def compiled(seed: Any, index: Any) -> Any:
        if seed < 0:
            raise ValueError("seed must be from 0 to 2**64 - 1")
        if index < 0:
            raise ValueError("index must be from 0 to 2**64 - 1")
        return _seeded(_member_seed(seed, index))

    return compiled


@overload(Xoshiro256)
def _xoshiro256(seed: Any = None) -> Any:
    _require_integers(seed=seed)

    def compiled(seed: Any = None) -> Any:
        if seed < 0:
            raise ValueError("seed must be at least 0")
        return _seeded(types.uint64(seed))

    return compiled
