"""Tabulates where the Poisson's transformed rejection (Hormann, 1993) surely accepts or rejects.

An attempt is two uniforms, u and v, and is accepted if v is below a height that depends on u and
on the rate. For each band of rates and each cell of u, this finds the least and the greatest
height. Rounding the count down makes the height jump, so both are taken over every real count
within one below the unrounded one. That leaves a smooth function, which a grid can bound.
"""

from itertools import pairwise

import numpy as np
from generated import c_array, publish
from scipy.special import gammaln

CELLS, LEVELS = 128, 256
BANDS = [10, *(2**k for k in range(4, 14)), 2**30]
MARGIN = 0.002  # over the grid's error, and NumPy's rounding at the largest of these rates


def outline(lowest_rate: float, highest_rate: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the least and the greatest height in each cell."""
    rate = np.geomspace(lowest_rate, highest_rate, 33)[:, None, None, None]
    within = np.linspace(0, 1, 17)[:, None]
    u = np.clip((np.arange(CELLS) + within) / CELLS, 1e-9, 1 - 1e-9)[:, None, :] - 0.5
    b = 0.931 + 2.53 * np.sqrt(rate)
    a, edge = 0.02483 * b - 0.059, 0.5 - abs(u)
    unrounded = (2 * a / edge + b) * u + rate + 0.43
    count = np.maximum(unrounded - within, 0)
    probability = np.exp(count * np.log(rate) - rate - gammaln(count + 1))
    height = probability * (a / edge**2 + b) / (1.1239 + 1.1328 / (b - 3.4))
    least = np.where((unrounded < 0.1) | (edge < 0.014), 0, height)
    greatest = np.maximum(height, np.where(edge > 0.069, 0.9277 - 3.6224 / (b - 2), 0))
    return least.min((0, 1, 2)) - MARGIN, greatest.max((0, 1, 2)) + MARGIN


def main() -> None:
    cells = []
    for band in pairwise(BANDS):
        levels = np.clip(np.floor(np.array(outline(*band)) * LEVELS), 0, LEVELS - 1).astype(int)
        cells += [f"{{{low}, {high - low}}}" for low, high in levels.T]
    cells += [f"{{0, {LEVELS - 1}}}"] * CELLS  # past the last band, nothing is sure
    header = (
        f"#define OUTLINE_CELLS {CELLS}\n#define OUTLINE_LEVELS {LEVELS}\n"
        f"#define OUTLINE_BANDS {len(BANDS) - 1}\n#define OUTLINE_END {BANDS[-1]}\n\n"
        "/* By band and cell: the first level of v that is in doubt, and how many more are. */\n"
        + c_array("uint8_t OUTLINE[][2]", cells)
    )
    publish(__file__, {"csrc/samplers/numpy/poisson_outline.h": header})


if __name__ == "__main__":
    main()
