"""A power analysis, with a generator of its own for each replicate."""

import numpy as np

significant = 0
for seed in np.random.SeedSequence(1).spawn(15_000):
    rng = np.random.default_rng(seed)
    control, treated = rng.binomial(200, 0.10), rng.binomial(200, 0.18)
    pooled = (control + treated) / 400
    significant += abs(treated - control) / 200 > 1.96 * (pooled * (1 - pooled) / 100) ** 0.5
print(significant)
