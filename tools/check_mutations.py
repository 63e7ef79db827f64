"""Breaks each sampler and each guard of the binding in turn, and fails if the tests do not notice.

With --self-check no test runs. The hosts then count as untested releases, and the self-check alone
must withdraw the method. One build holds every mutation, and a variable picks the one in force.
"""

import argparse
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutations import MOVES, MUTATIONS, UNSEEN
from support import copy_of_source, new_venv, pip_install, scratch_folder

DROP_IN_SAMPLERS = re.compile(
    r"samplers/(?!ours|r/)|sampling/|math/|fill/shuffle|stdlib/distributions"
)

# It fails unless each of the named methods is withdrawn, or without names any one.
SELF_CHECK = """
import sys
from xotwist import _hosts
for cls in (cls for module in _hosts.FOLDERS for cls in _hosts.load(module).classes):
    cls.untested_release = lambda: "a later release"
    for method in cls.methods:
        if {method.name, f"{cls.cls.__name__}.{method.name}"} & set(sys.argv[1:]):
            if cls.check(method) is not None:
                sys.exit(f"{cls.title}.{method.name} passed")
        elif not sys.argv[1:] and cls.check(method) is None:
            sys.exit()
sys.exit(None if sys.argv[1:] else "every method passed")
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


def mutate(source: Path, lines: list[str]) -> None:
    """Number them from 1. Every place is found before any changes, since some are the same."""
    places: dict[Path, dict[tuple[int, int], list[tuple[int, str]]]] = {}
    for number, line in enumerate(lines, 1):
        name, piece = line.split(maxsplit=1)
        *parts, broken, after = re.split(r"\{([^{]+) -> ([^}]+)\}", piece)
        path = source / ("src/xotwist" if name.endswith(".py") else "csrc") / name
        patterns = (re.sub(r"(\\ )+", r"\\s+", re.escape(part)) for part in (*parts, after))
        if not (found := re.search("{}({}){}".format(*patterns), path.read_text())):
            raise SystemExit(f"this is no longer in the source: {line}")
        places.setdefault(path, {}).setdefault(found.span(1), []).append((number, broken))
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


def tests_pass(python: Path, source: Path, number: int, tests: str) -> bool:
    command = [python, "-m", "pytest", "-xq", "-p", "no:cacheprovider", "-m", "not large"]
    environment = os.environ | {"MUTANT": str(number)}
    try:
        return not subprocess.run(
            [*command, *tests.split()],
            cwd=source / "tests",
            env=environment,
            capture_output=number > 0,  # without a mutation, a failure needs its report
            timeout=120,
        ).returncode
    except subprocess.TimeoutExpired:
        return False


def self_check_misses(python: Path, source: Path, number: int, methods: str) -> str:
    """Return what passed, or nothing if the methods were withdrawn."""
    command = [python, "-c", SELF_CHECK, *methods.split()]
    environment = os.environ | {"MUTANT": str(number)}
    try:
        result = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=60
        )
    except subprocess.TimeoutExpired:
        return "it never ended"
    return (result.stderr.strip() or "it crashed") if result.returncode else ""


def listed(table: dict[str, str]) -> list[tuple[str, str]]:
    return [
        (key, line.strip()) for key, lines in table.items() for line in lines.strip().splitlines()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""], help="keep the lines that contain one")
    parser.add_argument("--self-check", action="store_true")
    given = parser.parse_args()
    mutations = listed(MUTATIONS)
    if given.self_check:
        mutations = [("", line) for _, line in mutations if DROP_IN_SAMPLERS.match(line)]
        mutations += listed(MOVES)
    mutations = [each for each in mutations if any(word in each[1] for word in given.words)]
    survives = self_check_misses if given.self_check else tests_pass

    with scratch_folder() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        source, python = copy_of_source(folder), new_venv(folder / "venv")
        mutate(source, [line for _, line in mutations])
        pip_install(python, f"{source}[test]", "torch==2.13.0")
        groups = {""} if given.self_check else {tests for tests, _ in mutations}
        if not all(pool.map(lambda tests: survives(python, source, 0, tests), groups)):
            raise SystemExit("it fails without any mutation")
        runs = [
            pool.submit(survives, python, source, number, judges)
            for number, (judges, _) in enumerate(mutations, 1)
        ]
        survivors = 0
        for run, (_, line) in zip(runs, mutations, strict=True):
            excuses = [why for why, pieces in UNSEEN.items() if any(p in line for p in pieces)]
            if not (survival := run.result()):
                print("noticed ", line, flush=True)
            elif given.self_check and excuses:
                print("unseen  ", line, f"({excuses[0]})", flush=True)
            else:
                print("SURVIVED", line, f"({survival})" * given.self_check, flush=True)
                survivors += 1
        raise SystemExit(survivors > 0)


if __name__ == "__main__":
    main()
