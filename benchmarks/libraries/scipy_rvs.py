"""A year's insurance losses, simulated many times with scipy.stats."""

import numpy as np
from scipy import stats

rng = np.random.default_rng(1)
POLICIES = 100_000
totals = []
for _ in range(40):
    claims = stats.poisson.rvs(4, size=POLICIES, random_state=rng)
    upheld = stats.binom.rvs(20, 0.3, size=POLICIES, random_state=rng) / 20
    sizes = stats.gamma.rvs(2.5, scale=100, size=POLICIES, random_state=rng)
    totals.append((claims * upheld * sizes).sum())
print(np.mean(totals), np.quantile(totals, 0.95))
