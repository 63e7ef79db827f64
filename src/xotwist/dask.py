"""Lazy Dask arrays that equal an engine's fill in memory, whatever their chunks.

Each function moves the engine past the array at once, as the fill would.
"""

import copy
import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _arguments
from ._arguments import Size
from ._engines.base import Engine
from ._engines.unusual_calls import chosen_dtype
from ._engines.xoshiro256 import Xoshiro256
from .random import Generator

try:
    import dask.array
    import dask.base
except ImportError as error:
    raise ImportError(
        'xotwist.dask needs Dask: pip install "dask[array]", or pip install ".[dask]" in a '
        "clone of xotwist"
    ) from error

__all__ = ["complex_gaussian", "gaussian", "phase", "uniform"]

# Making this many unwanted values takes no longer than skipping them.
_WASTE = 8192
_SLAB = 2**18  # values made at a time where some are thrown away


class _Draw(NamedTuple):
    method: str
    dtype: np.dtype[Any]
    bits: int  # of the stream that a value uses, 32 meaning one next_u32
    parameters: dict[str, float]


def uniform(
    engine: Engine | np.random.PCG64 | np.random.PCG64DXSM,
    shape: Size,
    chunks: Any = "auto",
    *,
    dtype: DTypeLike = np.float64,
) -> Any:
    """Return a Dask array equal to `engine.uniform(shape, dtype)`.

    From NumPy's PCG64 or PCG64DXSM, it equals `Generator(engine).random(shape, dtype)`.
    """
    checked = chosen_dtype("uniform", np.float64, dtype)
    return _lazy(engine, _Draw("uniform", checked, 8 * checked.itemsize, {}), shape, chunks)


def gaussian(
    engine: Engine, shape: Size, chunks: Any = "auto", *, dtype: DTypeLike = np.float64
) -> Any:
    """Return a Dask array equal to `engine.gaussian(shape, dtype)`."""
    checked = chosen_dtype("gaussian", np.float64, dtype)
    return _lazy(engine, _Draw("gaussian", checked, 128, {}), shape, chunks)


def phase(
    engine: Engine, shape: Size, chunks: Any = "auto", *, dtype: DTypeLike = np.float64
) -> Any:
    """Return a Dask array equal to `engine.phase(shape, dtype)`."""
    checked = chosen_dtype("phase", np.float64, dtype)
    return _lazy(engine, _Draw("phase", checked, 64, {}), shape, chunks)


def complex_gaussian(
    engine: Engine,
    shape: Size,
    chunks: Any = "auto",
    *,
    variance: float = 1.0,
    dtype: DTypeLike = np.complex128,
) -> Any:
    """Return a Dask array equal to `engine.complex_gaussian(shape, dtype, variance=variance)`."""
    Xoshiro256(0).complex_gaussian(0, variance=variance)  # for its checks, now rather than later
    checked = chosen_dtype("complex_gaussian", np.complex128, dtype)
    draw = _Draw("complex_gaussian", checked, 128, {"variance": float(variance)})
    return _lazy(engine, draw, shape, chunks)


def _check_engine(engine: object, *, takes_pcg: bool) -> None:
    is_pcg = isinstance(engine, np.random.PCG64 | np.random.PCG64DXSM)
    if not isinstance(engine, Engine) and not (takes_pcg and is_pcg):
        others = ", or NumPy's PCG64 or PCG64DXSM" if takes_pcg else ""
        raise TypeError(
            f"engine must be a Xoshiro256 or an MT19937{others}, not {type(engine).__name__}"
        )


def _lazy(engine: Any, draw: _Draw, size: Size, chunks: Any) -> Any:
    _check_engine(engine, takes_pcg=draw.method == "uniform")
    shape = _arguments.shape(size, "shape")
    chunks = dask.array.core.normalize_chunks(chunks, shape, dtype=draw.dtype)
    edges = [np.cumsum((0, *lengths), dtype=object).tolist() for lengths in chunks]
    with engine.lock:
        start, end = copy.copy(engine), copy.copy(engine)
        array = dask.array.map_blocks(
            _Blocks(start, draw, shape, edges).make,
            name=f"xotwist-{dask.base.tokenize(start.state, tuple(draw), chunks)}",
            chunks=chunks,
            dtype=draw.dtype,
            meta=np.empty((0,) * len(shape), draw.dtype),
        )
        _skip(end, draw, math.prod(shape))
        engine.state = end.state
    return array


def _fill(engine: Any, draw: _Draw, out: NDArray[Any]) -> None:
    if isinstance(engine, Engine):
        getattr(engine, draw.method)(out=out, **draw.parameters)
    else:
        Generator(engine).random(dtype=draw.dtype, out=out)


def _skip(engine: Any, draw: _Draw, count: int) -> None:
    """Leave the state that drawing `count` values would."""
    if isinstance(engine, Engine) and draw.bits % engine._WORD_BITS == 0:
        engine.advance(count * draw.bits // engine._WORD_BITS)
        return
    # The last half words are drawn, which leaves the right one waiting.
    drawn = min(count, 2 + count % 2) if draw.bits == 32 else 0
    before = engine.state
    engine.advance((count - drawn) * draw.bits // 64)
    if not isinstance(engine, Engine):  # NumPy's advance drops a waiting half
        engine.state = before | {"state": engine.state["state"]}
    _fill(engine, draw, np.empty(drawn, draw.dtype))


@dataclasses.dataclass(frozen=True, eq=False)
class _Blocks:
    start: Any
    draw: _Draw
    shape: tuple[int, ...]
    edges: list[list[int]]  # of the chunks, along each axis

    def make(self, block_id: tuple[int, ...] = ()) -> NDArray[Any]:
        window = [slice(*edges[i : i + 2]) for edges, i in zip(self.edges, block_id, strict=True)]
        block = np.empty([part.stop - part.start for part in window], self.draw.dtype)
        reader = _Reader(copy.copy(self.start), self.draw)
        if not window:
            reader.read(0, block)
        elif block.size:
            reader.read_window(0, self.shape, window, block)
        return block


@dataclasses.dataclass
class _Reader:
    """Reads stretches of one long fill, in rising order."""

    engine: Any
    draw: _Draw
    position: int = 0

    def read(self, start: int, out: NDArray[Any]) -> None:
        if start > self.position:
            _skip(self.engine, self.draw, start - self.position)
        _fill(self.engine, self.draw, out)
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
