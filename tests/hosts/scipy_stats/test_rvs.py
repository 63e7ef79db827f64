"""rvs of the univariate distributions under install(), beside SciPy's own."""

import contextlib
import copy
import math
import warnings
from unittest import mock

import numpy as np
import pytest
from helpers import fingerprint, leaks
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy_outcomes import result_and_warnings

import xotwist as xt
from xotwist._binding import native

stats = pytest.importorskip("scipy.stats")
from scipy.stats import _distn_infrastructure as infrastructure  # noqa: E402
from scipy.stats._distr_params import distcont, distdiscrete, invdistcont, invdistdiscrete  # noqa: E402

from xotwist._hosts.scipy import rows  # noqa: E402

GENERATORS = [np.random.default_rng, np.random.RandomState]
each_generator = pytest.mark.parametrize("make", GENERATORS, ids=["Generator", "RandomState"])
EXAMPLES = [(name, tuple(shapes)) for name, shapes in distcont + distdiscrete if type(name) is str]
# Each value takes a tenth of a second, to invert an integral.
SLOW = {"studentized_range"}


def observed(draw, make):
    """What `draw(generator)` returns, raises and warns of, and the states that it leaves."""
    generator = make(5)
    np.random.seed(6)

    def described():
        value = draw(generator)
        return fingerprint(value), getattr(getattr(value, "flags", None), "num", None)

    result, warned = result_and_warnings(described)
    following = [(each.standard_normal(), each.bytes(12)) for each in (generator, np.random)]
    return result, following, warned


def assert_alike(draw, make=np.random.default_rng):
    expected = observed(draw, make)
    with xt.install():
        assert observed(draw, make) == expected
    return expected


def is_direct(draw):
    """Whether it does without SciPy's own checks, which all come to `np.broadcast_arrays`."""
    with xt.install():
        draw()
        native.restore(infrastructure.rv_generic._argcheck_rvs)
        with mock.patch.object(np, "broadcast_arrays", wraps=np.broadcast_arrays) as broadcast:
            draw()
    return not broadcast.called


@each_generator
@pytest.mark.parametrize(("name", "shapes"), EXAMPLES, ids=[name for name, _ in EXAMPLES])
def test_every_distribution(name, shapes, make):
    dist = getattr(stats, name)
    placed = {"loc": 2} if isinstance(dist, stats.rv_discrete) else {"loc": -1.5, "scale": 2.25}
    pairs = [np.array([shape, shape]) for shape in shapes]

    def draw(g):
        values = [dist.rvs(*shapes, random_state=g)]
        if name not in SLOW:
            frozen = dist(*shapes, **placed)
            values += [dist.rvs(*shapes, size=(2, 2), **placed), frozen.rvs(), frozen.rvs(3, g)]
            values += [dist.rvs(*pairs, loc=[0, 1], random_state=g), frozen.rvs(random_state=7)]
        return values

    result, _, _ = assert_alike(draw, make)
    assert result[0][0] is list


def test_invalid_shapes_of_every_distribution():
    for name, shapes in invdistcont + invdistdiscrete:
        if type(name) is str and len(shapes) and name not in SLOW:
            assert_alike(lambda g, n=name, s=shapes: getattr(stats, n).rvs(*s, random_state=g))


@each_generator
@pytest.mark.parametrize("name", rows.TABLE)
def test_the_rows_draw_directly(name, make):
    dist, shapes, g = getattr(stats, name), dict(EXAMPLES)[name], make(1)
    shapes = [round(shape) if name == "erlang" else shape for shape in shapes]
    frozen = dist(*shapes, loc=1)
    assert is_direct(lambda: dist.rvs(*shapes, random_state=g))
    assert is_direct(lambda: dist.rvs(*shapes, size=(2, 3), random_state=3))
    assert is_direct(lambda: (frozen.rvs(), frozen.rvs(5, g)))
    assert is_direct(lambda: dist.rvs(*map(np.full, [3] * 2, shapes), loc=np.arange(3)))
    assert is_direct(lambda: dist.rvs(*[[shape, shape] for shape in shapes], loc=[1, 2]))
    assert is_direct(lambda: dist.rvs(*map(np.array, shapes), size=()))
    assert not is_direct(lambda: dist.rvs(*shapes, loc=np.float32(1)))


EDGES = [0, 1, -1, 2, 0.0, -0.0, 0.2, 0.5, 1.0, 1e-4, 1e-30, 1e-100, 5e-324, 10.0, 1e9, 1e15, 1e100]
EDGES += [1e308, math.inf, -math.inf, math.nan, 2**31 - 1, 2**31, -(2**31), 2**53, 2**63, 2**70]
numbers = st.sampled_from(EDGES) | st.integers(-3, 40) | st.floats(0, 1) | st.floats(-1, 300)
ordinary = st.integers(1, 9) | st.floats(0.2, 1)


def in_form(form, value):
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(OverflowError, ValueError):
        return form(value)
    return value


