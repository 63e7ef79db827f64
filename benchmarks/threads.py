"""Our default, which uses the idle cores, beside our own one thread."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from xotwist._binding import lib
from xotwist._compare.generators import GENERATORS, MILLION, beside_host, by
from xotwist._compare.measure import Contender, Job

GROUP = "threads"
ONE_THREAD = "ours on one thread"

# The drop-in, the call, and its values.
CALLS = [
    ("RandomState", "randn(n)", MILLION),
    ("RandomState", "gamma(2.5, size=n)", MILLION),
    ("RandomState", "normal(means, sigmas)", MILLION),
    ("default_rng", "normal(means, sigmas)", MILLION),
    ("default_rng", "standard_normal(n)", MILLION // 10),
    ("default_rng", "random(n)", MILLION // 10),
    ("default_rng", "poisson(rates)", MILLION),
    ("default_rng", "binomial(1000, chances)", MILLION),
    ("default_rng", "standard_normal(n)", 30 * MILLION),
    ("default_rng", "gamma(2.5, size=n)", 30 * MILLION),
    ("default_rng", "poisson(100, n)", 30 * MILLION),
    ("default_rng", "random(n)", 30 * MILLION),
    ("Xoshiro256", "uniform(n)", 30 * MILLION),
]
RIVALS = {
    "standard_normal(n)": by("parallel-numpy-rng", "rng.standard_normal(n, nthread=2)"),
    "random(n)": by("parallel-numpy-rng", "rng.random(n, nthread=2)"),
}

BUSY_PROGRAM = """
import sys, time, xotwist as xt
rng, n, calls = {make}, 10**6, 0
rng.{call}
print(flush=True)
start = float(input())
time.sleep(max(start - time.time(), 0))
while (seconds := time.time() - start) < 0.7:
    rng.{call}
    calls += 1
print(calls / seconds)
"""


@dataclass
class BusyCores:
    """As many processes as cores, which all make the same call over and over."""

    drop_in: str
    call: str
    workers: str

    def seconds(self) -> float:
        program = BUSY_PROGRAM.format(make=GENERATORS[self.drop_in][0], call=self.call)
        options = {"env": os.environ | {"XOTWIST_WORKERS": self.workers}, "text": True}
        processes = [
            subprocess.Popen(
                [sys.executable, "-c", program],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                **options,
            )
            for _ in range(lib.xt_usable_processors())
        ]
        for process in processes:
            process.stdout.readline()
        start = time.time() + 0.02
        for process in processes:
            print(start, file=process.stdin, flush=True)
        return len(processes) / sum(float(process.communicate()[0]) for process in processes)


def shared_job(drop_in: str, call: str, values: int) -> Job:
    name = f"{drop_in}.{call}, n = {values:.0e}".replace("+0", "")
    job = beside_host(GROUP, name, "default_rng", call, values)
    alone = replace(by(drop_in, job.ours.statement, same_values=True), label=ONE_THREAD)
    rivals = [RIVALS[call]] if call in RIVALS and values > MILLION else []
    ours = by(drop_in, job.ours.statement, threads=None)
    return replace(job, ours=ours, peers=[alone, *rivals], outcome="result")


def table() -> Iterator[Job]:
    yield from (shared_job(*row) for row in CALLS)
    for drop_in, call in [("RandomState", "randn(n)"), ("default_rng", "random(n // 10)")]:
        ours, alone = (
            Contender(label, partial(BusyCores, drop_in, call, workers), "rng.seconds()")
            for label, workers in [("ours", ""), (ONE_THREAD, "1")]
        )
        name = f"{drop_in}.{call}, in a process on every core"
        yield Job(GROUP, name, 1, ours, [alone], self_timed=True)
