"""xoshiro256**'s step, written out so that a loop can keep the state in registers.

A call into C for each word would take longer than the word.
"""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from .representation import engine_type, state_field

_WORD = ir.IntType(64)


@intrinsic
def next_word(typing_context: Any, engine: Any) -> Any:
    return types.uint64(engine_type), _generate


def _generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    def rotated(word: Any, bits: int) -> Any:
        return builder.or_(builder.shl(word, _WORD(bits)), builder.lshr(word, _WORD(64 - bits)))

    # Tells LLVM that writing the words cannot move them.
    module = builder.module
    domain = module.add_metadata(["xotwist"])
    pointers = module.add_metadata([module.add_metadata(["xotwist state pointers", domain])])
    state = builder.load(state_field(context, builder, arguments[0]))
    words = builder.bitcast(state, _WORD.as_pointer())
    places = [builder.gep(words, [_WORD(i)]) for i in range(4)]
    s0, s1, s2, s3 = (builder.load(place) for place in places)
    s2, s3 = builder.xor(s2, s0), builder.xor(s3, s1)
    stepped = (
        builder.xor(s0, s3),
        builder.xor(s1, s2),
        builder.xor(s2, builder.shl(s1, _WORD(17))),
        rotated(s3, 45),
    )
    for word, place in zip(stepped, places, strict=True):
        builder.store(word, place).set_metadata("noalias", pointers)
    state.set_metadata("alias.scope", pointers)
    return builder.mul(rotated(builder.mul(s1, _WORD(5)), 7), _WORD(9))
