"""Proves where a generator keeps its state and its mutex.

The layout is private. It is read on a throwaway generator before anything is written.
"""

import struct

import torch

from ..._binding import ffi, lib, native
from ..._binding.layouts import MismatchError, pointer_to
from .states import Generator, Numbers, packed, set_packed_state

_CPU = 0, -1  # a device's type and index


def address_of(generator: torch.Generator) -> object:
    return ffi.cast("void *", generator._cdata)


def prove() -> None:
    probe, block = Generator(), tuple(range(624))
    words = struct.pack("624I", *block)
    set_packed_state(probe, packed(Numbers(7, 620, 5, block, 0.25)))
    with_spare = native.read_torch_generator(probe._cdata)
    set_packed_state(probe, packed(Numbers(7, 620, 5, block, None, 0.5)))
    without = native.read_torch_generator(probe._cdata)
    start = *_CPU, 7, 620, 5, words
    if with_spare != (*start, True, 0.25) or without[:-1] != (*start, False):
        raise MismatchError("its generator's state is not where we read it")
    try:
        native.call_while_torch_is_locked(probe._cdata, probe.get_state)
    except RuntimeError:
        pass
    else:
        raise MismatchError("its generator's mutex is not where we take it")

    lib.xt_torch.generator_class = ffi.cast("void **", probe._cdata)[0]
    lib.xt_torch.default_generator = address_of(torch._C.default_generator)
    twins = [Generator() for _ in lib.xt_torch.twins]
    pointer_to(twins)
    lib.xt_torch.twins = list(map(address_of, twins))
