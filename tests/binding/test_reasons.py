"""Every call that is passed on has a reason, and host-only mode passes on all."""

import collections
import random
import threading

import numpy as np
import pytest
from distribution_cases import CASES
from helpers import outcome
from hypothesis import given, settings
from hypothesis import strategies as st

import xotwist as xt
import xotwist.random as xr
import xotwist.stdlib as xs
from xotwist._binding import lib, native, reasons
from xotwist._hosts.numpy.host import GENERATOR, RANDOM_STATE
from xotwist._hosts.stdlib.host import RANDOM

HOST_ONLY = "the host's own code was asked for"
OVERRIDDEN = "a subclass or a mock replaces something that this method uses"
SHAPES = "the shapes are empty, do not fit together or have too many axes"
COMBINATION = "the arguments are invalid or extreme in this combination"


class Loaded(xs.Random):
    def random(self):
        return 0.5


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("rng.normal(np.ma.ones(2))", "loc is a subclass of ndarray (MaskedArray)"),
        ("rng.normal(scale=-1.0)", "scale is -1.0"),
        (
            "rng.normal(0, [1, -1])",
            "scale holds values that are invalid, extreme or of an unusual type",
        ),
        ("rng.normal([1, 2], [1, 2, 3])", SHAPES),
        ("rng.normal(size=2.5)", "size is 2.5"),
        ("rng.normal(workers=0)", "workers is 0"),
        ("rng.normal(1, 2, 3, 4)", "the arguments do not fit the signature"),
        ("rng.random(dtype=int)", "dtype is the class int"),
        ("rng.random(out=np.empty(3, int))", "out is an array of int64 with shape (3,)"),
        ("rng.uniform(2, 1)", COMBINATION),
        ("rng.integers(2**70)", "low is a 71-bit number"),
        ("rng.standard_exponential(method='new')", "method is 'new'"),
        ("rng.choice(2**27, 2**27 + 1, False)", COMBINATION),
        (
            "xr.Generator(np.random.SFC64(1)).random()",
            "the generator is of a kind that has no fast path",
        ),
        ("xs.choice(collections.deque('ab'))", "seq is a deque"),
        ("xs.choice([])", "seq is an empty list"),
        ("xs.uniform(1)", "b is missing"),
        ("xs.sample('ab', 1, counts=(1, 2))", "counts is a tuple"),
        ("xs.Random.uniform(xr, 0, 1)", "it was called on a module"),
        ("Loaded(1).uniform(0, 1)", OVERRIDDEN),
    ],
)
def test_the_words(call, reason):
    names = globals() | {"rng": xr.default_rng(1), "collections": collections}
    with reasons.collected() as found:
        outcome(eval, call, names)
    assert found[0] == reason


ODD = st.sampled_from(
    [
        *(0, 1, 3, -1, 2**64, 0.5, -0.0, np.nan, np.inf, None, True, "a", "f4", int, (), (2, 0)),
        *([], [0.5, 0.5], [[1, 2], [3]], range(3), np.array(2), np.eye(2), np.ones(2, complex)),
    ]
)


@pytest.mark.parametrize(
    ("make", "host"),
    [(xs.Random, RANDOM), (xr.default_rng, GENERATOR), (xr.RandomState, RANDOM_STATE)],
    ids=["Random", "Generator", "RandomState"],
)
@settings(max_examples=1000)
@given(data=st.data())
def test_no_call_is_passed_on_without_one(make, host, data):
    method = data.draw(st.sampled_from(host.methods))
    chosen = data.draw(st.lists(st.sampled_from(list(method.defaults) or [""]), unique=True))
    # The host is not called, since it may never return from such arguments.
    generator = make(1)
    binding = method.bind(type(generator), variant=host.check(method))
    with reasons.collected() as found:
        outcome(binding, generator, **{name: data.draw(ODD.filter(is_modest)) for name in chosen})
    assert not [words for words in found if "no reason" in words or "None is" in words]


def is_modest(value):
    return value is not np.inf


@pytest.fixture
def broken_fast_paths():
    """Makes the fast paths round otherwise than this NumPy does."""
    xr.default_rng(1).uniform(), xr.RandomState(1).uniform()
    lib.xt_numpy.fuses = not lib.xt_numpy.fuses
    yield
    lib.xt_numpy.fuses = not lib.xt_numpy.fuses


def test_host_only_mode_runs_no_fast_path(broken_fast_paths):
    def values(module):
        return module.default_rng(1).uniform(0.3, 1, 99).tolist()

    expected = values(np.random)
    with xt.install():
        for module in (np.random, xr):
            assert values(module) != expected == native.call_host_only(values, module)


def test_host_only_mode_reaches_nested_calls_and_only_its_thread():
    def draw():
        np.random.RandomState(1).randn(), random.Random(1).lognormvariate(0, 1)
        with reasons.collected() as elsewhere:
            other = threading.Thread(target=np.random.default_rng(1).random)
            other.start(), other.join()
        return elsewhere

    with xt.install():
        draw()
        with reasons.collected() as found:
            assert native.call_host_only(draw) == []
        assert found == [HOST_ONLY] * 4
        with pytest.raises(KeyError):
            native.call_host_only({}.pop, 1)
        with reasons.collected() as found:
            draw()
        assert found == []


def test_our_engines_draw_in_host_only_mode():
    rng, engine = xs.Random(xt.Xoshiro256(1)), xt.Xoshiro256(1)
    assert native.call_host_only(rng.uniform, 0, 1) == engine.uniform()


@pytest.mark.parametrize("name", CASES)
def test_a_drop_in_under_install_tries_its_fast_path_once(name):
    with xt.install(), reasons.collected() as found:
        outcome(getattr(xr.default_rng(1), name), size=-1)
    assert len(found) == 1
