"""Our calls and the hosts' own, mixed on one state, beside the hosts alone."""

import abc
import contextlib
import copy
import json
import multiprocessing
import pickle
import pydoc
import random
import types

import numpy as np
import pytest
from helpers import fingerprint, outcome
from hypothesis import given
from hypothesis import strategies as st

import xotwist as xt
import xotwist.random as xr
import xotwist.stdlib as xs
from xotwist._binding import native

NUMPYS = [np.random.PCG64, np.random.PCG64DXSM, np.random.MT19937]
COPIERS = [copy.copy, copy.deepcopy, lambda item: pickle.loads(pickle.dumps(item))]

STDLIB_CALLS = [
    *[("random",), ("getrandbits", 7), ("getrandbits", 20_001), ("randbytes", 5), ("gauss",)],
    *[("gauss", 1, 2), ("randint", 1, 2**40), ("choice", "abcde"), ("sample", range(99), 9)],
    *[("choices", "abc", [1, 2, 3]), ("betavariate", 0.3, 2), ("normalvariate",)],
]
COMMON_CALLS = [
    *[("random",), ("random", 701), ("standard_normal",), ("normal", 1, 2, 333), ("bytes", 3)],
    *[("gamma", 2.5, 1, 7), ("standard_t", 3), ("poisson", 30, 50), ("binomial", 1000, 0.3)],
    *[("binomial", 10, 0.3, 5), ("choice", 9, 3), ("permutation", 11), ("lognormal", [0, 1], 1)],
]
LEGACY_CALLS = [*COMMON_CALLS, ("randn",), ("randint", 100), ("randint", 0, 9, 3, "u1")]
GENERATOR_CALLS = [*COMMON_CALLS, ("integers", 100), ("integers", 0, 9, 5), ("random", 3, "f4")]


def scripts(calls):
    """Lists of calls, each with the side that makes it."""
    return st.lists(st.tuples(st.integers(0, 1), st.sampled_from(calls)), min_size=5, max_size=25)


def play(script, sides, alone, state_of):
    """`sides` are ours and the host's, on one state. `alone` is the host's, on an equal one."""
    before = native.passed_on()
    for side, (name, *arguments) in script:
        method = getattr(sides[side], name)
        assert native.is_fast(method) == (side == 0)
        assert outcome(method, *arguments) == outcome(getattr(alone, name), *arguments)
    assert native.passed_on() == before
    for side in sides:
        assert fingerprint(state_of(side)) == fingerprint(state_of(alone))


@contextlib.contextmanager
def global_bit_generator_put_back():
    before = np.random.get_bit_generator()
    try:
        yield
    finally:
        np.random.set_bit_generator(before)


@given(scripts(STDLIB_CALLS), st.integers() | st.text(), st.sampled_from([xs, random]))
def test_the_functions_of_random(script, seed, seeder):
    xs.gauss()  # seeding must drop a spare
    seeder.seed(seed)
    play(script, (xs, random), random.Random(seed), lambda side: side.getstate())


@pytest.mark.parametrize(("source", "target"), [(xs, random), (random, xs)])
def test_a_spare_and_a_state_cross_between_the_modules(source, target):
    alone = random.Random(3)
    alone.gauss()
    source.setstate(alone.getstate())
    assert [target.gauss(), source.gauss(), target.gauss()] == [alone.gauss() for _ in range(3)]


@given(scripts(LEGACY_CALLS), st.integers(0, 2**32 - 1), st.sampled_from([xr, np.random]))
def test_the_functions_of_numpy(script, seed, seeder):
    xr.randn()
    seeder.seed(seed)
    play(script, (xr, np.random), np.random.RandomState(seed), lambda side: side.get_state())


@pytest.mark.parametrize("kind", [*NUMPYS, xt.Xoshiro256])
@pytest.mark.parametrize("setter", [xr, np.random])
@given(script=scripts(LEGACY_CALLS))
@global_bit_generator_put_back()
def test_set_bit_generator(kind, setter, script):
    xr.randn()
    setter.set_bit_generator(chosen := kind(1))
    assert xr.get_bit_generator() is np.random.get_bit_generator() is chosen
    play(script, (xr, np.random), np.random.RandomState(kind(1)), lambda s: s.get_state(False))


@pytest.mark.parametrize("kind", [*NUMPYS, np.random.Philox, np.random.SFC64])
@pytest.mark.parametrize("seed", [5, [1, 2], 2**40, -1, "a"], ids=repr)
@global_bit_generator_put_back()
def test_seeding_the_module_on_any_bit_generator(kind, seed):
    def results(module):
        module.set_bit_generator(kind(1))
        module.randn()
        calls = module.randn, module.ranf, module.sample, lambda: module.get_state(legacy=False)
        return outcome(module.seed, seed), [outcome(call) for call in calls]

    assert results(xr) == results(np.random)


@pytest.mark.parametrize("kind", NUMPYS)
@given(script=scripts(GENERATOR_CALLS))
def test_two_generators_on_one_bit_generator(kind, script):
    shared = kind(1)
    sides = xr.Generator(shared), np.random.Generator(shared)
    play(script, sides, np.random.Generator(kind(1)), lambda side: side.bit_generator.state)


def test_default_rng_is_numpys():
    ours, theirs = xr.default_rng(42), np.random.default_rng(7)
    assert ours.random() == 0.7739560485559633
    for source, target in ((ours, theirs), (theirs, ours)):
        source.integers(9, size=3)
        target.bit_generator.state = json.loads(json.dumps(source.bit_generator.state))
        assert target.integers(9, size=9).tolist() == source.integers(9, size=9).tolist()
    children = (module.default_rng(42).spawn(2)[1].spawn(1)[0] for module in (xr, np.random))
    assert next(children).bit_generator.state == next(children).bit_generator.state


