"""PyTorch: our kernels in the place of its own, after their self-check."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import torch

from ..._accelerate.examples import crafted_block, examples_in
from ..._accelerate.host_class import HostClass
from ..._accelerate.hosts import is_at_most
from ..._accelerate.state import State
from ..._binding import lib, native
from ..._binding.layouts import MismatchError, lasting_text
from ..._binding.methods import FastMethod

if sys.platform not in ("linux", "darwin"):
    raise MismatchError("PyTorch's kernels can be replaced only on Linux and macOS")
if is_at_most(str(torch.__version__), (2, 8, 99)):
    raise MismatchError("PyTorch before 2.9 is not supported")

from . import layout, library, states
from .hooks import Hook
from .operators import OPERATORS

if TYPE_CHECKING:
    from ..._accelerate.self_check import Run

NEWEST_TESTED = (2, 16, 0)

# Neither is a multiple of the normals' group of 16.
VALUES, LONG_CHECK_VALUES = 1404, 30_006
SWEPT_CALLS = 100


class _Examples:
    """The names that the examples in operators.py use."""

    def __init__(self, count: int) -> None:
        self._count = count

    def t(self, dtype: torch.dtype, count: int = 0, transposed: bool = False) -> torch.Tensor:
        tensor = torch.empty(count or self._count, dtype=dtype, device="cpu")
        return tensor.view(6, -1).t() if transposed else tensor

    def chances(self, dtype: torch.dtype, count: int) -> torch.Tensor:
        return torch.linspace(0, 1, count, dtype=torch.float64, device="cpu").to(dtype)


class _Copy(State):
    def twin(self, cls: Any, old: Any = None) -> Any:
        generator = old or cls()
        states.set_packed_state(generator, self.words)
        return generator


class _Operators(HostClass):
    """No Python runs in a kernel. So each is checked when PyTorch is patched, not at its first
    use, and the C code counts and compares its calls for the profile and `--verify`.
    """

    def __init__(self, host: "_Torch") -> None:
        self.hooks = {row.name: Hook(stub, row) for stub, row in enumerate(OPERATORS)}
        calls = {row.name: row.call for row in OPERATORS}
        super().__init__(host, "torch", states.Generator, [*self.hooks.values()], calls)
        self._starts: dict[int, State] = {}

    def variant_of(self, method: FastMethod) -> int | None:
        with states.undisturbed():
            _, _, (arguments,) = next(self.runs(method, 0, False))
            self.hooks[method.name].find_slot(arguments()[0])
            return super().variant_of(method)

    def start_at(self, method: FastMethod, block: int) -> State:
        if block not in self._starts:  # PyTorch cannot start before the second word of a block
            numbers = states.Numbers(1, 624, 1, (0, *crafted_block(block)[:623]))
            self._starts[block] = _Copy(states.packed(numbers))
        return self._starts[block]

    def fingerprint(self, value: Any) -> object:
        return states.bytes_of(value)

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterator["Run"]:
        helpers = _Examples(LONG_CHECK_VALUES if is_long else VALUES)
        dtypes = list(library.DTYPES.values())
        # The second half of an operator's variants leaves the 16-bit floats to PyTorch.
        takes_halves = 2 * variant <= method.later_variants
        floats = dtypes[:4] if takes_halves else dtypes[:2] * 2
        names = library.DTYPES | {"t": helpers.t, "chances": helpers.chances}
        names |= {"bfloat": floats[2], "half": floats[3]}
        texts = method.examples.split(";")
        for text in texts:
            if "sweep(" not in text:  # one at a time, since most variants fail the first
                (example,) = examples_in(text, **names)
                yield example.text, 0, [example.arguments]
        swept = ";".join(text for text in texts if "sweep(" in text)
        for turn in range(10 if is_long else 0):
            names |= {"any_float": floats[turn % 4], "any_dtype": dtypes[turn]}
            for example in examples_in(swept, **names):
                points = range(turn, SWEPT_CALLS, 10)
                yield example.text, turn, [example.swept(point) for point in points]

    def patch(self) -> None:
        native.default_workers()  # Note now whether this is a child process: a kernel has no GIL.
        for name, hook in self.hooks.items():
            verdict = self.check(name)
            hook.switch_on(verdict if type(verdict) is int else None)

    def unpatch(self) -> None:
        for hook in self.hooks.values():
            hook.switch_off()


class _Torch:
    library = "PyTorch"
    version = str(torch.__version__)
    is_tested = is_at_most(version, NEWEST_TESTED)

    def __init__(self) -> None:
        self.operators = _Operators(self)
        self.patch, self.unpatch = self.operators.patch, self.operators.unpatch
        self.check = self.operators.check_every_method

    def state_of(self, generator: Any) -> State | None:
        return _Copy(states.packed_state(generator))


library.find_functions()
with states.undisturbed():
    layout.prove()
lib.xt_torch.release = lasting_text(f"{_Torch.library} {_Torch.version}")

HOST = _Torch()
