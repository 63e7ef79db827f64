"""Judges the results against their targets."""

import statistics
from collections.abc import Iterator

import interface
import numba_host
import scipy_stats
import sizes
import whole_programs
from measure import ALL_CORES, BROKEN, NOT_COMPARABLE, OTHER_VALUES, Row

LEAST_NOISE = 0.02  # between two timings of the same code
MOST_SLOWDOWN = 0.2  # of a bulk row, beside another build
FEWEST_BULK_VALUES = 10**4
# The groups whose first peer is the host, which no row may be slower than.
DROP_INS = (*interface.MEANS, *interface.OTHER_MEANS, sizes.GROUP)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def title(row: Row) -> str:
    return f"{row['group']}: {row['name']}"


def ratio(row: Row) -> float | None:
    """To the first peer, which is the one that we stand in for."""
    return row["peers"][0].get("ratio") if row["peers"] else None


def ratio_on_all_cores(row: Row) -> float | None:
    shared = next((peer for peer in row["peers"] if peer["label"] == ALL_CORES), {})
    return ratio(row) / shared["ratio"] if ratio(row) and "ratio" in shared else None


def noise(row: Row, peer: Row) -> float:
    return max(LEAST_NOISE, peer["spread"] + row["ours"]["spread"])


def slower_than_host(row: Row) -> bool:
    host = row["peers"][0]
    return host["ratio"] < 1 / (1 + noise(row, host))


def means(rows: list[Row], rows_in_group: dict[str, int]) -> Iterator[Row]:
    on_all_cores = interface.MEANS_ON_ALL_CORES | whole_programs.MEANS_ON_ALL_CORES
    targets = interface.MEANS | interface.OTHER_MEANS | whole_programs.MEANS
    targets |= scipy_stats.MEANS | numba_host.MEANS
    for group, (must, _) in targets.items():
        timed = [row for row in rows if row["group"] == group and ratio(row)]
        counted = timed
        if group == whole_programs.LIBRARIES:
            counted = [row for row in timed if row["share"] > whole_programs.LEAST_SHARE]
        if not counted:
            continue
        mean = statistics.geometric_mean(map(ratio, counted))
        shared = list(map(ratio_on_all_cores, counted))
        lowest, best = min(counted, key=ratio), max(counted, key=ratio)
        yield {
            "group": group,
            "mean": mean,
            "rows": len(counted),
            "of": rows_in_group[group],
            "lowest": [lowest["name"], ratio(lowest)],
            "best": [best["name"], ratio(best)],
            "must": must,
            "on all cores": statistics.geometric_mean(shared) if all(shared) else None,
            "must on all cores": on_all_cores.get(group, [None])[0],
            "is whole": len(timed) == rows_in_group[group],
        }


def slowdowns(rows: list[Row], other: Row) -> Iterator[Row]:
    """Our time in each bulk row, over our time in another run."""
    before = {(title(row), row["values"]): row["ours"].get("ns") for row in other["rows"]}
    for row in rows:
        was = before.get((title(row), row["values"]))
        bulk = row["values"] >= FEWEST_BULK_VALUES and row["group"] != sizes.GROUP
        if bulk and was and "ns" in row["ours"]:
            times = row["ours"]["ns"] / was
            yield {
                "group": "time over the other run's",
                "name": title(row),
                "measured": f"{times:.2f}",
                "limit": f"{1 + MOST_SLOWDOWN}",
                "holds": times <= 1 + MOST_SLOWDOWN,
            }


def where(row: Row) -> str:
    return f"`{title(row)}`" + (f" at n = {row['values']:,}" if row["group"] == sizes.GROUP else "")


def failures(results: Row) -> Iterator[str]:
    """What is wrong with xotwist, rather than slow."""
    for row in results["rows"]:
        if row["ours"].get("problem") == BROKEN:
            yield f"{where(row)} is broken: {row['ours']['reason']}"
        for peer in row["peers"]:
            if peer.get("problem") == OTHER_VALUES:
                reason = f": {peer['reason']}" if "reason" in peer else ""
                yield f"{where(row)} gives other values than {peer['label']}{reason}"
    for check in results["limits"]:
        if "reason" in check:
            yield f"{where(check)} is broken: {check['reason']}"


def missed_musts(results: Row) -> Iterator[str]:
    for mean in (mean for mean in results["means"] if mean["is whole"]):
        for cores, value, must in [
            ("one core", mean["mean"], mean["must"]),
            ("all cores", mean["on all cores"], mean["must on all cores"]),
        ]:
            if value and must and value < must:
                yield f"the mean of {mean['group']} on {cores}: {figure(value)}, must {must}"
        lowest, least = mean["lowest"][1], interface.LOWEST_ARRAY_ROW
        if mean["group"] in interface.MEANS_ON_ALL_CORES and lowest < least:
            yield f"the lowest of {mean['group']}: {figure(lowest)}, must {least}"
    for row in results["rows"]:
        for peer in (peer for peer in row["peers"] if "ratio" in peer):
            measured = f"{where(row)}: {figure(peer['ratio'])} beside {peer['label']}"
            if peer["must"] and peer["ratio"] < peer["must"]:
                yield f"{measured}, must {peer['must']}"
            elif peer["label"] != ALL_CORES and row["group"] in DROP_INS and slower_than_host(row):
                yield f"{measured}, so slower than its host"
    for check in results["limits"]:
        if check["holds"] is False and "reason" not in check:
            yield f"{where(check)}: {check['measured']}, limit {check['limit']}"


def absent_peers(results: Row) -> Iterator[str]:
    for row in results["rows"]:
        for peer in row["peers"]:
            if peer.get("problem") == NOT_COMPARABLE:
                yield f"{where(row)} cannot be compared, since {peer['reason']}"
            elif peer.get("problem") not in (None, OTHER_VALUES):
                reason = f": {peer['reason']}" if "reason" in peer else ""
                must = f", so a must of {where(row)} is untested" if peer["must"] else ""
                yield f"{peer['label']} is {peer['problem']}{must}{reason}"
