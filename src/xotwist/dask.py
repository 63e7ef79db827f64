"""Lazy Dask arrays that equal an engine's fill in memory, whatever their chunks.

Each function moves the engine past the array at once, as the fill would.
"""

import dataclasses
import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _arguments, _draws, _fill
from ._arguments import Size
from ._draws import Draw
from ._engines.base import Engine

try:
    import dask.array
    import dask.base
except ImportError as error:
    raise ImportError(
        'xotwist.dask needs Dask: pip install "dask[array]", or pip install ".[dask]" in a '
        "clone of xotwist"
    ) from error

__all__ = ["complex_gaussian", "gaussian", "uniform"]

# Making this many unwanted values takes no longer than skipping them.
_WASTE = 8192
_SLAB = 2**18  # values made at a time where some are thrown away


def uniform(
    engine: Engine, shape: Size, chunks: Any = "auto", *, dtype: DTypeLike = np.float64
) -> Any:
    """Return a Dask array equal to `engine.uniform(shape, dtype)`."""
    return _lazy(engine, _draws.uniform(dtype), shape, chunks)


def gaussian(engine: Engine, shape: Size, chunks: Any = "auto") -> Any:
    """Return a Dask array equal to `engine.gaussian(shape)`."""
    return _lazy(engine, _draws.GAUSSIAN, shape, chunks)


def complex_gaussian(
    engine: Engine, shape: Size, chunks: Any = "auto", *, variance: float = 1.0
) -> Any:
    """Return a Dask array equal to `engine.complex_gaussian(shape, variance=variance)`."""
    return _lazy(engine, _draws.complex_gaussian(variance), shape, chunks)


def _lazy(engine: Engine, draw: Draw, size: Size, chunks: Any) -> Any:
    if not isinstance(engine, Engine):
        raise TypeError(f"engine must be a Xoshiro256 or an MT19937, not {type(engine).__name__}")
    shape = _arguments.shape(size, "shape")
    chunks = dask.array.core.normalize_chunks(chunks, shape, dtype=draw.dtype)
    edges = [np.cumsum((0, *lengths), dtype=object).tolist() for lengths in chunks]
    with engine.lock:
        array = dask.array.map_blocks(
            _Blocks(engine.copy(), draw, shape, edges).make,
            name=f"xotwist-{dask.base.tokenize(engine.state, draw.fields, chunks)}",
            chunks=chunks,
            dtype=draw.dtype,
            meta=np.empty((0,) * len(shape), draw.dtype),
        )
        engine._skip(draw, math.prod(shape))
    return array


@dataclasses.dataclass(frozen=True, eq=False)
class _Blocks:
    start: Engine
    draw: Draw
    shape: tuple[int, ...]
    edges: list[list[int]]  # of the chunks, along each axis

    def make(self, block_id: tuple[int, ...] = ()) -> NDArray[Any]:
        window = [slice(*edges[i : i + 2]) for edges, i in zip(self.edges, block_id, strict=True)]
        block = np.empty([part.stop - part.start for part in window], self.draw.dtype)
        reader = _Reader(self.start.copy(), self.draw)
        if not window:
            reader.read(0, block)
        elif block.size:
            reader.read_window(0, self.shape, window, block)
        return block


@dataclasses.dataclass
class _Reader:
    """Reads stretches of one long fill, in rising order."""

    engine: Engine
    draw: Draw
    position: int = 0

    def read(self, start: int, out: NDArray[Any]) -> None:
        if start > self.position:
            self.engine._skip(self.draw, start - self.position)
        _fill.run([_fill.fill_array(self.engine._c_engine, self.draw, out)])
        self.position = start + out.size

    def read_window(
        self, start: int, shape: tuple[int, ...], window: list[slice], out: NDArray[Any]
    ) -> None:
        """Read a window of the array of this shape that begins at value `start`."""
        row = math.prod(shape[1:])
        start += window[0].start * row
        if out.shape[1:] == shape[1:]:
            self.read(start, out)
        elif row <= _WASTE:
            rows = _SLAB // row
            for first in range(0, len(out), rows):
                slab = np.empty((min(rows, len(out) - first), *shape[1:]), out.dtype)
                self.read(start + first * row, slab)
                out[first : first + rows] = slab[:, *window[1:]]
        else:
            for i, out_row in enumerate(out):
                self.read_window(start + i * row, shape[1:], window[1:], out_row)
