"""Shows rows as Markdown, which also reads well as plain text."""

from collections.abc import Iterable, Iterator, Sequence

from .results import ALL_CORES, MISSING, Row, ratio_on_all_cores, title


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    """Columns with nothing in them are left out."""
    body = [[cell.replace("|", r"\|") for cell in line] for line in lines]
    columns = [column for column in zip(header, *body, strict=True) if any(column[1:])]
    if not columns:
        return ""
    widths = [max(3, *map(len, column)) for column in columns]
    first, *rest = zip(*columns, strict=True)
    rows = (first, ["-" * width for width in widths], *rest)
    return "".join("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in rows) + "\n"


def bullets(heading: str, lines: Iterable[str]) -> str:
    text = "".join(f"- {line}\n" for line in dict.fromkeys(lines))
    return f"**{heading}**\n\n{text}\n" if text else ""


def timed(entry: Row, unit: float = 1) -> str:
    if "ns" not in entry:
        return str(entry.get("problem", ""))
    return f"{figure(entry['ns'] / unit)} ±{entry['spread']:.0%}"


def ratio_cell(peer: Row) -> str:
    return figure(peer["ratio"]) if "ratio" in peer else ""


def all_cores_cell(row: Row, peer: Row | None = None) -> str:
    return figure(value) if (value := ratio_on_all_cores(row, peer)) else ""


def ratio_table(rows: list[Row], name_groups: bool = False) -> str:
    def lines() -> Iterator[list[str]]:
        for row in rows:
            mark = " (passed on)" if row["ours"].get("passed_on") else ""
            ours = [f"`{title(row) if name_groups else row['name']}`", timed(row["ours"]) + mark]
            for peer in row["peers"]:
                if peer["label"] == ALL_CORES and "problem" not in peer:
                    continue
                label = peer["label"] + (" =" if peer["same_values"] and "ratio" in peer else "")
                yield [*ours, label, timed(peer), ratio_cell(peer), all_cores_cell(row, peer)]
                ours = ["", ""]

    return table(["Job", "Our ns", "Peer", "Peer ns", "Ratio", "All cores"], lines())


def hardware_line(machine: Row) -> str:
    return "{processor}, {system}, {cores} cores, backend {backend}.".format_map(machine)


def machine_lines(machine: Row) -> str:
    versions = machine["versions"]
    installed = ", ".join(f"{name} {each}" for name, each in versions.items() if each != MISSING)
    missing = ", ".join(name for name, each in versions.items() if each == MISSING)
    last_line = f"Not installed: {missing}.\n" if missing else ""
    return f"{hardware_line(machine)}\n{installed}.\n{last_line}\n"
