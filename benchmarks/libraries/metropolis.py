"""Metropolis-Hastings with a multivariate normal proposal."""

import numpy as np

rng = np.random.default_rng(1)
precision = np.linalg.inv(np.eye(4) + 0.5)
proposal = 0.8 * (np.eye(4) + 0.5)

point, log_density, chain = np.zeros(4), 0.0, []
for _ in range(10_000):
    candidate = rng.multivariate_normal(point, proposal)
    candidate_density = -0.5 * candidate @ precision @ candidate
    if np.log(rng.uniform()) < candidate_density - log_density:
        point, log_density = candidate, candidate_density
    chain.append(point)
print(np.cov(np.transpose(chain)).tolist())
