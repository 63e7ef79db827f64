"""Frozen distributions under install(), beside SciPy's own."""

import copy
import functools
import gc
import pickle
import subprocess
import sys
import types
import weakref
from unittest import mock

import numpy as np
import pytest
from helpers import fingerprint
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy_outcomes import result_and_warnings

import xotwist as xt
from xotwist._binding import native

stats = pytest.importorskip("scipy.stats")
from scipy._lib import doccer  # noqa: E402
from scipy.stats import _distn_infrastructure as infrastructure  # noqa: E402
from scipy.stats._distr_params import distcont, distdiscrete, invdistcont  # noqa: E402

from xotwist._hosts.scipy import freezing  # noqa: E402

EXAMPLES = {name: tuple(shapes) for name, shapes in distcont + distdiscrete if type(name) is str}


def parts(value, seen):
    """All that can be reached from a value. `seen` numbers each object that could be changed."""
    is_changeable = isinstance(
        value,
        dict
        | list
        | set
        | types.FunctionType
        | np.vectorize
        | infrastructure.rv_generic
        | infrastructure.rv_frozen,
    )
    if value is vars(sys.modules["builtins"]) or isinstance(value, np.random.RandomState):
        return value is np.random.mtrand._rand
    if isinstance(value, types.FunctionType) and value.__module__:
        return value
    if is_changeable:
        if id(value) in seen:
            return seen[id(value)][0]
        seen[id(value)] = len(seen), value
    if isinstance(value, types.MethodType):
        inside = [value.__self__, value.__func__]
    elif isinstance(value, types.FunctionType):
        names = [
            "__name__",
            "__qualname__",
            "__doc__",
            "__code__",
            "__defaults__",
            "__dict__",
            "__globals__",
        ]
        inside = [getattr(value, name) for name in names]
    elif isinstance(value, dict | list | set | tuple):
        inside = value.items() if isinstance(value, dict) else value
    elif is_changeable:
        inside = [vars(value)]
    else:
        return value if isinstance(value, types.CodeType) else fingerprint(value)
    return type(value), [parts(item, seen) for item in inside]


def observed(freeze):
    return result_and_warnings(lambda: parts(freeze(), {}))


def is_alike_and_fast(freeze):
    """Assert that it gives what SciPy does, and return whether it did so without SciPy."""
    expected = observed(freeze)
    with xt.install():
        for _ in range(2):
            assert observed(freeze) == expected
        before = native.passed_on()
        with mock.patch.object(doccer, "docformat", wraps=doccer.docformat) as formatting:
            assert observed(freeze) == expected
        return native.passed_on() == before and not formatting.called


@pytest.fixture(autouse=True, scope="module")
def checked_before_any_mock():
    with xt.install():
        stats.norm()


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_distribution(name):
    dist, shapes = getattr(stats, name), EXAMPLES[name]

    def freeze():
        return [dist(*shapes), dist(*shapes, loc=2)]

    # poisson_binom's frozen class has an __init__ of its own, and levy_stable's is a subclass.
    assert is_alike_and_fast(freeze) or name in ("levy_stable", "poisson_binom")
    expected = pickle.dumps(freeze())
    with xt.install():
        assert pickle.dumps(freeze()) == expected


def test_copies_and_use():
    def use():
        frozen = stats.gamma(2.5, scale=3)
        copies = copy.copy(frozen.dist), copy.deepcopy(frozen), frozen.dist(4)
        return frozen.entropy(), frozen.moment(5), stats.zipf(6.5).ppf(0.99), copies

    assert is_alike_and_fast(use)


def test_two_share_nothing_that_can_change():
    with xt.install():
        found = [{} for _ in range(8)]
        for seen, dist in zip(found, [stats.t, stats.zipf] * 4, strict=True):
            parts(dist(3), seen)
    assert len(set().union(*found)) == sum(map(len, found)) > 60


def test_invalid_shapes():
    for name, shapes in invdistcont:
        is_alike_and_fast(lambda: getattr(stats, name)(*shapes))  # noqa: B023


NUMBERS = st.sampled_from(
    [0, -0.0, 1, 2.5, -1e-320, np.inf, np.nan, None, "1", [1, 2], np.zeros(2), np.float32(2), 1j]
)


@settings(max_examples=150)
@given(
    st.sampled_from(["norm", "binom", "genpareto", "genhalflogistic", "truncnorm", "genextreme"]),
    st.lists(NUMBERS, max_size=3),
    st.dictionaries(
        st.sampled_from(["loc", "scale", "c", "p", "dist", "self"]), NUMBERS, max_size=1
    ),
)
def test_any_arguments(name, args, kwds):
    is_alike_and_fast(lambda: getattr(stats, name)(*args, **kwds))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("a", [0, 0.0, -0.0, False, np.float64(0), None]),
        ("xtol", [1e-3]),
        ("name", ["other"]),
        ("shapes", ["p q", None]),
        ("random_state", [3]),
    ],
)
def test_a_changed_original(name, values):
    dist = copy.copy(stats.beta)
    for value in values:
        setattr(dist, name, value)
        assert is_alike_and_fast(lambda: dist(2, 3))


