"""The command compare: reads its arguments, and prints its report."""

import argparse
import ast
import json
import os
import signal
import sys
from pathlib import Path

from .._accelerate.children import requested_hosts
from .._accelerate.hosts import ON_REQUEST
from .._binding import workers
from .._compare.results import Report
from .output import writing

USAGE = """xotwist compare [--json FILE] [--call CALL ...] [--generator EXPRESSION ...]
       xotwist compare [--json FILE] [--runs N] [--workers N] [--torch] PROGRAM [arguments]"""
DESCRIPTION = """Shows what xotwist gains on this machine, and checks that no number changes.

With no PROGRAM, it times the usual calls beside their hosts and any peers that are installed.
PROGRAM is a script, -m module or -c code, which is run in turn plainly and under xotwist.
The exit status is 1 if something differs, and 2 if nothing could be compared."""
RUNS = 3
WITH_A_VALUE = ("--json", "--call", "--generator", "--runs", "--workers")


def expression(text: str) -> str:
    try:
        ast.parse(text, mode="eval")
    except SyntaxError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a Python expression") from None
    return text


def _results_file(text: str) -> Path:
    if (path := Path(text)).suffix == ".py":  # as in `--json script.py`
        raise argparse.ArgumentTypeError(f"it takes the file to write, and {text} is a script")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise argparse.ArgumentTypeError(f"cannot write {text}")
    return path


def _workers(text: str) -> str:
    if not workers.from_text(text):
        raise argparse.ArgumentTypeError(f"must be at least 1, or -1 for every core, not {text!r}")
    return text


def _runs(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "xotwist compare",
        USAGE,
        DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--json", type=_results_file, metavar="FILE", help="also write the results")
    add_calls_to(parser.add_argument_group("your own calls, each as often as you like"))
    add = parser.add_argument_group("with a program").add_argument
    add("--runs", type=_runs, metavar="N", help=f"how often it runs each way; default: {RUNS}")
    add("--workers", type=_workers, metavar="N", help="as for `xotwist run`")
    for name in sorted(ON_REQUEST):
        add(f"--{name}", action="store_true", help="as for `xotwist run`")
    return parser


def add_calls_to(group: argparse._ActionsContainer) -> None:
    philox = "np.random.Generator(np.random.Philox(1))"
    for option, name, words in [
        ("--call", "CALL", "a call of Generator, such as 'gamma(7, 2, n)'"),
        ("--generator", "EXPRESSION", f"a peer with Generator's methods, such as '{philox}'"),
    ]:
        group.add_argument(
            option, action="append", default=[], type=expression, metavar=name, help=words
        )


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """Return our options, and the program with its arguments, which argparse must not see."""
    count = 0
    while count < len(words) and (word := words[count]).startswith("-"):
        if word == "--" or word[:2] in ("-m", "-c"):
            break
        count += 2 if word in WITH_A_VALUE else 1
    return words[:count], words[count:]


def _compare_program(
    parser: argparse.ArgumentParser, given: argparse.Namespace, program: list[str], run: list[str]
) -> Report:
    from .compare_program import compare

    if given.call or given.generator:
        parser.error("--call and --generator cannot go with a program")
    if program in (["-m"], ["-c"], ["--"]):
        parser.error(f"the program is missing after {program[0]}")
    script = program[1] if program[0] == "--" else program[0]
    if program[0][:2] not in ("-m", "-c") and not os.path.exists(script):
        parser.error(f"there is no script {script!r}; for a module, such as pytest, use -m")
    return compare(program, run + [f"--{name}" for name in requested_hosts()], given.runs or RUNS)


def _compare_calls(given: argparse.Namespace) -> Report:
    # NumPy reads these at its import. BLAS's threads would go on spinning through the next rows.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    from .compare_calls import compare

    return compare(given.call, given.generator)


@writing()
def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # As an exception, SIGTERM lets us end the program that is running.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    parser = _parser()
    options, program = _split(sys.argv[2:])
    given = parser.parse_args(options)
    for_run = [f"--{name}" for name in ON_REQUEST if getattr(given, name)]
    if given.workers:
        for_run.append(f"--workers={given.workers}")
    if program:
        report = _compare_program(parser, given, program, for_run)
    elif for_run or given.runs:
        option = for_run[0].partition("=")[0] if for_run else "--runs"
        parser.error(f"{option} needs a program")
    else:
        report = _compare_calls(given)
    try:
        if given.json:
            given.json.write_text(json.dumps(report.results, indent=1) + "\n", encoding="utf-8")
    finally:
        print(report.text.rstrip())
    sys.exit(report.status)
