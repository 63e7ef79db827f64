"""NumPy's scalars and arrays, deques and views of dicts as arguments of Random's methods."""

import collections
import copy
import itertools
import random

import numpy as np
import pytest
from helpers import fingerprint, leaks, outcome, run_python, twister_giving
from hypothesis import given, settings
from hypothesis import strategies as st

from xotwist import stdlib
from xotwist._binding import native

NUMBERS = {
    "uniform": (2, 7),
    "triangular": (1, 9, 2),
    "gauss": (2, 3),
    "normalvariate": (2, 3),
    "lognormvariate": (1, 2),
    "expovariate": (3,),
    "paretovariate": (3,),
    "weibullvariate": (2, 3),
    "vonmisesvariate": (-9, 2),
    "gammavariate": (3, 2),
    "betavariate": (3, 2),
}
INTEGERS = {"randint": (-3, 99), "randrange": (3, 999, 7), "getrandbits": (70,), "randbytes": (5,)}


def is_alike_and_fast(name, *arguments, state=None, **keywords):
    """Assert that the outcome is CPython's, and return whether no call was passed on."""
    results, before = [], native.passed_on()
    for generator in (stdlib.Random(1), random.Random(1)):
        if state:
            generator.setstate(state)
        own = copy.deepcopy(arguments) if name == "shuffle" else arguments
        with np.errstate(all="warn"):
            found = [outcome(getattr(generator, name), *own, **keywords) for _ in range(8)]
        results.append((found, fingerprint(own), generator.getstate()))
    assert results[0] == results[1], (name, arguments, keywords)
    return native.passed_on() == before


def every_mix(numbers, types):
    return itertools.product(*([kind(number) for kind in types] for number in numbers))


@pytest.mark.parametrize("name", NUMBERS)
def test_numpy_scalars_are_fast_and_give_the_hosts_types(name):
    ones = (1, 1)[: len(NUMBERS[name])]
    for numbers in (NUMBERS[name], ones):
        for arguments in every_mix(numbers, [int, float, np.float64, np.int64]):
            assert is_alike_and_fast(name, *arguments), arguments


@pytest.mark.parametrize("name", NUMBERS)
@pytest.mark.parametrize("word", [0, 2**32 - 1])
def test_numpy_scalars_with_the_first_and_the_last_uniform(name, word):
    key = twister_giving([word] * 2).state["state"]["key"].tolist()
    for numbers in (NUMBERS[name], (1, 2), (1e30, 0.1), (1e-30, 0.1), (0.1,)):
        for arguments in every_mix(numbers, [float, np.float64]):
            is_alike_and_fast(name, *arguments, state=(3, (*key, 0), None))


@pytest.mark.parametrize("name", INTEGERS)
def test_numpy_integers_are_fast(name):
    for arguments in every_mix(INTEGERS[name], [int, np.int64]):
        assert is_alike_and_fast(name, *arguments), arguments


def test_numpy_integers_where_cpython_treats_them_otherwise():
    is_alike_and_fast("randrange", 5, None, np.int64(1))
    is_alike_and_fast("randint", 0, np.int64(2**63 - 1))
    is_alike_and_fast("randint", 0, np.int8(127))
    if hasattr(random, "binomialvariate"):
        for n, p in itertools.product((1, np.int64(1), np.int64(9)), (0.9, np.float64(0.9))):
            is_alike_and_fast("binomialvariate", n, p)


@pytest.mark.parametrize("name", ["uniform", "triangular", "gauss", "weibullvariate"])
def test_numpy_warns_of_an_overflow(name):
    for arguments in every_mix((-1e308, 1e308), [float, np.float64]):
        is_alike_and_fast(name, *arguments)


MAGNITUDES = st.sampled_from([0, 1e-320, 1e-300, 1e-30, 1e-6, 0.1, 0.5, 1, 1e12, 1e30, 1e300])
REALS = st.floats(-9, 9) | MAGNITUDES | MAGNITUDES.map(lambda x: -x)
FORMS = (
    REALS
    | REALS.map(np.float64)
    | (st.integers(-3, 9) | st.sampled_from([2**52, -(2**52), 2**62])).map(np.int64)
    | st.sampled_from([np.float32(2.5), np.int8(100), np.array(2.0)])
)


