"""A long step borrows a block from malloc. Without one it must give the same values and state."""

import ctypes
import math

import numpy as np
import pytest
from distribution_cases import CASES, fast_cases
from helpers import DRAWS, Pair, assert_same_bits, each, odd_engine, state_of

import xotwist as xt
from xotwist._binding import lib

each_class = pytest.mark.parametrize("kind", ["Generator", "RandomState"])


@pytest.fixture
def fail_malloc():
    def fail_malloc():
        lib.xt_refuses_large_buffers = True

    yield fail_malloc
    lib.xt_refuses_large_buffers = False


@each_class
@pytest.mark.parametrize("name", CASES)
def test_numpys_distributions_without_a_block(fail_malloc, kind, name):
    fail_malloc()
    for i, parameters in enumerate(fast_cases(kind, name)):
        pair = Pair(kind, lambda i=i: xt.Xoshiro256(i), odd=i % 2)
        pair.fast(name, *parameters, size=3000)
        pair.fast(name, *(np.full(300, value) for value in parameters))


@each_class
def test_numpys_other_methods_without_a_block(fail_malloc, kind):
    fail_malloc()
    pair = Pair(kind, lambda: np.random.PCG64(1), odd=True)
    for dtype, high in [(bool, 2), ("u1", 99), ("u2", 999), ("u4", 99), ("i8", 10**12)]:
        pair.fast("integers" if kind == "Generator" else "randint", 0, high, 70_000, dtype)
    pair.fast("choice", 10**6, 3000, False)
    pair.fast("choice", 3, 3000, p=[0.2, 0.3, 0.5])
    pair.fast("dirichlet", [0.3, 1, 2.5], 1000)
    if kind == "Generator":
        pair.fast("permuted", np.arange(5000).reshape(-1, 5), axis=1)
        pair.fast("multivariate_hypergeometric", [50, 30, 20], 40, 300, "count")
        pair.fast("standard_normal", 3000, "f4")
        pair.fast("standard_gamma", 2.5, 3000, "f4")


@each(DRAWS)
@pytest.mark.parametrize("workers", [1, 3])
def test_the_engines_draws_without_a_block(fail_malloc, small_pieces, cls, draw, workers):
    usual, short = odd_engine(cls), odd_engine(cls)
    expected = draw(usual, 30_000)
    fail_malloc()
    assert_same_bits(draw(short, 30_000, workers=workers), expected)
    assert state_of(short) == state_of(usual)


def bytes_from_malloc():
    class Totals(ctypes.Structure):
        _fields_ = (("others", ctypes.c_size_t * 7), ("in_use", ctypes.c_size_t * 3))

    return ctypes.CFUNCTYPE(Totals)(("mallinfo2", ctypes.CDLL(None)))().in_use[0]


@each_class
def test_every_block_is_given_back(kind):
    try:
        bytes_from_malloc()
    except (AttributeError, TypeError):
        pytest.skip("needs glibc's mallinfo2")
    generator, engine = getattr(xt.random, kind)(np.random.PCG64(1)), xt.Xoshiro256(1)
    calls = [lambda draw=draw: draw(engine, 3000) for draw in DRAWS.values()]
    for name, cases in CASES.items():
        method = getattr(generator, name)
        for parameters in cases:
            arrays = [np.full(300, value) for value in parameters]
            calls.append(lambda m=method, p=parameters, a=arrays: (m(*p, size=3000), m(*a)))
    for call in calls:
        growth = math.inf
        for _ in range(3):  # the first has the self-check, and another thread may allocate too
            before = bytes_from_malloc()
            call()
            growth = min(growth, bytes_from_malloc() - before)
        assert growth < 30_000  # a block
