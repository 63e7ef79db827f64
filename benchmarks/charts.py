"""The charts of compare.py."""

import textwrap
from pathlib import Path

import interface
from matplotlib.figure import Figure
from sizes import CHARTED

from xotwist._compare.markdown import figure
from xotwist._compare.results import Row, ratio, title

OURS, PEER, LOSS = "#1f6fb2", "#7a7a7a", "#c8553d"
CLASS_COLOURS = {"Generator": OURS, "RandomState": "#e08a1e"}


def distributions(results: Row) -> Figure | None:
    """Every call of the whole interface, in alphabetical order over two columns."""
    ratios: dict[str, dict[str, float]] = {}
    for row in results["rows"]:
        if row["group"] in interface.MEANS and ratio(row):
            call = row["name"].replace("randint", "integers")
            ratios.setdefault(call, {})[row["group"]] = ratio(row)
    if not ratios:
        return None
    calls, means = sorted(ratios), {mean["group"]: mean["mean"] for mean in results["means"]}
    height = (len(calls) + 1) // 2
    every = [value for by_group in ratios.values() for value in by_group.values()]
    chart = Figure((12, 1.9 + 0.2 * height), layout="constrained")
    panels = chart.subplots(1, 2)
    for axes, column in zip(panels, (calls[:height], calls[height:]), strict=True):
        for group, mean in means.items():
            if group not in interface.MEANS:
                continue
            kind, form = group.split(maxsplit=1)
            colour, shift = CLASS_COLOURS[kind], -0.14 if kind == "Generator" else 0.14
            axes.plot(
                [ratios[call].get(group, float("nan")) for call in column],
                [place + shift for place in range(len(column))],
                "o" if form == "arrays" else "x",
                color=colour,
                markersize=5 if form == "arrays" else 4,
                label=f"{group}: geometric mean {figure(mean)}",
            )
        for place in range(0, len(column), 2):
            axes.axhspan(place - 0.5, place + 0.5, color="#f0f0f0", zorder=0)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_xscale("log")
        axes.set_xticks([1, 2, 5, 10, 20, 50, 100, 200])
        axes.set(xlim=(0.8 * min(1, *every), 1.25 * max(2, *every)), ylim=(height - 0.5, -0.5))
        axes.set_yticks(
            range(len(column)),
            [textwrap.shorten(call, 44, placeholder=" …)") for call in column],
            fontsize=9,
        )
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.tick_params(length=0, labeltop=True)
        axes.grid(axis="x", alpha=0.4)
        axes.spines[:].set_visible(False)
    chart.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    processor = results["machine"]["processor"]
    chart.suptitle(f"Times as fast as NumPy, with the same values (log scale)\n{processor}")
    return chart


def speed_up(results: Row) -> Figure | None:
    """Each job against its first peer, the one that it stands in for."""
    groups = (
        "programs",
        "libraries",
        "engines",
        "monte-carlo",
        "stdlib",
        "on Xoshiro256",
        "random-state",
    )
    rows = [row for row in results["rows"] if row["group"] in groups and ratio(row)]
    if not rows:
        return None
    chart = Figure((8.5, 1.3 + 0.25 * len(rows)), layout="constrained")
    axes = chart.subplots()
    names = [title(row) for row in rows]
    peers = [row["peers"][0] for row in rows]
    colours = [OURS if peer["ratio"] >= 1 else LOSS for peer in peers]
    axes.barh(names, [peer["ratio"] - 1 for peer in peers], left=1, color=colours)
    for place, peer in enumerate(peers):
        text = f" {figure(peer['ratio'])}  vs {peer['label']}"
        axes.text(max(peer["ratio"], 1), place, text, va="center", fontsize=8)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(
        xscale="log",
        xlim=(0.5, 20 * max(peer["ratio"] for peer in peers)),
        ylim=(len(rows) - 0.4, -0.6),
    )
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("peer's time / our time (log scale; above 1 we are faster)")
    axes.tick_params(axis="y", labelsize=8.5, length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    chart.suptitle(f"Speed-up by job\n{results['machine']['processor']}", fontsize=11)
    return chart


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
        ("by-size", by_size),
    ]:
        if chart := draw(results):
            chart.savefig(folder / f"{name}.png", dpi=100)