FORMS = [np.float64, np.int64, np.float32, np.int8, np.uint64, np.array, bool, lambda x: [x]]
ARRAYS = [
    lambda x: np.full(3, x),
    lambda x: np.array([x, 1, x]),
    lambda x: np.array([x, 0.5, 1] * 2)[::-2],
    lambda x: np.full((2, 3), x),
    lambda x: np.full((2, 3), x, order="F"),
    lambda x: np.full((2, 1), x),
    lambda x: np.full(1, x),
    lambda x: np.full(0, x),
    lambda x: np.full(3, x, ">f8"),
    lambda x: np.ma.masked_array([x, x, 1], [0, 1, 0]),
    lambda x: [x, 1, 1],
    lambda x: (x, x, x),
]
parameters = (
    ordinary
    | numbers
    | st.builds(in_form, st.sampled_from(FORMS), ordinary | numbers)
    | st.builds(in_form, st.sampled_from(ARRAYS), ordinary | numbers)
    | st.builds(in_form, st.sampled_from(ARRAYS[:4]), ordinary)
)
sizes = st.sampled_from(
    [
        None,
        None,
        3,
        3,
        (2, 3),
        0,
        1,
        (),
        (3,),
        [2, 3],
        (3, 0),
        (3, 1),
        (1, 3),
        (2, 2, 3),
        np.int64(3),
        -1,
        3.0,
        True,
        "3",
    ]
)


