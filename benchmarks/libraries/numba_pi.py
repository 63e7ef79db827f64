"""np.random inside numba, which compiles it to a generator of its own."""

import numba
import numpy as np


@numba.njit
def estimate_pi(points: int) -> float:
    np.random.seed(1)
    inside = 0
    for _ in range(points):
        inside += np.random.random() ** 2 + np.random.random() ** 2 < 1
    return 4 * inside / points


print(estimate_pi(20_000_000))
