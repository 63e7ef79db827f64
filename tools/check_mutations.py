"""Breaks each sampler and each guard of the binding in turn, and fails if the tests do not notice.

Only a test that fails has noticed. A hang, a crash or an error in pytest has not.

With --self-check no test runs. The hosts then count as untested releases, and the self-check alone
must withdraw the method. One build holds every mutation, and a variable picks the one in force.
"""

import argparse
import contextlib
import os
import random
import re
import signal
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from mutations import MOVES, MUTATIONS, UNSEEN
from support import ROOT, copy_of_source, new_venv, pip_install, scratch_folder

DROP_IN_SAMPLERS = re.compile(
    r"samplers/(?!ours|r/)|sampling/|math/(?!numbers|libm)|fill/shuffle|stdlib/distributions"
)

NOTICED = 42  # a status that neither pytest nor Python gives

# Its status is NOTICED if each of the named methods is withdrawn, or without names any one.
SELF_CHECK = f"""
import sys
from xotwist._accelerate import hosts
named, found = set(sys.argv[1:]), set()
stdlib, numpy, torch = map(hosts.load, ("random", "numpy", "torch"))
for cls in (stdlib.current_class(), *numpy.classes, torch.operators):
    cls.host.is_tested = False  # as a later release would be
    for method in cls.methods.values():
        if names := named & {{method.name, cls.title.split(".")[-1] + "." + method.name}}:
            found |= names
            if cls.check(method.name) is not None:
                print(cls.title, method.name, "passed")
                sys.exit()
        elif not named and cls.check(method.name) is None:
            sys.exit({NOTICED})
if named - found:
    sys.exit("there is no method " + " ".join(named - found))
sys.exit({NOTICED} if named else 0)
"""
# It includes nothing, since Python.h must come before the system's headers.
SWITCH = """
#ifndef MUTANT
extern char *getenv(const char *);
extern int atoi(const char *);
static int MUTANT;
__attribute__((constructor)) static void choose_mutant(void) { MUTANT = atoi(getenv("MUTANT")); }
#define MUTANT MUTANT
#endif
"""


class Mutation(NamedTuple):
    judges: str  # the tests, or the methods, that must notice
    line: str

    @property
    def file(self) -> Path:
        name = self.line.split()[0]
        return Path("src/xotwist" if name.endswith(".py") else "csrc", name)

    def find(self, source: Path) -> tuple[tuple[int, int], str] | None:
        """Return the span to replace in its file, and the broken text."""
        *parts, broken, after = re.split(r"\{([^{]+) -> ([^}]+)\}", self.line.split(maxsplit=1)[1])
        patterns = (re.sub(r"(\\ )+", r"\\s+", re.escape(part)) for part in (*parts, after))
        text = (source / self.file).read_text() if (source / self.file).exists() else ""
        found = re.search("{}({}){}".format(*patterns), text)
        return found and (found.span(1), broken)


def listed(table: dict[str, str]) -> list[Mutation]:
    return [
        Mutation(judges, line.strip())
        for judges, lines in table.items()
        for line in lines.strip().splitlines()
    ]


def stale(mutations: list[Mutation]) -> list[str]:
    """Return all in mutations.py that names something that is gone."""
    gone = [each.line for each in mutations if not each.find(ROOT)]
    for tests in MUTATIONS.keys() & {each.judges for each in mutations}:
        paths = (name.partition("::")[0] for name in tests.split())
        gone += [f"tests/{path}" for path in paths if not (ROOT / "tests" / path).exists()]
    every_line = "".join([*MUTATIONS.values(), *MOVES.values()])
    for pieces in UNSEEN.values():
        gone += [f"UNSEEN: {piece}" for piece in pieces if piece not in every_line]
    return gone


def mutate(source: Path, mutations: list[Mutation]) -> None:
    """Number them from 1. Every place is found before any changes, since some are the same."""
    places: dict[Path, dict[tuple[int, int], list[tuple[int, str]]]] = {}
    for number, mutation in enumerate(mutations, 1):
        span, broken = mutation.find(source)
        places.setdefault(source / mutation.file, {}).setdefault(span, []).append((number, broken))
    for path, spans in places.items():
        text, is_python = path.read_text(), path.suffix == ".py"
        for (start, end), changes in sorted(spans.items(), reverse=True):
            switched = text[start:end]
            for number, broken in changes:
                switched = (
                    f"({broken} if __import__('os').getenv('MUTANT') == '{number}' else {switched})"
                    if is_python
                    else f"(MUTANT == {number} ? ({broken}) : ({switched}))"
                )
            text = text[:start] + switched + text[end:]
        path.write_text(text if is_python else SWITCH + text)


