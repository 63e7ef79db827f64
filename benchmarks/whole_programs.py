"""Whole programs, each in a process of its own: plainly, and under `python -m xotwist run`."""

import ast
import importlib.util
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import shares
import stopwatch

from xotwist._compare import outputs, programs
from xotwist._compare.measure import FEWEST_ROUNDS
from xotwist._compare.results import (
    ALL_CORES,
    BROKEN,
    MISSING,
    NOT_COMPARABLE,
    OTHER_VALUES,
    Row,
    statistics_of,
)

SIMULATIONS, LIBRARIES = "programs", "libraries"  # the groups, and their folders
MEANS = (SIMULATIONS, LIBRARIES)
RUNS = 3 * FEWEST_ROUNDS + 1  # the last is sampled
SAMPLED_SECONDS = 4
PROBLEMS = {
    outputs.DIFFERENT: OTHER_VALUES,
    outputs.UNSTEADY: NOT_COMPARABLE,
    outputs.EMPTY: NOT_COMPARABLE,
    programs.FAILS: BROKEN,
    programs.FAILS_UNDER_XOTWIST: BROKEN,
}


@dataclass(frozen=True)
class Program:
    group: str
    path: Path
    arguments: Sequence[str] = ()

    @property
    def name(self) -> str:
        return " ".join([self.path.name, *self.arguments])

    @property
    def command(self) -> list[str]:
        return [str(self.path.resolve()), *self.arguments]


def table() -> Iterator[Program]:
    for group in MEANS:
        for path in sorted(Path(__file__).with_name(group).glob("*.py")):
            yield Program(group, path)


def lacks_a_library(program: Program) -> bool:
    modules = (
        each.module if isinstance(each, ast.ImportFrom) else each.names[0].name
        for each in stopwatch.imports_of(program.path)
    )
    return not all(importlib.util.find_spec(name.partition(".")[0]) for name in modules)


def seconds_of(run: programs.Run, program: Program) -> float:
    if program.group != LIBRARIES:
        return run.seconds
    (line,) = (line for line in run.last_words if line.startswith(stopwatch.MARK))
    return float(line.removeprefix(stopwatch.MARK))


def time_program(program: Program) -> Row:
    """Return a row as measure.time_job does, with the `share` of the plain run that draws."""
    command = program.command
    if program.group == LIBRARIES:  # importing a large library takes longer than these programs
        command = [stopwatch.__file__, "0", *command]
    ways = [
        programs.plainly("python", command),
        programs.under_xotwist("xotwist run", ["--workers=1"], command),
        programs.under_xotwist(ALL_CORES, [], command),
    ]
    plain, ours, shared = entries = [{"label": way.label, "peer": way.label} for way in ways]
    row = {"group": program.group, "name": program.name, "values": 1, "share": None}
    row |= {"ours": ours, "peers": [plain, shared]}
    if program.group == LIBRARIES and lacks_a_library(program):
        for entry in (plain, ours):
            entry |= {"problem": MISSING, "label": f"a library of {program.name}"}
        return row
    with programs.Comparison(*ways) as comparison:
        for way in comparison.turns(FEWEST_ROUNDS):
            comparison.run(way)
        kind, words, shown = comparison.verdict()
    if kind in PROBLEMS:
        evidence = shown[-1:] if PROBLEMS[kind] == BROKEN else shown[:2]
        reason = "; ".join([words, *(" ".join(line.split(maxsplit=2)) for line in evidence)])
        blamed = ours if kind == programs.FAILS_UNDER_XOTWIST else plain
        blamed |= {"problem": PROBLEMS[kind], "reason": reason}
        return row
    for entry, way in zip(entries, ways, strict=True):
        entry |= statistics_of([seconds_of(run, program) for run in way.runs], 1)
    for entry in (plain, shared):
        entry["ratio"] = entry["ns"] / ours["ns"]
    seconds = SAMPLED_SECONDS if program.group in MEANS else 0  # a user's is not run again
    row["share"], row["share at most"] = shares.measure(program.command, seconds)
    return row
