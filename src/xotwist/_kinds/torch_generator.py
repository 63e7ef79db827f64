"""PyTorch's CPU generator, to and from a record."""

import struct
from types import ModuleType
from typing import Any

from .._engines.mt19937 import WORDS
from .._files import bit_generators, fields
from .._files.fields import Record
from .._signals import reraise_if_from_handler

try:
    import torch
except ImportError as error:
    reraise_if_from_handler(error)
    raise ImportError(
        f"this checkpoint holds a torch.Generator, and PyTorch cannot be imported: {error}",
        name="torch",
    ) from error

from .._hosts.torch import states

SHAREABLE = states.Generator

_SPARE32 = "spare_gaussian32"


def global_generator(module: ModuleType) -> Any:
    return torch._C.default_generator


def describe(generator: Any) -> Record:
    if generator.device.type != "cpu":
        raise TypeError(
            f"cannot save a torch.Generator of the device {generator.device}: only the CPU's "
            "has a state that xotwist knows; save its get_state().tolist()"
        )
    numbers = _numbers_of(generator)
    position = WORDS + 1 - numbers.left
    if position not in (WORDS, numbers.next):
        raise ValueError(
            "cannot save this torch.Generator: its state has two positions that differ"
        )
    return {
        "seed": fields.exact(numbers.seed, 64),
        "state": {"pos": position, "key": list(numbers.block)},
        **fields.describe_spare(numbers.spare),
        **fields.describe_spare(numbers.spare32, _SPARE32),
    }


def _numbers_of(generator: Any) -> states.Numbers:
    with states.undisturbed():
        numbers = states.unpacked(states.packed_state(generator))
    if numbers is None:
        raise ValueError(f"xotwist cannot read the state of PyTorch {torch.__version__}")
    return numbers


def source_of(generator: Any) -> Any:
    return generator


def restore_source(record: Record) -> Any:
    seed = fields.number(record, "seed", 64)
    words = bit_generators.restore_words(record, "MT19937")
    block, position = tuple(words["key"].tolist()), words["pos"]
    if position == 0:
        raise ValueError('"pos" must be at least 1, since PyTorch cannot start a block unread')
    spares = fields.spare(record), fields.spare(record, _SPARE32)
    if spares[1] is not None and not _is_float32(spares[1]):
        raise ValueError(f'"{_SPARE32}" must be a float32, not {spares[1].hex()}')

    generator = states.Generator().manual_seed(seed)
    # get_state() shows a newly seeded generator differently from one at the end of a block.
    is_new = _numbers_of(generator).block == block and position == WORDS
    numbers = states.Numbers(seed, WORDS + 1 - position, 0 if is_new else position, block, *spares)
    with states.undisturbed():
        states.set_packed_state(generator, states.packed(numbers))
    return generator


def _is_float32(value: float) -> bool:
    is_in_range = abs(value) <= torch.finfo(torch.float32).max
    return is_in_range and struct.unpack("f", struct.pack("f", value)) == (value,)


def restore(record: Record, source: Any) -> Any:
    return source
