"""Copies of a generator's state and of tensors, on which `--verify` has PyTorch repeat a call."""

import contextlib
import zlib
from collections.abc import Iterator
from typing import Any

import torch

from ..._binding.methods import FastMethod
from . import layout


def snapshot(generator: Any, method: FastMethod) -> bytes | None:
    with layout.undisturbed():
        return layout.state_of(generator) if generator.device.type == "cpu" else None


@contextlib.contextmanager
def twin(cls: Any, state: bytes) -> Iterator[Any]:
    generator = cls()
    with layout.undisturbed():
        layout.set_state(generator, state)
    yield generator


def shown(state: bytes) -> str:
    return f"words with the checksum {zlib.crc32(state):08x}"


def only_moves_items(method: FastMethod, argument: str) -> bool:
    return False


def copy_of_tensor(tensor: torch.Tensor) -> torch.Tensor:
    """A dense tensor keeps its order in memory."""
    with layout.undisturbed(), torch.no_grad():
        return tensor.clone()


def same_tensors(first: torch.Tensor, second: torch.Tensor) -> bool:
    with layout.undisturbed():
        return bytes(layout.memory_of(first)) == bytes(layout.memory_of(second))


def first_difference(first: torch.Tensor, second: torch.Tensor) -> tuple[str, Any, Any]:
    with layout.undisturbed():
        pairs = zip(first.flatten().tolist(), second.flatten().tolist(), strict=True)
    unequal = ((f" at item {i}", a, b) for i, (a, b) in enumerate(pairs) if repr(a) != repr(b))
    return next(unequal, ("", first, second))