@pytest.mark.parametrize(
    "seed",
    [0, 2**32 - 1, True, np.int8(3), [1, 2], np.arange(700), 2**32, -1, 1.5, [], "a"],
    ids=type,
)
def test_random_state_is_seeded_as_numpys(seed):
    def made(cls):
        state = cls(seed)
        return state.get_state(), type(state._bit_generator), state._bit_generator.seed_seq

    assert outcome(made, xr.RandomState) == outcome(made, np.random.RandomState)


@pytest.mark.parametrize("name", ["sample", "ranf", "seed", "get_bit_generator", "default_rng"])
def test_what_numpy_pickles_by_name_we_do_too(name):
    assert pickle.loads(pickle.dumps(getattr(xr, name))) is getattr(xr, name)


def test_a_pool_gets_fresh_values_from_sample():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert len(set(pool.map(xr.sample, [None] * 6, chunksize=1))) == 6


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize(
    ("ours", "host", "get"),
    [
        (xs, random, lambda module: module.gauss),
        (xs, random, lambda module: module.random),
        (xs, random, lambda module: module.Random(1).uniform),
        (xr, np.random, lambda module: module.normal),
        (xr, np.random, lambda module: module.RandomState(1).uniform),
        (xr, np.random, lambda module: module.default_rng(1).uniform),
    ],
)
def test_a_copied_method_shares_its_generator_just_if_the_hosts_does(ours, host, get, copier):
    def values(module):
        module.seed(1)
        method = get(module)
        twin = copier(types.SimpleNamespace(draw=method)).draw
        arguments = () if method.__name__ == "random" else (0, 1)
        return [draw(*arguments) for draw in (method, twin, method, twin)]

    assert values(ours) == values(host)


def test_other_built_in_functions_are_still_constants_to_deepcopy():
    for function in (len, [].append, random.random, xt.Xoshiro256(1).uniform):
        assert copy.deepcopy(function) is function


class Named(xs.Random):
    def __init__(self, name, seed):
        super().__init__(seed)
        self.name = name


class NamedState(xr.RandomState):
    def __init__(self, name, seed):
        super().__init__(seed)
        self.name = name


class NamedGenerator(xr.Generator):
    __slots__ = ("name",)

    def __init__(self, name, seed):
        super().__init__(np.random.PCG64(seed))
        self.name = name


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("subclass", [Named, NamedState, NamedGenerator])
def test_a_subclass_with_other_arguments_is_copied(subclass, copier):
    draw = "gauss" if subclass is Named else "normal"
    first, second = subclass("a", 1), subclass("a", 1)
    getattr(first, draw)(), getattr(second, draw)()
    twin = copier(first)
    assert (type(twin), twin.name) == (subclass, "a")
    assert [getattr(twin, draw)() for _ in "abc"] == [getattr(second, draw)() for _ in "abc"]


def test_cpythons_unbound_methods_reach_our_state(cls):
    assert random.Random.random(xs.Random(1)) == 0.13436424411240122
    moved = xs.Random(1)
    assert moved.engine.uniform() == 0.13436424411240122
    for generator in (xs.Random(cls(1)), moved):
        assert len({random.Random.random(generator) for _ in range(9)}) == 9


def test_what_subclasses_do_to_a_random():
    def results(base):
        class Car(base):
            def __init__(self, seed=None):
                super().__init__(seed)
                self.engine = "diesel"

            def __deepcopy__(self, memo):
                return copy.copy(self)

        class Brief(base):
            def __reduce__(self):
                return type(self), (7,)

        car, patched = Car(1), base(1)
        patched.uniform(0, 1)
        object.__setattr__(patched, "random", lambda: 0.25)
        copies = [copy.deepcopy(car), car, copy.copy(Brief(1)), copy.deepcopy(Brief(1)), patched]
        return car.engine, [generator.uniform(0, 4) for generator in copies]

    assert results(xs.Random) == results(random.Random)


@pytest.mark.parametrize(
    ("ours", "hosts", "argument"),
    [
        (xs.Random, random.Random, 1),
        (xr.RandomState, np.random.RandomState, 1),
        (xr.Generator, np.random.Generator, np.random.PCG64(1)),
    ],
)
def test_isinstance(ours, hosts, argument):
    class Mine(ours, abc.ABC):
        pass

    class Abstract(ours, abc.ABC):
        @abc.abstractmethod
        def play(self): ...

    assert isinstance(hosts(argument), ours) and isinstance(ours(argument), hosts)
    assert issubclass(type("Theirs", (hosts,), {}), ours) and isinstance(Mine(argument), ours)
    assert not isinstance(hosts(argument), Mine) and not isinstance(ours(argument), Abstract)
    assert not isinstance(object(), ours)


@pytest.mark.parametrize("position", [10_000, 2**31 - 1, -1])
def test_a_position_outside_the_block_counts_as_its_end(position):
    key = np.random.RandomState(1).get_state()[1]
    for name, *arguments in LEGACY_CALLS:
        try:
            np.random.set_state(("MT19937", key, position))
        except ValueError:
            pytest.skip("this NumPy refuses such a position")
        expected = outcome(getattr(np.random.RandomState(1), name), *arguments)
        assert outcome(getattr(xr, name), *arguments) == expected


def test_help_has_numpys_text_and_our_additions():
    text = pydoc.render_doc(xr.default_rng().normal, renderer=pydoc.plaintext)
    for words in ("Draw random samples from a normal", "Added by xotwist", "workers : int"):
        assert words in text
    assert "Gaussian distribution" in pydoc.render_doc(xs.gauss)
