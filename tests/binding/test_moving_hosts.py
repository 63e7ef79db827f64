"""A later NumPy may drop or move a name. Only what needs it is withdrawn."""

import pytest
from helpers import run_python

ARRANGE = """
import ctypes, gc, io, sys, threading, numpy as np, numpy.random as npr
sys.modules["torch"] = sys.modules["scipy"] = None
def drop(cls, name):
    del gc.get_referents(cls.__dict__)[0][name]
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(cls))
    for module in (npr, npr.mtrand):
        vars(module).pop(name, None)
        module.__all__[:] = [each for each in module.__all__ if each != name]
def move(parent, name):
    delattr(parent, name)
    sys.modules[f"{parent.__name__}.{name}"] = None
def draws(module):
    module.seed(1)
    rng = module.default_rng(1)
    return module.randn(), rng.normal(), rng.multivariate_normal([0], [[1]]).tolist()
"""
USE = """
expected = draws(npr)
import xotwist as xt, xotwist.random as xr
from xotwist.random import *
xt.save(file := io.StringIO(), xt.Xoshiro256(1))
assert xt.load(io.StringIO(file.getvalue())) == xt.Xoshiro256(1)
xt.install()
with xt.profile() as report:
    assert draws(xr) == draws(npr) == expected
print(*(row.method for row in report.rows if row.passed_on))
from xotwist._command_line.commands import print_info
print_info()
"""


def slow_and_withdrawn(change):
    slow, *info = run_python(ARRANGE + change + USE).stdout.splitlines()
    return slow, [line.strip() for line in info if line.startswith("  ")]


@pytest.mark.parametrize(
    ("change", "slow", "withdrawn"),
    [
        ("drop(npr.RandomState, 'random_integers')", "", []),
        ("drop(npr.RandomState, 'wald')", "", ["numpy.random.RandomState.wald"]),
        ("drop(npr.Generator, 'permuted')", "", ["numpy.random.Generator.permuted"]),
        ("move(np._core, '_ufunc_config')", "", []),
        ("move(npr, '_sfc64')", "", []),
        (
            "move(np.linalg, '_linalg')",
            "Generator.multivariate_normal",
            [f"numpy.random.{cls}.multivariate_normal" for cls in ("Generator", "RandomState")],
        ),
    ],
)
def test_a_name_is_gone(change, slow, withdrawn):
    found_slow, lines = slow_and_withdrawn(change)
    assert (found_slow, [line.partition(":")[0] for line in lines]) == (slow, withdrawn)


WRAPPED_LOCK = """
class Wrapped:
    error = None
    def __init__(self):
        self.inner, self.entries = threading.RLock(), 0
    def __enter__(self):
        self.inner.acquire()
        self.entries += 1
    def __exit__(self, *exception):
        self.inner.release()
        if self.error:
            raise self.error
lock, real = Wrapped(), npr.bit_generator
name = "RLock" if hasattr(real, "RLock") else "Lock"
usual = getattr(real, name)
setattr(real, name, lambda: lock)
npr.set_bit_generator(npr.MT19937(1))
setattr(real, name, usual)
"""


def test_the_global_generator_has_a_lock_of_another_class():
    slow, (line,) = slow_and_withdrawn(WRAPPED_LOCK)
    assert slow == "" and "the global generator's lock: it is a Wrapped" in line


def test_such_a_lock_is_taken_and_its_errors_are_raised():
    run_python(
        ARRANGE
        + WRAPPED_LOCK
        + """
import pytest, xotwist as xt
xt.install()
npr.rand()
before = lock.entries
npr.rand(), npr.randint(9), npr.randn(9)
assert lock.entries == before + 3
lock.error = TimeoutError
for size in (None, 9, 10**5):
    pytest.raises(TimeoutError, npr.normal, size=size)
"""
    )
