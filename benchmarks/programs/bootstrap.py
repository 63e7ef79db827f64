"""A bootstrap confidence interval for the difference between two groups' mean incomes."""

import numpy as np

RESAMPLES = 30_000

rng = np.random.default_rng(1)
treated = rng.lognormal(10.05, 0.6, 1000)
control = rng.lognormal(10.0, 0.6, 1200)

differences = [
    rng.choice(treated, size=len(treated)).mean() - rng.choice(control, size=len(control)).mean()
    for _ in range(RESAMPLES)
]
print("95% interval:", *np.percentile(differences, [2.5, 97.5]))
