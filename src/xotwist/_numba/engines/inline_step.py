"""xoshiro256**'s step, written out so that a loop can keep the state in registers.

A call into C for each word would take longer than the word.
"""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from .representation import engine_type, state_field

WORD = ir.IntType(64)


def load_state(context: Any, builder: Any, engine: Any) -> Any:
    """Return the pointer to an engine's xt_xoshiro."""
    state = builder.load(state_field(context, builder, engine))
    state.set_metadata("alias.scope", _state_pointers(builder.module))
    return state


def _state_pointers(module: Any) -> Any:
    """Return the scope that tells LLVM that writing the words cannot move them."""
    domain = module.add_metadata(["xotwist"])
    return module.add_metadata([module.add_metadata(["xotwist state pointers", domain])])


class Step:
    """`word` is the state's next. It stays so until `take`."""

    def __init__(self, builder: Any, state: Any) -> None:
        self._builder = builder
        words = builder.bitcast(state, WORD.as_pointer())
        self._places = [builder.gep(words, [WORD(i)]) for i in range(4)]
        self._words = [builder.load(place) for place in self._places]
        self.word = builder.mul(self._rotated(builder.mul(self._words[1], WORD(5)), 7), WORD(9))

    def take(self) -> Any:
        builder = self._builder
        s0, s1, s2, s3 = self._words
        s2, s3 = builder.xor(s2, s0), builder.xor(s3, s1)
        stepped = (
            builder.xor(s0, s3),
            builder.xor(s1, s2),
            builder.xor(s2, builder.shl(s1, WORD(17))),
            self._rotated(s3, 45),
        )
        for word, place in zip(stepped, self._places, strict=True):
            builder.store(word, place).set_metadata("noalias", _state_pointers(builder.module))
        return self.word

    def _rotated(self, word: Any, bits: int) -> Any:
        builder = self._builder
        return builder.or_(builder.shl(word, WORD(bits)), builder.lshr(word, WORD(64 - bits)))


@intrinsic
def next_word(typing_context: Any, engine: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return Step(builder, load_state(context, builder, arguments[0])).take()

    return types.uint64(engine_type), generate
