"""Draws while the interpreter exits, and after a second import."""

import pytest
from helpers import run_python

import xotwist as xt

LATE_FILLS = """
import atexit, threading, numpy as np, xotwist as xt, xotwist.random as xr
def fill():
    size = 3 * 10**6
    for threaded, serial in (
        (xt.MT19937(1).uniform, xt.MT19937(1).uniform),
        (xr.default_rng(1).standard_normal, np.random.default_rng(1).standard_normal),
    ):
        print(np.array_equal(threaded(size, workers=2), serial(size)))
"""


@pytest.mark.parametrize(
    "when",
    [
        "atexit.register(fill)",
        "threading.Thread(target=lambda: (threading.main_thread().join(), fill())).start()",
    ],
    ids=["atexit", "after the main thread"],
)
def test_workers_at_exit(when):
    result = run_python(LATE_FILLS + when)
    assert (result.stdout.split(), result.stderr) == (["True"] * 2, "")


@pytest.mark.parametrize(
    ("setup", "busy", "last"),
    [
        ("import xotwist.stdlib as rng", "rng.randbytes(100_000)", "rng.random"),
        ("rng = xt.stdlib.Random(xt.MT19937(1))", "rng.randbytes(100_000)", "rng.gauss"),
        ("rng = xt.Xoshiro256(1)", "rng.gaussian(10**6)", "rng.uniform"),
        ("rng = xt.Xoshiro256(1)", "rng.uniform(10**7, workers=2)", "rng.uniform"),
        ("rng = xt.random.default_rng(xt.MT19937(1))", "rng.random(10**6)", "rng.normal"),
        ("import random as rng; xt.install()", "rng.randbytes(100_000)", "rng.gauss"),
    ],
)
def test_a_destructor_draws_at_exit_beside_a_daemon_thread(setup, busy, last):
    result = run_python(f"""
        import faulthandler, os, threading, time, types, xotwist as xt
        faulthandler.dump_traceback_later(60, exit=True)
        {setup}
        class Last:
            def __del__(self, draw={last}, write=os.write, show=type):
                write(1, show(draw()).__name__.encode())
        last = Last()
        # The thread has globals of its own, or it would keep `last` alive.
        loop = "while True: {busy}", dict(rng=rng)
        threading.Thread(target=exec, args=loop, daemon=True).start()
        time.sleep(0.05)
    """)
    assert (result.stdout, result.stderr) == ("float", "")


@pytest.mark.parametrize("install", [False, True])
def test_import_again_after_sys_modules_is_restored(install):
    result = run_python(f"""
        import random, sys, numpy.random as npr
        from unittest import mock
        def load():
            import xotwist as xt, xotwist.random as xr, xotwist.stdlib as xs
            if {install}:
                xt.install()
            from xotwist._binding import native
            from xotwist._accelerate import self_check
            def use():
                xs.seed(1), xr.seed(1)
                before = native.passed_on()
                rng = xs.Random(1)
                assert xs.gauss() == rng.gauss() == random.Random(1).gauss()
                assert xr.randn() == xr.RandomState(1).randn() == npr.RandomState(1).randn()
                assert xr.default_rng(1).normal() == npr.default_rng(1).normal()
                assert rng.engine.uniform(2).shape == xt.streams(1, "", 0, [1, 2]).uniform().shape
                assert native.passed_on() == before and not self_check.withdrawals
                print(xt.Xoshiro256(1).uniform(), xt.stream(1, "a", 2, 3).uniform())
            use()
            return use
        for _ in range(11):  # more often than the built-in methods have room for
            with mock.patch.dict(sys.modules):
                earlier = load()
        load(), earlier()
        sys.modules["xotwist"].uninstall()
        assert not sys.modules["xotwist._native"].is_fast(random.gauss)
    """)
    line = f"{xt.Xoshiro256(1).uniform()} {xt.stream(1, 'a', 2, 3).uniform()}"
    assert result.stdout.splitlines() == [line] * 13


@pytest.mark.parametrize("first", ["pass", "import xotwist.stdlib"])
def test_a_second_interpreter_works_or_is_refused(first):
    pytest.importorskip("_testcapi")
    printed = run_python(f"""
        import sys, _testcapi
        ATTEMPT = '''if True:
            try:
                import xotwist.stdlib as xs
                print(xs.Random(1).uniform(0, 1), flush=True)
            except ImportError as error:
                print("interpreter" in str(error), flush=True)
        '''
        {first}
        assert _testcapi.run_in_subinterp(ATTEMPT) == 0
        exec(ATTEMPT)
    """).stdout.split()
    assert sorted(printed) == ["0.13436424411240122", "True"]
