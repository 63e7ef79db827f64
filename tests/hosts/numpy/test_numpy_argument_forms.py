"""Arguments in the forms that other libraries pass them to NumPy."""

import numpy as np
import pytest
from distribution_cases import CASES, fast_cases
from helpers import Pair


@pytest.fixture(params=["Generator", "RandomState"])
def pair(request):
    return Pair(request.param, lambda: np.random.PCG64(1), odd=True)


@pytest.mark.parametrize("name", [name for name, cases in CASES.items() if cases[0]])
def test_parameters_without_axes(pair, name):
    for case in fast_cases(pair.kind, name):
        for size in (None, (), (np.int64(300),)):
            pair.fast(name, *map(np.array, case), size=size)
        pair.fast(name, np.array(case[0]), *([value] * 3 for value in case[1:]))


@pytest.mark.parametrize("dtype", ["?", "i1", ">i4", "u4", "u8", "f2", "f4", ">f8", "g", "D", "O"])
def test_parameters_without_axes_of_every_type(pair, dtype):
    three = np.array(3, dtype)
    for size in (None, 5):
        pair.alike("normal", three, three, size)
        pair.alike("binomial", three, 0.3, size)
        pair.alike("multinomial", three, [0.5, 0.5], size)
        pair.alike("choice", three, size)
        pair.alike("integers" if pair.kind == "Generator" else "randint", three, 9, size)
        if pair.kind == "Generator":
            pair.alike("multivariate_hypergeometric", [4, 5], three, size)
    pair.alike("permutation", three)
    pair.alike("standard_normal", three)


def test_counts_and_bounds_without_axes(pair):
    for size in (None, 300):
        integers = "integers" if pair.kind == "Generator" else "randint"
        pair.fast(integers, np.array(-3), np.array(9), size)
        pair.fast(integers, np.array(9), None, size, "u1")
        pair.fast("multinomial", np.array(9), [0.5, 0.5], size)
        pair.fast("choice", np.array(9), size)


@pytest.mark.parametrize(
    "items", [range(7), range(3, 10), range(0, 20, 3), range(2**60, -(2**60), -(2**59) + 1)]
)
def test_choice_from_a_range(pair, items):
    for size in (None, 1, (2, 2)):
        for replace in (True, False):
            for p in (None, np.full(len(items), 1 / len(items))):
                pair.fast("choice", items, size, replace, p)


def test_choice_from_an_unusual_range(pair):
    for items in (range(0), range(2**63 - 2, 2**63 + 2), range(2**70), range(1, 2, 2**70)):
        pair.alike("choice", items, 2)
    for axis in (0, -1, 1, None):
        pair.alike_in_any_form("choice", range(5), 2, axis=axis)
    for axes in (0, 31, 32, 33):
        pair.alike("choice", range(5), (1,) * axes)


def test_a_pandas_series_or_index(pair):
    pd = pytest.importorskip("pandas")
    p = pd.Series([0.1, 0.2, 0.7], index=[2, 0, 1])
    for items in (p, pd.Series(list("abc")), pd.Index([5, 6, 7]), pd.RangeIndex(3)):
        for size in (None, 50):
            pair.fast("choice", items, size, p=p)
    pair.fast("normal", p, p)
    for dtype in ("Float64", "float32", "category", "object"):
        pair.alike("choice", p.astype(dtype), 9, p=p.astype(dtype))


@pytest.mark.parametrize("size", [[3], [2, 3], [1, 1], [2, 0], [-1, 2], [], 3, [[2]], [2.0]])
def test_a_size_that_is_an_array(pair, size):
    size = np.array(size)
    way = pair.fast if size.tolist() in ([3], [2, 3], [1, 1]) else pair.alike
    way("standard_normal", size)
    way("poisson", [4.0], size)
    way("integers" if pair.kind == "Generator" else "randint", 0, 9, size)
    way("choice", 9, size)
    way("choice", [1.5, 2, 3, 4, 5, 6], size, False)
    way("dirichlet", [1, 2], size)
    way("multinomial", 5, [0.5, 0.5], size)
    way("multivariate_normal", [0, 0], np.eye(2), size)
    if pair.kind == "Generator":
        way("multivariate_hypergeometric", [4, 5], 3, size)
        pair.alike("random", size, out=np.empty((2, 3)))
