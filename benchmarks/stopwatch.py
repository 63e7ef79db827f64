"""Runs a script, and writes a number of seconds to a file.

    python stopwatch.py (work | drawing) FILE SCRIPT [ARGUMENTS]

`work` is the script's time without its imports. `drawing` is what xotwist's profile finds.
"""

import ast
import runpy
import sys
from pathlib import Path
from time import perf_counter


def imports_of(script: Path) -> list[ast.stmt]:
    statements = ast.parse(script.read_bytes()).body
    return [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]


def work(script: str) -> float:
    exec(compile(ast.Module(imports_of(Path(script)), []), script, "exec"), {})
    start = perf_counter()
    runpy.run_path(script, run_name="__main__")
    return perf_counter() - start


def drawing(script: str) -> float:
    import contextlib

    import xotwist

    with xotwist.profile() as report, contextlib.suppress(SystemExit):
        runpy.run_path(script, run_name="__main__")
    return report.share * report.seconds


if __name__ == "__main__":
    _, kind, result, *sys.argv = sys.argv
    sys.path[0] = str(Path(sys.argv[0]).parent)
    Path(result).write_text(str({"work": work, "drawing": drawing}[kind](sys.argv[0])))
