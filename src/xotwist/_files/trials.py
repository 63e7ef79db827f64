"""The checkpoint of a Streams: a string for each trial, of four words and any waiting half."""

import numpy as np

from .._engines.streams import Streams
from . import fields
from .checkpoint import MOST_TRIALS, TRIAL
from .fields import Record

_ROW = np.dtype([("s", ">u8", 4), ("half", ">u4")])
_WITHOUT_HALF = 4 * 16 + 3  # characters


def describe(streams: Streams) -> Record:
    if (count := Streams.__len__(streams)) > MOST_TRIALS:
        raise ValueError(
            f"a checkpoint holds at most {MOST_TRIALS:,} trials, not {count:,}; use pickle"
        )
    state = Streams.__getstate__(streams)
    rows = np.empty(count, _ROW)
    rows["s"], rows["half"] = state["s"], state["half"]
    texts = (row.hex(" ", -8) for row in rows.view(f"V{_ROW.itemsize}").tolist())
    pairs = zip(texts, state["has_half"].tolist(), strict=True)
    return {"trials": [text if waits else text[:_WITHOUT_HALF] for text, waits in pairs]}


def restore(record: Record) -> Streams:
    trials = fields.field(record, "trials", list)
    if len(trials) > MOST_TRIALS:
        raise ValueError(f"over the limit of {MOST_TRIALS:,} trials")
    data = bytearray()
    for i, text in enumerate(trials):
        if not (isinstance(text, str) and TRIAL.fullmatch(text)):
            raise ValueError(
                f'"trials[{i}]" must be four words of 16 hexadecimal digits, and one of 8 if a '
                f"half waits, with single spaces between, not {text!r:.90}"
            )
        data += bytes.fromhex(text).ljust(_ROW.itemsize, b"\0")
    rows = np.frombuffer(data, _ROW)
    if len(dead := np.flatnonzero(~rows["s"].any(axis=1))):
        raise ValueError(f'"trials[{dead[0]}]" must not be all zero: it would give only zeros')
    has_half = np.fromiter(map(len, trials), np.int64, len(trials)) > _WITHOUT_HALF
    streams = Streams.__new__(Streams)
    streams.__setstate__({"s": rows["s"], "half": rows["half"], "has_half": has_half})
    return streams
