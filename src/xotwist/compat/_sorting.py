"""A stable argsort of uniforms, in steps short enough to answer Ctrl-C."""

import numpy as np
from numpy.typing import NDArray

PIECE = 2**19


def write_order(uniforms: NDArray[np.float64], out: NDArray[np.int64]) -> None:
    """Write the indices, from 1, that sort `uniforms` to `out`. It rearranges `uniforms`.

    Each piece is sorted alone. Then each of as many equal ranges of value is gathered from all the
    pieces and merged, which takes about as long as a piece.
    """
    starts = range(0, len(uniforms), PIECE)
    edges = np.linspace(0, 1, len(starts) + 1)
    origins, cuts = [], []
    for start in starts:
        piece = uniforms[start : start + PIECE]
        order = piece.argsort(kind="stable")
        piece[:] = piece[order]
        origins.append(order.astype(np.uint32))
        cuts.append(piece.searchsorted(edges))
    done = 0
    for band in range(len(starts)):
        values, indices = [], []
        for start, origin, cut in zip(starts, origins, cuts, strict=True):
            low, high = cut[band : band + 2]
            values.append(uniforms[start + low : start + high])
            indices.append(origin[low:high].astype(np.int64) + (start + 1))
        merged = np.concatenate(indices)[np.concatenate(values).argsort(kind="stable")]
        out[done : done + len(merged)] = merged
        done += len(merged)
