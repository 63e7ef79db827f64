"""choice, the shuffles, integers with array bounds and the multivariate draws, beside NumPy's."""

import collections
import copy

import numpy as np
import pytest
from distribution_cases import fits_long
from helpers import BIT_GENERATORS, Pair
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.fixture(params=["Generator", "RandomState"])
def kind(request):
    return request.param


@pytest.fixture(params=BIT_GENERATORS, ids=lambda cls: f"{cls.__module__[:5]}-{cls.__name__}")
def pair(kind, request):
    return Pair(kind, lambda: request.param(1), odd=True)


def weights(count, seed=0):
    p = np.random.default_rng(seed).gamma(0.5, size=count)
    p[:: max(2, count // 7)] = 0 if count > 1 else 1
    return p / p.sum()


POPULATIONS = [
    *[7, np.int16(7), np.arange(7.0), list("abcdefg"), tuple(range(7)), range(7), [2**70] * 7],
    *[
        np.arange(14)[::-2],
        np.arange(7).astype(object),
        np.arange(7).astype("i2,f4"),
        [1, 2.5] * 3 + [1],
    ],
]


def test_choice_from_each_kind_of_population(pair):
    for population in POPULATIONS:
        for size in (None, 1, 3, (2, 2)):
            for replace in (True, False):
                for p in (None, [0, 0.1, 0.2, 0.3, 0.15, 0.25, 0]):
                    pair.fast("choice", population, size, replace, p)


def test_choice_along_an_axis():
    pair, items = Pair("Generator", lambda: np.random.PCG64(1)), np.arange(60).reshape(3, 4, 5)
    for axis in (0, 1, -1):
        for size in (None, 2, (1, 3)):
            pair.fast("choice", items, size, axis=axis)
            pair.fast(
                "choice",
                items,
                size,
                False,
                weights(items.shape[axis]) / 2 + 0.5 / items.shape[axis],
                axis,
            )


@pytest.mark.parametrize("population", [1, 2, 65, 1000, 300_000])
def test_weighted_choice_with_and_without_a_table(pair, population):
    p = weights(population)
    for size in (None, 7, 100, 200, 2999, 3000, 50_000):
        pair.fast("choice", population, size, p=p)
    pair.fast("choice", population, min(np.count_nonzero(p), 5000), False, p)


@pytest.mark.parametrize("size", [3, 64])
def test_weighted_choice_whose_uniforms_fall_on_the_borders(pair, size):
    """The first round only picks item 0. Rounding then matters, as the rest sum to little."""
    for rest in np.linspace(1e-6, 2e-6, 40):
        second_round = np.sort(copy.deepcopy(pair.theirs).random(2 * size - 1)[size:])
        p = [1 - rest, *np.diff([0, *second_round, 1]) * rest]
        pair.fast("choice", size + 1, size, False, p)


def test_choice_without_replacement_where_it_changes_method(pair):
    for population, size in [
        (1, 1),
        (9, 9),
        (10_000, 10_000),
        (10_001, 200),
        (10_001, 201),
        (10_001, 10_001),
    ]:
        pair.fast("choice", population, size, False)
    if pair.kind == "Generator":
        for population, size in [
            (10_001, 500),
            (10_001, 501),
            (2**32 + 5, 9),
            (2**32, 9),
            (2**62, 5000),
        ]:
            for shuffle in (True, False):
                pair.fast("choice", population, size, False, shuffle=shuffle)


def test_forms_of_p(pair):
    p = weights(9)
    for form in (
        p.astype("f4"),
        np.repeat(p, 2)[::2],
        p * (1 + 1e-8),
        p * (1 - 1e-8),
        tuple(p),
        [0] * 8 + [1],
    ):
        pair.fast("choice", 9, 300, p=form)
    refused = [
        p * 1.001,
        p * (1 + 1.5e-8),
        -p,
        p[1:],
        p[None],
        p * np.nan,
        [np.inf, *p[1:]],
        "abcdefghi",
        1.0,
    ]
    for form in (
        *refused,
        (p * 1.001).astype("f4"),
        p.astype("f2"),
        list(p.astype("f4")),
        collections.deque(p),
    ):
        pair.alike("choice", 9, 3, p=form)
    pair.alike("choice", 9, 9, False, p)
    for population in (
        0,
        -1,
        [],
        2.5,
        "abc",
        np.array(5),
        {1, 2},
        [[1, 2], [3]],
        np.ma.arange(4),
        True,
    ):
        for size in (None, 0, 2, (), -1):
            pair.alike("choice", population, size)


def arrays():
    cube = np.arange(7 * 5 * 200).reshape(7, 5, 200)
    yield from (
        cube.copy(),
        np.asfortranarray(cube),
        cube.astype("u1")[::-1, :, ::3],
        cube.astype(object)[:, :2, :9],
    )
    yield from (
        cube[0].astype("U3"),
        cube[0].T.copy(),
        cube.ravel().astype(object),
        cube.ravel()[::-2].copy(),
    )
    yield from (cube[:1, :, :1].copy(), cube.ravel().astype("i2,f8"), np.arange(5000.0))


def test_shuffles_and_permutations_along_any_axis(pair):
    for array in arrays():
        axes = [(axis,) for axis in range(-1, array.ndim)] if pair.kind == "Generator" else [()]
        for axis in axes:
            pair.fast("shuffle", array, *axis)
            pair.fast("permutation", array, *axis)
    for items in (
        [3, 1, 2],
        [[1, 2], [3, 4], [5, 6]],
        ("a", "b", "c"),
        range(50),
        1,
        1500,
        np.int64(9),
    ):
        pair.fast("permutation", items)


@pytest.mark.parametrize("bit_generator", BIT_GENERATORS)
def test_permuted(bit_generator):
    pair = Pair("Generator", lambda: bit_generator(1), odd=True)
    for array in arrays():
        for axis in range(array.ndim):
            pair.fast("permuted", array, axis=axis)
            pair.alike("permuted", array, axis=axis, out=np.empty_like(array))
            pair.alike("permuted", array, axis=axis, out=np.empty(array.shape, object))
        pair.alike("permuted", array)
    pair.fast("permuted", np.arange(12).reshape(3, 4).T)
    pair.fast("permuted", [[1, 2, 3], [4, 5, 6]], axis=1)
    results = [np.arange(12).reshape(3, 4) for _ in range(2)]
    for generator, array in zip((pair.ours, pair.theirs), results, strict=True):
        assert generator.permuted(array, axis=1, out=array) is array
        generator.permuted(array[::-1], axis=0, out=array)
    assert np.array_equal(*results)
    for array, axis in [
        (np.array(1), None),
        (np.empty((0, 3)), 1),
        (np.empty((3, 0)), 1),
        (np.ones(3), 1),
    ]:
        pair.alike("permuted", array, axis=axis)


@pytest.mark.parametrize("shape", [(40,), (20, 2)])
def test_a_view_of_some_fields_is_shuffled_as_numpy_does(kind, shape):
    pair = Pair(kind, lambda: np.random.PCG64(1))
    tables = [
        np.arange(40).astype([("id", "i4"), ("score", "f8")]).reshape(shape) for _ in range(2)
    ]
    for generator, table in zip((pair.ours, pair.theirs), tables, strict=True):
        generator.shuffle(table[["id"]])
    assert tables[0].tolist() == tables[1].tolist()


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_integers_with_array_bounds(pair, dtype):
    name, source = "integers" if pair.kind == "Generator" else "randint", np.random.default_rng(1)
    least, most = (
        (0, 1) if dtype == "?" else (np.iinfo(dtype).min, min(np.iinfo(dtype).max, 2**63 - 2))
    )
    for cap in (most, min(most, 1000)):
        low, last = np.sort(
            source.integers(max(least, -cap), cap, (2, 1500), endpoint=True), axis=0
        )
        last[::7] = low[::7]
        low[5], last[5] = least, most
        pair.fast(name, low, last + 1, dtype=dtype)
        pair.fast(name, low[:3], most + 1, (400, 3), dtype)
        pair.fast(name, [1, cap + 1], dtype=dtype)
        if name == "integers":
            pair.fast(name, low, last, dtype=dtype, endpoint=True)
        for bounds in [
            (low, last),
            (low - 1, last + 1),
            (0, [most + 2]),
            (0, [1.5]),
            (0, [2**64]),
            ([0, 0], [1] * 3),
        ]:
            pair.alike(name, *bounds, dtype=dtype)
    pair.alike(name, 0, np.array([1, 2], "u8"), dtype=dtype)
    pair.alike(name, 0, [1, 2], 1, dtype)


def test_tomaxint():
    pair = Pair("RandomState", lambda: np.random.MT19937(1), odd=True)
    for size in (None, (3, 700)):
        pair.fast("tomaxint", size)


SIZES = st.sampled_from([None, 0, 1, (2, 3), 900])
ROWS = st.tuples(st.integers(0, 2**32 - 1), st.sampled_from(BIT_GENERATORS), SIZES)


@settings(max_examples=60)
@given(
    ROWS,
    st.lists(st.sampled_from([0.001, 0.05, 0.1, 0.5, 1, 1.1, 7.5]), min_size=1, max_size=6),
    st.booleans(),
)
def test_dirichlet(kind, row, alpha, with_zeros):
    seed, bit_generator, size = row
    pair = Pair(kind, lambda: bit_generator(seed), odd=seed % 2)
    pair.fast("dirichlet", [0, *alpha, 0, 0] if with_zeros and kind == "Generator" else alpha, size)
    pair.fast("dirichlet", np.array(alpha) / 100, size)


@settings(max_examples=60)
@given(ROWS, st.sampled_from([0, 1, 20, 100, 1000, 10**6, 10**12]), st.integers(1, 12))
def test_multinomial(kind, row, n, outcomes):
    seed, bit_generator, size = row
    pair, p = Pair(kind, lambda: bit_generator(seed), odd=seed % 2), weights(outcomes, seed)
    for pvals in (p, p[::-1], [*p, 0, 0], p / 2, [1 / outcomes] * outcomes):
        compare = pair.fast if fits_long(kind, "multinomial", [n]) else pair.alike
        compare("multinomial", n, pvals, size)
    if kind == "Generator":
        pair.fast("multinomial", [n, 5, 0], p)
        pair.fast("multinomial", n, [p, p[::-1]])
        pair.fast("multinomial", [[n, 7]], [[p, p[::-1]]], (1, 2))
        pair.alike("multinomial", [[n], [7]], [p, p[::-1]], size)


@settings(max_examples=60)
@given(
    ROWS,
    st.lists(st.integers(0, 30) | st.integers(0, 10**6), min_size=1, max_size=5),
    st.floats(0, 1),
)
def test_multivariate_hypergeometric(row, colors, share):
    seed, bit_generator, size = row
    pair = Pair("Generator", lambda: bit_generator(seed), odd=seed % 2)
    pair.fast("multivariate_hypergeometric", colors, int(share * sum(colors)), size)
    few = [count % 50 for count in colors]
    pair.fast("multivariate_hypergeometric", few, int(share * sum(few)), size, "count")


@pytest.mark.parametrize("n", [20, 1000, 10**7])
def test_many_rows_of_counts_reuse_their_constants(kind, n):
    pair = Pair(kind, lambda: np.random.PCG64(n), odd=True)
    pair.fast("multinomial", n, weights(30, 1), 5000)
    if kind == "Generator":
        pair.fast("multinomial", np.arange(n, n + 5000), weights(4, 1))
        pair.fast("multinomial", n, [weights(4, seed) for seed in range(600)])
        pair.fast("multivariate_hypergeometric", [n, n // 2, 7, n, n // 3] * 3, n, 5000)


def test_odd_multivariate_parameters_fare_as_in_numpy(kind):
    pair = Pair(kind, lambda: np.random.PCG64(1))
    for row in (
        [],
        [0, 0],
        [0, 1],
        [-1, 1],
        [np.nan, 1],
        [np.inf, 1],
        [1e-200] * 2,
        [[0.5, 0.5]],
        0.5,
        "ab",
        [0.7, 0.7, 0],
        [0.5, 0.5 + 1e-12, 0],
        [0.5, 0.5 + 2e-12, 0],
        np.full(3, 1 / 3, "f4"),
        [True, False],
    ):
        pair.alike("dirichlet", row, 2)
        for n in (5, -1, 2.5, 2**62, [1, -1]):
            pair.alike("multinomial", n, row)
        if kind == "Generator":
            pair.alike("multivariate_hypergeometric", row, 1)
            pair.alike("multivariate_hypergeometric", row, 1, method="count")
    pair.alike("multivariate_normal", [1, 2], [[2, 1], [1, 2]], 50)
