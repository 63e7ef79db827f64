"""Generator's `out`, `dtype` and `workers` where NumPy has none, for any parameters and engine.

Fast methods in C take the common calls, and send those with only NumPy's arguments to NumPy.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from .. import _arguments, _draws
from .._engines.base import Engine
from .._engines.xoshiro256 import Xoshiro256
from . import _outputs

_Host: Any = np.random.Generator


class Additions(np.random.Generator):
    __slots__ = ()

    _matches_numpy: ClassVar[bool] = True  # whether our arithmetic rounds as this NumPy's does

    def random(
        self, size: Any = None, dtype: Any = np.float64, out: Any = None, *, workers: int = 1
    ) -> Any:
        """As NumPy's `random`. `workers` threads share a large fill (-1 for every core)."""
        engine = self.bit_generator
        if _arguments.thread_count(workers) == 1 or not isinstance(engine, Engine):
            return _Host.random(self, size, dtype, out)
        return _uniform_in_threads(engine, (-0.0, 1.0), (size, dtype, out), workers)

    def uniform(
        self,
        low: Any = 0.0,
        high: Any = 1.0,
        size: Any = None,
        *,
        dtype: Any = np.float64,
        out: Any = None,
        workers: int = 1,
    ) -> Any:
        """As NumPy's `uniform`, with `dtype`, `out` and `workers` as in `random`."""
        engine = self.bit_generator
        serial = _arguments.thread_count(workers) == 1 or not self._matches_numpy
        if serial and _adds_nothing(dtype, out):
            return _Host.uniform(self, low, high, size)
        trial = _Host.uniform(_scratch(), low, high)
        line = low, np.asarray(high, np.float64) - np.asarray(low, np.float64)
        if isinstance(engine, Engine) and np.ndim(trial) == 0:
            return _uniform_in_threads(engine, line, (size, dtype, out), workers)
        return _shift_and_scale(
            trial, lambda out: _Host.random(self, None, dtype, out), line, (size, dtype, out)
        )

    def normal(
        self,
        loc: Any = 0.0,
        scale: Any = 1.0,
        size: Any = None,
        *,
        dtype: Any = np.float64,
        out: Any = None,
    ) -> Any:
        """As NumPy's `normal`, with `dtype` and `out` as in `standard_normal`."""
        if _adds_nothing(dtype, out):
            return _Host.normal(self, loc, scale, size)
        return _shift_and_scale(
            _Host.normal(_scratch(), loc, scale),
            lambda out: self.standard_normal(None, dtype, out),
            (loc, scale),
            (size, dtype, out),
        )

    def exponential(
        self, scale: Any = 1.0, size: Any = None, *, dtype: Any = np.float64, out: Any = None
    ) -> Any:
        """As NumPy's `exponential`, with `dtype` and `out` as in `standard_exponential`."""
        if _adds_nothing(dtype, out):
            return _Host.exponential(self, scale, size)
        return _shift_and_scale(
            _Host.exponential(_scratch(), scale),
            lambda out: self.standard_exponential(None, dtype, "zig", out),
            (-0.0, scale),
            (size, dtype, out),
        )

    def gamma(
        self,
        shape: Any,
        scale: Any = 1.0,
        size: Any = None,
        *,
        dtype: Any = np.float64,
        out: Any = None,
    ) -> Any:
        """As NumPy's `gamma`, with `dtype` and `out` as in `standard_gamma`."""
        if _adds_nothing(dtype, out):
            return _Host.gamma(self, shape, scale, size)
        return _shift_and_scale(
            _Host.gamma(_scratch(), shape, scale),
            lambda out: self.standard_gamma(_outputs.parameter(shape, out.dtype), None, dtype, out),
            (-0.0, scale),
            (size, dtype, out),
        )

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
        *,
        out: Any = None,
    ) -> Any:
        """As NumPy's `integers`, with `out` as in `random`: its dtype must be `dtype`."""
        if out is None:
            return _Host.integers(self, low, high, size, dtype, endpoint)
        bounds = np.broadcast_shapes(np.shape(low), np.shape(high))
        _outputs.output(size, np.dtype(dtype), out, bounds)
        target = np.asarray(out) if bounds else _outputs.in_memory_order(out)
        target[...] = _Host.integers(self, low, high, target.shape, dtype, endpoint)
        return out


def _adds_nothing(dtype: Any, out: Any) -> bool:
    return out is None and np.dtype(dtype) == np.float64


def _scratch() -> np.random.Generator:
    return np.random.Generator(Xoshiro256(0))


def _uniform_in_threads(
    engine: Engine, line: tuple[Any, Any], result: tuple[Any, Any, Any], workers: int
) -> Any:
    size, dtype, out = result
    dtype = _outputs.real_dtype(dtype)
    shift, scale = (float(_outputs.parameter(value, dtype)) for value in line)
    draw = _draws.uniform(dtype)
    draw = draw._replace(fields=draw.fields | {"shift": shift, "scale": scale})
    if size is None and out is None:
        return engine._draw(draw, None, None, workers)
    out = _outputs.output(size, dtype, out)
    engine._draw(draw, None, _outputs.in_memory_order(out), workers)
    return out


def _shift_and_scale(
    trial: Any, fill: Callable[[Any], object], line: tuple[Any, Any], result: tuple[Any, Any, Any]
) -> Any:
    """Return shift + scale * x for the standard values x that `fill` writes.

    `trial` is NumPy's draw with the same parameters from another generator. It has raised
    whatever NumPy raises for them, and has their broadcast shape.
    """
    size, dtype, out = result
    dtype = _outputs.real_dtype(dtype)
    shift, scale = (_outputs.parameter(value, dtype) for value in line)
    filled = _outputs.output(size, dtype, out, np.shape(trial))
    values = np.asarray(filled)
    fill(values)
    with np.errstate(all="ignore"):
        values *= scale
        values += shift
    return filled.item() if size is None and out is None and not filled.ndim else filled
