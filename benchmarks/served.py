"""Rows of a library that is slow to import.

Each side is one process that serves all the rows, so nothing was ever installed in the peer's.
It reads a request as a line of JSON, and prints a checksum of the values and the seconds.
"""

import functools
import json
import subprocess
import sys
from dataclasses import dataclass
from typing import NamedTuple

from measure import Contender, Job


class Host(NamedTuple):
    label: str
    package: str
    module: str  # of ours, whose SERVER is the program of both sides


@functools.cache
def server(module: str, side: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-c", sys.modules[module].SERVER, side]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@dataclass
class Call:
    module: str
    side: str
    request: object
    values: str = ""

    def seconds(self) -> str:
        process = server(self.module, self.side)
        print(json.dumps(self.request), file=process.stdin, flush=True)
        self.values, seconds = process.stdout.readline().split()
        return seconds


def job(host: Host, group: str, name: str, values: int, request: object, *targets: float) -> Job:
    ours, peer = (
        Contender(
            side,
            f"served.Call({host.module!r}, {side!r}, {request!r})",
            "rng.seconds()",
            *side_targets,
            same_values=side != "ours",
            needs=("served", host.package),
        )
        for side, side_targets in [("ours", ()), (host.label, targets)]
    )
    return Job(group, name, values, ours, [peer], outcome="rng.values", self_timed=True)
