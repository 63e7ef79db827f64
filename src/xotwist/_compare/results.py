"""The rows that timing gives, as they stand in the JSON.

A row has `ours` and its `peers`. Each of them has a `problem`, or its `ns` and `spread`.
"""

import statistics
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Row = dict[str, Any]

MISSING, BROKEN, OTHER_VALUES = "missing", "broken", "OTHER VALUES"
NOT_COMPARABLE = "not comparable"
ALL_CORES = "ours on all cores"  # a contender that stands among the peers


class Report(NamedTuple):
    text: str
    results: Row  # for --json
    status: int


def statistics_of(seconds: Sequence[float], values: int) -> Row:
    quartiles = statistics.quantiles(seconds, method="inclusive") if seconds[1:] else [*seconds] * 3
    low, median, high = quartiles
    return {"ns": 1e9 * median / values, "spread": (high - low) / median}


def title(row: Row) -> str:
    return f"{row['group']}: {row['name']}"


def ratio(row: Row) -> Any:
    """Return the ratio to the first peer, which we stand in for, or None if it was not timed."""
    return row["peers"][0].get("ratio") if row["peers"] else None


def ratio_on_all_cores(row: Row, peer: Row | None = None) -> Any:
    """Return the ratio to that peer, or else to the first."""
    shared: Row = next((each for each in row["peers"] if each["label"] == ALL_CORES), {})
    on_one_core = peer.get("ratio") if peer else ratio(row)
    return on_one_core / shared["ratio"] if on_one_core and "ratio" in shared else None


def _where(row: Row) -> str:
    return f"`{title(row)}`" + (f" at n = {row['values']:,}" if row["values"] > 1 else "")


def _reason(entry: Row) -> str:
    return f": {entry['reason']}" if "reason" in entry else ""


def failures(rows: list[Row]) -> Iterator[str]:
    """What is wrong with xotwist, rather than slow."""
    for row in rows:
        if row["ours"].get("problem") == BROKEN:
            yield f"{_where(row)} is broken{_reason(row['ours'])}"
        for peer in row["peers"]:
            if peer.get("problem") == OTHER_VALUES:
                yield f"{_where(row)} gives other values than {peer['label']}{_reason(peer)}"


def absent_peers(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        for peer in row["peers"]:
            if peer.get("problem") == NOT_COMPARABLE:
                yield f"{_where(row)} cannot be compared, since {peer['reason']}"
            elif peer.get("problem") == row["ours"].get("problem") == BROKEN:
                yield f"{_where(row)} fails on {peer['label']} too{_reason(peer)}"
            elif peer.get("problem") not in (None, OTHER_VALUES):
                yield f"{peer['label']} is {peer['problem']}{_reason(peer)}"
