"""CPython's random: its own functions, and their self-check."""

from __future__ import annotations

import math
import sys
from _collections import deque  # type: ignore[import-not-found]

from ..._accelerate.examples import examples_in
from ..._accelerate.host_class import HostClass
from ..._accelerate.self_check import withdrawals
from ..._binding import lib
from ..._binding.basic_types import FunctionType
from ..._binding.layouts import pointer_to
from ..._binding.methods import family
from .states import BuiltInRandom, crafted_state, layout_fault, live_state_of, state_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..._accelerate.self_check import Run
    from ..._accelerate.state import LiveState, State
    from ..._binding.methods import FastMethod, Function

# The last number of the newest release that the tests ran on, in each series of CPython 3.
NEWEST_TESTED = {11: 15, 12: 15, 13: 16, 14: 8, 15: 1}

CALLS_FROM_A_BLOCK = 60
LONG_CHECK_CALLS = 12_000  # shared among a method's examples
SWEPT_CALLS = 2000


def _own_functions(cls: type, module_names: dict[str, Any]) -> dict[str, Function]:
    """A test may have mocked a method, so a function counts only if the module defined it."""
    bound = {name: getattr(value, "__func__", None) for name, value in module_names.items()}
    defined = {
        name: function
        for name, function in (*bound.items(), *vars(cls).items())
        if type(function) is FunctionType
        and function.__globals__ is module_names
        and function.__name__ == name
    }
    helpers = {name: vars(cls.__mro__[1])[name] for name in ("random", "getrandbits")}
    return defined | helpers | {"_randbelow": defined["_randbelow_with_getrandbits"]}


class RandomClass(HostClass):
    def __init__(self, host: _Stdlib, module_names: dict[str, Any]) -> None:
        self.global_generator = module_names["_inst"]
        cls = type(self.global_generator)  # a test may have mocked the name `Random`
        if cls.__mro__[1].__basicsize__ != BuiltInRandom.__basicsize__:
            raise TypeError("its Random is not CPython's")
        super().__init__(
            host, "random.Random", cls, family("stdlib"), _own_functions(cls, module_names)
        )
        own = {name: self.functions[name] for name in ("_randbelow", *self.methods)}
        self.checked_class = type("Pristine", (cls.__mro__[1],), own)
        lib.xt_random_layout.cls = pointer_to(cls)

    def variant_of(self, method: FastMethod) -> int | None:
        if fault := layout_fault():
            withdrawals["the layout of random.Random"] = fault
            return None
        return super().variant_of(method)

    def start_at(self, method: FastMethod, block: int) -> State:
        return crafted_state(block)

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterator[Run]:
        examples = examples_in(method.examples)
        for example in examples:
            if not example.sweeps:
                blocks = LONG_CHECK_CALLS // CALLS_FROM_A_BLOCK // len(examples) if is_long else 3
                for block in range(blocks):
                    yield example.text, block, [example.arguments] * CALLS_FROM_A_BLOCK
            elif is_long:
                yield example.text, 0, [example.swept(point) for point in range(SWEPT_CALLS)]

    def live_state_of(self, generator: Any) -> LiveState:
        return live_state_of(generator)

    def only_moves_items(self, method: FastMethod, argument: str) -> bool:
        return argument in ("population", "seq", "x")


class _Stdlib:
    library = "Python"
    version = "{}.{}.{}".format(*sys.version_info)
    is_tested = sys.version_info[2] <= NEWEST_TESTED.get(sys.version_info[1], -1)
    state_of = staticmethod(state_of)

    def __init__(self) -> None:
        self._classes: dict[type, RandomClass] = {}

    def current_class(self) -> RandomClass:
        """Each import or reload of `random` makes a new class, with new functions."""
        # We keep no module, or Python would empty it at exit while a destructor may still draw.
        module_names = vars(__import__("random"))
        cls = type(module_names["_inst"])
        if cls not in self._classes:
            self._classes[cls] = RandomClass(self, module_names)
        return self._classes[cls]

    def patch(self) -> None:
        self.current_class().patch()

    def unpatch(self) -> None:
        for cls in self._classes.values():
            cls.unpatch()

    def check(self) -> None:
        self.current_class().check_every_method()


lib.xt_random_layout.deque = pointer_to(deque)
lib.xt_random_layout.math = pointer_to(math)
HOST = _Stdlib()
