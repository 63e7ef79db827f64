"""Runs dieharder's reliable tests on both engines, and on interleaved neighbouring trials."""

import collections
import contextlib
import re
import subprocess
import sys

from support import apt_install, output

import xotwist as xt

# Those that dieharder itself rates good, less 17, 200, 201 and 203, which need minutes or options.
TESTS = [0, 1, 2, 3, 4, 8, 9, 10, 11, 12, 13, 15, 16, 100, 101, 102, 202, *range(204, 210)]
BYTES = [sys.executable, "-m", "xotwist", "bytes", "--seed", "1", "--engine"]
SOURCES = {
    "xoshiro256": [*BYTES, "xoshiro256"],
    "mt19937": [*BYTES, "mt19937"],
    "64 interleaved trials": [sys.executable, __file__, "interleave"],
}


def write_interleaved_trials() -> None:
    """Write word 0 of trials 0 to 63, then word 1 of each, and so on, until the pipe closes."""
    trials = xt.streams(1, "dieharder", 0, range(64))
    with contextlib.suppress(BrokenPipeError), open(1, "wb", buffering=0) as pipe:
        while True:
            pipe.write(trials.next_u64(1024).T.tobytes())


def main() -> None:
    apt_install("dieharder")
    for name, command in SOURCES.items():
        verdicts: collections.Counter[str] = collections.Counter()
        for test in TESTS:
            with subprocess.Popen(command, stdout=subprocess.PIPE) as source:
                report = output("dieharder", "-g", 200, "-d", test, stdin=source.stdout)
            for line, verdict in re.findall(r"(?m)^ *(.*\| *(PASSED|WEAK|FAILED))", report):
                verdicts[verdict] += 1
                if verdict != "PASSED":
                    print(f"  {line}", flush=True)
        print(f"{name}: {dict(verdicts)}", flush=True)


if __name__ == "__main__":
    write_interleaved_trials() if sys.argv[1:] == ["interleave"] else main()
