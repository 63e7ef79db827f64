"""rvs of SciPy's multivariate distributions, beside SciPy's own."""

import contextlib
import copy
import importlib
import operator
import pickle
import subprocess
import sys
import warnings
from unittest import mock

import numpy as np
import pytest
from helpers import fingerprint
from hypothesis import given, settings
from hypothesis import strategies as st

import xotwist as xt
import xotwist.random as xr
from xotwist._binding import native

scipy = pytest.importorskip("scipy")
stats = pytest.importorskip("scipy.stats")

NAMES = [
    "multivariate_normal",
    "multivariate_t",
    "dirichlet",
    "multinomial",
    "wishart",
    "invwishart",
]
each_name = pytest.mark.parametrize("name", NAMES)
GENERATORS = [np.random.default_rng, np.random.RandomState, xr.default_rng, xr.RandomState]
SIZES = [{}, *({"size": size} for size in (1, 2, np.int64(5), (1,), (3, 1), (1, 1), (2, 3, 4)))]


@pytest.fixture(autouse=True, scope="module")
def installed():
    was_installed = xt.is_installed()
    xt.install()
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(ImportError):  # BLAS threads that wait are slow on a busy machine
            stack.enter_context(
                importlib.import_module("threadpoolctl").threadpool_limits(1, "blas")
            )
        yield
    if not was_installed:
        xt.uninstall()


def covariance(n, seed=0):
    root = np.random.default_rng(seed).normal(size=(n, n + 2))
    return root @ root.T


def parameters(name, n=3, seed=0):
    vector, cov = np.random.default_rng(seed).uniform(0.1, 3, n), covariance(n, seed)
    return {
        "multivariate_normal": [vector, cov],
        "multivariate_t": [vector, cov, 1 + vector[0]],
        "dirichlet": [vector],
        "multinomial": [seed + 1, vector / vector.sum()],
    }.get(name, [n - 1 + vector[0], cov])


def observed(way, function, args, options, rng):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            value = way(function, *args, **options, random_state=rng)
            result = fingerprint(value), value.flags.num, type(value.base)
        except Exception as error:
            result = type(error), str(error)
    places = [(each.category, each.filename, each.lineno) for each in caught]
    return result, [place for place in places if place[1] != __file__], len(places), rng.random()


def alike(function, *args, make=np.random.default_rng, **options):
    ours, theirs = (
        observed(way, function, args, options, make(7))
        for way in (operator.call, native.call_host_only)
    )
    assert ours == theirs, (args, options)


def fast(function, *args, make=np.random.default_rng, **options):
    alike(function, *args, make=make, **options)
    with xt.profile() as report:
        function(*args, **options, random_state=make(7))
    (row,) = (row for row in report.rows if row.method.endswith(".rvs"))
    is_frozen_multinomial = type(function.__self__).__name__ == "multinomial_frozen"  # SciPy's own
    assert (row.calls, bool(row.reasons)) == (1, is_frozen_multinomial), (args, options)


@each_name
@settings(max_examples=40)
@given(
    n=st.integers(2, 12) | st.just(32),
    seed=st.integers(0, 999),
    size=st.sampled_from(SIZES),
    make=st.sampled_from(GENERATORS),
)
def test_plain_calls_are_fast(name, n, seed, size, make):
    dist, args = getattr(stats, name), parameters(name, n, seed)
    fast(dist.rvs, *args, make=make, **size)
    fast(dist(*args).rvs, make=make, **size)


@each_name
def test_other_sizes_and_dimensions(name):
    dist = getattr(stats, name)
    for n in (1, 3, 40):
        args = parameters(name, n)
        sizes = (None, 0, (), (0, 2), -1, 2.0, True, [2], (2, 1.5), "a", np.array([2]), (1,) * 70)
        for size in (1, 2, *(sizes if n < 9 else ())):
            alike(dist.rvs, *args, size=size)
            alike(dist(*args).rvs, size=size)


