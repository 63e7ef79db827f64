"""The "state" of a checkpoint, to and from the state dict of each bit generator."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .. import _arguments
from . import fields
from .fields import Record, hex_words
from .mt_history import WORDS

State: TypeAlias = Mapping[str, Any]


class Layout(NamedTuple):
    describe: Callable[[State], Record]
    restore: Callable[[Record], dict[str, Any]]  # all but the entry "bit_generator"


def _describe_xoshiro(state: State) -> Record:
    half = state["uinteger"] if state["has_uint32"] else None
    return {"s": hex_words(state["state"]["s"]), "half": half}


def _restore_xoshiro(saved: Record) -> dict[str, Any]:
    waits = fields.field(saved, "half") is not None
    return {
        "state": {"s": _words(saved, "s", 4)},
        "has_uint32": int(waits),
        "uinteger": fields.number(saved, "half", 32) if waits else 0,
    }


def _describe_twister(state: State) -> Record:
    return {"pos": state["state"]["pos"], "key": state["state"]["key"].tolist()}


def _restore_twister(saved: Record) -> dict[str, Any]:
    key = np.array(fields.numbers(saved, "key", 32, WORDS), np.uint32)
    return {"state": {"key": key, "pos": fields.number(saved, "pos", 32)}}


def _describe_pcg(state: State) -> Record:
    words = {name: f"{state['state'][name]:#034x}" for name in ("state", "inc")}
    return words | _describe_half(state)


def _restore_pcg(saved: Record) -> dict[str, Any]:
    words = {name: fields.number(saved, name, 128) for name in ("state", "inc")}
    if words["inc"] % 2 == 0:
        raise ValueError('"inc" must be odd: with an even one the generator can stand still')
    return {"state": words} | _restore_half(saved)


def _describe_philox(state: State) -> Record:
    return {
        "counter": hex_words(state["state"]["counter"]),
        "key": hex_words(state["state"]["key"]),
        "buffer": hex_words(state["buffer"]),
        "buffer_pos": state["buffer_pos"],
    } | _describe_half(state)


def _restore_philox(saved: Record) -> dict[str, Any]:
    position = fields.number(saved, "buffer_pos", 32)
    return {
        "state": {"counter": _words(saved, "counter", 4), "key": _words(saved, "key", 2)},
        "buffer": _words(saved, "buffer", 4),
        "buffer_pos": _arguments.integer(position, '"buffer_pos"', 0, 4),
    } | _restore_half(saved)


def _describe_sfc(state: State) -> Record:
    return {"state": hex_words(state["state"]["state"])} | _describe_half(state)


def _restore_sfc(saved: Record) -> dict[str, Any]:
    # One word is a counter, so even zeros are a live state.
    return {"state": {"state": _words(saved, "state", 4)}} | _restore_half(saved)


def _describe_half(state: State) -> Record:
    # NumPy's state dict goes on showing a half that is used up, and users compare those dicts.
    return {"has_uint32": int(state["has_uint32"] != 0), "uinteger": state["uinteger"]}


def _restore_half(saved: Record) -> dict[str, Any]:
    return {
        "has_uint32": fields.number(saved, "has_uint32", 1),
        "uinteger": fields.number(saved, "uinteger", 32),
    }


def _words(saved: Record, name: str, count: int) -> Any:
    return np.array(fields.numbers(saved, name, 64, count), np.uint64)


LAYOUTS = {
    "Xoshiro256": Layout(_describe_xoshiro, _restore_xoshiro),
    "MT19937": Layout(_describe_twister, _restore_twister),
    "PCG64": Layout(_describe_pcg, _restore_pcg),
    "PCG64DXSM": Layout(_describe_pcg, _restore_pcg),
    "Philox": Layout(_describe_philox, _restore_philox),
    "SFC64": Layout(_describe_sfc, _restore_sfc),
}


def describe(state: State) -> Record:
    return LAYOUTS[state["bit_generator"]].describe(state)


def restore(record: Record, algorithm: str) -> dict[str, Any]:
    """Return the state dict in a whole checkpoint."""
    saved = fields.field(record, "state", dict)
    return {"bit_generator": algorithm} | LAYOUTS[algorithm].restore(saved)
