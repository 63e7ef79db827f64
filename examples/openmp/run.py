"""Runs the walks of walks.c, and the same trials in Python. Build it first, with setup.py."""

import numpy as np
import walks

import xotwist as xt

TRIALS, STEPS = 10_000, 100

ends = np.empty(TRIALS)
walks.run(ends, STEPS)
steps = xt.streams(1, "walks", 0, range(TRIALS)).generator().standard_normal(STEPS)

print(f"mean squared distance: {np.mean(ends**2):.1f}")
print("equal to xt.streams:", np.array_equal(ends, steps.cumsum(axis=1)[:, -1]))
