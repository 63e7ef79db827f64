"""A CPU generator's state, as the numbers that get_state() packs into bytes."""

import contextlib
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch

from ..._binding import ffi

Generator = type(torch._C.default_generator)  # a test may have mocked the usual name

# The seed, `left`, whether it is seeded, `next`, the block, and each spare normal with its flag.
_PACKED = struct.Struct("@QiiQ624Q8xd8xi4xf?3x")


class Numbers(NamedTuple):
    seed: int
    left: int  # one more than the unread words of the block
    next: int  # the words that were read. A new generator has 0 here, and none unread.
    block: tuple[int, ...]
    spare: float | None = None
    spare32: float | None = None


@contextlib.contextmanager
def undisturbed() -> Iterator[None]:
    """Keep our own tensors from the program's modes, transforms and profiler."""
    is_profiled = torch._C._autograd._profiler_enabled()
    with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
        try:
            if is_profiled:
                torch._C._autograd._enable_record_function(False)
            with torch._C._DisableFuncTorch():
                yield
        finally:
            if is_profiled:
                torch._C._autograd._enable_record_function(True)


def bytes_of(tensor: torch.Tensor) -> bytes:
    """The tensor must be dense."""
    size = tensor.numel() * tensor.element_size()
    return bytes(ffi.buffer(ffi.cast("char *", tensor.data_ptr()), size))


def packed_state(generator: Any) -> bytes:
    return bytes_of(Generator.get_state(generator))


def set_packed_state(generator: Any, state: bytes) -> None:
    Generator.set_state(generator, torch.frombuffer(bytearray(state), dtype=torch.uint8))


def unpacked(state: bytes) -> Numbers | None:
    """Return None for a release that packs it in another way."""
    if len(state) != _PACKED.size:
        return None
    seed, left, _, read, *block, spare, has_spare, spare32, has_spare32 = _PACKED.unpack(state)
    spares = spare if has_spare else None, spare32 if has_spare32 else None
    numbers = Numbers(seed, left, read, tuple(block), *spares)
    return numbers if packed(numbers) == state else None


def packed(numbers: Numbers) -> bytes:
    seed, left, read, block, *spares = numbers
    flagged = [part for spare in spares for part in ((0, 0) if spare is None else (spare, 1))]
    return _PACKED.pack(seed, left, 1, read, *block, *flagged)
