"""The error bounds stated in csrc/math/elementary.h, against mpmath.

They are measured on the portable backend. The pinned digests show that the others give its bits.
"""

import ctypes
import math
import shutil
import subprocess

import mpmath
import numpy as np
import pytest
from helpers import ROOT, TESTS

COUNT = 3000
STEPS = np.arange(-40, 41) * 2.0**-53


@pytest.fixture(scope="module")
def evaluate(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler named cc")
    path = tmp_path_factory.mktemp("elementary") / "elementary.so"
    flags = ["-shared", "-fPIC", "-ffp-contract=off", f"-I{ROOT / 'csrc'}"]
    subprocess.run(["cc", *flags, TESTS / "c" / "elementary.c", "-lm", "-o", path], check=True)
    library = ctypes.CDLL(str(path))

    def evaluate(name, x, y=0.0):
        function = ctypes.CFUNCTYPE(*[ctypes.c_double] * 3)((name, library))
        return np.array([function(value, y) for value in x.tolist()])

    return evaluate


def ulps(values, arguments, exact):
    with mpmath.workprec(120):
        truths = [exact(mpmath.mpf(x)) for x in arguments.tolist()]
        pairs = zip(values.tolist(), truths, strict=True)
        return np.array([float(abs(value - true) / math.ulp(float(true))) for value, true in pairs])


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def test_log(evaluate, rng):
    x = np.concatenate(
        [
            1 - rng.random(COUNT),
            rng.uniform(0.69, 0.72, COUNT),
            rng.uniform(1.40, 1.44, COUNT),
            np.exp(rng.uniform(-700, 700, COUNT)),
            1 + STEPS,
            STEPS[STEPS > 0],
        ]
    )
    assert ulps(evaluate("our_log", x), x, mpmath.log).max() <= 2


@pytest.mark.parametrize(("function", "exact"), [("our_sin", mpmath.sin), ("our_cos", mpmath.cos)])
def test_sine_and_cosine(evaluate, rng, function, exact):
    near_quarters = [k / 4 + np.append(STEPS, rng.normal(0, 0.01, COUNT // 4)) for k in range(5)]
    u = np.concatenate([rng.random(COUNT), *near_quarters])
    u = u[(u >= 0) & (u < 1)]
    assert ulps(evaluate(function, u), math.tau * u, exact).max() <= 2.5


@pytest.mark.parametrize("y", [1.0001, 1 / 0.3, 20.0, 1000.0, 2000.0])
def test_power(evaluate, rng, y):
    x = np.concatenate([1 - rng.random(COUNT), 1 + STEPS[STEPS <= 0], STEPS[STEPS > 0]])
    errors = ulps(evaluate("our_pow", x, y), x, lambda base: base ** mpmath.mpf(y))
    assert np.all(errors <= 2 + 4 * np.abs(y * np.log(x)))


def test_power_at_the_largest_exponent(evaluate):
    x = np.array([1, 1 - 2**-53, 2**-53])
    assert evaluate("our_pow", x, np.finfo(float).max).tolist() == [1, 0, 0]
