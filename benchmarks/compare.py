"""Compares xotwist with its peers, and prints Markdown.

A ratio is the peer's time over ours. The exit status is 1 if one of our calls is broken or gives
other values than it should. docs/performance.md has the method.
"""

import argparse
import contextlib
import json
import os
import re
import shlex
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

# multivariate_normal would start BLAS threads, which go on spinning through the next rows.
os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
os.environ["XOTWIST"] = "0"  # or the peers would be ours too
os.environ.pop("XOTWIST_WORKERS", None)  # each row says how many threads it has
os.environ.pop("OMP_NUM_THREADS", None)

import from_c
import installed
import interface
import jobs
import limits
import medians
import numba_host
import pytorch
import report
import scipy_stats
import sizes
import summaries
import threads
import trial_vectors
import whole_programs

import xotwist as xt
from xotwist._command_line.compare import add_calls_to
from xotwist._compare import machine, yours
from xotwist._compare.measure import Job, time_job
from xotwist._compare.progress import progress
from xotwist._compare.results import Row

WHAT_TO_RUN = ("rows", "list", "all_sizes", "call", "program", "generator")

Task = Job | limits.Check | whole_programs.Program


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text)


def program(text: str) -> whole_programs.Program:
    script, *arguments = [text] if os.path.isfile(text) else shlex.split(text) or [text]
    return whole_programs.Program(yours.GROUP, existing_file(script), arguments)


def saved_results(text: str) -> Row:
    with contextlib.suppress(ValueError):
        results = json.loads(existing_file(text).read_text(encoding="utf-8"))
        if isinstance(results, dict) and {"rows", "means"} <= results.keys():
            return results
    raise argparse.ArgumentTypeError(f"{text} was not written by --json")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    repeated = {"action": "append", "default": []}
    add = parser.add_argument
    add("--rows", **repeated, metavar="NAME", help="part of a printed name, or else a regex")
    add("--list", action="store_true", help="print the name of each row, and stop")
    add("--rounds", type=int, default=9, help="the most rounds of a row (default: %(default)s)")
    add("--all-sizes", action="store_true", help="sweep up to 1e8, in finer steps; slow")

    own = parser.add_argument_group("your own, each as often as you like")
    add_calls_to(own)
    add = own.add_argument
    add(
        "--program",
        **repeated,
        type=program,
        help="a seeded script and its arguments, such as 'walk.py 100'",
    )

    add = parser.add_argument_group("results").add_argument
    add("--tables", type=Path, metavar="FILE", help="write the long tables here, not to the screen")
    add("--json", type=Path, metavar="FILE", help="also write the results here")
    add("--charts", type=Path, metavar="FOLDER", help="also draw the charts here")
    add("--beside", type=saved_results, metavar="FILE", help="compare with another run's --json")
    add(
        "--median",
        nargs="+",
        type=saved_results,
        metavar="FILE",
        help="time nothing, but take the median of these runs' --json",
    )
    arguments = parser.parse_args()
    if arguments.median and any(getattr(arguments, name) for name in WHAT_TO_RUN):
        parser.error("--median takes all the rows of its files, and runs nothing")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def title(task: Task) -> str:
    return f"{task.group}: {task.name}"


def matching(wanted: str, titles: set[str]) -> set[str]:
    """Names are full of brackets, so text counts as a regex only if no name contains it."""
    found = {name for name in titles if wanted.strip("` ").lower() in name.lower()}
    if not found:
        with contextlib.suppress(re.error):
            found = set(filter(re.compile(wanted, re.IGNORECASE).search, titles))
    if not found:
        raise SystemExit(f"--rows {wanted!r} matches nothing; --list shows the rows")
    return found


def every_task(all_sizes: bool = False, compared: Sequence[Job] = ()) -> list[Task]:
    return [
        *whole_programs.table(),
        *compared,
        *installed.table(),
        *trial_vectors.table(),
        *threads.table(),
        *interface.table(),
        *interface.on_other_bit_generators(),
        *sizes.table(all_sizes),
        *limits.table(),
        *scipy_stats.table(),
        *numba_host.table(),
        *from_c.table(),
        *pytorch.table(),
    ]


def choose_tasks(arguments: argparse.Namespace) -> list[Task]:
    """The user's own rows always run. Beside them, ours run only if --rows asks for them."""
    calls = yours.with_generators([*map(yours.call_job, arguments.call)], arguments.generator)
    own = [*calls, *arguments.program]
    compared = list(yours.with_generators(jobs.table(), arguments.generator))
    tasks = every_task(arguments.all_sizes, compared)
    if arguments.rows:
        titles = set(map(title, [*own, *tasks]))
        wanted = set().union(*(matching(text, titles) for text in arguments.rows))
        tasks = [task for task in tasks if title(task) in wanted]
    elif own:
        tasks = []
    elif arguments.generator:
        tasks = [job for job in compared if any(p.make in arguments.generator for p in job.peers)]
    return [*own, *tasks]


def run(tasks: list[Task], rounds: int) -> Row:
    rows, checks = [], []
    with progress(len(tasks)) as start:
        for task in tasks:
            start(title(task))
            if isinstance(task, limits.Check):
                checks.append(limits.run(task, rounds))
            elif isinstance(task, whole_programs.Program):
                rows.append(whole_programs.time_program(task))
            else:
                rows.append(time_job(task, rounds))
    means = list(summaries.means(rows, Counter(task.group for task in every_task())))
    return {"machine": machine.describe(), "means": means, "rows": rows, "limits": checks}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def measured(arguments: argparse.Namespace) -> Row:
    xt.uninstall()
    sys.path.append(os.getcwd())  # for the modules that --generator names
    tasks = choose_tasks(arguments)
    if arguments.list:
        print(*dict.fromkeys(map(title, tasks)), sep="\n")
        sys.exit()
    for each in arguments.program:
        notice = f"{each.name} will run up to {whole_programs.RUNS} times, with all that it does."
        print(notice, file=sys.stderr)
    return run(tasks, arguments.rounds)


def main() -> int:
    arguments = parse_arguments()
    results = medians.of(arguments.median) if arguments.median else measured(arguments)
    if arguments.beside:
        results["limits"] += summaries.beside(results["rows"], arguments.beside)
    print(report.summary(results), end="")
    if arguments.tables:
        write(arguments.tables, report.page(results))
    else:
        print(report.long_tables(results), end="")
    if arguments.json:
        write(arguments.json, json.dumps(results, indent=1) + "\n")
    if arguments.charts:
        import charts  # matplotlib is slow to import

        charts.save(results, arguments.charts)
    return int(any(summaries.all_failures(results)))


if __name__ == "__main__":
    sys.exit(main())
