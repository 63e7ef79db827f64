"""How long a drifting random walk takes to reach a barrier, for a sweep of drifts.

Each walk has its own stream, and is dropped when it arrives. The walks run in shards on several
processes, and the study is saved after every round. Stop it at any time and run it again: it goes
on from the checkpoint, and its results do not depend on the stops, the shards or the processes.
"""

import argparse
import math
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

import xotwist as xt

BARRIER, TIME_STEP = 1.0, 0.001
STEPS_A_ROUND = 500

Shard = dict[str, Any]  # only streams, numbers and arrays, so that xt.save takes it


def new_study(seed: int, drifts: list[float], walks: int, shard_size: int) -> list[Shard]:
    shards = []
    for drift in drifts:
        # The key comes from the drift, not from its place in the list. So adding drifts to
        # the sweep changes none of the others' walks.
        trials = xt.streams(seed, "first passage", xt.fnv1a64(f"{drift:.9g}"), range(walks))
        for first in range(0, walks, shard_size):
            part = trials[first : first + shard_size]
            places = np.zeros(len(part))
            shards.append({"drift": drift, "trials": part, "places": places, "step": 0, "steps": 0})
    return shards


def run_round(shard: Shard) -> Shard:
    """Move the shard's walks on. "steps" is the total that those which have arrived took."""
    trials, places, steps = shard["trials"], shard["places"], shard["steps"]
    last_step = shard["step"] + STEPS_A_ROUND
    for step in range(shard["step"] + 1, last_step + 1):
        places += trials.generator().normal(shard["drift"] * TIME_STEP, math.sqrt(TIME_STEP))
        alive = places < BARRIER
        if not alive.all():
            steps += step * int(np.count_nonzero(~alive))
            trials, places = trials[alive], places[alive]
    return shard | {"trials": trials, "places": places, "step": last_step, "steps": steps}


def run_study(study: dict[str, Any], checkpoint: Path, pool: Executor, rounds: float) -> bool:
    """Return whether every walk has arrived."""
    shards = study["shards"]
    while (unfinished := [i for i, shard in enumerate(shards) if len(shard["trials"])]) and rounds:
        moved = pool.map(run_round, [shards[i] for i in unfinished])
        for i, shard in zip(unfinished, moved, strict=True):
            shards[i] = shard
        xt.save(checkpoint, study, format="npz")
        rounds -= 1
    return not unfinished


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--drifts", type=float, nargs="+", default=[1.0, 1.5, 2.0, 3.0])
    parser.add_argument("--walks", type=int, default=20_000, help="for each drift")
    parser.add_argument("--shard-size", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=math.inf, help="stop after so many")
    parser.add_argument("--checkpoint", type=Path, default=Path("first_passage.npz"))
    given = parser.parse_args()
    if min(given.walks, given.shard_size, given.rounds, *given.drifts) <= 0:
        parser.error("the drifts and the counts must be above 0")

    drifts = sorted(set(given.drifts))
    shards = new_study(given.seed, drifts, given.walks, given.shard_size)
    settings = {"seed": given.seed, "drifts": drifts, "walks": given.walks}
    study = xt.load(given.checkpoint, "npz") if given.checkpoint.exists() else {"shards": shards}
    if study.setdefault("settings", settings) != settings:
        parser.error(f"{given.checkpoint} holds another study: {study['settings']}")
    with ProcessPoolExecutor() as pool:
        if not run_study(study, given.checkpoint, pool, given.rounds):
            print(f"stopped; run again to go on from {given.checkpoint}")
            return
    print("drift  mean time  theory")
    for drift in drifts:
        steps = sum(shard["steps"] for shard in study["shards"] if shard["drift"] == drift)
        print(f"{drift:5g}  {steps * TIME_STEP / given.walks:9.6f}  {BARRIER / drift:6.4f}")


if __name__ == "__main__":
    main()
