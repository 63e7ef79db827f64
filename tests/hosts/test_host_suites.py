"""CPython's and NumPy's own tests, run from where they are installed against our drop-ins."""

import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import TESTS, run_python

NUMPY_MODULES = [
    "test_generator_mt19937",
    "test_generator_mt19937_regressions",
    "test_random",
    "test_randomstate",
    "test_randomstate_regression",
    "test_regression",
]


def has_cpython_suite():
    return importlib.util.find_spec("test") and importlib.util.find_spec("test.test_random")


@pytest.mark.skipif(not has_cpython_suite(), reason="this Python comes without test.test_random")
@pytest.mark.parametrize(
    "setup",
    ["sys.modules['random'] = xotwist.stdlib", "xotwist.install()"],
    ids=["swapped", "installed"],
)
def test_cpython_suite(setup):
    result = run_python(f"""
        import sys, unittest, xotwist.stdlib
        from xotwist._binding import native
        from xotwist._accelerate import self_check
        {setup}
        from test import test_random
        assert native.is_fast(test_random.MersenneTwister_TestBasicOps.gen.gauss)
        assert unittest.main(test_random, exit=False).result.wasSuccessful()
        assert not self_check.withdrawals
    """)
    assert int(re.search(r"Ran (\d+) tests", result.stderr)[1]) > 90


@pytest.mark.parametrize("how", ["swapped", "installed"])
def test_numpy_suites(tmp_path, how):
    folder = Path(np.random.__file__).parent / "tests"
    if not folder.exists():
        pytest.skip("this NumPy comes without its tests")
    (tmp_path / "pytest.ini").write_text(f"[pytest]\npythonpath = {TESTS.as_posix()}")
    paths = [
        str(folder / f"{module}.py")
        for module in NUMPY_MODULES + ["test_smoke"] * (how == "installed")
    ]
    options = ["-q", "--tb=short", "-c", "pytest.ini", "--noconftest", "-p", "numpy_substitution"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", *options, f"--xotwist={how}", *paths],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert result.returncode == 0, result.stdout[-8000:] + result.stderr[-2000:]
    assert int(re.search(r"(\d+) passed", result.stdout)[1]) > 600
