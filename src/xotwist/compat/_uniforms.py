"""The ways in which programs make doubles from an engine's words."""

from typing import Any

import numpy as np

from .._engines.base import Engine


def own(engine: Engine, count: int) -> Any:
    return engine.uniform(count)


def one_word(engine: Engine, count: int) -> Any:
    return engine.next_u32(count) * 2.0**-32


def one_word_never_zero(engine: Engine, count: int) -> Any:
    return np.maximum(one_word(engine, count), float.fromhex("0x1.00000000fffffp-33"))


def low_word_first(engine: Engine, count: int) -> Any:
    joined = engine.next_u32(2 * count).astype("<u4", copy=False).view("<u8")
    return np.minimum(joined * 2.0**-64, 1 - 2**-53)


def own_without_zeros(engine: Engine, count: int) -> Any:
    values = engine.uniform(count)
    while missing := count - int(np.count_nonzero(values)):
        values = np.append(values[values != 0], engine.uniform(missing))
    return values
