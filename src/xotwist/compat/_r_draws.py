"""R's `rnorm` and `sample`. They draw only words that they will use, a piece at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arguments
from .._binding import ffi, lib
from .._engines.base import Engine
from ._r_seed import LARGEST_INTEGER

_PIECE = 2**15  # values a C call, within the cache
_LARGEST_UNHASHED = 10**7  # see useHash in R's ?sample.int


def normal(engine: Engine, count: int) -> NDArray[np.float64]:
    values = np.empty(count)
    words = ffi.from_buffer("uint32_t[]", engine.next_u32(2 * count))
    lib.xt_r_normals(words, count, ffi.from_buffer("double[]", values))
    return values


def sample(engine: Engine, n: Any, size: Any, replace: Any, *, rounds: bool) -> NDArray[np.int64]:
    n = _arguments.integer(n, "n", 0, LARGEST_INTEGER)
    size = _arguments.integer(size, "size")
    if not isinstance(replace, int | np.bool_) or replace not in (False, True):
        raise TypeError(f"replace must be True or False, not {replace!r:.40}")
    if size > n and not replace:
        raise ValueError(f"size must be at most n without replacement, but {size} exceeds {n}")
    if size and not n:
        raise ValueError("n must be at least 1, unless size is 0")

    values = np.empty(size, np.int64)
    # The struct does not keep its buffers alive, but this dict does.
    fields = {"out": ffi.from_buffer("int64_t[]", values), "population": n, "rounds": rounds}
    if not replace:
        fields |= _memory_of_draws(n, size)
    progress = ffi.new("xt_r_sample *", fields)
    with engine.lock:
        while missing := size - progress.done:
            words = engine.next_u32(lib.xt_r_sample_demand(progress, min(missing, _PIECE)))
            lib.xt_r_sample_feed(progress, ffi.from_buffer("uint32_t[]", words), len(words))
    return values


def _memory_of_draws(n: int, size: int) -> dict[str, Any]:
    """Choose as R does between redrawing repeats and shrinking a pool: their values differ."""
    if n > _LARGEST_UNHASHED and 2 * size <= n:
        bits = (3 * size // 2 + 1).bit_length()  # at most two thirds full
        return {"seen": _zeros(2**bits), "seen_bits": bits}
    return {"pool": _zeros(n)}


def _zeros(count: int) -> Any:
    return ffi.from_buffer("uint32_t[]", np.zeros(count, np.uint32))
