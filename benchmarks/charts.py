"""The two charts of compare.py."""

from pathlib import Path

from limits import CHARTED
from matplotlib.figure import Figure
from report import Row, figure

OURS, PEER, LOSS = "#1f6fb2", "#7a7a7a", "#c8553d"


def speed_up(results: Row) -> Figure | None:
    """Each job against its first peer, the one that it stands in for."""
    groups = ("engines", "monte-carlo", "stdlib", "generator", "random-state")
    rows = [row for row in results["rows"] if row["group"] in groups]
    if not rows:
        return None
    chart = Figure((8.5, 1.3 + 0.25 * len(rows)), layout="constrained")
    axes = chart.subplots()
    prefixes = {"stdlib": "stdlib ", "generator": "Generator: "}
    names = [f"{prefixes.get(row['group'], '')}{row['name']}" for row in rows]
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
        call: [row for row in results["rows"] if row["name"] == f"xotwist default_rng: {call}"]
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
    for name, chart in {"speed-up": speed_up(results), "by-size": by_size(results)}.items():
        if chart:
            chart.savefig(folder / f"{name}.png", dpi=100)
