"""Runs a whole program in turn plainly and under `xotwist run`."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, NamedTuple

from . import environment, outputs
from .outputs import Output, Verdict
from .replay import Replay

FAILS, FAILS_UNDER_XOTWIST = "fails", "fails under xotwist"
LAST_BYTES, LAST_LINES = 4000, 10  # of standard error, which are shown after a failure
GRACE_SECONDS = 5


class Run(NamedTuple):
    seconds: float
    status: int
    output: Output
    last_words: list[str]


@dataclass
class Way:
    """A way to run the program, and its runs so far."""

    label: str
    command: list[str]
    environment: dict[str, str]
    runs: list[Run] = field(default_factory=list)

    @property
    def failure(self) -> Run | None:
        return next((run for run in self.runs if run.status), None)


def plainly(label: str, program: Sequence[str]) -> Way:
    return Way(label, [sys.executable, *program], environment.for_peer())


def under_xotwist(label: str, options: Sequence[str], program: Sequence[str]) -> Way:
    command = [sys.executable, "-m", "xotwist", "run", *options, *program]
    return Way(label, command, environment.for_ours())


class Comparison(ExitStack):
    """As a context manager, it holds the files with the outputs."""

    def __init__(self, plain: Way, *ours: Way) -> None:
        super().__init__()
        self.plain, self.ours = plain, ours
        self._input = Replay()
        self._outputs: dict[bytes, Output] = {}

    def turns(self, rounds: int) -> Iterator[Way]:
        """Yield each way when it is to run. The order alternates from round to round.

        One plain run follows a failure of ours, since some programs cannot run twice.
        """
        for turn in range(rounds):
            for way in (self.plain, *self.ours)[:: -1 if turn % 2 else 1]:
                has_failed = any(each.failure for each in self.ours)
                if way is self.plain or not has_failed:
                    yield way
                if way is self.plain and (has_failed or way.failure):
                    return

    def run(self, way: Way) -> None:
        printed = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        with tempfile.TemporaryFile() as errors, self._input.from_the_start() as stdin:
            start = perf_counter()
            streams: dict[str, Any] = {"stdin": stdin, "stdout": printed, "stderr": errors}
            status = _wait_for(subprocess.Popen(way.command, env=way.environment, **streams))
            seconds = perf_counter() - start
            # A program such as pytest says on standard output why it failed.
            last_words = _last_lines(errors) or _last_lines(printed)
        printed.seek(0)
        output = self._outputs.setdefault(hashlib.file_digest(printed, "sha256").digest(), printed)
        if output is not printed:
            printed.close()
        way.runs.append(Run(seconds, status, output, last_words))

    def verdict(self) -> Verdict:
        if run := self.plain.failure:
            when = "" if run is self.plain.runs[0] else "when it is run again, "
            return Verdict(FAILS, f"it fails {when}without xotwist, {_ending(run)}", run.last_words)
        for way in self.ours:
            if run := way.failure:
                words = f"it fails under xotwist alone, {_ending(run)}"
                return Verdict(FAILS_UNDER_XOTWIST, words, run.last_words)
        plain = [run.output for run in self.plain.runs]
        return outputs.judge(plain, [run.output for way in self.ours for run in way.runs])


def _wait_for(process: subprocess.Popen[bytes]) -> int:
    """If we are stopped, so is the program. It may first save its work."""
    try:
        return process.wait()
    except BaseException as reason:
        if not isinstance(reason, KeyboardInterrupt):  # The terminal has sent Ctrl-C to it too.
            process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_SECONDS)
        raise
    finally:
        process.kill()
        process.wait()


def _last_lines(file: Output) -> list[str]:
    file.seek(max(0, file.seek(0, os.SEEK_END) - LAST_BYTES))
    return file.read().decode(errors="backslashreplace").strip().splitlines()[-LAST_LINES:]


def _ending(run: Run) -> str:
    return f"by signal {-run.status}" if run.status < 0 else f"with status {run.status}"
