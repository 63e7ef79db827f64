"""The descriptor of CPython's random: its own functions, its layout and its self-check."""

from __future__ import annotations

import _random
import math
import random
from _collections import deque  # type: ignore[import-not-found]
from types import FunctionType

from ..._binding import ffi, native
from ..._binding.host import Host, HostClass
from ..._binding.self_check import Comparison, crafted_block, examples, withdrawals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..._binding.methods import FastMethod, Function
    from ..._binding.self_check import Run

CALLS_OF_EACH_EXAMPLE = 60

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
    generator, block = _random.Random(0), crafted_block()
    generator.setstate((*block, 7))
    words = state_words(generator)
    if list(words) != [7, *block]:
        return "its state is not where we read it"
    words[0], words[624] = 9, 1
    if generator.getstate() != (*block[:-1], 1, 9):
        return "its state is not where we write it"
    return None


class _StdlibComparison(Comparison):
    def __init__(self, host: HostClass) -> None:
        super().__init__(host)
        self._start = (*crafted_block(), 0)

    def is_possible(self, method: FastMethod) -> bool:
        if fault := _layout_fault():
            withdrawals["the layout of random.Random"] = fault
        return not fault

    def new_generator(self) -> Any:
        return _Pristine(0)

    def restart(self, generator: Any) -> None:
        generator.setstate(self._start)
        generator.gauss_next = None

    def state(self, generator: Any) -> object:
        return generator.getstate(), generator.gauss_next

    def runs(self, method: FastMethod) -> Iterator[Run]:
        return ((text, [call] * CALLS_OF_EACH_EXAMPLE) for text, call in examples(method))


native.set_random_class(CPythonsRandom, math, deque)
RANDOM = HostClass("random.Random", CPythonsRandom, "stdlib", _own_functions(), _StdlibComparison)
HOST = Host(RANDOM)

_Pristine = type(
    "_Pristine",
    (_random.Random,),
    {name: RANDOM.functions[name] for name in ("_randbelow", *(m.name for m in RANDOM.methods))},
)
