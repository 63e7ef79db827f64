"""The descriptor of PyTorch: its own kernels, the hook in its dispatcher, and the self-check."""

import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import torch

from ..._accelerate.examples import crafted_block, examples_in
from ..._accelerate.host import Host, HostClass, release_if_newer
from ..._accelerate.self_check import Comparison, MismatchError, withdrawals
from ..._binding import native
from ..._binding.methods import FastMethod, family

if not hasattr(getattr(torch, "library", None), "get_kernel"):
    raise MismatchError("PyTorch before 2.9 cannot hand a call back to its own kernel")

from . import layout

if TYPE_CHECKING:
    from ..._accelerate.self_check import Run
    from ..._binding.methods import Function

NEWEST_TESTED = (2, 16, 0)

# Neither is a multiple of the normals' group of 16.
VALUES, LONG_CHECK_VALUES = 1404, 300_006
SWEPT_CALLS = 300


class _Examples:
    """The names that the examples in csrc/python/hosts/torch/operators.c use."""

    def __init__(self, count: int) -> None:
        self._count = count

    def t(self, dtype: torch.dtype, count: int = 0, turned: bool = False) -> torch.Tensor:
        tensor = torch.empty(count or self._count, dtype=dtype, device="cpu")
        return tensor.view(6, -1).t() if turned else tensor

    def chances(self, dtype: torch.dtype, count: int = 0) -> torch.Tensor:
        evenly = torch.linspace(0, 1, count or self._count, dtype=torch.float64, device="cpu")
        return evenly.to(dtype)


class _TorchComparison(Comparison):
    def is_possible(self, method: FastMethod) -> bool:
        return True  # or this module could not have been imported

    def variant_of(self, method: FastMethod) -> int | None:
        with layout.undisturbed():
            return super().variant_of(method)

    def new_generator(self) -> Any:
        return layout.Generator()

    def restart(self, generator: Any, block: int) -> None:
        layout.set_state(generator, layout.with_block(_FRESH_STATE, crafted_block(block)))

    def state(self, generator: Any) -> object:
        return layout.state_of(generator)

    def fingerprint(self, value: Any) -> object:
        return bytes(layout.memory_of(value))

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterator["Run"]:
        helpers = _Examples(LONG_CHECK_VALUES if is_long else VALUES)
        dtypes = list(layout.DTYPES.values())
        takes_halves = 2 * variant <= method.later_variants
        floats = dtypes[:4] if takes_halves else dtypes[:2] * 2
        names = layout.DTYPES | {"t": helpers.t, "chances": helpers.chances}
        names |= {"bfloat": floats[2], "half": floats[3]}
        for example in examples_in(method.examples, **names):
            if not example.sweeps:
                yield example.text, 0, [example.arguments]
        for turn in range(10 if is_long else 0):
            names |= {"any_float": floats[turn % 4], "any_dtype": dtypes[turn]}
            for example in examples_in(method.examples, **names):
                if example.sweeps:
                    points = range(turn, SWEPT_CALLS, 10)
                    yield example.text, turn, [example.swept(point) for point in points]


class _Operators(HostClass):
    """Its methods are registered with the dispatcher, in front of PyTorch's CPU kernels."""

    _library: torch.library.Library | None = None

    def name_of(self, owner: type) -> str:
        return "torch"

    def patch(self) -> None:
        if self._library:
            return
        self._library = torch.library.Library("aten", "IMPL")
        for method in self.methods:
            if _key_of(method) in _python_kernels:
                withdrawals[f"torch.{method.name}"] = "the program has a kernel of its own for it"
                continue
            if method not in self._patches:
                binding = self.bind(method, self.cls)
                self._patches[method] = native.as_torch_kernel(binding, torch.default_generator)
            with warnings.catch_warnings(action="ignore"):  # of the override
                self._library.impl(method.name, self._patches[method], "CPU")
            _python_kernels.discard(_key_of(method))  # or the program could not add its own

    def unpatch(self) -> None:
        if self._library:
            getattr(self._library, "_op_impls", set()).clear()  # those may be the program's by now
        self._library = None  # which takes its kernels out


def _key_of(method: FastMethod) -> str:
    return f"aten/{method.name}/CPU"


def _own_kernels() -> dict[str, "Function"]:
    keys = torch.DispatchKeySet(torch.DispatchKey.CPU)
    return {
        method.name: native.as_torch_method(
            torch.library.get_kernel(f"aten::{method.name}", "CPU").call_boxed,
            torch.default_generator,
            keys,
        )
        for method in family("torch")
    }


def _untested_release() -> str | None:
    return release_if_newer("PyTorch", torch.__version__, NEWEST_TESTED)


# PyTorch's list of the kernels that Python code has registered.
_python_kernels: set[str] = getattr(torch.library, "_impls", set())

with layout.undisturbed():
    layout.prove()
    _FRESH_STATE = layout.state_of(layout.Generator())

OPERATORS = _Operators(
    "torch", layout.Generator, "torch", _own_kernels(), _TorchComparison, _untested_release
)
HOST = Host(OPERATORS)
