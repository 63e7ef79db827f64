"""The hook of one operator: where its kernel is swapped, and its trials by the self-check."""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch

from ..._binding import ffi, lib
from ..._binding.layouts import MismatchError, lasting_text
from ..._binding.methods import FastMethod
from . import library
from .layout import address_of
from .operators import Operator
from .states import Generator


class Hook(FastMethod):
    """To the self-check it is a fast method, which `bind` gives in any of its variants."""

    _on_trial: object = None  # kept, so that no generator of the program's gets its address

    def __init__(self, stub: int, operator: Operator) -> None:
        name, later_variants = operator.name, operator.variants - 1
        row: tuple[Any, ...] = name, [], None, operator.examples, later_variants, None, [], None
        super().__init__("torch", stub, row)
        self.operator, self._fields = operator, lib.xt_torch.hooks[stub]
        self._is_on = False

    def switch_on(self, variant: int | None) -> None:
        """A withdrawn operator is hooked too, so that a profile shows its calls."""
        self._fields.variant = lib.XT_TORCH_WITHDRAWN if variant is None else variant
        self._is_on = self._has_slot()
        lib.xt_swap_torch_kernel(self.index, self._is_on)

    def switch_off(self) -> None:
        self._is_on = False
        lib.xt_swap_torch_kernel(self.index, False)

    def _has_slot(self) -> bool:
        """The title is set last, so a search that was cut short counts for nothing."""
        return bool(self._fields.title)

    @contextlib.contextmanager
    def _trial(self, generator: torch.Generator, variant: int) -> Iterator[Any]:
        trial = lib.xt_torch.trial
        Hook._on_trial = generator
        try:
            trial.variant, trial.was_taken = variant, False
            trial.generator = address_of(generator)
            lib.xt_swap_torch_kernel(self.index, True)
            yield trial
        finally:
            trial.generator = ffi.NULL
            lib.xt_swap_torch_kernel(self.index, self._is_on)

    def bind(self, owner: type, host_class: object = None, **options: Any) -> Any:
        def fast(generator: torch.Generator, *args: Any) -> Any:
            with self._trial(generator, options["variant"]) as trial:
                result = self.operator.call(generator, *args)
                return result if trial.was_taken else fast

        return fast

    def find_slot(self, args: tuple[Any, ...]) -> None:
        """Find the variable that PyTorch calls through, by watching a call with these arguments."""
        fields, stub = self._fields, self.operator.stub
        if self._has_slot():
            return
        fields.variant, fields.cache = lib.XT_TORCH_WITHDRAWN, library.cache_of(stub)
        fault = f"this build does not export {stub} with the signature that we know"
        for slot in library.slots_of(stub, self.operator.parameters):
            fault = (
                f"{stub} does not call our kernel with the tensor and generator that it was given"
            )
            if not library.is_writable(slot):
                fault = f"the kernel of {stub} is in memory that cannot be written"
                break
            fields.own_kernel, fields.slot = slot[0], slot
            if self._is_called_through_slot(args):
                fields.title = lasting_text(f"torch.{self.name}")
                return
            fields.slot = ffi.NULL
        raise MismatchError(fault)

    def _is_called_through_slot(self, args: tuple[Any, ...]) -> bool:
        """Whether PyTorch calls our kernel, and that reads the tensor as Python does."""
        tensor, generator = args[0], Generator()
        with self._trial(generator, lib.XT_TORCH_WATCHING) as trial:
            seen = trial.seen
            seen.identity = ffi.cast("void *", tensor._cdata)
            self.operator.call(generator, *args)
        found = int(ffi.cast("size_t", seen.data)), seen.count, seen.dtype, seen.is_contiguous
        dtype = list(library.DTYPES.values()).index(tensor.dtype)
        return bool(trial.was_taken) and found == (tensor.data_ptr(), tensor.numel(), dtype, True)
