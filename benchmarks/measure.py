"""Times statements against each other, in alternating rounds."""

import random
import statistics
import timeit
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import xotwist as xt
from xotwist._binding import ffi, lib

DEFAULT_BACKEND = xt.backend()


@dataclass(frozen=True)
class Contender:
    """A statement that draws from `rng`, which the expression `make` builds."""

    label: str
    make: str
    statement: str
    must: float | None = None  # the least ratio of this contender's time to ours
    goal: float | None = None
    same_values: bool = False  # as ours; checked before timing
    needs: str | None = None  # a module that may be missing
    backend: str = DEFAULT_BACKEND
    variants: tuple[str, ...] = ()  # for {} in `make`; the fastest one competes


@dataclass(frozen=True)
class Job:
    group: str
    name: str
    values: int  # that one statement draws
    ours: Contender
    peers: Sequence[Contender]
    setup: str = ""  # runs after `make`, with n = values


@dataclass
class Timing:
    label: str
    seconds: list[float] = field(default_factory=list)  # of one statement, in each round

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def spread(self) -> float:
        """The interquartile range, as a share of the median."""
        low, high = np.percentile(self.seconds, [25, 75])
        return float(high - low) / self.median


def namespace(job: Job, contender: Contender, variant: str = "") -> dict[str, Any]:
    names = {"np": np, "xt": xt, "random": random, "ffi": ffi, "lib": lib, "n": job.values}
    if contender.needs:
        exec(f"import {contender.needs}", names)
    names["rng"] = eval(contender.make.format(variant), names)
    exec(job.setup, names)
    return names


def check_same_values(job: Job, peer: Contender) -> None:
    results = []
    for contender in (job.ours, peer):
        names = namespace(job, contender)
        lib.xt_use_backend(contender.backend.encode())
        result = eval(contender.statement, names)
        results.append(names.get("out", names.get("items")) if result is None else result)
    lib.xt_use_backend(DEFAULT_BACKEND.encode())
    if not np.array_equal(*results):
        raise SystemExit(f"{job.name}: {peer.label} was to give our values, but does not")


class Runner:
    def __init__(self, job: Job, contender: Contender, round_seconds: float, variant: str) -> None:
        self.backend = contender.backend
        self.timer = timeit.Timer(contender.statement, globals=namespace(job, contender, variant))
        self.timing = Timing(f"{contender.label} {variant}".strip())
        self.calls = 1
        # These trial runs also touch the memory and let Python specialise the call.
        while (elapsed := self.run() * self.calls) < round_seconds / 4:
            self.calls *= 4
        self.estimate = elapsed / self.calls
        self.calls = max(1, round(round_seconds / self.estimate))

    def run(self) -> float:
        if xt.backend() != self.backend:
            lib.xt_use_backend(self.backend.encode())
        return self.timer.timeit(self.calls) / self.calls


def time_job(job: Job, rounds: int, round_seconds: float) -> list[Timing]:
    """Return our timing and then each peer's. A missing peer's has no rounds."""
    runners, timings = [], []
    for contender in (job.ours, *job.peers):
        try:
            if contender.same_values:
                check_same_values(job, contender)
            variants = [
                Runner(job, contender, round_seconds, v) for v in contender.variants or [""]
            ]
        except ImportError:
            timings.append(Timing(contender.label))
            continue
        if len(variants) > 1:
            variants.sort(key=lambda runner: min(runner.run() for _ in range(3)))
        runners.append(variants[0])
        timings.append(variants[0].timing)
    slow = max(runner.estimate for runner in runners) > 0.2
    for turn in range(min(rounds, 3) if slow else rounds):
        for runner in runners[:: -1 if turn % 2 else 1]:
            runner.timing.seconds.append(runner.run())
    lib.xt_use_backend(DEFAULT_BACKEND.encode())
    return timings
