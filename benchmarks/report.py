"""Turns the results of compare.py into Markdown tables."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

Row = dict[str, Any]

MOST_EXTRA_NS = 200  # of a call that is passed on to the host
FEWEST_FAST_NORMALS = 100  # RandomState may pass on fewer
LEAST_LARGE_RATE = 0.7
MOST_MEMORY = 10**6
MOST_ADVANCE_NS = {"Xoshiro256": 100e3, "MT19937": 50e6}


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def verdict(holds: bool) -> str:
    return "ok" if holds else "MISSED"


def table(title: str, header: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    if not lines:
        return ""
    widths = [max(map(len, column)) for column in zip(header, *lines, strict=True)]
    rows = (header, ["-" * width for width in widths], *lines)
    text = ("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in rows)
    return f"### {title}\n\n{''.join(text)}\n"


def timed(timing: Row) -> str:
    return f"{figure(timing['ns'])} ±{timing['spread']:.0%}"


def ratio_lines(rows: list[Row]) -> Iterator[list[str]]:
    for row in rows:
        for i, peer in enumerate(row["peers"]):
            ours = [row["name"], timed(row["ours"])] if i == 0 else ["", ""]
            if peer["missing"]:
                yield [*ours, peer["label"], "missing", "", "", "", ""]
                continue
            ratio, must, goal = peer["ratio"], peer["must"], peer["goal"]
            note = "slower" if ratio < 1 else ""
            if must:
                note = "goal" if ratio >= goal else verdict(ratio >= must)
            label = peer["label"] + (" =" if peer["same_values"] else "")
            yield [*ours, label, timed(peer), figure(ratio), str(must or ""), str(goal or ""), note]


def size_lines(rows: list[Row]) -> Iterator[list[str]]:
    for name, group in itertools.groupby(rows, lambda row: row["name"]):
        ratios = {row["values"]: row["peers"][0]["ratio"] for row in group}
        first_fast = (
            FEWEST_FAST_NORMALS
            if "RandomState" in name and ("randn" in name or "normal" in name)
            else 1
        )
        holds = all(ratio >= 1 for size, ratio in ratios.items() if size >= first_fast)
        cells = [figure(ratios[10**k]) if 10**k in ratios else "" for k in range(9)]
        yield [name, *cells, verdict(holds)]


def limit_lines(by_group: dict[str, list[Row]], memory: list[Row]) -> Iterator[list[str]]:
    for row in by_group["passed-on"]:
        extra = row["ours"]["ns"] - row["peers"][0]["ns"]
        yield [
            f"passed on, {row['name']}",
            f"{extra:+.0f} ns",
            f"+{MOST_EXTRA_NS} ns",
            verdict(extra <= MOST_EXTRA_NS),
        ]
    fills = by_group["large-fill"]
    for small, large in zip(fills[::2], fills[1::2], strict=True):
        rate = small["ours"]["ns"] / large["ours"]["ns"]
        holds = rate >= LEAST_LARGE_RATE or large["peers"][0]["ratio"] >= 1
        yield [
            f"rate at 1e8 over rate at 1e6, {large['name']}.uniform",
            figure(rate),
            f"{LEAST_LARGE_RATE}, or the store loop's",
            verdict(holds),
        ]
    for row in by_group["advance"]:
        ns, most = row["ours"]["ns"], MOST_ADVANCE_NS[row["name"]]
        yield [
            f"advance by 128 bits, {row['name']}",
            f"{figure(ns / 1e3)} µs",
            f"{figure(most / 1e3)} µs",
            verdict(ns < most),
        ]
    for row in memory:
        yield [
            f"peak memory beside out, {row['name']}",
            f"{row['bytes'] // 1000} kB",
            f"{MOST_MEMORY // 1000} kB",
            verdict(row["bytes"] < MOST_MEMORY),
        ]


def markdown(results: Row) -> str:
    rows = results["rows"]
    special = ("sizes", "passed-on", "large-fill", "advance")
    by_group = {group: [row for row in rows if row["group"] == group] for group in special}
    ratios = [row for row in rows if row["group"] not in special]
    machine = results["machine"]
    versions = ", ".join(f"{name} {version}" for name, version in machine["versions"].items())
    return "".join(
        [
            f"{machine['processor']}, {machine['cores']} cores, backend {machine['backend']}.\n",
            f"{versions}.\n\n",
            table(
                "Ratios",
                ["Job", "Our ns", "Peer", "Peer ns", "Ratio", "Must", "Goal", ""],
                list(ratio_lines(ratios)),
            ),
            table(
                "Ratio to the host, by size",
                ["Call", "1", "10", *(f"1e{k}" for k in range(2, 9)), ""],
                list(size_lines(by_group["sizes"])),
            ),
            table(
                "Limits",
                ["Check", "Measured", "Limit", ""],
                list(limit_lines(by_group, results["memory"])),
            ),
        ]
    )
