"""Makes one set of results from several runs, with the median of each figure."""

import statistics
from collections import defaultdict
from typing import Any

import summaries

from xotwist._compare.results import ALL_CORES, Row, ratio, ratio_on_all_cores, title


def merged(versions: list[Row]) -> Row:
    """Of a row or a contender. A problem in any run is kept, and then there are no figures."""
    result = next((each for each in versions if "problem" in each), None)
    if result:
        return result
    result = dict(versions[0])
    for key in ("ns", "spread", "ratio", "share", "share at most"):
        if figures := [each[key] for each in versions if each.get(key) is not None]:
            result[key] = statistics.median(figures)
    return result


def median_row(versions: list[Row]) -> Row:
    by_peer = defaultdict(list)
    for peer in (peer for row in versions for peer in row["peers"]):
        by_peer[peer["peer"]].append(peer)
    ours = merged([row["ours"] for row in versions])
    row = merged(versions) | {"ours": ours, "peers": list(map(merged, by_peer.values()))}
    if "problem" in ours:
        row["peers"] = [{k: v for k, v in peer.items() if k != "ratio"} for peer in row["peers"]]
    if ratio_on_all_cores(row):  # it is the quotient of two ratios, and needs its own median
        (shared,) = (peer for peer in row["peers"] if peer["label"] == ALL_CORES)
        on_all_cores = statistics.median(filter(None, map(ratio_on_all_cores, versions)))
        shared["ratio"] = ratio(row) / on_all_cores
    return row


def median_check(versions: list[Row]) -> Row:
    broken = [check for check in versions if "reason" in check]
    return broken[0] if broken else sorted(versions, key=lambda c: c["value"])[len(versions) // 2]


def versions_of(runs: list[Row], part: str) -> list[list[Row]]:
    found: dict[Any, list[Row]] = defaultdict(list)
    for row in (row for run in runs for row in run[part]):
        found[title(row), row.get("values")].append(row)
    return list(found.values())


def of(runs: list[Row]) -> Row:
    """A run may have only some of the rows."""
    if any(run["machine"] != runs[0]["machine"] for run in runs):
        raise SystemExit("those runs are not from one machine with one set of versions")
    versions = versions_of(runs, "rows")
    rows = list(map(median_row, versions))
    rows_in_group = {mean["group"]: mean["of"] for run in runs for mean in run["means"]}
    return {
        "machine": runs[0]["machine"],
        "runs": sorted(set(map(len, versions))),
        "means": list(summaries.means(rows, rows_in_group)),
        "rows": rows,
        "limits": list(map(median_check, versions_of(runs, "limits"))),
    }