@each_name
def test_every_form_of_parameter(name):
    dist, plain = getattr(stats, name), parameters(name)
    for place, value in enumerate(map(np.asarray, plain)):
        forms = [value.tolist(), value[()], np.array(value, order="F"), value.astype(">f8")]
        forms += [value.astype(kind)[()] for kind in ("f4", "f2", "g", int, bool, complex, object)]
        forms += [np.ma.array(value), value[None], -value, 0 * value, value * 1e-320, value * 1e80]
        forms += [value * np.nan, value * np.inf, value * 1e300, value * 1e-170, value + 1e-13]
        forms += [None, 2, 2.0, 2.5, True, "a", [], [[]], [[1, 2], [3]], [1, 2, 3], [1, 0, 2], [2]]
        forms += [[[2]], np.ones((3, 3)), np.ones((3, 2)), np.eye(2), np.tril(covariance(3))]
        for form in forms:
            args = [*plain[:place], form, *plain[place + 1 :]]
            alike(dist.rvs, *args)
            with np.errstate(all="warn"):
                alike(dist.rvs, *args, make=np.random.RandomState)


@pytest.mark.parametrize("dist", [stats.multivariate_normal, stats.multivariate_t])
def test_short_forms_of_a_mean_and_a_covariance(dist):
    for args in ((), (2,), (2, 3), ([1, 2],), ([1, 2], [3, 4]), (None, np.eye(2))):
        for size in (None, 1, 3):
            fast(dist.rvs, *args, size=size)
            fast(dist(*args).rvs, size=size)
    for cov in ([1, 2], [2], np.ones((2, 3)), None):
        alike(dist.rvs, None, cov)
    fast(dist.rvs, [0, 0], np.ones((2, 2)))
    fast(dist.rvs, np.ones(5), np.linalg.inv(covariance(5)))
    alike(stats.multivariate_normal([1, 2], stats.Covariance.from_diagonal([3, 4])).rvs)


@settings(max_examples=200)
@given(
    seed=st.integers(0, 999),
    scale=st.sampled_from([1e-95, 1e-9, 1, 1e8, 1e10, 1e80]),
    least=st.sampled_from([0, 1e-12, 4e-12, 1e-10, 2.2e-10, 2.3e-10, 1e-9, 1e-3]),
    skew=st.sampled_from([0, 1e-12, 1e-9, 1]),
)
def test_the_verdict_on_a_nearly_singular_covariance(seed, scale, least, skew):
    vectors = np.linalg.qr(covariance(3, seed))[0] if seed % 2 else np.eye(3)
    cov = vectors * [1, 0.5, -least] @ vectors.T + skew * np.tri(3, k=-1)
    alike(stats.multivariate_normal.rvs, np.ones(3), scale * cov)


@settings(max_examples=200)
@given(
    weights=st.lists(st.sampled_from([0, 1e-17, 0.1, 0.3, 1, 7]), min_size=1, max_size=30),
    nudge=st.integers(-14, 14),
)
def test_chances_whose_sum_is_nearly_one(weights, nudge):
    alike(stats.multinomial.rvs, 50, np.array(weights) / (sum(weights) or 1) * (1 + nudge * 2**-52))


@each_name
def test_every_kind_of_random_state(name):
    class Loud(np.random.RandomState):
        def __getattribute__(self, name):
            used.append(name)
            return super().__getattribute__(name)

    dist, args = getattr(stats, name), parameters(name)

    def draws():
        np.random.seed(3)
        frozen = dist(*args, seed=4)
        found = [frozen.rvs(), frozen.rvs(2, 5), type(dist)(6).rvs(*args)]
        frozen.random_state = np.random.default_rng(8)
        for given_state in (None, np.random, 0, np.int64(9), np.uint8(9), True, Loud(1)):
            found += [dist.rvs(*args, random_state=given_state), frozen.rvs(2, given_state)]
        for invalid in (-1, 2**32, 1.5, np.random.PCG64(1)):
            with pytest.raises(ValueError, match=r"[Ss]eed"):
                dist.rvs(*args, random_state=invalid)
        return fingerprint([*found, np.random.random(), used])

    used = []
    ours = draws()
    used = []
    assert ours == native.call_host_only(draws)


