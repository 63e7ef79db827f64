"""Generator and default_rng.

Fast methods in C take the common calls, and send those that use only NumPy's arguments straight
to NumPy. What reaches this file has `out`, `dtype` or `workers` where NumPy has none.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

from .. import _checks
from .._engine import Engine
from .._fast import accelerate, withdraw_unless_equal
from .._xoshiro import Xoshiro256
from . import _outputs

_Host: Any = np.random.Generator


class Generator(np.random.Generator):
    """numpy.random.Generator, vectorised: the same values and final state from the same engine.

    The fast paths need a Xoshiro256 or an MT19937 of xotwist, and scalar parameters.
    """

    __module__ = "xotwist.random"
    __slots__ = ("_core",)

    def __init__(self, bit_generator: np.random.BitGenerator) -> None:
        super().__init__(bit_generator)
        self._core = bit_generator._core if isinstance(bit_generator, Engine) else None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.bit_generator,), None

    def random(
        self, size: Any = None, dtype: Any = np.float64, out: Any = None, *, workers: int = 1
    ) -> Any:
        """As NumPy's `random`. `workers` threads share a large fill (-1 for every core)."""
        engine = self.bit_generator
        serial = _checks.thread_count(workers) == 1 or (size is None and out is None)
        if serial or not isinstance(engine, Engine):
            return _Host.random(self, size, dtype, out)
        out = _outputs.output(size, _outputs.real_dtype(dtype), out)
        engine.uniform(out=_outputs.in_memory_order(out), workers=workers)
        return out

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
        if _checks.thread_count(workers) == 1 and _adds_nothing(dtype, out):
            return _Host.uniform(self, low, high, size)
        return _shift_and_scale(
            _Host.uniform(_scratch(), low, high),
            lambda out: Generator.random(self, None, dtype, out, workers=workers),
            (low, np.subtract(high, low, dtype=np.float64)),
            (size, dtype, out),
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
            lambda out: Generator.standard_normal(self, None, dtype, out),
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
            lambda out: Generator.standard_exponential(self, None, dtype, "zig", out),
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
            lambda out: Generator.standard_gamma(
                self, _outputs.parameter(shape, out.dtype), None, dtype, out
            ),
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


def default_rng(seed: Any = None) -> Generator:
    """Return a Generator on a Xoshiro256, whose values differ from those of NumPy's PCG64.

    `seed` is whatever NumPy's default_rng takes. A bit generator, or that of a RandomState, is
    used as it is, and a Generator is returned as it is.
    """
    if type(seed) is int or seed is None or isinstance(seed, np.integer | ISeedSequence):
        return Generator(Xoshiro256(seed))
    if isinstance(seed, np.random.Generator):
        return seed  # type: ignore[return-value]
    if isinstance(seed, np.random.RandomState):
        return Generator(seed._bit_generator)
    if hasattr(seed, "capsule"):
        return Generator(seed)
    return Generator(Xoshiro256(seed if isinstance(seed, int) else np.random.SeedSequence(seed)))


accelerate(Generator, "generator", general=Generator, host=_Host)

for _calls in (
    {"integers": (-5, 1000, 64), "bytes": (9,), "shuffle": (np.arange(40),), "permutation": (40,)},
    {
        "uniform": (1.5, 4.1, 64),
        "standard_normal": (64, np.float32),
        "normal": (1.5, 3.1, 64),
        "standard_exponential": (64, np.float32),
        "exponential": (3.1, 64),
        "standard_gamma": (0.3, 64),
        "gamma": (2.5, 3.1, 64),
    },
):
    withdraw_unless_equal(Generator(Xoshiro256(1)), _Host(Xoshiro256(1)), _calls)
