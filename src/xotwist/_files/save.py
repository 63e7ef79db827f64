"""Turns any generator into a saved file."""

import random
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.random import mtrand

from .. import mtwist, stdlib
from .. import random as our_numpy
from .._engines.base import Engine, Format
from .._engines.mt19937 import check_block
from .._engines.streams import Streams
from . import access, bit_generators, checkpoint, text_states
from .kinds import KINDS

Savable: TypeAlias = (
    np.random.BitGenerator
    | np.random.Generator
    | np.random.RandomState
    | random.Random
    | Streams
    | ModuleType
)


def save(file: access.File, rng: Savable, format: Format = "json") -> None:
    """Write a generator to a path, atomically, or to an open text file. See `xotwist.load`.

    `rng` is an engine, one of NumPy's bit generators, a Streams, or a Random, Generator or
    RandomState, ours or the host's. A module such as `random` stands for its global generator.
    What cannot be saved whole raises an error before the file is touched.

    "json" holds everything. "mtwist", "libstdc++" and "libc++" hold an MT19937's words alone.
    """
    as_text = text_states.is_text_format(format)
    generator = _global_generator(rng) if isinstance(rng, ModuleType) else rng
    kind = _kind_of(generator)
    if as_text:
        text_states.write(file, _twister_state(generator, kind, format), format)
    elif isinstance(generator, Engine):
        checkpoint.write_engine(file, generator._SAVED_NAME, *Engine.__getstate__(generator)[:2])
    else:
        record = {"kind": kind} | KINDS[kind].describe(generator)
        text = checkpoint.as_text(record)
        if kind != "Streams":  # whose states are always sound
            _check_readable(kind, record)
        access.write(file, text)


def _global_generator(module: ModuleType) -> Any:
    if module in (random, stdlib):
        return random._inst
    if module is our_numpy:
        our_numpy.get_bit_generator()  # in the child of a fork, this does any reseeding that is due
    if module in (np.random, our_numpy):
        return mtrand._rand
    if module is mtwist:
        return mtwist.default_state
    raise TypeError(f"cannot save the module {module.__name__}: it has no global generator we know")


def _kind_of(generator: object) -> str:
    for name, kind in KINDS.items():
        if kind.base in type(generator).__mro__:
            return name
    advice = "; the file comes first" if access.is_path(generator) else ""
    raise TypeError(
        "rng must be an engine, a bit generator, a Streams, a Generator, a RandomState or a "
        f"Random, not {type(generator).__name__}{advice}"
    )


def _twister_state(generator: Any, kind: str, format: str) -> dict[str, Any]:
    if kind != "BitGenerator":
        raise ValueError(f"format {format!r} holds only an MT19937, not a {kind}; use 'json'")
    name = bit_generators.saved_name(generator)
    with generator.lock:
        state = bit_generators.state_of(generator, name)
    if state["bit_generator"] == "MT19937":
        check_block(**state["state"])  # NumPy's may hold what no reader takes
    return state


def _check_readable(kind: str, record: dict[str, Any]) -> None:
    """The hosts accept states that `load` refuses, such as all zeros."""
    try:
        KINDS[kind].restore(record)
    except ValueError as error:
        raise ValueError(f"cannot save this {kind}, as it could not be loaded: {error}") from None


save.__module__ = "xotwist"  # pickles name it, and must outlast a change of layout
