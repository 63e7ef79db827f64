"""The charts of compare.py."""

from pathlib import Path

import headlines
import whole_programs
from matplotlib.figure import Figure
from report import share_cell
from sizes import CHARTED

from xotwist._compare.markdown import figure
from xotwist._compare.results import Row, ratio

OURS, PEER = "#1f6fb2", "#7a7a7a"
COMMON = [
    *("random()", "integers(0, 1000)", "standard_normal()", "exponential(2)", "lognormal(0, 1)"),
    *("gamma(2.5, 2)", "beta(2, 3)", "standard_t(5)", "weibull(1.7)", "poisson(4)", "poisson(100)"),
    *("binomial(1000, 0.3)", "binomial(20, chances)", "multinomial(20, p5)"),
    *("dirichlet([1, 2, 3, 4])", "choice(5, p=p5)", "permutation(n)"),
]


def bars(results: Row, heading: str, ratios: dict[str, float]) -> Figure | None:
    if not ratios:
        return None
    chart = Figure((7.6, 1.15 + 0.25 * len(ratios)), layout="constrained")
    axes = chart.subplots()
    axes.barh(list(ratios), [value - 1 for value in ratios.values()], left=1, color=OURS)
    for place, value in enumerate(ratios.values()):
        axes.text(max(value, 1), place, f" {figure(value)}", va="center")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log")
    axes.set_xticks([1, 2, 5, 10, 20, 50])
    ends = 0.95 * min(1, *ratios.values()), 1.4 * max(2, *ratios.values())
    axes.set(xlim=ends, ylim=(len(ratios) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.set_xlabel(f"times as fast on one core, {results['machine']['processor']}")
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    chart.suptitle(heading)
    return chart


def speed_up(results: Row) -> Figure | None:
    ratios = {each.words: each.one_core for each in headlines.of(results)}
    return bars(results, "With xotwist, and the same numbers", ratios)


def programs(results: Row) -> Figure | None:
    def label(row: Row) -> str:
        return row["name"] if row["share"] is None else f"{row['name']}, {share_cell(row)}"

    rows = [row for row in results["rows"] if row["group"] in whole_programs.MEANS and ratio(row)]
    ratios = {label(row): ratio(row) for row in sorted(rows, key=ratio, reverse=True)}
    return bars(results, "Programs, and the share of their time that they draw", ratios)


def distributions(results: Row) -> Figure | None:
    arrays = {
        row["name"]: ratio(row) for row in results["rows"] if row["group"] == "Generator arrays"
    }
    ratios = {call: arrays[call] for call in COMMON if arrays.get(call)}
    return bars(results, "A million values from NumPy's Generator", ratios)


def by_size(results: Row) -> Figure | None:
    curves = {
        call: [
            row for row in results["rows"] if row["name"] == f"default_rng.{call}" and ratio(row)
        ]
        for call in CHARTED
    }
    if not all(curves.values()):
        return None
    chart = Figure((10, 3.6), layout="constrained")
    panels = chart.subplots(1, len(curves), sharey=True)
    for axes, (call, rows) in zip(panels, curves.items(), strict=True):
        sizes = [row["values"] for row in rows]
        axes.loglog(sizes, [row["peers"][0]["ns"] for row in rows], "s-", color=PEER, label="NumPy")
        axes.loglog(sizes, [row["ours"]["ns"] for row in rows], "o-", color=OURS, label="xotwist")
        axes.set(title=f"default_rng().{call}", xlabel="n")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("ns a value, allocation included")
    panels[0].legend()
    chart.suptitle(f"Time per value by size, {results['machine']['processor']}", fontsize=11)
    return chart


def save(results: Row, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, draw in [
        ("distributions", distributions),
        ("speed-up", speed_up),
        ("programs", programs),
        ("by-size", by_size),
    ]:
        if chart := draw(results):
            chart.savefig(folder / f"{name}.png", dpi=100)
