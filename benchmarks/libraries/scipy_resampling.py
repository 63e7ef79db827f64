"""A bootstrap interval and a permutation test from scipy.stats."""

import numpy as np
from scipy import stats

rng = np.random.default_rng(1)
control, treated = rng.normal(0, 1, 500), rng.normal(0.1, 1, 500)


def difference(first: np.ndarray, second: np.ndarray, axis: int) -> np.ndarray:
    return first.mean(axis) - second.mean(axis)


samples = (treated, control)
print(stats.bootstrap(samples, difference, method="percentile", batch=100, rng=rng).standard_error)
print(stats.permutation_test(samples, difference, batch=100, rng=rng).pvalue)
