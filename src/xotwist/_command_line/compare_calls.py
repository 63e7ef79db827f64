"""`xotwist compare` without a program: the usual calls, or the user's own."""

import itertools
import os
import sys

from .. import uninstall
from .._accelerate.install import SKIP, skipped
from .._binding import workers
from .._compare import machine, usual, yours
from .._compare.markdown import bullets, machine_lines, ratio_table
from .._compare.measure import Job, host_differs_from_itself, is_available, time_job
from .._compare.progress import progress
from .._compare.results import (
    BROKEN,
    MISSING,
    NOT_COMPARABLE,
    OTHER_VALUES,
    Report,
    Row,
    absent_peers,
    failures,
    ratio,
)

ROUNDS = 7
WIDE_SPREAD = 0.2
LEGEND = """A ratio is the peer's time over ours, on one core. = marks a peer that gave our values.
Times are in ns a value where a call fills n = 1,000,000, and otherwise in ns a call.
"""


def _jobs(calls: list[str], generators: list[str]) -> list[Job]:
    if calls:
        jobs = [yours.call_job(call) for call in calls]
    else:
        jobs = [job for job in usual.table() if is_available(job.ours)]
    jobs = list(yours.with_generators(jobs, generators))
    if generators and not calls:
        return [job for job in jobs if any(peer.make in generators for peer in job.peers)]
    return jobs


def _row_of(job: Job, generators: list[str]) -> Row:
    row = time_job(job, ROUNDS)
    host = row["peers"][0]
    if host.get("problem") == OTHER_VALUES and host_differs_from_itself(job):
        reason = f"{host['label']} differs from itself, as with an argument that has no seed"
        row["peers"] = [host | {"problem": NOT_COMPARABLE, "reason": reason}]
    # The report's heading already lists the usual peers that are not installed.
    row["peers"] = [
        peer
        for peer in row["peers"]
        if peer.get("problem") != MISSING or peer["peer"] in generators
    ]
    return row


def _tables(rows: list[Row]) -> str:
    return "".join(
        f"**{group}**\n\n{ratio_table(list(members))}"
        for group, members in itertools.groupby(rows, lambda row: row["group"])
    )


def _is_noisy(rows: list[Row]) -> bool:
    """Whether over a quarter of the times vary widely from round to round."""
    spreads = [each.get("spread", 0) for row in rows for each in (row["ours"], row["peers"][0])]
    return 4 * sum(spread > WIDE_SPREAD for spread in spreads) > len(spreads)


def compare(calls: list[str], generators: list[str]) -> Report:
    uninstall()  # XOTWIST may have switched it on, and the hosts must run their own code
    sys.path.append(os.getcwd())  # for the modules that --generator names
    jobs, rows = _jobs(calls, generators), []
    with progress(len(jobs)) as start:
        for job in jobs:
            start(f"{job.group}: {job.name}")
            rows.append(_row_of(job, generators))

    # A call that fails on its host too is no failure of ours.
    faults = list(failures([row for row in rows if row["peers"][0].get("problem") != BROKEN]))
    results: Row = {"machine": machine.describe(), "rows": rows}
    text = machine_lines(results["machine"]) + LEGEND
    text += f'Threads for "all cores": {workers.describe()}.\n'
    if left_alone := skipped():
        text += f"{SKIP} keeps install() from speeding up {', '.join(sorted(left_alone))}.\n"
    text += "\n" + _tables(rows)
    text += bullets("Failures", faults) + bullets("Peers that did not run", absent_peers(rows))
    if _is_noisy(rows):
        text += "These times vary widely, as on a busy machine. Run it again on a quiet one.\n"
    timed = {peer["peer"] for row in rows for peer in row["peers"] if "ratio" in peer}
    lacks_a_call = calls and any(ratio(row) is None for row in rows)
    is_incomplete = lacks_a_call or set(generators) - timed
    return Report(text, results, 1 if faults else 2 if is_incomplete else 0)
