"""Runs the same code on PyTorch alone and under install(torch=True)."""

import warnings
from typing import NamedTuple

import pytest

import xotwist as xt
from xotwist._binding import native

torch = pytest.importorskip("torch")
if not hasattr(torch.library, "get_kernel"):
    pytest.skip("this PyTorch is left alone", allow_module_level=True)

FLOATS = [torch.float32, torch.float64, torch.bfloat16, torch.float16]
COMMON = [*FLOATS, torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
UNSIGNED = [torch.uint16, torch.uint32, torch.uint64]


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
        before = native.passed_on()
        found = outcome(work, seed)
        passed_on = native.passed_on() - before
    is_same = found == expected  # pytest would take minutes to show a difference
    assert is_same, str((found, expected))[:600]
    if fast is not None:
        assert any(row.method.startswith("torch.") for row in report.rows)
        assert bool(passed_on) != fast, report
    return found[0]
