"""In host-only mode a thread runs no fast path."""

import random
import threading

import numpy as np
import pytest

import xotwist as xt
import xotwist.random as xr
import xotwist.stdlib as xs
from xotwist._binding import lib, native


@pytest.fixture
def broken_fast_paths():
    """Makes the fast paths round otherwise than this NumPy does."""
    xr.default_rng(1).uniform(), xr.RandomState(1).standard_normal(), nested(xr)
    lib.xt_numpy.fuses = not lib.xt_numpy.fuses
    yield
    lib.xt_numpy.fuses = not lib.xt_numpy.fuses


def direct(module):
    return module.default_rng(1).uniform(0.3, 1, 99).tolist()


def nested(module):
    """NumPy's own multivariate_normal calls a method that is patched."""
    return module.RandomState(1).multivariate_normal([0] * 33, np.eye(33), 9).tolist()


@pytest.mark.parametrize("values", [direct, nested])
def test_it_runs_no_fast_path(broken_fast_paths, values):
    expected = values(np.random)
    with xt.install():
        for module in (np.random, xr):
            assert values(module) != expected == native.call_host_only(values, module)


def test_it_is_for_one_thread_and_one_call(broken_fast_paths):
    def in_another_thread():
        found = []
        other = threading.Thread(target=lambda: found.append(direct(xr)))
        other.start(), other.join()
        return found[0]

    broken = direct(xr)
    assert native.call_host_only(in_another_thread) == broken != direct(np.random)
    with pytest.raises(KeyError):
        native.call_host_only(native.call_host_only, {}.pop, 1)
    assert direct(xr) == broken


def test_pythons_own_body_runs(monkeypatch):
    with xt.install():
        random.Random(1).expovariate(1), xs.Random(1).expovariate(1)
        monkeypatch.setattr(random, "_log", lambda x: -5.0)
        for rng in (random.Random(1), xs.Random(1)):
            assert (rng.expovariate(1), native.call_host_only(rng.expovariate, 1)) == (
                0.1442910641095092,
                5,
            )


def test_our_engines_still_draw():
    rng, engine = xs.Random(xt.Xoshiro256(1)), xt.Xoshiro256(1)
    assert native.call_host_only(rng.uniform, 0, 1) == engine.uniform()
