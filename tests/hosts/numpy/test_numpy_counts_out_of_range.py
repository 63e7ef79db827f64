"""Attempts whose count does not fit an int64. NumPy casts it, so the processor has a say."""

import platform

import numpy as np
import pytest
from distribution_cases import fits_long
from helpers import Pair, twister_giving

TOP = 2**53 - 1

on_arm = pytest.mark.skipif(
    platform.machine().lower() not in ("aarch64", "arm64"),
    reason="elsewhere NumPy reads outside a table",
)
in_recent_numpy = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.4.6", reason="older releases may never return"
)


@pytest.mark.parametrize("kind", ["Generator", "RandomState"])
@pytest.mark.parametrize(
    ("name", "arguments", "uniforms"),
    [
        ("poisson", (100.0,), [0, 0]),  # minus infinity
        ("poisson", (1e5,), [TOP, 2**52]),
        ("poisson", (1e17,), [1, 0]),
        ("poisson", (1e17,), [TOP, 2]),
        pytest.param("poisson", (1e17,), [TOP, 0], marks=in_recent_numpy),
        pytest.param("hypergeometric", (500, 300, 100), [0, 2**52], marks=on_arm),  # NaN
        ("hypergeometric", (500, 300, 100), [0, TOP]),
        ("hypergeometric", (10**8, 10**8, 10**8), [1, TOP]),
        ("zipf", (1 + 48 / 63,), [2**53 - 2**5, 0]),  # exactly 2**63
    ],
)
def test_a_first_attempt_beyond_int64(kind, name, arguments, uniforms):
    if not fits_long(kind, name, arguments):
        pytest.skip("its counts overflow a long")
    words = [word for n in uniforms for word in (n >> 26 << 5, n % 2**26 << 6)]
    arrays = [np.full(9, argument) for argument in arguments]
    for parameters, size in [(arguments, None), (arguments, 100_000), (arrays, None)]:
        Pair(kind, lambda: twister_giving(words)).fast(name, *parameters, size=size)
