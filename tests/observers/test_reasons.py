"""Every call that is passed on has a reason."""

import collections

import numpy as np
import pytest
from distribution_cases import CASES
from helpers import Foreign, outcome
from hypothesis import given, settings
from hypothesis import strategies as st

import xotwist as xt
import xotwist.random as xr
import xotwist.stdlib as xs
from xotwist._binding import native
from xotwist._hosts.numpy.host import GENERATOR, RANDOM_STATE
from xotwist.stdlib._drop_in import RANDOM

OVERRIDDEN = "a subclass or a mock replaces something that this method uses"
SHAPES = "the shapes are empty, do not fit together or have too many axes"
COMBINATION = "the arguments are invalid or extreme in this combination"


def texts(report):
    return [reason.text for row in report.rows for reason in row.reasons]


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
            "xr.Generator(Foreign(1)).random()",
            "the generator is of a kind that has no fast path",
        ),
        ("xs.choice(collections.UserList('ab'))", "seq is a UserList"),
        ("xs.choice([])", "seq is an empty list"),
        ("xs.uniform(1)", "b is missing"),
        ("xs.sample('ab', 1, counts=(1, 2))", "counts is a tuple"),
        ("xs.Random.uniform(xr, 0, 1)", "it was called on a module"),
        ("np.random.random_integers(3)", "xotwist has no fast path for this method"),
        ("Loaded(1).uniform(0, 1)", OVERRIDDEN),
    ],
)
def test_the_words(call, reason):
    names = globals() | {"rng": xr.default_rng(1), "collections": collections, "Foreign": Foreign}
    with xt.profile() as report:
        outcome(eval, call, names)
    assert texts(report) == [reason]


ODD = st.sampled_from(
    [
        *(0, 1, 3, -1, 2**64, 0.5, -0.0, np.nan, None, True, "a", "f4", int, (), (2, 0)),
        *([], [0.5, 0.5], [[1, 2], [3]], range(3), np.array(2), np.eye(2), np.ones(2, complex)),
    ]
)


@pytest.mark.parametrize(
    ("make", "host"),
    [(xs.Random, RANDOM), (xr.default_rng, GENERATOR), (xr.RandomState, RANDOM_STATE)],
    ids=["Random", "Generator", "RandomState"],
)
@settings(max_examples=400)
@given(data=st.data())
def test_no_call_is_passed_on_without_one(make, host, data):
    method = data.draw(st.sampled_from([*host.methods.values()]))
    chosen = data.draw(st.lists(st.sampled_from(list(method.defaults) or [""]), unique=True))
    # The host is not called, since it may never return from such arguments.
    generator = make(1)
    binding = method.bind(type(generator), host, variant=host.check(method.name))
    with xt.profile() as report:
        outcome(binding, generator, **{name: data.draw(ODD) for name in chosen})
    assert not [words for words in texts(report) if "no reason" in words or "None is" in words]


@pytest.mark.parametrize("name", CASES)
def test_a_drop_in_under_install_tries_its_fast_path_once(name):
    with xt.install():
        before = native.passed_on()
        outcome(getattr(xr.default_rng(1), name), size=-1)
        assert native.passed_on() == before + 1