@pytest.mark.parametrize("name", [*rows.TABLE, "pareto", "dlaplace"])
@settings(max_examples=settings.default.max_examples * 3 // 5)
@given(data=st.data(), make=st.sampled_from(GENERATORS), frozen=st.booleans())
def test_any_arguments(name, data, make, frozen):
    dist = getattr(stats, name)
    names = dist.shapes.replace(",", " ").split() if dist.shapes else []
    values = {each: data.draw(parameters) for each in names}
    places = ["loc"] if isinstance(dist, stats.rv_discrete) else ["loc", "scale"]
    values |= data.draw(st.dictionaries(st.sampled_from(places), parameters))
    args = [values.pop(each) for each in names[: data.draw(st.integers(0, len(names)))]]
    options = data.draw(st.fixed_dictionaries({}, optional={"size": sizes}))

    def draw(g):
        if frozen:
            return dist(*args, **values).rvs(**options, random_state=g)
        return dist.rvs(*args, **values, **options, random_state=g)

    assert_alike(draw, make)


class Halving(np.random.RandomState):
    def standard_normal(self, size=None):
        return super().standard_normal(size) / 2


@pytest.mark.parametrize("dist", [stats.norm, stats.halfnorm], ids=lambda dist: dist.name)
def test_every_kind_of_random_state(dist):
    kinds = [None, np.random, 0, 2**32 - 1, 2**32, -1, np.int64(4), True, 1.5, "1", [1, 2]]
    kinds += [np.random.PCG64(1), np.random.SeedSequence(1)]
    for kind in kinds:
        assert_alike(lambda g, kind=kind: dist.rvs(random_state=kind))
    makers = [Halving, xt.random.default_rng, xt.random.RandomState]
    for make in (*makers, lambda seed: np.random.Generator(xt.Xoshiro256(seed))):
        assert_alike(lambda g: [dist.rvs(random_state=g), dist(1, 2).rvs(3, g)], make)


def test_wrong_calls():
    frozen = stats.gamma(2)
    for draw in [
        lambda g: stats.gamma.rvs(),
        lambda g: stats.gamma.rvs(1, a=2),
        lambda g: stats.gamma.rvs(1, 2, 3, 4, 5),
        lambda g: stats.gamma.rvs(1, shape=2),
        lambda g: stats.gamma.rvs(1, discrete=True),
        lambda g: stats.poisson.rvs(1, scale=2),
        lambda g: stats.poisson.rvs(1, discrete=False),
        lambda g: infrastructure.rv_generic.rvs(stats.poisson, 3),
        lambda g: infrastructure.rv_discrete.rvs(stats.norm),
        lambda g: frozen.rvs(1, size=2),
        lambda g: frozen.rvs(1, g, 3),
        lambda g: frozen.rvs(loc=2),
    ]:
        assert_alike(draw)


def changed_frozen(change):
    def draw(g):
        frozen = stats.gamma(2.5, scale=2)
        first = frozen.rvs()
        change(frozen, g)
        return first, frozen.rvs(), frozen.rvs(2)

    return draw


@pytest.mark.parametrize(
    "change",
    [
        lambda f, g: f.kwds.update(scale=7, loc=1),
        lambda f, g: f.kwds.update(size=7),
        lambda f, g: f.kwds.update(random_state=7),
        lambda f, g: setattr(f, "args", [4]),
        lambda f, g: setattr(f, "random_state", g),
        lambda f, g: setattr(f, "random_state", 3),
        lambda f, g: setattr(f, "dist", stats.chi2),
        lambda f, g: delattr(f, "kwds"),
        lambda f, g: setattr(f.dist, "_rvs", lambda a, size, random_state: 4.0),
        lambda f, g: setattr(f.dist, "_argcheck", lambda a: False),
        lambda f, g: setattr(f.dist, "rvs", lambda *args, **kwargs: "mine"),
        lambda f, g: setattr(f.dist, "_parse_args_rvs", lambda *a, **k: ([9], 0, 1, ())),
        lambda f, g: setattr(f.dist._parse_args_rvs.__func__, "__defaults__", (5, 1, None)),
    ],
)
def test_a_frozen_distribution_that_a_program_changes(change):
    assert_alike(changed_frozen(change))


@pytest.mark.parametrize(
    ("owner", "name", "replacement"),
    [
        (type(stats.norm), "_rvs", lambda self, size, random_state: 4.0),
        (infrastructure.rv_generic, "_argcheck", lambda self: False),
        (infrastructure.rv_generic, "_argcheck_rvs", lambda *a, size: ([], 5, 0, ())),
        (infrastructure.rv_generic, "rvs", lambda *args, **kwargs: "mine"),
        (infrastructure, "check_random_state", lambda seed: np.random.default_rng(9)),
        (type(stats.binom), "_rvs", lambda *args, **kwargs: 3),
        (np.random, "RandomState", Halving),
        (stats.norm, "_random_state", Halving(1)),
    ],
)
def test_mocks(owner, name, replacement):
    def draws():
        return [stats.norm.rvs(), stats.norm.rvs(random_state=1), stats.bernoulli.rvs(0.5)]

    def draw(g):
        before = draws()
        with mock.patch.object(owner, name, copy.deepcopy(replacement)):
            during = draws()
        return before, during, draws()

    assert_alike(draw)


def test_a_subclass_sees_what_scipy_would_give_it():
    def described(arrays):
        return [(fingerprint(each), each.flags.num) for each in arrays]

    class Mine(type(stats.gamma)):
        def _argcheck(self, a):
            seen.append(described([a]))
            return a > 0

        def _rvs(self, a, size=None, random_state=None):
            seen.append((described([a]), fingerprint(size)))
            return a + random_state.random(size)

    def draw(g):
        seen.clear()
        mine = Mine(name="mine")
        values = [mine.rvs(2), mine.rvs(2.5, size=3), mine.rvs(2, [1, 2]), mine([1, 2]).rvs((3, 2))]
        return values, list(seen)

    seen = []
    assert_alike(draw)
    with xt.install():
        before = native.passed_on()
        Mine(name="mine").rvs([1, 2], size=(3, 2))
        assert native.passed_on() == before


def test_floating_point_errors_follow_errstate():
    def draw(g):
        with np.errstate(all="raise"):
            return stats.norm.rvs(scale=scale, size=50, random_state=g)

    for scale in (1e308, 1e-310):  # noqa: B007
        assert assert_alike(draw)[0][0] is FloatingPointError


def test_nothing_leaks():
    g, frozen, loc = np.random.default_rng(1), stats.poisson(3, loc=2), np.ones(3)

    def work():
        for _ in range(300):
            stats.lognorm.rvs(0.5, size=3, random_state=g), stats.norm.rvs(loc, random_state=4)
            frozen.rvs(), frozen.rvs(3, g), stats.pareto.rvs(2, loc), stats.binom.rvs(4, loc / 2)
            with pytest.raises(ValueError):
                stats.gamma.rvs(-loc, random_state=g)

    with xt.install():
        work()
        assert leaks(work, [g, frozen, frozen.dist, frozen.kwds, loc, stats.norm]) < 100


@each_generator
@pytest.mark.parametrize("name", rows.TABLE)
def test_the_rows_on_arrays_over_their_whole_domains(name, make):
    dist, row, picker = getattr(stats, name), rows.row_of(name), np.random.default_rng(3)

    def values_in(low, high, is_whole, shape):
        values = np.exp(picker.uniform(np.log(max(low, 1e-40)), np.log(high), shape))
        values.flat[:2] = low, high
        return values.astype(np.int64) if is_whole else values.clip(low, high)

    for shape, size in [(300, None), ((20, 9), None), (30, (4, 30)), ((3, 5), (3, 5))]:
        shapes = [values_in(*domain, shape) for domain in row.domains]
        if row.is_ordered:
            shapes = [np.minimum(*shapes) - 1, np.maximum(*shapes)]
            shapes[0] = shapes[0].clip(-(2**31), None)
            shapes[1] = np.maximum(shapes[1], shapes[0] + 1)
        placed = [picker.integers(-9, 9, shape)]
        placed += [] if row.is_discrete else [values_in(1e-100, 1e100, False, shape)]
        arrays = shapes + placed
        for single in [None] if row.is_ordered else [None, *range(len(arrays))]:
            given = [each.flat[2] if i == single else each for i, each in enumerate(arrays)]
            with np.errstate(all="raise"):
                assert_alike(lambda g, a=given, s=size: dist.rvs(*a, size=s, random_state=g), make)
