"""libm's functions run in vectors only on a libm that they are known to equal.

tools/check_libm.py compares them at length. Here other libms are loaded in front of glibc's.
"""

import os
import platform
import shutil
import subprocess

import numpy as np
import pytest
from helpers import Pair, run_python

import xotwist as xt
from xotwist._backends import vector_functions

ALL = ["log", "exp", "pow", "log1p", "expm1", "cos", "sincos"]
LIBRARY, VERSION = platform.libc_ver()
IS_RECOGNISED = LIBRARY == "glibc" and 29 <= int(VERSION.split(".")[1]) <= 43
pytestmark = pytest.mark.skipif(
    not IS_RECOGNISED or xt.backend() == "portable", reason="no function runs in vectors here"
)

COMPARE = """
import numpy as np, xotwist.random
from xotwist._backends import vector_functions
from xotwist._binding import native
before = native.passed_on()
for kind in ("Generator", "RandomState"):
    for name, *parameters in [("gumbel",), ("lognormal",), ("power", 2.3), ("weibull", 2),
                              ("weibull", 0.5), ("rayleigh",), ("vonmises", 0, 2)]:
        both = (getattr(module, kind)(np.random.PCG64(1)) for module in (xotwist.random, np.random))
        ours, theirs = (getattr(rng, name)(*parameters, size=20_000) for rng in both)
        assert np.array_equal(ours, theirs), name
assert native.passed_on() == before
print(*vector_functions())
"""

# Rounding from a long double is nearly always right, which glibc's functions are less often.
FROM_LONG_DOUBLE = "double {0}(double x) {{ return (double){0}l(x); }}"
OTHER_LIBMS = {
    "a better log": (FROM_LONG_DOUBLE.format("log"), []),
    "a better exp": (FROM_LONG_DOUBLE.format("exp"), ["log"]),
    "a better pow": ("double pow(double x, double y) { return (double)powl(x, y); }", ALL[:2]),
    "a better log1p": (FROM_LONG_DOUBLE.format("log1p"), [*ALL[:3], *ALL[4:]]),
    "a better expm1": (FROM_LONG_DOUBLE.format("expm1"), [*ALL[:4], *ALL[5:]]),
    "a better cos": (FROM_LONG_DOUBLE.format("cos"), ALL),
    "a worse cos": (
        "double cos(double x) { return (double)(cosl(x) * (1 + 0x1p-54L)); }",
        [*ALL[:5], "sincos"],
    ),
    "an older glibc": ('const char *gnu_get_libc_version(void) { return "2.28"; }', []),
    "a later glibc": ('const char *gnu_get_libc_version(void) { return "2.99"; }', []),
}


def test_they_all_run_in_vectors():
    assert vector_functions() == ALL


def test_the_portable_backend_calls_libm():
    assert run_python(COMPARE, env=os.environ | {"XOTWIST_BACKEND": "portable"}).stdout == "\n"


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler named cc")
@pytest.mark.parametrize("name", OTHER_LIBMS)
def test_another_libm_gets_its_own_values(name, tmp_path):
    code, expected = OTHER_LIBMS[name]
    (tmp_path / "other.c").write_text(f"#include <math.h>\n{code}\n")
    build = ["cc", "-shared", "-fPIC", "-fno-builtin", "other.c", "-lm", "-o", "other.so"]
    subprocess.run(build, cwd=tmp_path, check=True)
    preload = f"{os.environ.get('LD_PRELOAD', '')} {tmp_path / 'other.so'}"
    assert run_python(COMPARE, env=os.environ | {"LD_PRELOAD": preload}).stdout.split() == expected


@pytest.mark.parametrize("kind", ["Generator", "RandomState"])
def test_each_length_and_inputs_that_are_left_to_libm(kind):
    pair = Pair(kind, lambda: np.random.PCG64(2))
    for size in [*range(7, 42), *range(254, 266), 100_000]:
        for exponent in (1e-4, 0.004, 0.5, 2, 2.3, 1e20):
            for name in ("weibull", "pareto", "power"):
                pair.fast(name, exponent, size)
        pair.fast("lognormal", 0, 400, size)
        pair.fast("weibull", np.geomspace(1e-4, 1e20, size))
