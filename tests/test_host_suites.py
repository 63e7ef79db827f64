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
def test_cpython_suite():
    result = run_python("""
        import sys, unittest, xotwist.stdlib
        sys.modules["random"] = xotwist.stdlib
        from test import test_random
        assert type(test_random.MersenneTwister_TestBasicOps.gen) is xotwist.stdlib.Random
        unittest.main(test_random)
    """)
    assert int(re.search(r"Ran (\d+) tests", result.stderr)[1]) > 90


def test_numpy_suites(tmp_path):
    folder = Path(np.random.__file__).parent / "tests"
    if not folder.exists():
        pytest.skip("this NumPy comes without its tests")
    (tmp_path / "pytest.ini").write_text(f"[pytest]\npythonpath = {TESTS.as_posix()}")
    paths = [str(folder / f"{module}.py") for module in NUMPY_MODULES]
    options = ["-q", "--tb=short", "-c", "pytest.ini", "--noconftest", "-p", "numpy_substitution"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", *options, *paths],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert result.returncode == 0, result.stdout[-8000:] + result.stderr[-2000:]
    assert int(re.search(r"(\d+) passed", result.stdout)[1]) > 600
