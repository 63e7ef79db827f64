"""The checks that are not ratios: awkward calls, large fills, jumps, memory and work in order."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import threads
from jobs import OUT

from xotwist._binding import lib
from xotwist._compare.generators import GENERATORS, MILLION, beside_host, by
from xotwist._compare.measure import Job, Runner, time_job
from xotwist._compare.results import Row

Reading = tuple[float, str]  # what was measured, and its words


@dataclass(frozen=True)
class Check:
    group: str
    name: str
    read: Callable[[int], Reading]  # given the rounds


def timed(job: Job, rounds: int) -> Row:
    row = time_job(job, rounds)
    for entry in (row["ours"], *row["peers"]):
        if "problem" in entry:
            raise RuntimeError(entry.get("reason", entry["problem"]))
    return row


# Small calls with little to gain. Some are unusual enough to go to the host.
AWKWARD_CALLS = {
    "default_rng": ["normal(pair)", "normal(pair, size=2)", "integers(pair)", "beta(2, 3)"],
    "default_rng(SFC64)": ["random()", "normal(1, 3)", "integers(1, 100)"],
    "RandomState": ["randn()", "randn(10)", "normal(1, 3)", "uniform(pair, 5)"],
    "stdlib": ["randrange(2**70)", "choice(pair)", "betavariate(2, 3)"],
}


def extra_time(drop_in: str, call: str, rounds: int) -> Reading:
    row = timed(beside_host("", "", drop_in, call, 1, round_seconds=0.004), rounds)
    extra = row["ours"]["ns"] - row["peers"][0]["ns"]
    remark = ", passed on" if row["ours"]["passed_on"] else ""
    return extra, f"{extra:+,.0f} ns{remark}"


def large_fill_rate(engine: str, rounds: int) -> Reading:
    ours = by(engine, "rng.uniform(out=out)")
    small, large = (timed(Job("", "", n, ours, [], OUT), rounds) for n in (10**6, 10**8))
    rate = small["ours"]["ns"] / large["ours"]["ns"]
    return rate, f"{rate:.2f}"


def advance_time(engine: str, rounds: int) -> Reading:
    """Each distance is new, so that no cached polynomial helps."""
    job = Job("", "", 1, by(engine, "rng.advance(random.getrandbits(128))"), [])
    taken = timed(job, rounds)["ours"]["ns"] / 1000
    return taken, f"{taken:,.1f} µs"


MEMORY_CALLS = {
    "Xoshiro256": [
        *("uniform(out=out)", "gamma(0.3, out=out)"),
        *("gaussian(out=out, workers=2)", "gamma(0.3, out=out, workers=2)"),
    ],
    "MT19937": ["uniform(out=out)"],
    "default_rng": [
        *("normal(1, 3, out=out)", "normal(1, 3, out=out, workers=2)"),
        *("gamma(2.5, out=out)", "gamma(2.5, out=out, workers=2)", "random(out=out, workers=2)"),
        # Without a cap, these parameters would ask for tables of several megabytes.
        *("poisson(1e10, n)", "binomial(10**11, 0.3, n)"),
    ],
    "NumPy PCG64": ["standard_normal(out=out)"],
}

# The small call runs the self-check, and the first large array sets the peak to compare with.
MEMORY_PROGRAM = """
import resource, sys, numpy as np, xotwist as xt
rng, n, out = {make}, 10, np.ones(10)
rng.{call}
n = 10_000_000
out = np.ones(n)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
if "out=" not in {call!r}:
    del out
rng.{call}
grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
print(grown if sys.platform == "darwin" else 1024 * grown)
"""

# Linux hands a process's peak down to its children, where it would hide their growth. The child
# of a small process starts afresh.
VIA_A_SMALL_PROCESS = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"


def peak_memory(label: str, call: str, rounds: int) -> Reading:
    """How much a fill of 80 MB adds to the peak resident size, beside those 80 MB."""
    program = MEMORY_PROGRAM.format(make=GENERATORS[label][0], call=call)
    command = [sys.executable, "-c", VIA_A_SMALL_PROCESS, sys.executable, "-c", program]
    grown = int(subprocess.check_output(command, env=os.environ | {"XOTWIST_WORKERS": "1"}))
    return grown, f"{grown // 1000:,} kB"


def share_in_order(job: Job, rounds: int) -> Reading:
    """The time that more threads cannot shorten, over that of the call on one thread.

    That is all of the call outside the pool, and the part within that the library does in order.
    The gain on eight cores follows by Amdahl's law, with the work that two threads did in all.
    """
    alone, shared = (Runner(job, each, "") for each in (job.peers[0], job.ours))
    readings = []
    for _ in range(4):
        serial_seconds = alone.run()
        lib.xt_forget_busy_cores()
        before, seconds, after = lib.xt_threads_so_far(), shared.run(), lib.xt_threads_so_far()
        in_pool = after.shared_seconds - before.shared_seconds
        ordered = after.ordered_seconds - before.ordered_seconds
        parallel = min(8, lib.xt_usable_processors()) * in_pool / 8
        on_eight = seconds - in_pool + max(ordered, parallel)
        readings.append(((seconds - in_pool + ordered) / serial_seconds, serial_seconds / on_eight))
    share, gain = map(statistics.median, zip(*readings[1:], strict=True))
    return share, f"{share:.1%}, which allows about {gain:.1f} times on eight cores"


def table() -> Iterator[Check]:
    for drop_in, calls in AWKWARD_CALLS.items():
        for call in calls:
            yield Check(
                "time over the host's", f"{drop_in}.{call}", partial(extra_time, drop_in, call)
            )
    for engine in ("Xoshiro256", "MT19937"):
        yield Check(
            "rate at 1e8 over rate at 1e6", f"{engine}.uniform", partial(large_fill_rate, engine)
        )
        yield Check("advance by 128 bits", engine, partial(advance_time, engine))
    if sys.platform != "win32":  # it has no `resource`
        for label, calls in MEMORY_CALLS.items():
            for call in calls:
                yield Check("peak memory", f"{label}.{call}", partial(peak_memory, label, call))
    for drop_in, call, values in threads.CALLS:
        job = threads.shared_job(drop_in, call, values)
        if values >= MILLION and call not in ("random(n)", "uniform(n)"):
            yield Check("share done in order", job.name, partial(share_in_order, job))


def run(check: Check, rounds: int) -> Row:
    row = {"group": check.group, "name": check.name}
    try:
        value, measured = check.read(rounds)
    except Exception as error:
        return row | {"measured": "broken", "reason": repr(error)}
    return row | {"value": value, "measured": measured}
