"""The share of a program's time that it draws, from py-spy's samples of a plain run.

No part of xotwist is in the process, so the figure does not rest on our own profile.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from pathlib import Path

import stopwatch

from xotwist._compare import environment

# Each sample stops the program, and longer in a deep stack. At 500 a second that skews the share.
SAMPLES_A_SECOND = 100
FEWEST_SAMPLES = 30
# A frame is written "function (file:line)", or "function (library)".
DRAWING = re.compile(
    r"\((?:numpy[/\\]random[/\\]|random\.py:|_random[.m]|numba[/\\]_random\.c)"
    r"|\b(?:rvs|freeze) \(scipy[/\\]stats"
)
IMPORTING = "importlib._bootstrap"
UNNAMED = "(?)"  # machine code that was compiled at run time, as numba's is


def py_spy() -> str | None:
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    return shutil.which("py-spy", path=os.pathsep.join(folders))


def shares_in(stacks: Iterable[str]) -> tuple[float | None, float | None]:
    """Each line is a stack, and how often it was seen."""
    total = drawing = unnamed = 0
    for line in stacks:
        stack, _, count = line.rpartition(" ")
        if stopwatch.after_its_imports.__name__ not in stack:
            continue
        total += int(count)
        if DRAWING.search(stack) and IMPORTING not in stack:
            drawing += int(count)
        elif stack.endswith(UNNAMED):
            unnamed += int(count)
    if total < FEWEST_SAMPLES:
        return None, None
    return drawing / total, (drawing + unnamed) / total


def measure(program: list[str], least_seconds: float) -> tuple[float | None, float | None]:
    """Return the least and the most that the share may be, or None where py-spy cannot tell."""
    if not (sampler := py_spy()):
        return None, None
    with tempfile.TemporaryDirectory() as folder:
        samples = Path(folder, "samples")
        samples.touch()
        options = ["--native", "--idle", "--format=raw", f"--rate={SAMPLES_A_SECOND}"]
        command = [sampler, "record", *options, "--output", samples, "--"]
        command += [sys.executable, stopwatch.__file__, str(least_seconds), *program]
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        subprocess.run(command, env=environment.for_peer(), **quiet)
        return shares_in(samples.read_text(encoding="utf-8", errors="replace").splitlines())
