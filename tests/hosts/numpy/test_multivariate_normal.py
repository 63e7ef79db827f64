"""multivariate_normal beside NumPy's."""

import sys
import tracemalloc
import warnings
from unittest import mock

import numpy as np
import pytest
from helpers import Pair, leaks
from hypothesis import given, settings
from hypothesis import strategies as st

import xotwist.random as xr
from xotwist._binding import native

NAME = "multivariate_normal"
WAYS = [("RandomState", {}), *(("Generator", {"method": m}) for m in ("svd", "eigh", "cholesky"))]
each_way = pytest.mark.parametrize(("kind", "method"), WAYS)
INDEFINITE = [[1, 2], [2, 1]]


def blas_is_readable():
    threadpoolctl = pytest.importorskip("threadpoolctl")
    blas = np.show_config("dicts")["Build Dependencies"]["blas"]["name"]
    layers = {each.get("threading_layer") for each in threadpoolctl.threadpool_info()}
    return sys.platform != "win32" and "openblas" in blas and "openmp" not in layers


def pair_of(kind):
    return Pair(kind, lambda: np.random.PCG64(1), odd=True)


def covariance(dimensions, seed=0):
    root = np.random.default_rng(seed).normal(size=(dimensions, dimensions + 2))
    return root @ root.T


@each_way
def test_every_dimension_and_size(kind, method):
    pair = pair_of(kind)
    for n in range(1, 33):
        for size in (None, 1, np.int64(70), (), (2, 3), [4]):
            pair.fast(NAME, np.arange(n) / 3, covariance(n), size, **method)
    pair.fast(NAME, [1, 2, 3], covariance(3), 300_000, **method)


@each_way
@pytest.mark.parametrize("size", [None, 3, (2, 3)])
def test_the_result_is_a_view_if_numpys_is(kind, method, size):
    pair, arguments = pair_of(kind), ([0, 0], np.eye(2), size)
    ours = pair.ours.multivariate_normal(*arguments, **method)
    theirs = native.call_host_only(pair.theirs.multivariate_normal, *arguments, **method)
    assert (ours.flags.num, np.shape(ours.base)) == (theirs.flags.num, np.shape(theirs.base))


@each_way
def test_every_form_of_argument(kind, method):
    pair, cov = pair_of(kind), covariance(3)
    for form in (
        *(cov.tolist(), list(cov), np.asfortranarray(cov), cov.astype("f4"), cov.astype(">f8")),
        *(np.repeat(cov, 2, 1)[:, ::2], np.eye(3, dtype=int), np.eye(3, dtype=bool)),
    ):
        for mean in ((1, 2, 3), np.float32([0.1, 2, 3]), np.arange(6)[::-2]):
            pair.fast(NAME, mean, form, **method)


