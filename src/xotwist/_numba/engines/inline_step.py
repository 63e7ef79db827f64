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
    domain = module.add_metadata(["xotwist"])
    return module.add_metadata([module.add_metadata(["xotwist state pointers", domain])])


def keeps_state_pointers(instruction: Any) -> None:
    """Tell LLVM that a store or a call moves no engine's state."""
    instruction.set_metadata("noalias", _state_pointers(instruction.module))


def _places(builder: Any, state: Any) -> list[Any]:
    words = builder.bitcast(state, WORD.as_pointer())
    return [builder.gep(words, [WORD(i)]) for i in range(4)]


def load_words(builder: Any, state: Any) -> list[Any]:
    return [builder.load(place) for place in _places(builder, state)]


def store_words(builder: Any, state: Any, words: list[Any]) -> None:
    for word, place in zip(words, _places(builder, state), strict=True):
        keeps_state_pointers(builder.store(word, place))


def step(builder: Any, words: list[Any]) -> tuple[Any, list[Any]]:
    """Return the output of a state's words, and the words that follow them."""

    def rotated(word: Any, bits: int) -> Any:
        return builder.or_(builder.shl(word, WORD(bits)), builder.lshr(word, WORD(64 - bits)))

    s0, s1, s2, s3 = words
    s2, s3 = builder.xor(s2, s0), builder.xor(s3, s1)
    stepped = [
        builder.xor(s0, s3),
        builder.xor(s1, s2),
        builder.xor(s2, builder.shl(s1, WORD(17))),
        rotated(s3, 45),
    ]
    return builder.mul(rotated(builder.mul(s1, WORD(5)), 7), WORD(9)), stepped


@intrinsic
def next_word(typing_context: Any, engine: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        state = load_state(context, builder, arguments[0])
        word, stepped = step(builder, load_words(builder, state))
        store_words(builder, state, stepped)
        return word

    return types.uint64(engine_type), generate
