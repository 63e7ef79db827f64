"""Rejection ABC: the mean and the spread of a sample, from priors in scipy.stats."""

import numpy as np
from scipy import stats

np.random.seed(1)
observed = stats.norm.rvs(3, 1.5, size=50)
accepted = []
for _ in range(6000):
    mu = stats.uniform.rvs(0, 6)
    sigma = stats.gamma.rvs(2, scale=1)
    simulated = stats.norm.rvs(mu, sigma, size=50)
    if (
        abs(simulated.mean() - observed.mean()) < 0.3
        and abs(simulated.std() - observed.std()) < 0.3
    ):
        accepted.append((mu, sigma))
print(len(accepted), np.mean(accepted, axis=0).tolist())
