"""Pinned digests of long fills. They never change: a new one means that a stream was broken.

tests/c/check_kernels.c gives the same digests from other compilers and processors.
"""

import numpy as np
import pytest
from helpers import DRAWS, TESTS, odd_engine
from reference import PHI

from xotwist import random

COUNT = 100_003
PINNED = [line.split() for line in (TESTS / "digests.txt").read_text().splitlines()]


def long_fill(engine, name):
    if name in DRAWS:
        return DRAWS[name](engine, COUNT)
    if name == "bytes":
        buffer = np.empty(COUNT, np.uint8)
        engine.fill_bytes(buffer)
        return buffer
    dtype = np.dtype(name.removeprefix("integers_"))
    low, high = (0, 2) if dtype.kind == "b" else (5, 200 if dtype.itemsize < 4 else 10**7)
    return random.Generator(engine).integers(low, high, COUNT, dtype)


def digest(values):
    """The sum of SplitMix64's output for each value, offset by its place."""
    z = values.view(f"u{min(values.itemsize, 8)}").astype(np.uint64)
    z += np.arange(1, len(z) + 1, dtype=np.uint64) * PHI
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9
    z = (z ^ z >> 27) * 0x94D049BB133111EB
    return f"{(z ^ z >> 31).sum():016x}"


@pytest.mark.parametrize("name", dict.fromkeys(name for _, name, _ in PINNED))
def test_digest(cls, backend, name):
    assert [cls.__name__, name, digest(long_fill(odd_engine(cls, 2026), name))] in PINNED
