"""A Gibbs sampler for a linear regression, with a normal and an inverse gamma conditional."""

import numpy as np
from scipy import stats

np.random.seed(1)
x = np.column_stack([np.ones(100), stats.norm.rvs(size=(100, 2))])
y = x @ [1.0, 2.0, -0.5] + stats.norm.rvs(scale=0.7, size=100)

variance, chain = 1.0, []
for _ in range(3000):
    covariance = np.linalg.inv(x.T @ x / variance + np.eye(3) / 100)
    beta = stats.multivariate_normal.rvs(covariance @ x.T @ y / variance, covariance)
    residuals = y - x @ beta
    variance = stats.invgamma.rvs(2 + len(y) / 2, scale=1 + residuals @ residuals / 2)
    chain.append([*beta, variance])
print(np.mean(chain, axis=0).tolist())
