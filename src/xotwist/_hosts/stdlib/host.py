"""The descriptor of CPython's random: its own functions, its layout and its self-check."""

from __future__ import annotations

import _random
import math
import random
import sys
from _collections import deque  # type: ignore[import-not-found]
from types import FunctionType

from ..._accelerate.examples import crafted_block, examples_in
from ..._accelerate.host import Host, HostClass
from ..._accelerate.self_check import Comparison, withdrawals
from ..._binding import ffi, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..._accelerate.self_check import Run
    from ..._binding.methods import FastMethod, Function

# The last number of the newest release that the tests ran on, in each series of CPython 3.
NEWEST_TESTED = {11: 15, 12: 15, 13: 16, 14: 8, 15: 1}

CALLS_FROM_A_BLOCK = 60
LONG_CHECK_CALLS = 12_000  # shared among a method's examples
SWEPT_CALLS = 2000

# A test may have mocked `random.Random`, or a method, just when we are imported. So the class comes
# from the module's own generator, and a function counts only if the module defined it.
GLOBAL_GENERATOR: Any = random._inst
CPythonsRandom: Any = type(GLOBAL_GENERATOR)


def _own_functions() -> dict[str, Function]:
    bound = {name: getattr(value, "__func__", None) for name, value in vars(random).items()}
    defined = {
        name: function
        for name, function in (*bound.items(), *vars(CPythonsRandom).items())
        if type(function) is FunctionType
        and function.__globals__ is vars(random)
        and function.__name__ == name
    }
    helpers = {name: vars(_random.Random)[name] for name in ("random", "getrandbits")}
    return defined | helpers | {"_randbelow": defined["_randbelow_with_getrandbits"]}


def state_words(generator: _random.Random) -> Any:
    """Return the memory in which we expect the position, and then the 624 words."""
    return ffi.cast("uint32_t(*)[625]", id(generator) + object.__basicsize__)[0]


def _layout_fault() -> str | None:
    if _random.Random.__basicsize__ < object.__basicsize__ + 4 * 625:
        return "the object is too small"
    generator, block = _random.Random(0), crafted_block(0)
    generator.setstate((*block, 7))
    words = state_words(generator)
    if list(words) != [7, *block]:
        return "its state is not where we read it"
    words[0], words[624] = 9, 1
    if generator.getstate() != (*block[:-1], 1, 9):
        return "its state is not where we write it"
    return None


class _StdlibComparison(Comparison):
    def is_possible(self, method: FastMethod) -> bool:
        if fault := _layout_fault():
            withdrawals["the layout of random.Random"] = fault
        return not fault

    def new_generator(self) -> Any:
        return _Pristine(0)

    def restart(self, generator: Any, block: int) -> None:
        generator.setstate((*crafted_block(block), 0))
        generator.gauss_next = None

    def state(self, generator: Any) -> object:
        return generator.getstate(), generator.gauss_next

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterator[Run]:
        examples = examples_in(method.examples)
        for example in examples:
            if not example.sweeps:
                blocks = LONG_CHECK_CALLS // CALLS_FROM_A_BLOCK // len(examples) if is_long else 3
                for block in range(blocks):
                    yield example.text, block, [example.arguments] * CALLS_FROM_A_BLOCK
            elif is_long:
                yield example.text, 0, [example.swept(point) for point in range(SWEPT_CALLS)]


def _untested_release() -> str | None:
    major, minor, micro = sys.version_info[:3]
    return f"CPython {major}.{minor}.{micro}" if micro > NEWEST_TESTED.get(minor, -1) else None


native.set_random_class(CPythonsRandom, math, deque)
RANDOM = HostClass(
    "random.Random",
    CPythonsRandom,
    "stdlib",
    _own_functions(),
    _StdlibComparison,
    _untested_release,
)
HOST = Host(RANDOM)

_Pristine = type(
    "_Pristine",
    (_random.Random,),
    {name: RANDOM.functions[name] for name in ("_randbelow", *(m.name for m in RANDOM.methods))},
)
