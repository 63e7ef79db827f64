"""Turns the results of compare.py into Markdown: a short summary, and the long tables."""

import itertools
from collections.abc import Iterator

import from_c
import headlines
import interface
import jobs
import numba_host
import scipy_stats
import sizes
import summaries
import trial_vectors
import whole_programs

from xotwist._compare.markdown import (
    all_cores_cell,
    bullets,
    figure,
    machine_lines,
    ratio_cell,
    ratio_table,
    table,
    timed,
)
from xotwist._compare.results import Row, absent_peers, ratio, title

SECTIONS = {
    "host's state": "On the host's state",
    "installed": "Under install(), through a name imported before it",
    "as libraries call": "As libraries call, under install()",
    "distributions": "Distributions",
    "threads": "All cores, beside our own one thread",
    "campaigns": "One value for each of 20,000 trials",
    trial_vectors.GROUP: "A vector for each trial",
    scipy_stats.GROUP: "SciPy",
    scipy_stats.SINGLE: "SciPy, single values",
    scipy_stats.SIZED: "SciPy, 100 values",
    scipy_stats.ARRAYS: "SciPy, a parameter of 100 values",
    scipy_stats.MULTIVARIATE: "SciPy, multivariate",
    numba_host.KERNELS: "numba",
    numba_host.FASTMATH: "numba, with fastmath",
    numba_host.COMPILING: "numba, compiling a kernel",
    numba_host.NUMPY: "numba, single values of np.random",
    numba_host.STDLIB: "numba, single values of random",
    numba_host.GROUP: "numba, other rows",
    numba_host.ARRAYS: "numba, arrays",
    jobs.STREAMS_IN_NUMBA: "numba, trial streams",
    from_c.GROUP: "From C",
    "pytorch": "PyTorch",
    "yours": "Your calls",
}
DECADES = [10**power for power in range(9)]


def section(heading: str, text: str) -> str:
    return f"## {heading}\n\n{text}" if text else ""


def share_cell(row: Row) -> str:
    least, most = row["share"], row.get("share at most")
    if least is None:
        return "not sampled" if ratio(row) else ""
    return f"{least:.0%}" + (f" to {most:.0%}" if most > least + 0.02 else "")


