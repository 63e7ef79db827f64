"""Times statements against each other, in alternating rounds."""

import copy
import copyreg
import hashlib
import importlib
import importlib.util
import io
import pickle
import random
import timeit
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

import xotwist as xt

from .. import random as drop_in  # its import patches NumPy, so it must come before any timing
from .._binding import lib, native, workers
from .._hosts.numpy.host import HOST as NUMPY
from .results import BROKEN, MISSING, OTHER_VALUES, Row, statistics_of

DEFAULT_BACKEND = xt.backend()
FEWEST_ROUNDS = 3
CHECKING_SECONDS = 0.5  # after which a contender's further calls are not checked


def seeded(module: Any) -> Any:
    module.seed(1)
    return module


NAMES = {"np": np, "xt": xt, "random": random, "copy": copy, "seeded": seeded}


@dataclass(frozen=True)
class Contender:
    """An expression that draws from `rng`, which the expression or function `make` builds."""

    label: str
    make: str | Callable[[], Any]
    statement: str
    same_values: bool = False  # whether it must give our values, which is checked first
    needs: tuple[str, ...] = ()  # modules to import, which may be missing
    backend: str = DEFAULT_BACKEND
    threads: int | None = 1  # None is the default, which uses the idle cores
    variants: tuple[str, ...] = ()  # for {} in `make`; the fastest one competes


@dataclass(frozen=True)
class Job:
    group: str
    name: str
    values: int  # how many one statement draws
    ours: Contender
    peers: Sequence[Contender]
    setup: str = ""  # runs after `make`, with n = values
    outcome: str = "result"  # what is compared, once the statement has given its `result`
    checked_calls: int = 1
    round_seconds: float = 0.01
    self_timed: bool = False  # the statement's value is the seconds that count


def apply_settings(
    backend: str = DEFAULT_BACKEND, threads: int | None = None, is_peer: bool = False
) -> None:
    lib.xt_use_backend(backend.encode())
    workers.choose(threads)
    # Importing xotwist.random speeds up NumPy's own seeding too, and a peer must not gain.
    for cls in NUMPY.shortcuts:
        (cls.unpatch if is_peer else cls.patch)()


def _digest(value: object) -> bytes:
    """A pickle shows the types and every bit. Of a Generator, only the state must agree."""
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.dispatch_table = copyreg.dispatch_table | dict.fromkeys(
        (np.random.Generator, drop_in.Generator), lambda rng: (dict, (rng.bit_generator.state,))
    )
    pickler.dump(value)
    return hashlib.sha256(file.getbuffer()).digest()


def _differ(first: list[bytes], second: list[bytes]) -> bool:
    """The slower side may have had time for fewer calls."""
    return any(map(bytes.__ne__, first, second))


class Runner:
    def __init__(self, job: Job, contender: Contender, variant: str) -> None:
        self.job, self.contender = job, contender
        self.label = f"{contender.label} {variant}".strip()
        self.apply_settings()
        self.names: dict[str, Any] = dict(NAMES)
        if not job.self_timed:  # A self-timed job imports them in its own process.
            self.names |= {name: importlib.import_module(name) for name in contender.needs}
        self.names["n"] = job.values
        if isinstance(make := contender.make, str):
            self.names["rng"] = eval(make.format(variant) if variant else make, self.names)
        else:
            self.names["rng"] = make()
        exec(job.setup, self.names)
        self.timer = timeit.Timer(contender.statement, globals=self.names)
        self.calls = 1  # in a round
        self.seconds: list[float] = []  # of one statement, in each round

    def apply_settings(self) -> None:
        is_peer = self.contender is not self.job.ours
        apply_settings(self.contender.backend, self.contender.threads, is_peer)

    def first_values(self) -> list[bytes]:
        """Return a digest of the outcome of each of the first calls."""
        self.apply_settings()
        statement = compile(self.contender.statement, "<statement>", "eval")
        outcome = compile(self.job.outcome, "<outcome>", "eval")
        digests: list[bytes] = []
        end = perf_counter() + CHECKING_SECONDS
        while not digests or (len(digests) < self.job.checked_calls and perf_counter() < end):
            found = eval(outcome, self.names, {"result": eval(statement, self.names)})
            digests.append(_digest(found))
        return digests

    def run(self) -> float:
        self.apply_settings()
        if self.job.self_timed:
            return float(eval(self.contender.statement, self.names))
        return self.timer.timeit(self.calls) / self.calls

    def calibrate(self) -> None:
        """Choose the calls in a round. This also lets Python specialise the call."""
        passed_on = native.passed_on()
        least = 0 if self.job.self_timed else self.job.round_seconds / 4
        while (elapsed := self.run()) * self.calls < least:
            self.calls *= 4
        self.passed_on = native.passed_on() > passed_on
        self.estimate = elapsed
        self.calls = max(1, round(self.job.round_seconds / elapsed))


def prepare(job: Job, contender: Contender, check: bool) -> tuple[Runner, list[bytes] | None]:
    runners = [Runner(job, contender, variant) for variant in contender.variants or [""]]
    values = runners[0].first_values() if check else None
    for runner in runners:
        if not check:
            runner.run()  # a first call may compile, check itself or touch new memory
        runner.calibrate()
    if len(runners) > 1:
        runners.sort(key=lambda runner: min(runner.run() for _ in range(3)))
    return runners[0], values


def run_rounds(job: Job, runners: list[Runner], rounds: int) -> None:
    slowest = max(runner.estimate for runner in runners)
    affordable = 0 if job.self_timed else int(rounds * 3 * job.round_seconds / slowest)
    for turn in range(min(rounds, max(FEWEST_ROUNDS, affordable))):
        for runner in runners[:: -1 if turn % 2 else 1]:
            # A long call's calibration counts as its first round.
            reuse = turn == 0 and (job.self_timed or runner.estimate > job.round_seconds)
            runner.seconds.append(runner.estimate if reuse else runner.run())


def is_available(contender: Contender) -> bool:
    return all(map(importlib.util.find_spec, contender.needs))


def host_differs_from_itself(job: Job) -> bool:
    first, second = (Runner(job, job.peers[0], "").first_values() for _ in range(2))
    apply_settings()
    return _differ(first, second)


def time_job(job: Job, rounds: int) -> Row:
    """Return the job's row. A contender that gives other values than it should is not timed."""
    entries: list[Row] = []
    timed, our_values = [], None
    for contender in (job.ours, *job.peers):
        is_ours = not entries
        entry: Row = {"label": contender.label, "peer": contender.label}
        entry["same_values"] = contender.same_values
        entries.append(entry)
        if not is_available(contender):
            entry["problem"] = MISSING
            continue
        check = any(peer.same_values for peer in job.peers) if is_ours else contender.same_values
        try:
            runner, values = prepare(job, contender, check)
        except Exception as error:
            reason = f"{type(error).__name__}: {error}".strip().splitlines()[0]
            entry |= {"problem": BROKEN, "reason": reason}
            continue
        if is_ours:
            our_values = values
        if values and our_values and _differ(values, our_values):
            entry["problem"] = OTHER_VALUES
        else:
            timed.append((entry, runner))
    if timed:
        run_rounds(job, [runner for _, runner in timed], rounds)
    apply_settings()

    ours, *peers = entries
    for entry, runner in timed:
        entry |= {"label": runner.label, "passed_on": runner.passed_on}
        entry |= statistics_of(runner.seconds, job.values)
        if "ns" in ours:
            entry["ratio"] = entry["ns"] / ours["ns"]
    return {
        "group": job.group,
        "name": job.name,
        "values": job.values,
        "ours": ours,
        "peers": peers,
    }
