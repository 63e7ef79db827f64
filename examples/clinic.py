"""A walk-in clinic, simulated day by day. It knows nothing of xotwist."""

import random
from collections import deque

import numpy as np

random.seed(1)
rng = np.random.default_rng(1)
DAYS, MINUTES, DOCTORS = 400, 480, 3

waits = []
for _ in range(DAYS):
    # A busy day tends to be a slow one too.
    demand, slowness = np.exp(rng.multivariate_normal([0, 0], [[0.04, 0.02], [0.02, 0.04]]))
    arrivals = np.repeat(np.arange(MINUTES), rng.poisson(0.2 * demand, MINUTES))
    free_at, seen_today = [0.0] * DOCTORS, deque(maxlen=20)
    for arrival in arrivals.tolist():
        doctor = min(range(DOCTORS), key=free_at.__getitem__)
        start = max(free_at[doctor], arrival)
        free_at[doctor] = start + random.gammavariate(4, 3 * slowness.item())
        seen_today.append(start - arrival)
    # One of the last patients is asked, and the latest are the likeliest.
    waits += random.sample(seen_today, 1, counts=range(1, len(seen_today) + 1))

print(f"The patients who were asked waited {np.mean(waits):.1f} minutes on average.")