def program_table(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        plain = row["peers"][0]
        times = timed(plain, 1e6), timed(row["ours"], 1e6)
        return [f"`{row['name']}`", share_cell(row), *times, ratio_cell(plain), all_cores_cell(row)]

    return table(
        ["Program", "Drawing", "Plain ms", "Our ms", "One core", "All cores"], map(line, rows)
    )


def interface_table(rows: list[Row], kind: str) -> str:
    cells: dict[str, list[str]] = {}
    for first, group in [(0, f"{kind} arrays"), (4, f"{kind} single values")]:
        for row in (row for row in rows if row["group"] == group):
            ours, host = row["ours"], row["peers"][0]
            mark = " (passed on)" if ours.get("passed_on") else ""
            line = cells.setdefault(row["name"], [""] * 7)
            line[first : first + 3] = timed(ours), timed(host), ratio_cell(host) + mark
            line[3] = line[3] or all_cores_cell(row)
    header = [
        "Call",
        "Array: our ns",
        "NumPy ns",
        "One core",
        "All cores",
        "Single: our ns",
        "NumPy ns",
        "Ratio",
    ]
    return table(header, ([f"`{name}`", *line] for name, line in sorted(cells.items())))


def size_table(rows: list[Row]) -> str:
    def lines() -> Iterator[list[str]]:
        for name, group in itertools.groupby(rows, lambda row: row["name"]):
            by_size = {row["values"]: row for row in group}
            ratios = {size: ratio(row) for size, row in by_size.items()}
            cells = [figure(ratios[size]) if ratios.get(size) else "" for size in DECADES]
            if None in ratios.values():
                yield [f"`{name}`", *cells, "failed"]
                continue
            worst = min(ratios, key=ratios.get)
            lowest = f"{figure(ratios[worst])} at {worst:,}"
            yield [f"`{name}`", *cells, lowest]

    return table(["Call", "1", "10", *(f"1e{k}" for k in range(2, 9)), "Lowest"], lines())


def limit_table(checks: list[Row]) -> str:
    return table(["Check", "Measured"], ([f"`{title(c)}`", c["measured"]] for c in checks))


def mean_table(means: list[Row]) -> str:
    def line(mean: Row) -> list[str]:
        count = f"{mean['rows']}" + (f" of {mean['of']}" if mean["rows"] < mean["of"] else "")
        ends = [f"{figure(value)} `{row}`" for row, value in (mean["lowest"], mean["best"])]
        shared = figure(mean["on all cores"]) if mean["on all cores"] else ""
        return [mean["group"], count, figure(mean["mean"]), shared, *ends]

    header = ["Geometric means", "Rows", "One core", "All cores", "Lowest on one core", "Best"]
    return table(header, map(line, means))


def conditions(results: Row) -> str:
    counts = " or ".join(map(str, results.get("runs", [])))
    medians = f"Each figure is the median of {counts} runs.\n\n" if counts else ""
    return machine_lines(results["machine"]) + medians


def summary(results: Row) -> str:
    return "".join(
        [
            conditions(results),
            mean_table(results["means"]),
            bullets("Failures", summaries.all_failures(results)),
            bullets("Peers that did not run", absent_peers(results["rows"])),
            bullets("Over 20% slower than in the other run", summaries.slowdowns(results)),
        ]
    )


def long_tables(results: Row) -> str:
    programs = [row for row in results["rows"] if "share" in row]
    on_libraries = [row for row in programs if row["group"] == whole_programs.LIBRARIES]
    rows = [row for row in results["rows"] if "share" not in row]

    def of(group: str) -> list[Row]:
        return [row for row in rows if row["group"] == group]

    placed = (*SECTIONS, *interface.MEANS, *interface.OTHER_MEANS, sizes.GROUP)
    placed += (scipy_stats.EVERY,)  # which has only its mean shown
    others = [row for row in rows if row["group"] not in placed]
    return "".join(
        [
            section(
                "Whole programs",
                program_table([row for row in programs if row not in on_libraries]),
            ),
            section("Programs on other libraries", program_table(on_libraries)),
            *(section(heading, ratio_table(of(group))) for group, heading in SECTIONS.items()),
            section("Ratios", ratio_table(others, name_groups=True)),
            section("Every call of Generator", interface_table(rows, "Generator")),
            section("Every call of RandomState", interface_table(rows, "RandomState")),
            section("Ratio to the host, by size", size_table(of(sizes.GROUP))),
            section("Other checks", limit_table(results["limits"])),
        ]
    )


def headline_table(results: Row) -> str:
    def line(each: headlines.Headline) -> list[str]:
        shared = figure(each.all_cores) if each.all_cores else ""
        return [each.words, str(each.rows), figure(each.one_core), shared]

    return table(["What", "Rows", "One core", "All cores"], map(line, headlines.of(results)))


def page(results: Row) -> str:
    """The headlines and the long tables, as a page beside docs/performance.md."""
    introduction = (
        "# Results\n\nThese figures say how many times as fast things run with xotwist, with the "
        "same numbers. A figure for several\nrows is their geometric mean. "
        "[`xotwist compare`](command-line.md#compare-a-program) measures your own machine "
        "or program.\n\n![The figures of the table below, as bars](images/speed-up.png)\n\n"
    )
    guide = (
        "The rest of this page has every row. A ratio is the peer's time over ours. "
        "[Performance](performance.md) has the method\nand explains the marks, and "
        "`python benchmarks/compare.py --tables FILE` writes the page.\n\n"
    )
    opening = introduction + headline_table(results) + conditions(results) + guide
    return (opening + section("Means", mean_table(results["means"])) + long_tables(results))[:-1]
