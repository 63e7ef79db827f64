"""Finds what libtorch_cpu exports: the functions that read a tensor, and each kernel's variable."""

import os
import sys
from collections.abc import Iterator
from typing import Any

import torch

from ..._binding import ffi, lib
from ..._binding.layouts import MismatchError
from ..._signals import reraise_if_from_handler

# In the order of csrc/samplers/torch/dtypes.h.
DTYPES = {
    name: getattr(torch, name)
    for name in (
        *("float32", "float64", "bfloat16", "float16", "bool", "uint8"),
        *("int8", "int16", "int32", "int64", "uint16", "uint32", "uint64"),
    )
}

# A stub has a variable for each set of instructions, and PyTorch uses one of them.
_INSTRUCTION_SETS = ("DEFAULT", "AVX2", "AVX512", "SVE256", "SVE128")

# How the C++ types are spelt in a name, with libstdc++ and with Apple's libc++.
SPELLINGS = {
    "linux": {"int64": "l", "uint64": "m", "generator": "St8optionalINS_9GeneratorEE"},
    "darwin": {"int64": "x", "uint64": "y", "generator": "NSt3__18optionalINS_9GeneratorEEE"},
}

# For each field of xt_torch_functions, the names that will do.
_SHIMS = "get_dtype get_device_type get_numel get_storage_size get_dim get_sizes get_strides"
FUNCTIONS = {
    "output_of": ["_ZN2at14TensorIterator16maybe_get_outputE{int64}"],
    "get_num_threads": ["_ZN2at15get_num_threadsEv"],
    "get_const_data_ptr": ["torch_get_const_data_ptr", "aoti_torch_get_data_ptr"],
    **{name: [f"aoti_torch_{name}"] for name in (*_SHIMS.split(), "is_contiguous", "get_data_ptr")},
}


def _find(name: str) -> Any:
    spelt = name.format_map(SPELLINGS[sys.platform])
    return lib.xt_find_torch_symbol(os.fsencode(torch._C.__file__), spelt.encode())


def _function(c_type: Any, *names: str) -> Any:
    for name in names:
        if address := _find(name):
            return ffi.cast(c_type, address)
    raise MismatchError(f"this build does not export {name.format_map(SPELLINGS[sys.platform])}")


def _code(name: str) -> int:
    return int(_function("int32_t (*)(void)", f"aoti_torch_{name}")())


def find_functions() -> None:
    call = lib.xt_torch.call
    for field, names in FUNCTIONS.items():
        setattr(call, field, _function(ffi.typeof(getattr(call, field)), *names))
    places = {_code(f"dtype_{name}"): place for place, name in enumerate(DTYPES)}
    codes = range(len(lib.xt_torch.dtype_by_code))
    lib.xt_torch.dtype_by_code = [places.get(code, len(DTYPES)) for code in codes]
    lib.xt_torch.cpu_code = _code("device_type_cpu")


def _with_length(name: str) -> str:
    return f"{len(name)}{name}"


def slot_name(stub: str, parameters: str, instructions: str) -> str:
    """Return the mangled name. It has the kernel's signature, so a changed one is not found."""
    tag = _with_length(f"{stub}_DECLARE_DISPATCH_type")
    kernel = f"PFv{parameters}{{generator}}E"
    return f"_ZN2at6native12DispatchStubI{kernel}NS0_{tag}EE{_with_length(instructions)}E"


def slots_of(stub: str, parameters: str) -> Iterator[Any]:
    """Yield each variable that holds a kernel of the stub."""
    for instructions in _INSTRUCTION_SETS:
        slot = ffi.cast("void **", _find(slot_name(stub, parameters, instructions)))
        if slot and slot[0]:
            yield slot


def cache_of(stub: str) -> Any:
    """Return the stub's first word. It is meant to cache the kernel, but no known release does."""
    return ffi.cast("void **", _find(f"_ZN2at6native{_with_length(stub)}E"))


def is_writable(slot: Any) -> bool:
    """Have the system write the same bytes there. It gives an error where a store would crash."""
    memory = ffi.buffer(slot)
    reader, writer = os.pipe()
    try:
        os.write(writer, memory)
        try:
            return os.readv(reader, [memory]) == len(memory)
        except OSError as error:
            reraise_if_from_handler(error)
            return False
    finally:
        os.close(reader)
        os.close(writer)