@each_way
def test_a_covariance_that_is_changed_in_place(kind, method):
    pair, cov = pair_of(kind), covariance(4)
    for step in range(100):
        cov[step % 4, step % 4] += (-1) ** (step // 40) * 0.125
        pair.fast(NAME, np.zeros(4), cov, **method)


@each_way
def test_invalid_and_extreme_arguments(kind, method):
    pair, eye = pair_of(kind), np.eye(2)
    covs = [INDEFINITE, np.ones((2, 2)), 0 * eye, [[1, 0.5], [0, 1]], eye * 1e200, eye * 1e-320]
    covs += [
        [[np.nan, 0], [0, 1]],
        eye * 1j,
        np.eye(3),
        [1, 1],
        [[1, 0], [0]],
        np.ma.array(eye),
        "a",
    ]
    for check_valid in ("warn", "raise", "ignore", "other", None):
        for cov in covs * 2:
            pair.alike(NAME, [0, 0], cov, None, check_valid, **method)
    for mean in ([np.inf, np.nan], [1e308, 0], [], 0, eye, [1j, 0], None):
        pair.alike(NAME, mean, eye, **method)
    for size in (0, (3, 0), -1, 2.0, True, np.array([2]), range(1, 3), (1,) * 32, (1,) * 64, 2**62):
        pair.alike(NAME, [0, 0], eye, size, **method)
    for tol in (0, 0.0, -1.0, 5.0, 1, np.nan, "a"):
        pair.alike(NAME, [0, 0], INDEFINITE, tol=tol, **method)
    pair.alike_in_any_form(NAME, [0, 0], eye, method="other")
    pair.alike_in_any_form(NAME, [0, 0])


@each_way
@settings(max_examples=150)
@given(
    seed=st.integers(0, 999),
    n=st.integers(1, 6),
    scale=st.sampled_from([1e-200, 1e-95, 1e-9, 1, 1e7, 1e8, 1e9, 1e80]),
    nudge=st.sampled_from([0, 0.4999e-8, 0.5e-8, 0.9999e-8, 1e-8, 1.0001e-8, 2e-8, 1e-3]),
)
def test_the_verdict_on_a_nearly_singular_covariance(kind, method, seed, n, scale, nudge):
    cov = np.zeros((n + 1, n + 1))
    cov[:n, :n], cov[n, n] = scale * covariance(n, seed), -nudge
    order = np.random.default_rng(seed).permutation(n + 1)
    for under in ("ignore", "warn"):
        with np.errstate(under=under):
            pair_of(kind).alike(NAME, np.ones(n + 1), cov[order][:, order], **method)


@each_way
def test_an_underflow_is_reported_as_by_numpy(kind, method):
    with np.errstate(under="raise"):
        for cov in ([[1, 1e-170], [1e-170, 1e-300]], [[1, 1e-200], [1e-200, 2]]) * 2:
            pair_of(kind).alike(NAME, [0, 0], cov, **method)


@pytest.mark.parametrize("kind", ["Generator", "RandomState"])
def test_the_warning_comes_at_every_call_from_the_callers_line(kind):
    pair = pair_of(kind)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for generator in (pair.theirs, pair.ours, pair.ours):
            line = generator.multivariate_normal([0, 0], INDEFINITE).ndim * sys._getframe().f_lineno
    assert len(caught) == 3
    assert {(str(each.message), each.category, each.filename, each.lineno) for each in caught} == {
        (str(caught[0].message), RuntimeWarning, __file__, line)
    }
    pair_of(kind).fast(NAME, [0, 0], INDEFINITE)


@each_way
@pytest.mark.parametrize("n", [32, 33, 220])
def test_the_number_of_blas_threads_may_change(kind, method, n):
    threadpoolctl = pytest.importorskip("threadpoolctl")
    pair, cov = pair_of(kind), covariance(n)
    for threads in (1, 2, 1):
        with threadpoolctl.threadpool_limits(threads):
            compare = pair.fast if n <= 32 or blas_is_readable() else pair.alike
            compare(NAME, np.arange(n), cov, 300, **method)


@each_way
def test_large_covariances_of_every_sort(kind, method):
    pair, places = pair_of(kind), np.arange(70.0)
    smooth = np.exp(-(np.subtract.outer(places, places) ** 2) / 9)  # with tiny entries
    for cov in (smooth, np.ones((70, 70)), -smooth, np.triu(smooth), smooth * np.nan) * 2:
        pair.alike(NAME, places, cov, **method)


def test_the_most_dimensions():
    pair = pair_of("Generator")
    compare = pair.fast if blas_is_readable() else pair.alike
    compare(NAME, np.ones(512), covariance(512), method="cholesky")
    pair.alike(NAME, np.ones(513), covariance(513), method="cholesky")


def test_covariances_with_one_digest_are_told_apart():
    pair, cov = pair_of("Generator"), np.eye(40)
    for cov[0, 1] in (0, 0.5, 0):
        cov[1, 0] = cov[0, 1]
        pair.alike(NAME, np.zeros(40), cov)


def test_a_mock_of_the_decomposition_is_used():
    pair = pair_of("Generator")
    pair.fast(NAME, [0, 0], np.eye(2), method="cholesky")
    with mock.patch("numpy.linalg.cholesky", lambda cov: 3 * cov):
        pair.alike(NAME, [0, 0], np.eye(2), method="cholesky")


@pytest.mark.parametrize(("n", "calls", "most"), [(32, 320, 10**6), (300, 20, 22 * 10**6)])
def test_little_is_remembered(n, calls, most):
    rng, mean, cov = xr.default_rng(1), np.zeros(n), covariance(n)

    def work():
        for _ in range(calls):
            cov[0, 0] += 1
            for _ in range(2):  # a large Cholesky factor is kept from its second use
                rng.multivariate_normal(mean, cov, method="svd" if n == 32 else "cholesky")

    work()
    assert leaks(work, [mean, cov]) < 100
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < most
