"""What is worked out from the rows: means, failures, and changes since another run."""

import statistics
from collections.abc import Iterator

import interface
import numba_host
import scipy_stats
import sizes
import whole_programs

from xotwist._compare.results import Row, failures, ratio, ratio_on_all_cores, title

MOST_SLOWDOWN = 0.2  # of a bulk row, beside another build
FEWEST_BULK_VALUES = 10**4
BESIDE = "time over the other run's"
# The groups that have a mean.
MEANS = (
    *(*interface.MEANS, *interface.OTHER_MEANS, *whole_programs.MEANS),
    *(*scipy_stats.MEANS, *numba_host.MEANS),
)


def means(rows: list[Row], rows_in_group: dict[str, int]) -> Iterator[Row]:
    for group in MEANS:
        timed = [row for row in rows if row["group"] == group and ratio(row)]
        if not timed:
            continue
        shared = list(map(ratio_on_all_cores, timed))
        lowest, best = min(timed, key=ratio), max(timed, key=ratio)
        yield {
            "group": group,
            "mean": statistics.geometric_mean(map(ratio, timed)),
            "rows": len(timed),
            "of": rows_in_group[group],
            "lowest": [lowest["name"], ratio(lowest)],
            "best": [best["name"], ratio(best)],
            "on all cores": statistics.geometric_mean(shared) if all(shared) else None,
        }


def beside(rows: list[Row], other: Row) -> Iterator[Row]:
    """Our time in each bulk row, over our time in another run."""
    before = {(title(row), row["values"]): row["ours"].get("ns") for row in other["rows"]}
    for row in rows:
        was = before.get((title(row), row["values"]))
        bulk = row["values"] >= FEWEST_BULK_VALUES and row["group"] != sizes.GROUP
        if bulk and was and "ns" in row["ours"]:
            times = row["ours"]["ns"] / was
            yield {"group": BESIDE, "name": title(row), "value": times, "measured": f"{times:.2f}"}


def slowdowns(results: Row) -> Iterator[str]:
    for check in results["limits"]:
        if check["group"] == BESIDE and check["value"] > 1 + MOST_SLOWDOWN:
            yield f"`{check['name']}` takes {check['measured']} times as long"


def all_failures(results: Row) -> Iterator[str]:
    yield from failures(results["rows"])
    for check in results["limits"]:
        if "reason" in check:
            yield f"`{title(check)}` is broken: {check['reason']}"