def test_a_changed_frozen_one_leaves_the_next_alone():
    def freeze_twice():
        first = stats.beta(2, 3)
        first.kwds["loc"] = first.dist.a = first.dist._ctor_param["momtype"] = 0
        first.dist._parse_args.__func__.__defaults__ = (5, 5)
        first.dist.vecentropy.excluded.add(1)
        first.random_state = 1
        return first, stats.beta(2, 3)

    assert is_alike_and_fast(freeze_twice)


def test_originals_that_hold_objects():
    dists = [
        stats.rv_continuous(seed=1),
        stats.rv_continuous(a=np.array(0.0)),
        stats.rv_discrete(values=([1, 2], [0.5, 0.5])),
        stats.rv_histogram(([1, 2], [0, 1, 2])),
    ]
    assert not any(map(is_alike_and_fast, dists))


@pytest.mark.parametrize(
    ("home", "name"),
    [
        (type(stats.beta), "_get_support"),
        (stats.beta, "_updated_ctor_param"),
        (stats.rv_continuous, "_attach_methods"),
        (infrastructure.rv_generic, "_construct_doc"),
        (infrastructure, "check_random_state"),
        (infrastructure, "vectorize"),
    ],
)
def test_a_mock_is_called(home, name):
    with xt.install():
        stats.beta(2, 3), stats.beta(2, 3)
        patch = mock.patch.object(home, name, autospec=True, side_effect=KeyError)
        with patch, pytest.raises(KeyError):
            stats.beta(2, 3)
    assert is_alike_and_fast(lambda: stats.beta(2, 3))


def subclass(**attributes):
    return type("Own", (stats.rv_continuous,), {"_pdf": lambda self, x, k: k} | attributes)


def test_a_subclass_that_changes():
    cls = subclass()
    dist = cls(a=0, name="own")
    for name, value in [
        ("__doc__", "New."),
        ("_stats", lambda self, k, moments: 0),
        ("numargs", 7),
    ]:
        assert is_alike_and_fast(lambda: dist(1))
        setattr(cls, name, value)
    assert is_alike_and_fast(lambda: dist(1))


@pytest.mark.parametrize("name", ["__init__", "__setattr__", "_get_support", "_attach_methods"])
def test_no_code_of_a_subclass_is_skipped(name):
    calls = []

    def own(self, *args, **kwargs):
        calls.append(name)
        return getattr(stats.rv_continuous, name)(self, *args, **kwargs)

    dist = subclass(**{name: own})()

    def count_calls():
        calls.clear()
        return dist(1), len(calls)

    assert not is_alike_and_fast(count_calls)


def test_a_subclass_from_a_namespace_without_a_name():
    get_support = eval("lambda self, k: (0, k)", {})
    dist = subclass(_get_support=get_support)()
    assert not is_alike_and_fast(lambda: dist(1))


def test_the_cache_is_bounded_and_keeps_no_class_alive(monkeypatch):
    monkeypatch.setattr(freezing, "MOST_REMEMBERED", 4)
    classes = []
    for _ in range(9):
        dist = subclass(_entropy=(entropy := lambda self, k: 0), _mom1_sc=entropy)()
        is_alike_and_fast(functools.partial(dist, 1))
        dist = subclass()()
        assert is_alike_and_fast(functools.partial(dist, 1))
        classes += [weakref.ref(type(dist)), weakref.ref(entropy)]
    del dist, entropy
    gc.collect()
    assert not any(each() for each in classes)
    assert len(freezing._templates) <= 4 and len(freezing._verdicts) <= 4


@pytest.mark.parametrize("is_broken", [False, True])
def test_verify_and_profile(is_broken):
    program = f"""
from scipy import stats
frozen = [stats.beta(2, 3) for _ in range(3)][-1]
stats.rv_continuous(seed=1)(), stats.genpareto([1, 2.5]), stats.truncnorm(0, 1).rvs()
assert frozen.dist._parse_args.__self__ is frozen.dist
if {is_broken}:
    from xotwist._hosts.scipy import freezing
    for _, template in freezing._templates.values():
        if template:
            template._attributes["xtol"] = 1.0
    stats.beta(2, 3)
"""
    command = [sys.executable, "-m", "xotwist", "run", "--verify", "--profile", "-c", program]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == int(is_broken), result.stderr
    assert ("differs from the host in rv_frozen.__init__" in result.stderr) == is_broken
    assert is_broken or "rv_frozen.__init__" in result.stderr
