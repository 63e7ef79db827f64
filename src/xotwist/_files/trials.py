"""A Streams, to and from the fields of a record. Each trial is one string, or a row of an array."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._engines.streams import Streams
from . import fields
from .fields import Record

MOST = 4_000_000  # in a JSON checkpoint

_WORDS = re.compile(r"[0-9a-fA-F]{16}(?: [0-9a-fA-F]{16}){3}(?: [0-9a-fA-F]{8})?")
_WORDS_LENGTH = 4 * 16 + 3  # without a half
_NUMBERED = re.compile(rf"(?:0|[1-9][0-9]{{0,19}}): {_WORDS.pattern}")
_BYTES = np.dtype([("s", ">u8", 4), ("half", ">u4")])
_ROW = np.dtype([("trials", "<u8"), ("s", "<u8", 4), ("half", "<u4"), ("has_half", "<u4")])


def describe(streams: Streams) -> Record:
    state = Streams.__getstate__(streams)
    rows = np.empty(len(state["s"]), _BYTES)
    rows["s"], rows["half"] = state["s"], state["half"]
    texts = (row.hex(" ", -8) for row in rows.view(f"V{rows.itemsize}").tolist())
    parts = zip(state["trials"].tolist(), texts, state["has_half"].tolist(), strict=True)
    trials = [
        f"{number}: {text if waits else text[:_WORDS_LENGTH]}" for number, text, waits in parts
    ]
    return _describe_key(state["key"]) | {"trials": trials}


def describe_as_array(streams: Streams) -> tuple[Record, NDArray[Any]]:
    state = Streams.__getstate__(streams)
    rows = np.empty(len(state["s"]), _ROW)
    for name in _ROW.names or ():
        rows[name] = state[name]
    return _describe_key(state["key"]), rows


def restore_from_array(record: Record, rows: NDArray[Any]) -> Streams:
    if rows.dtype != _ROW or rows.ndim != 1:
        raise ValueError(f'"array" must name a flat array of the dtype {_ROW}')
    streams = Streams.__new__(Streams)
    streams.__setstate__(
        {name: rows[name] for name in _ROW.names or ()} | {"key": _restore_key(record)}
    )
    return streams


def _describe_key(key: Any) -> Record:
    if isinstance(key, str):
        return {"origin": key}
    base, name, condition = key
    named = {"experiment": name} if isinstance(name, str) else {"experiment_bytes": name.hex()}
    return {"base_seed": str(base), **named, "condition": str(condition)}


def _restore_key(record: Record) -> object:
    if "origin" in record:
        return fields.field(record, "origin", str)
    if "experiment_bytes" in record:
        digits = fields.field(record, "experiment_bytes", str)
        if not re.fullmatch("(?:[0-9a-fA-F]{2})*", digits):
            raise ValueError('"experiment_bytes" must be pairs of hexadecimal digits')
        name = bytes.fromhex(digits)
    elif re.search("[\ud800-\udfff]", name := fields.field(record, "experiment", str)):
        raise ValueError('"experiment" must be text that UTF-8 can hold')
    return fields.number(record, "base_seed", 64), name, fields.number(record, "condition", 64)


def restore(record: Record, *, is_numbered: bool) -> Streams:
    """Before version 3 a record had neither the key nor the trials' numbers."""
    texts = fields.field(record, "trials", list)
    for i, text in enumerate(texts):
        if not (isinstance(text, str) and (_NUMBERED if is_numbered else _WORDS).fullmatch(text)):
            number = "a trial's number and a colon, then " if is_numbered else ""
            raise ValueError(
                f'"trials[{i}]" must be {number}four words of 16 hexadecimal digits, and one of 8 '
                f"if a half waits, with single spaces between, not {text!r:.110}"
            )
    state: dict[str, Any] = {}
    if is_numbered:
        numbers = [int(text[: text.index(":")]) for text in texts]
        if (largest := max(numbers, default=0)) >= 2**64:
            raise ValueError(f'"trials[{numbers.index(largest)}]" has a number over 2**64 - 1')
        state = {"key": _restore_key(record), "trials": numbers}
        texts = [text.partition(": ")[2] for text in texts]
    data = list(map(bytes.fromhex, texts))
    rows = np.array(data, f"S{_BYTES.itemsize}").view(_BYTES)  # padded with zeros
    if len(dead := np.flatnonzero(~rows["s"].any(axis=1))):
        raise ValueError(f'"trials[{dead[0]}]" must not be all zero: it would give only zeros')
    has_half = np.fromiter(map(len, texts), np.int64, len(texts)) > _WORDS_LENGTH
    streams = Streams.__new__(Streams)
    streams.__setstate__(state | {"s": rows["s"], "half": rows["half"], "has_half": has_half})
    return streams


def check_count(count: int) -> None:
    if count > MOST:
        raise ValueError(
            f"over the limit of {MOST:,} trials in a checkpoint, with {count:,}; "
            "format='npz' holds more"
        )
