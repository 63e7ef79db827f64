"""PyTorch: its own kernels, the hook in its dispatcher, and the self-check."""

import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import torch

from ..._accelerate.examples import crafted_block, examples_in
from ..._accelerate.host_class import HostClass
from ..._accelerate.hosts import is_at_most
from ..._accelerate.self_check import withdrawals
from ..._accelerate.state import State
from ..._binding import native
from ..._binding.layouts import MismatchError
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


class _Copy(State):
    def twin(self, cls: Any, old: Any = None) -> Any:
        generator = old or cls()
        with layout.undisturbed():
            layout.set_state(generator, self.words)
        return generator


class _Operators(HostClass):
    """Its methods are registered with the dispatcher, in front of PyTorch's CPU kernels."""

    _library: torch.library.Library | None = None
    value_types = layout.TENSOR_CLASSES

    def variant_of(self, method: FastMethod) -> int | None:
        with layout.undisturbed():
            return super().variant_of(method)

    def start_at(self, method: FastMethod, block: int) -> State:
        return _Copy(layout.with_block(_FRESH_STATE, crafted_block(block)))

    def fingerprint(self, value: Any) -> object:
        with layout.undisturbed():
            return bytes(layout.memory_of(value))

    def copy_of(self, value: Any) -> Any:
        """A dense tensor keeps its order in memory."""
        with layout.undisturbed(), torch.no_grad():
            return value.clone()

    def items_of(self, value: Any) -> list[Any]:
        with layout.undisturbed():
            return list(value.flatten().tolist())

    def described(self, value: Any) -> str:
        return f"a tensor of {value.dtype} with shape {tuple(value.shape)}"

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

    def name_of(self, owner: type) -> str:
        return "torch"

    def patch(self) -> None:
        if self._library:
            return
        self._library = torch.library.Library("aten", "IMPL")
        for method in self.methods.values():
            if _key_of(method) in _python_kernels:
                withdrawals[f"torch.{method.name}"] = "the program has a kernel of its own for it"
                continue
            if method.name not in self._bindings:
                self._bindings[method.name] = self.bind(method, self.cls)
            kernel = native.as_torch_kernel(self._bindings[method.name], torch.default_generator)
            with warnings.catch_warnings(action="ignore"):  # of the override
                self._library.impl(method.name, kernel, "CPU")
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


class _Torch:
    library = "PyTorch"
    version = str(torch.__version__)
    is_tested = is_at_most(version, NEWEST_TESTED)

    def __init__(self) -> None:
        self.operators = _Operators(
            self, "torch", layout.Generator, family("torch"), _own_kernels()
        )
        self.patch, self.unpatch = self.operators.patch, self.operators.unpatch
        self.check = self.operators.check_every_method

    def state_of(self, generator: Any) -> State | None:
        with layout.undisturbed():
            return _Copy(layout.state_of(generator)) if generator.device.type == "cpu" else None


# PyTorch's list of the kernels that Python code has registered.
_python_kernels: set[str] = getattr(torch.library, "_impls", set())

with layout.undisturbed():
    layout.prove()
    _FRESH_STATE = layout.state_of(layout.Generator())

HOST = _Torch()
