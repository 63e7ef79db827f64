"""Calls under install(), beside their host in a process where nothing was ever installed.

Each side is one process that serves all the rows of a host, since some are slow to import.
"""

import functools
import json
import subprocess
import sys
from dataclasses import dataclass, replace
from typing import Any

from . import environment, server
from .measure import Contender, Job


@dataclass(frozen=True)
class Host:
    label: str
    package: str
    start: str  # runs once in each process, where IS_OURS tells the side
    seeding: str  # runs before each round
    outcome: str  # what is compared, once the last call has given its `result`

    def with_names(self, definitions: str) -> "Host":
        return replace(self, start=self.start + definitions)


SCIPY = Host(
    "SciPy",
    "scipy",
    """
import numpy as np
from scipy import stats
if IS_OURS:
    import xotwist
    xotwist.install(workers=1)
""",
    "np.random.seed(1)",
    "result, np.random.random()",
)
NUMBA = Host(
    "numba",
    "numba",
    """
import os; os.environ["NUMBA_NUM_THREADS"] = "1"
import functools, random, numba, numpy as np
if IS_OURS:
    import xotwist
    xotwist.install(workers=1)

@functools.cache
def compiled(body):
    exec(f"def kernel(n, rng):\\n {body}", globals())
    return numba.njit(kernel)

def adding_up(call):
    return compiled(f"s = 0.0\\n for _ in range(n): s += {call}\\n return s")

seed = numba.njit(lambda: (np.random.seed(1), random.seed(1), 0)[2])
""",
    "seed(); rng = np.random.default_rng(1)",
    "result, rng.random()",
)
TORCH = Host(
    "PyTorch",
    "torch",
    """
import torch
if IS_OURS:
    import xotwist
    xotwist.install(torch=True)
torch.set_num_threads(1)

def bytes_of(tensor):
    return tensor.detach().flatten().contiguous().view(torch.uint8).numpy()
""",
    "torch.manual_seed(1)",
    "bytes_of(result), bytes_of(torch.get_rng_state())",
)


class Server:
    def __init__(self, host: Host, is_ours: bool) -> None:
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", server.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment.for_ours() if is_ours else environment.for_peer(),
        )
        self._failure = ""  # a host that cannot be imported is tried only once
        try:
            self.ask(f"IS_OURS = {is_ours}\n{host.start}")
        except RuntimeError as error:
            self._failure = str(error)

    def ask(self, setup: str, call: str = "None", calls: int = 1, outcome: str = "None") -> Any:
        if self._failure:
            raise RuntimeError(self._failure)
        self._process.stdin.write(json.dumps([setup, call, calls, outcome]).encode() + b"\n")
        self._process.stdin.flush()
        if not (line := self._process.stdout.readline()):
            self._failure = f"its process ended with status {self._process.wait()}"
            raise RuntimeError(self._failure)
        if "error" in (answer := json.loads(line)):
            raise RuntimeError(answer["error"])
        return answer


server_of = functools.cache(Server)


@dataclass
class Call:
    host: Host
    is_ours: bool
    setup: str
    call: str
    calls: int  # in a round
    values: int = 0  # the checksum of the last round

    def seconds(self) -> float:
        setup = f"{self.setup}\n{self.host.seeding}"
        process = server_of(self.host, self.is_ours)
        answer = process.ask(setup, self.call, self.calls, self.host.outcome)
        self.values = answer["values"]
        return float(answer["seconds"])


def side(host: Host, is_ours: bool, setup: str, call: str, calls: int) -> Contender:
    make = functools.partial(Call, host, is_ours, setup, call, calls)
    label = "ours" if is_ours else host.label
    return Contender(label, make, "rng.seconds()", same_values=not is_ours, needs=(host.package,))


def job(
    host: Host, group: str, name: str, values: int, call: str, calls: int, setup: str = ""
) -> Job:
    ours, peer = (side(host, is_ours, setup, call, calls) for is_ours in (True, False))
    return Job(group, name, values, ours, [peer], outcome="rng.values", self_timed=True)


def numba_job(group: str, name: str, values: int, kernel: str, host: Host = NUMBA) -> Job:
    """`kernel` is an expression for a function of n and rng. Its first call compiles it."""
    setup = f"work = {kernel}; work({values}, np.random.default_rng(1))"
    return job(host, group, name, values, f"work({values}, rng)", 1, setup)
