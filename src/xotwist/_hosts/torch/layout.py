"""Proves where a generator keeps its state and its mutex, and tells the C code of tensors.

The layout is private. It is read on a throwaway generator before anything is written.
"""

import contextlib
import struct
import sys
from collections.abc import Iterator

import torch

from ..._binding import ffi, native
from ..._binding.layouts import MismatchError

# In the order of csrc/samplers/torch/dtypes.h.
DTYPES = {
    name: getattr(torch, name)
    for name in (
        *("float32", "float64", "bfloat16", "float16", "bool", "uint8"),
        *("int8", "int16", "int32", "int64", "uint16", "uint32", "uint64"),
    )
}
Generator = type(torch.default_generator)  # a test may have mocked the usual name
TENSOR_CLASSES = torch._tensor.Tensor, torch.nn.parameter.Parameter

# The start of get_state(): the seed, `left`, whether it is seeded, `next`, and the block.
STATE = struct.Struct("QiiQ624Q")


@contextlib.contextmanager
def undisturbed() -> Iterator[None]:
    """Keep the program's modes, such as a default device or fake tensors, from our own tensors."""
    with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
        yield


def memory_of(tensor: torch.Tensor) -> memoryview:
    """The tensor must be dense, and outlive the view."""
    size = tensor.numel() * tensor.element_size()
    return memoryview(ffi.buffer(ffi.cast("char *", tensor.data_ptr()), size))


def state_of(generator: torch.Generator) -> bytes:
    state = generator.get_state()
    return bytes(memory_of(state))


def set_state(generator: torch.Generator, state: bytes | bytearray) -> None:
    generator.set_state(torch.frombuffer(bytearray(state), dtype=torch.uint8))


def with_block(state: bytes, block: list[int]) -> bytearray:
    """Return the state with this block in it. PyTorch cannot start before its second word."""
    changed = bytearray(state)
    STATE.pack_into(changed, 0, 1, 624, 1, 1, 0, *block[:623])
    return changed


def prove() -> None:
    if sys.platform == "win32":
        raise MismatchError("on Windows, PyTorch's generator has a mutex that we cannot take")
    probe = Generator()
    set_state(probe, with_block(state_of(probe), list(range(1, 624))))
    if native.read_torch_generator(probe) != (1, 624, 1, struct.pack("624I", *range(624))):
        raise MismatchError("its generator's state is not where we read it")
    try:
        native.call_while_torch_is_locked(probe, probe.get_state)
    except RuntimeError:
        pass
    else:
        raise MismatchError("its generator's mutex is not where we take it")
    tensor = torch._C.TensorBase
    accessors = tensor.dtype.__get__, tensor.numel, tensor.data_ptr, tensor.is_contiguous
    native.describe_tensors(
        (
            *TENSOR_CLASSES,
            tuple(DTYPES.values()),
            *accessors,
            tensor.size,
            tensor.stride,
            tensor.dim,
        )
    )
    native.recognise_torch_generator(probe, torch.get_num_threads)
