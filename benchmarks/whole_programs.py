"""Whole programs, each in a process of its own: plainly, and under `python -m xotwist run`."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Contender, Job, Row

GROUP = "programs"
TARGETS = (2, 3.5)  # of the geometric mean
LEAST_SHARE = 1 / 3  # of its time that a program draws, to count in that mean
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Program(Job):
    path: str = ""


def printed_by(*arguments: str) -> bytes:
    finished = subprocess.run([sys.executable, *arguments], capture_output=True)
    if finished.returncode:
        complaint = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(complaint or f"exit status {finished.returncode}")
    return finished.stdout


def job(group: str, path: Path) -> Program:
    script = str(path.resolve())
    ours = Contender("xotwist run", "None", f"printed_by('-m', 'xotwist', 'run', {script!r})")
    plain = Contender("python", "None", f"printed_by({script!r})", same_values=True)
    setup = "from whole_programs import printed_by"
    return Program(group, path.name, 1, ours, [plain], setup, path=script)


def table() -> Iterator[Program]:
    return (job(GROUP, path) for path in sorted(HERE.glob("programs/*.py")))


def drawing_share(program: Program, row: Row) -> float | None:
    """Return the share of the plain run's time, start-up included, that is spent in draws."""
    plain = row["peers"][0]
    if "ns" not in plain:
        return None
    printed = printed_by(str(HERE / "time_draws.py"), program.path)
    return 1e9 * float(printed.split()[-1]) / plain["ns"]
