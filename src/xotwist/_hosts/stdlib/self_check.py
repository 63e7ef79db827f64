"""The proof of _random.Random's layout, and the self-check of the methods of Random."""

from __future__ import annotations

import _random
import random

from ..._binding import ffi
from ..._binding.methods import FastMethod, family, original
from ..._binding.self_check import Comparison, crafted_block, examples, withdrawals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

METHODS = family("stdlib")
CALLS_OF_EACH_EXAMPLE = 60

# CPython's class as it is now. A later mock or install() reaches neither side of a comparison.
_Pristine = type(
    "_Pristine",
    (_random.Random,),
    {
        name: original(random.Random, name)
        for name in ("_randbelow", *(method.name for method in METHODS))
    },
)
_verdicts: dict[str, int | None] = {}


def state_words(generator: _random.Random) -> Any:
    """Return the memory in which we expect the position, and then the 624 words."""
    return ffi.cast("uint32_t(*)[625]", id(generator) + object.__basicsize__)[0]


def _layout_fault() -> str | None:
    if _random.Random.__basicsize__ < object.__basicsize__ + 4 * 625:
        return "the object is too small"
    generator, block = _random.Random(), crafted_block()
    generator.setstate((*block, 7))
    words = state_words(generator)
    if list(words) != [7, *block]:
        return "its state is not where we read it"
    words[0], words[624] = 9, 1
    if generator.getstate() != (*block[:-1], 1, 9):
        return "its state is not where we write it"
    return None


class _StdlibComparison(Comparison):
    def __init__(self) -> None:
        self.ours, self.hosts, self.start = _Pristine(0), _Pristine(0), (*crafted_block(), 0)

    def restart(self) -> None:
        for generator in (self.ours, self.hosts):
            generator.setstate(self.start)
            generator.gauss_next = None

    def state(self, generator: Any) -> object:
        return generator.getstate(), generator.gauss_next


def _verdict(method: FastMethod) -> int | None:
    if "layout" not in _verdicts:
        if fault := _layout_fault():
            withdrawals["the layout of random.Random"] = fault
        _verdicts["layout"] = None if fault else 0
    if _verdicts["layout"] is None:
        return None
    runs = [(text, [call] * CALLS_OF_EACH_EXAMPLE) for text, call in examples(method, {})]
    host = original(random.Random, method.name)
    return _StdlibComparison().verdict(f"random.Random.{method.name}", method, host, runs)


def check_of(method: FastMethod) -> Callable[[], int | None]:
    def check() -> int | None:
        if method.name not in _verdicts:
            _verdicts[method.name] = _verdict(method)
        return _verdicts[method.name]

    return check