@each_name
def test_arrays_that_are_changed_in_place(name):
    dist, args = getattr(stats, name), parameters(name)
    frozen, array = dist(*args), args[0 if name == "dirichlet" else 1]
    for _ in range(3):
        array[...] = np.roll(array, 1, range(array.ndim))
        dist.rvs(*args)[...] = 0
        fast(dist.rvs, *args)
        fast(frozen.rvs)


@each_name
def test_a_frozen_one_that_is_changed(name):
    dist = getattr(stats, name)
    for attribute, value in vars(dist(*parameters(name))).items():
        others = [None, 2, np.True_, np.ones(3), np.ones(1), np.eye(3), np.eye(2), -np.eye(3)]
        if isinstance(value, np.ndarray):
            others += [value * 2, value / 2, value.T.copy().T, value.copy(), value.tolist()]
        for other in others:
            frozen = dist(*parameters(name))
            twin = copy.copy(frozen)
            setattr(frozen, attribute, other)
            alike(frozen.rvs)
            alike(twin.rvs)
        delattr(frozen, attribute)
        alike(frozen.rvs)


@each_name
def test_mocks_and_overrides_are_used(name):
    dist, args = getattr(stats, name), parameters(name)
    frozen, module = dist(*args), sys.modules[type(dist).__module__]
    targets = [(module, each) for each in ("_squeeze_output", "_PSD", "check_random_state")]
    targets += [(module, "_dirichlet_check_parameters"), (np.linalg, "svd")]
    targets += [(scipy.linalg, "cholesky"), (scipy.linalg, "eigh")]
    for method in ("_process_parameters", "_get_random_state", "_rvs", "_process_size"):
        if hasattr(dist, method):
            targets += [(dist, method), (type(dist), method), (frozen._dist, method)]
    fast(dist.rvs, *args)
    fast(frozen.rvs)
    for target in (*targets, (frozen._dist, "rvs"), (type(dist), "rvs")):
        with mock.patch.object(*target, side_effect=KeyError):
            alike(dist.rvs, *args)
            alike(frozen.rvs)


def test_a_frozen_one_is_pickled_as_ever():
    frozen = stats.wishart(5, covariance(3), seed=1)
    before = pickle.dumps(frozen)
    fast(frozen.rvs)
    assert pickle.dumps(frozen) == before


@pytest.mark.parametrize("name", ["multivariate_normal", "wishart"])
def test_the_number_of_blas_threads_may_change_between_calls(name):
    threadpoolctl = pytest.importorskip("threadpoolctl")
    args = parameters(name, 130)
    for threads in (1, 2):
        with threadpoolctl.threadpool_limits(threads):
            alike(getattr(stats, name).rvs, *args)


def test_verify_compares_them(tmp_path):
    cases = [(name, [np.array(each).tolist() for each in parameters(name)]) for name in NAMES]
    script = tmp_path / "draws.py"
    script.write_text(
        "import numpy as np\n"
        "from scipy import stats\n"
        f"for name, args in {cases}:\n"
        "    dist = getattr(stats, name)\n"
        "    for state in (None, 3, np.random.default_rng(1)):\n"
        "        dist.rvs(*args, random_state=state), dist.rvs(*args, 2, state)\n"
        "        dist(*args).rvs(2, state), dist(*args, seed=state).rvs()\n"
    )
    command = [sys.executable, "-m", "xotwist", "run", "--verify", str(script)]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "all were equal" in report
    assert "\n0 fast calls could not be compared" in report
