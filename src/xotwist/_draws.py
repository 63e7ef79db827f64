"""What each draw of an engine is: its sampler, its checked parameters and the words it uses."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from . import _arguments
from ._binding import lib

LARGEST_BELOW = 2**32


class Draw(NamedTuple):
    dtype: np.dtype[Any]
    # Bits of the stream that a value uses, 32 meaning one next_u32. None where it varies.
    bits: int | None
    fields: dict[str, float]  # of the C struct xt_draw

    @property
    def effort(self) -> int:
        """Roughly how long a value takes, in bits of raw output. Logarithms cost the most."""
        return self.bits if self.bits and self.bits <= 64 else 512


def _draw(sampler: int, dtype: DTypeLike, bits: int | None, **parameters: float) -> Draw:
    dtype = np.dtype(dtype)
    plain = {"sampler": sampler, "value_size": dtype.itemsize, "shift": -0.0, "scale": 1.0}
    return Draw(dtype, bits, plain | parameters)


U32 = _draw(lib.XT_U32, np.uint32, 32)
U64 = _draw(lib.XT_U64, np.uint64, 64)
BYTES = _draw(lib.XT_BYTES, np.uint8, 8)
UNIFORM = _draw(lib.XT_UNIFORM, np.float64, 64)
UNIFORM32 = _draw(lib.XT_UNIFORM32, np.float32, 32)
GAUSSIAN = _draw(lib.XT_GAUSSIAN, np.float64, 128)
BIT = _draw(lib.XT_BIT, np.int64, 64)
PHASE = _draw(lib.XT_UNIFORM, np.float64, 64, shift=-math.pi, scale=math.tau)


def uniform(dtype: DTypeLike | None, out: object = None) -> Draw:
    if dtype is None:
        single = isinstance(out, np.ndarray) and out.dtype.type is np.float32
        return UNIFORM32 if single else UNIFORM
    try:
        return {np.float64: UNIFORM, np.float32: UNIFORM32}[np.dtype(dtype).type]
    except (KeyError, TypeError):
        raise TypeError(f"dtype must be float64 or float32, not {dtype!r}") from None


def complex_gaussian(variance: float) -> Draw:
    scale = math.sqrt(_arguments.non_negative_real(variance, "variance"))
    return _draw(lib.XT_COMPLEX_GAUSSIAN, np.complex128, 128, scale=scale)


def gamma(shape: float, scale: float) -> Draw:
    shape = _arguments.non_negative_real(shape, "shape", zero=False)
    scale = _arguments.non_negative_real(scale, "scale")
    return _draw(lib.XT_GAMMA, np.float64, None, shape=shape, scale=scale)


def below(n: object) -> Draw:
    count = _arguments.integer(n, "n", 1)
    if count > LARGEST_BELOW:
        raise ValueError("n must be at most 2**32; for more, use Generator.integers")
    return _draw(lib.XT_BELOW, np.int64, 64, range=count - 1)


def index_shuffle(length: int) -> Draw:
    """The shuffle of a row of `length` int64 indices."""
    if length > LARGEST_BELOW:
        raise ValueError(f"items must number at most 2**32, not {length}")
    return _draw(lib.XT_SHUFFLE, np.int64, 64, value_size=0, item_size=8, stride=8)
