"""Compares xotwist with its peers and its targets. A ratio is the peer's time over ours.

Times are ns a value (a call, where a job draws one), as median and interquartile range. "=" marks
a peer whose values were checked to equal ours.
"""

import argparse
import contextlib
import importlib.metadata
import json
import os
import platform
import re
import sys
from pathlib import Path

import jobs
import limits
import report
from measure import Job, Timing, time_job

import xotwist as xt

try:
    from cpuinfo import get_cpu_info
    from tqdm import tqdm
except ImportError as error:
    raise SystemExit(f'{error.name} is missing: run pip install ".[bench]"') from None

PACKAGES = ["numpy", "randomgen", "randompack", "fastrand", "mkl_random"]


def describe_machine() -> report.Row:
    versions = {"xotwist": xt.__version__, "Python": platform.python_version()}
    for package in PACKAGES:
        versions[package] = "missing"
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions[package] = importlib.metadata.version(package)
    processor = get_cpu_info().get("brand_raw", "unnamed processor")
    return {
        "processor": f"{processor} ({platform.machine()})",
        "cores": os.cpu_count(),
        "backend": xt.backend(),
        "versions": versions,
    }


def summarise(job: Job, timings: list[Timing]) -> report.Row:
    def times(timing: Timing) -> report.Row:
        if not timing.seconds:
            return {"label": timing.label, "missing": True}
        ns = 1e9 * timing.median / job.values
        ratio = timing.median / timings[0].median
        return {
            "label": timing.label,
            "missing": False,
            "ns": ns,
            "spread": timing.spread,
            "ratio": ratio,
        }

    peers = [
        times(timing) | {"must": peer.must, "goal": peer.goal, "same_values": peer.same_values}
        for peer, timing in zip(job.peers, timings[1:], strict=True)
    ]
    return {
        "group": job.group,
        "name": job.name,
        "values": job.values,
        "ours": times(timings[0]),
        "peers": peers,
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rows", default="", metavar="REGEX", help="only rows whose 'group name' matches"
    )
    parser.add_argument(
        "--list", action="store_true", help="print each row's group and name, and stop"
    )
    parser.add_argument(
        "--rounds", type=int, default=15, help="alternating rounds (default: %(default)s)"
    )
    parser.add_argument(
        "--all-sizes",
        action="store_true",
        help="take every call to 1e8 values; even with --rounds 1, a quarter of an hour",
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the results here")
    parser.add_argument("--charts", type=Path, metavar="FOLDER", help="also draw the charts here")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        arguments.rows = re.compile(arguments.rows, re.IGNORECASE)
    except re.error as error:
        parser.error(f"--rows is no regular expression: {error}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    every_job = [
        *jobs.table(),
        *limits.sizes(largest=8 if arguments.all_sizes else 6, largest_charted=8),
        *limits.passed_on(),
        *limits.large_fills(),
        *limits.jumps(),
    ]
    chosen = [job for job in every_job if arguments.rows.search(f"{job.group} {job.name}")]
    fills = [
        (label, call)
        for label, call in limits.MEMORY_CALLS
        if arguments.rows.search(f"memory {label}: {call}") and sys.platform != "win32"
    ]
    if arguments.list:
        names = [f"{job.group} {job.name}" for job in chosen]
        print(
            *dict.fromkeys(names), *(f"memory {label}: {call}" for label, call in fills), sep="\n"
        )
        return
    if not chosen and not fills:
        raise SystemExit("--rows matches nothing; --list shows the rows")

    memory = [{"name": ": ".join(fill), "bytes": limits.peak_memory(*fill)} for fill in fills]
    rows = []
    for job in (progress := tqdm(chosen, leave=False, unit="row")):
        progress.set_description(job.group)
        brief = job.group == "sizes"
        rounds = min(arguments.rounds, 7) if brief else arguments.rounds
        rows.append(summarise(job, time_job(job, rounds, 0.004 if brief else 0.02)))

    results = {"machine": describe_machine(), "rows": rows, "memory": memory}
    print(report.markdown(results), end="")
    if arguments.json:
        arguments.json.parent.mkdir(parents=True, exist_ok=True)
        arguments.json.write_text(json.dumps(results, indent=1) + "\n")
    if arguments.charts:
        import charts  # matplotlib is slow to import

        charts.save(results, arguments.charts)


if __name__ == "__main__":
    main()