@settings(max_examples=600)
@given(name=st.sampled_from(list(NUMBERS)), arguments=st.lists(FORMS, min_size=3, max_size=3))
def test_any_mix_has_cpythons_values_types_and_warnings(name, arguments):
    if name == "vonmisesvariate" and arguments[1] > 1e12:  # CPython may never return
        return
    is_alike_and_fast(name, *arguments[: len(NUMBERS[name])])


ROW = np.arange(40.0)
ARRAYS = [ROW, ROW[::-3], ROW.astype(">i2"), ROW.astype(str), ROW.astype(object), ROW.reshape(8, 5)]


def test_picks_from_arrays_and_deques():
    for population in (*ARRAYS, collections.deque(range(400))):
        assert is_alike_and_fast("choice", population)
        assert is_alike_and_fast("choices", population, k=np.int64(5))
    for k in (0, 3, 300):
        assert is_alike_and_fast("sample", collections.deque(range(400)), np.int64(k))
    for population in (ROW, np.array(3), ROW[:0], collections.deque()):
        for name, *more in (["choice"], ["choices"], ["sample", 1]):
            is_alike_and_fast(name, population, *more)


def test_shuffles_of_arrays_and_deques():
    for items in (ROW, ROW.astype(">i2"), ROW.astype("f4"), np.arange(9000), ROW[:1]):
        assert is_alike_and_fast("shuffle", items)
    for length in (0, 1, 2, 300):
        assert is_alike_and_fast("shuffle", collections.deque(range(length), 300))
    for items in (*ARRAYS, ROW[:0], np.array(3), ROW.astype("i2,f4")):
        is_alike_and_fast("shuffle", items)


def test_weights_in_every_container():
    weights = np.random.default_rng(1).integers(0, 9, 40)
    for given_as in (
        *(weights, weights / 7, (weights / 7).astype(">f8"), np.repeat(weights / 7, 2)[::-2]),
        *(list(weights), list(weights / 7), collections.deque(weights.tolist())),
        collections.Counter(dict(enumerate(weights.tolist()))).values(),
    ):
        assert is_alike_and_fast("choices", range(40), given_as, k=50)
    for running in (weights.cumsum(), weights.cumsum() / 7, collections.deque(weights.cumsum())):
        assert is_alike_and_fast("choices", range(40), cum_weights=running, k=50)


@pytest.mark.parametrize("keyword", ["weights", "cum_weights"])
def test_unusual_weights(keyword):
    for weights in (
        *(np.array([0.1, 0.2, 0.3], "f4"), np.array([100, 100, 100], "i1"), np.ones((3, 2))),
        *(np.array([1e-320] * 3), np.array([1e308] * 3), np.array([2**62] * 3), np.zeros(3)),
        *(np.array([1, np.nan, 2]), np.ones(2), np.ones(3, bool), {1: 1, 2: 2, 3: 3}.values()),
        [np.float32(0), np.float32(1e-45), np.float64(2e-45)],
    ):
        is_alike_and_fast("choices", "abc", k=50, **{keyword: weights})


def test_nothing_leaks():
    rng, queue, number = stdlib.Random(1), collections.deque([10**6, 2.5]), np.float64(2)

    def work():
        for _ in range(2000):
            rng.shuffle(queue), rng.sample(queue, 2), rng.choices(queue, queue)
            rng.uniform(0, number), rng.choices(ROW, ROW), rng.choices("a", {0: number}.values())

    work()
    assert leaks(work, [queue, *queue, number, ROW]) < 100


def test_numpy_may_be_imported_later_and_without_our_help():
    run_python("""
        import random, sys
        from xotwist import stdlib
        from xotwist._binding import native
        stdlib.choice({0: 1})
        assert "numpy" not in sys.modules
        import numpy as np
        before, high = native.passed_on(), np.float64(2)
        assert repr(stdlib.Random(1).uniform(0, high)) == repr(random.Random(1).uniform(0, high))
        assert native.passed_on() == before
    """)
