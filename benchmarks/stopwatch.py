"""Runs a script, and then prints its seconds to standard error. Its imports are not counted.

python stopwatch.py SECONDS SCRIPT [ARGUMENTS]

The script runs once, and then again until SECONDS have passed.
"""

import ast
import runpy
import sys
from pathlib import Path
from time import perf_counter

MARK = "seconds of work: "


def imports_of(script: Path) -> list[ast.stmt]:
    statements = ast.parse(script.read_bytes()).body
    return [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]


def after_its_imports(script: str, least_seconds: float) -> float:
    """shares.py looks for this name in a stack."""
    start = perf_counter()
    while True:
        runpy.run_path(script, run_name="__main__")
        if (seconds := perf_counter() - start) >= least_seconds:
            return seconds


if __name__ == "__main__":
    _, least, *sys.argv = sys.argv
    path = Path(sys.argv[0])
    sys.path[0] = str(path.parent)
    exec(compile(ast.Module(imports_of(path), []), path, "exec"), {})
    print(f"\n{MARK}{after_its_imports(sys.argv[0], float(least))}", file=sys.stderr)
