"""Whole programs, each in a process of its own: plainly, and under `python -m xotwist run`."""

import ast
import importlib.util
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

import stopwatch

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
RUNS = 3 * FEWEST_ROUNDS + 1  # the last is for the profile
WAYS_IN = {
    "python": [],
    "xotwist run": ["-m", "xotwist", "run", "--workers", "1"],
    ALL_CORES: ["-m", "xotwist", "run"],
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


def printed_by(*arguments: str) -> bytes:
    finished = subprocess.run([sys.executable, *arguments], capture_output=True)
    if finished.returncode:
        complaint = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(complaint or f"exit status {finished.returncode}")
    return finished.stdout


def with_stopwatch(kind: str, program: Program, way_in: Sequence[str] = ()) -> tuple[bytes, float]:
    with tempfile.TemporaryDirectory() as folder:
        seconds = Path(folder, "seconds")
        printed = printed_by(*way_in, stopwatch.__file__, kind, str(seconds), *program.command)
        return printed, float(seconds.read_text())


def run_once(program: Program, way_in: Sequence[str]) -> tuple[bytes, float]:
    """Importing a large library takes longer than these programs, so there it is left out."""
    if program.group == LIBRARIES:
        return with_stopwatch("work", program, way_in)
    start = perf_counter()
    return printed_by(*way_in, *program.command), perf_counter() - start


def lacks_a_library(program: Program) -> bool:
    modules = (
        each.module if isinstance(each, ast.ImportFrom) else each.names[0].name
        for each in stopwatch.imports_of(program.path)
    )
    return not all(importlib.util.find_spec(name.partition(".")[0]) for name in modules)


def first_difference(first: bytes, second: bytes) -> str:
    pairs = itertools.zip_longest(first.split(b"\n"), second.split(b"\n"), fillvalue=b"")
    number, lines = next(
        ((number, pair) for number, pair in enumerate(pairs, 1) if pair[0] != pair[1]),
        (first.count(b"\n") + 1, (b"", b"\n")),
    )
    columns = (i for i, pair in enumerate(itertools.zip_longest(*lines)) if pair[0] != pair[1])
    start = max(0, next(columns) - 30)
    shown = (repr(line[start : start + 60].decode(errors="replace")) for line in lines)
    return f"line {number} has {' and then '.join(shown)}"


def problem_with(plain: Sequence[bytes], ours: Sequence[bytes]) -> Row:
    """We are to blame only if the plain runs agree with each other."""
    if others := set(plain) - {plain[0]}:
        reason = (
            f"two plain runs differ, so it needs a seed: {first_difference(plain[0], min(others))}"
        )
        return {"problem": NOT_COMPARABLE, "reason": reason}
    if others := set(ours) - {plain[0]}:
        return {"problem": OTHER_VALUES, "reason": first_difference(plain[0], min(others))}
    if not plain[0].strip():
        return {"problem": NOT_COMPARABLE, "reason": "it prints nothing"}
    return {}


def time_program(program: Program) -> Row:
    """Return a row as measure.time_job does, with the `share` of the plain time that draws."""
    plain, ours, shared = ({"label": label, "peer": label} for label in WAYS_IN)
    row = {"group": program.group, "name": program.name, "values": 1, "share": None}
    row |= {"ours": ours, "peers": [plain, shared]}
    if program.group == LIBRARIES and lacks_a_library(program):
        for entry in (plain, ours):
            entry |= {"problem": MISSING, "label": f"a library of {program.name}"}
        return row
    runs: dict[str, list[tuple[bytes, float]]] = {label: [] for label in WAYS_IN}
    for turn in range(FEWEST_ROUNDS):
        for entry in (plain, ours, shared)[:: -1 if turn % 2 else 1]:
            try:
                runs[entry["label"]].append(run_once(program, WAYS_IN[entry["label"]]))
            except RuntimeError as error:
                entry |= {"problem": BROKEN, "reason": str(error)}
                return row
    (plain_outputs, plain_seconds), (our_outputs, our_seconds), (shared_outputs, shared_seconds) = (
        zip(*each, strict=True) for each in runs.values()
    )
    ours |= statistics_of(our_seconds, 1)
    if problem := problem_with(plain_outputs, our_outputs + shared_outputs):
        plain |= problem
        return row
    plain |= statistics_of(plain_seconds, 1)
    shared |= statistics_of(shared_seconds, 1)
    for entry in (plain, shared):
        entry["ratio"] = entry["ns"] / ours["ns"]
    # The plain run draws for as long as ours does, and for the time that we save.
    drawing_ns = 1e9 * with_stopwatch("drawing", program)[1] + max(plain["ns"] - ours["ns"], 0)
    row["share"] = min(drawing_ns / plain["ns"], 1)
    return row