def pytest_command(tests: str) -> list[str]:
    plugins = ["-p", "mutation_judge", "-p", "no:cacheprovider", "-p", "no:xdist"]
    options = ["-xq", "--assert=plain", "--tb=line", "-m", "not large"]
    return ["-m", "pytest", *plugins, *options, *tests.split()]


def self_check_command(methods: str) -> list[str]:
    return ["-c", SELF_CHECK, *methods.split()]


def trial(
    command: list[object], folder: Path, number: int, file: Path, seconds: float
) -> tuple[str, str]:
    """Run a command with that mutation in force. Return the verdict, and what it printed."""
    variables = {"MUTANT": str(number), "MUTANT_FILE": file.stem, "PYTHONPATH": str(ROOT / "tools")}
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,
        )
        try:
            status = process.wait(seconds)
            verdict = {NOTICED: "noticed", 0: "SURVIVED"}.get(status, "BROKE")
        except subprocess.TimeoutExpired:
            verdict = "HUNG"
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # a test's own children may hang too
        process.wait()
        log.seek(0)
        return verdict, log.read()


def judge(
    mutations: list[Mutation], command_for: Callable[[str], list[object]], folder: Path
) -> list[str]:
    """Print and return each verdict."""

    def time_limit(judges: str) -> float:
        start = time.monotonic()
        verdict, printed = trial(command_for(judges), folder, 0, Path(), 1200)
        if verdict != "SURVIVED":
            raise SystemExit(f"{printed}\nthis fails without any mutation: {judges}")
        return 30 + 3 * (time.monotonic() - start)

    def verdict_on(number: int, mutation: Mutation) -> str:
        command, seconds = command_for(mutation.judges), limits[mutation.judges]
        verdict, printed = trial(command, folder, number, mutation.file, seconds)
        note = "" if verdict == "noticed" else printed[-600:]
        if verdict == "SURVIVED" and mutation.judges not in MUTATIONS:
            for reason, pieces in UNSEEN.items():
                if any(piece in mutation.line for piece in pieces):
                    verdict, note = "unseen", reason
        print(f"{verdict:8} {mutation.line}\n{textwrap.indent(note, ' ' * 9)}".strip(), flush=True)
        return verdict

    groups = sorted({each.judges for each in mutations})
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        limits = dict(zip(groups, pool.map(time_limit, groups), strict=True))
        return list(pool.map(verdict_on, range(1, len(mutations) + 1), mutations))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""], help="keep the lines that contain one")
    parser.add_argument("--self-check", action="store_true")
    parser.add_argument("--dry-run", action="store_true", help="only look for stale lines")
    given = parser.parse_args()
    mutations = listed(MUTATIONS)
    if given.self_check:
        mutations = [Mutation("", line) for _, line in mutations if DROP_IN_SAMPLERS.match(line)]
    if given.self_check or given.dry_run:
        mutations += listed(MOVES)
    if not hasattr(random, "binomialvariate"):  # it came with Python 3.12
        mutations = [each for each in mutations if each.judges != "binomialvariate"]
    mutations = [each for each in mutations if any(word in each.line for word in given.words)]
    if not mutations:
        parser.error("no line contains one of these words")
    if gone := stale(mutations):
        raise SystemExit("\n    ".join(["these are no longer in the source:", *gone]))
    if given.dry_run:
        return

    with scratch_folder() as folder:
        source, python = copy_of_source(folder), new_venv(folder / "venv")
        mutate(source, mutations)
        pip_install(python, f"{source}[test,numba]", "torch==2.13.0")
        command = self_check_command if given.self_check else pytest_command
        verdicts = judge(mutations, lambda judges: [python, *command(judges)], source / "tests")
    print(", ".join(f"{verdicts.count(each)} {each}" for each in sorted(set(verdicts))))
    raise SystemExit(not set(verdicts) <= {"noticed", "unseen"})


if __name__ == "__main__":
    main()
