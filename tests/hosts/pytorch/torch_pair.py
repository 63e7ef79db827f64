"""Runs the same code on PyTorch alone and under install(torch=True)."""

import sys
import warnings
from typing import NamedTuple

import pytest

import xotwist as xt
from xotwist._accelerate import hosts

torch = pytest.importorskip("torch")
if sys.platform == "win32" or hosts.is_at_most(torch.__version__, (2, 8, 99)):
    pytest.skip("this PyTorch is left alone", allow_module_level=True)

FLOATS = [torch.float32, torch.float64, torch.bfloat16, torch.float16]
COMMON = [*FLOATS, torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
UNSIGNED = [torch.uint16, torch.uint32, torch.uint64]


# PyTorch 2.9 has other formulas for the 16-bit floats.
HAS_OLD_HALVES = hosts.is_at_most(torch.__version__, (2, 9, 99))


def is_excused(method, reason):
    is_of_halves = method in ("torch.uniform_", "torch.normal_") and "dtype" in reason
    return HAS_OLD_HALVES and is_of_halves


def calls_and_passed_on(work):
    """Return how often our kernels were entered, and how often they called PyTorch's."""
    with xt.profile() as report:
        work()
    rows = [row for row in report.rows if row.method.startswith("torch.")]
    return sum(row.calls for row in rows), sum(row.passed_on for row in rows)


class Raised(NamedTuple):
    kind: type
    message: str


def frozen(value):
    if isinstance(value, tuple | list):
        return [frozen(item) for item in value]
    if not isinstance(value, torch.Tensor):
        return value
    bits = b"" if value.is_meta else bits_of(value)
    return type(value), value.dtype, value.shape, value.stride(), value.requires_grad, bits


def bits_of(tensor):
    plain = tensor.detach().resolve_neg().contiguous().flatten()
    return plain.clone().view(torch.uint8).numpy().tobytes() if plain.numel() else b""


def outcome(work, seed):
    torch.manual_seed(seed)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = frozen(work())
        except (RuntimeError, TypeError) as error:
            result = Raised(type(error), str(error))
    return result, [(w.category, str(w.message)) for w in caught], bits_of(torch.get_rng_state())


def compare(work, *, fast=True, seed=1, may_raise=False):
    """With `fast`, some call must take a fast path, and none be passed on. None asks neither."""
    expected = outcome(work, seed)
    assert may_raise or not isinstance(expected[0], Raised), expected[0]
    with xt.install(torch=True), xt.profile() as report:
        found = outcome(work, seed)
    is_same = found == expected  # pytest would take minutes to show a difference
    assert is_same, str((found, expected))[:600]
    rows = [row for row in report.rows if row.method.startswith("torch.")]
    reasons = [(row.method, reason.text) for row in rows for reason in row.reasons]
    if fast:
        assert rows and all(is_excused(*reason) for reason in reasons), report
    elif fast is not None:  # PyTorch raises most errors before it calls a kernel
        assert reasons or (not rows and isinstance(found[0], Raised)), report
    return found[0]
