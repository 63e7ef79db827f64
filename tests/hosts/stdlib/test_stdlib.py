"""xotwist.stdlib beside the running CPython's random."""

import abc
import collections
import copy
import decimal
import fractions
import pickle
import random
from unittest import mock

import numpy as np
import pytest
from helpers import leaks, model_of, outcome
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import xotwist as xt
from xotwist import stdlib
from xotwist._binding import native

FAST_CALLS = {
    "random": (),
    "getrandbits": (300,),
    "randbytes": (5,),
    "randrange": (3, 10**6, 7),
    "randint": (1000, 10**6),
    "choice": ([10**6, 2.5],),
    "choices": ([10**6, 2.5], [1, 2.5]),
    "shuffle": ([10**6, 2.5, "a"],),
    "sample": ([10**6, 2.5, "a"], 2),
    "uniform": (1.5, 1000),
    "gauss": (1.5, 1000),
    "normalvariate": (1.5, 1000),
    "expovariate": (1.5,),
}

ODD = st.sampled_from(
    [None, True, "3", 2.0, 2.5, np.int64(3), np.float64(2.5), fractions.Fraction(7, 2), [], 1j]
)
EDGES = st.builds(
    lambda sign, bits, step: sign * 2**bits + step,
    st.sampled_from([1, -1]),
    st.sampled_from([5, 31, 32, 52, 53, 62, 63, 64, 100]),
    st.integers(-1, 1),
)
INTEGERS = st.integers(-3, 100) | EDGES | ODD
REALS = st.floats(-9, 9) | st.floats() | INTEGERS
COUNTS = st.integers(-1, 100) | ODD
LENGTHS = st.integers(0, 30) | st.sampled_from([85, 86, 277, 278, 1045, 1046, 2100])
KINDS = [list, tuple, range, collections.deque, np.array, set, dict.fromkeys]
POPULATIONS = st.builds(
    lambda kind, n: range(n) if kind is range else kind(list(range(n))),
    st.just(list) | st.sampled_from(KINDS),
    LENGTHS,
) | st.sampled_from(["abcdé", b"abc", [NotImplemented], range(2**62), range(2**70), None])
WEIGHTS = st.integers(0, 9) | st.floats(0, 9) | REALS | st.just(decimal.Decimal(1))
SEEDS = st.one_of(
    st.integers(),
    EDGES,
    st.builds(pow, st.just(7), st.just(9000)),
    st.floats(allow_nan=False),
    st.text(),
    st.binary(),
    ODD,
).filter(lambda seed: seed is not None)


class SideBySide(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.ours, self.theirs = stdlib.Random(0), random.Random(0)

    def call(self, name, *arguments, **keywords):
        results = []
        for generator in (self.ours, self.theirs):
            own = copy.deepcopy(arguments)
            result = outcome(getattr(generator, name), *own, **keywords)
            results.append((result, repr(own) if name == "shuffle" else None))
        assert results[0] == results[1]

    @invariant()
    def states_agree(self):
        assert self.ours.getstate() == self.theirs.getstate()

    @rule(seed=SEEDS, version=st.sampled_from([1, 2]))
    def seed(self, seed, version):
        self.call("seed", seed, version)

    @rule()
    def exchange_states(self):
        ours = self.ours.getstate()
        self.ours.setstate(self.theirs.getstate())
        self.theirs.setstate(ours)

    @rule(
        copier=st.sampled_from([copy.copy, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))])
    )
    def continue_with_a_copy(self, copier):
        original, self.ours = self.ours, copier(self.ours)
        original.random()

    @rule(name=st.sampled_from(["getrandbits", "randbytes"]), n=st.integers(-1, 700) | ODD)
    def bits(self, name, n):
        self.call(name, n)

    @rule(name=st.sampled_from(["randrange", "randint"]), numbers=st.lists(INTEGERS, max_size=4))
    def integers(self, name, numbers):
        self.call(name, *numbers)

    @rule(keywords=st.dictionaries(st.sampled_from(["start", "stop", "step"]), INTEGERS))
    def randrange_by_keyword(self, keywords):
        self.call("randrange", **keywords)

    @rule(
        name=st.sampled_from(["random", "uniform", "gauss", "normalvariate", "expovariate"]),
        numbers=st.lists(REALS, max_size=2),
    )
    def reals(self, name, numbers):
        self.call(name, *numbers)

    @rule(
        name=st.sampled_from(["triangular", "lognormvariate", "gammavariate", "vonmisesvariate"]),
        a=st.floats(0.1, 9),
    )
    def other_distributions(self, name, a):
        self.call(name, a, 2.0)

    @rule(name=st.sampled_from(["choice", "shuffle"]), population=POPULATIONS)
    def sequences(self, name, population):
        self.call(name, population)

    @rule(population=POPULATIONS, k=COUNTS)
    def several(self, population, k):
        self.call("sample", population, k)
        self.call("choices", population, k=k)

    @rule(
        keyword=st.sampled_from(["weights", "cum_weights"]),
        weights=st.lists(WEIGHTS, max_size=6),
        extra=st.sampled_from([0, 0, 0, 1]),
    )
    def weighted(self, keyword, weights, extra):
        self.call("choices", range(len(weights) + extra), k=20, **{keyword: weights})

    @rule(counts=st.lists(st.integers(0, 5), min_size=3, max_size=3), k=COUNTS)
    def counted(self, counts, k):
        self.call("sample", "abc", k=k, counts=counts)


TestSideBySide = SideBySide.TestCase
TestSideBySide.settings = settings(stateful_step_count=60)


@pytest.mark.parametrize("name", FAST_CALLS)
def test_many_calls_of_each_fast_method(name):
    assert native.is_fast(vars(stdlib.Random)[name])
    before = native.passed_on()
    ours, theirs = (getattr(cls(7), name) for cls in (stdlib.Random, random.Random))
    arguments = FAST_CALLS[name]
    assert [ours(*arguments) for _ in range(50_000)] == [theirs(*arguments) for _ in range(50_000)]
    assert native.passed_on() == before


def test_sample_changes_method_where_cpython_does():
    ours, theirs = stdlib.Random(3), random.Random(3)
    for k in (*range(24), 85, 86, 341, 342):
        for n in (21, 22, 37, 38, 85, 86, 277, 278, 1045, 1046, 4117, 4118):
            assert outcome(ours.sample, range(n), k) == outcome(theirs.sample, range(n), k)


def test_long_results():
    ours, theirs = stdlib.Random(3), random.Random(3)
    assert ours.getrandbits(10**6 + 3) == theirs.getrandbits(10**6 + 3)
    assert ours.randbytes(10**5 + 3) == theirs.randbytes(10**5 + 3)
    first, second = list(range(70_000)), list(range(70_000))
    ours.shuffle(first)
    theirs.shuffle(second)
    assert first == second


@pytest.mark.large
def test_more_bits_than_cpython_can_count():
    ours, end = stdlib.Random(1), stdlib.Random(1)
    end.engine.advance(2**26)
    assert ours.getrandbits(2**31 + 32) >> 2**31 == end.getrandbits(32)
    end.engine.advance(2**29)
    assert ours.randbytes(2**31 + 3)[2**31 :] == end.randbytes(3)


def test_the_sign_of_a_seed_is_ignored():
    assert stdlib.Random(1).random() == stdlib.Random(-1).random() == 0.13436424411240122


def test_no_seed_is_fresh():
    assert stdlib.Random().getstate() != stdlib.Random().getstate()


def test_the_module_has_every_public_name():
    assert stdlib.__all__ == random.__all__
    for name in (name for name in dir(random) if not name.startswith("_")):
        ours, theirs = getattr(stdlib, name), getattr(random, name)
        if isinstance(getattr(theirs, "__self__", None), random.Random):
            assert stdlib.Random in type(ours.__self__).__mro__
        else:
            assert ours is theirs or name in ("Random", "main")


@pytest.mark.parametrize(
    "words", [(0,) * 625, (2**31 - 1, *(0,) * 624), (*(1,) * 624, 625), (*(1,) * 624, -1), (1,) * 9]
)
def test_a_bad_state_changes_nothing(words):
    generator = stdlib.Random(1)
    generator.gauss()
    before = generator.getstate()
    with pytest.raises(ValueError):
        generator.setstate((3, words, None))
    assert generator.getstate() == before


HOOKS = {
    "random": lambda self: 0.25,
    "getrandbits": lambda self, k: 0,
    "_randbelow": lambda self, n: n - 1,
    "randrange": lambda self, *arguments: 42,
}


def all_fast_outcomes(generator):
    calls = copy.deepcopy(FAST_CALLS)
    return [outcome(getattr(generator, name), *calls[name]) for name in calls], calls


@pytest.mark.parametrize("hook", HOOKS)
def test_overrides_are_called_wherever_cpython_calls_them(hook):
    def outcomes(base):
        in_a_subclass = all_fast_outcomes(type("Sub", (base,), {hook: HOOKS[hook]})(1))
        with mock.patch.object(base, hook, HOOKS[hook]):
            on_the_class = all_fast_outcomes(base(1))
            on_a_base = all_fast_outcomes(type("Plain", (base,), {})(1))
        generator = base(1)
        vars(generator)[hook] = HOOKS[hook].__get__(generator)
        return in_a_subclass, on_the_class, on_a_base, all_fast_outcomes(generator)

    assert outcomes(stdlib.Random) == outcomes(random.Random)
    assert all_fast_outcomes(stdlib.Random(1)) == all_fast_outcomes(random.Random(1))


class Dice(stdlib.Random, abc.ABC):
    def __init__(self, seed=None, *, sides=6):
        super().__init__(seed)
        self._core = self._engine = sides  # names that a subclass may well choose


def test_a_subclass_with_its_own_attributes():
    assert all_fast_outcomes(Dice(1, sides=8)) == all_fast_outcomes(random.Random(1))
    twin = pickle.loads(pickle.dumps(Dice(1)))
    assert (type(twin), twin.random()) == (Dice, random.Random(1).random())


def test_a_given_engine_is_shared(cls):
    engine, model = cls(5), model_of(cls, 5)
    generator = stdlib.Random(engine)
    assert generator.engine is engine
    assert generator.random() == model.uniform()
    assert engine.uniform(2).tolist() == [model.uniform(), model.uniform()]
    assert generator.getrandbits(8) == model.next_u32() >> 24

    class Model(random.Random):
        def random(self):
            return model.uniform()

        def getrandbits(self, k):
            words = [model.next_u32() >> max(0, low + 32 - k) for low in range(0, k, 32)]
            return sum(word << 32 * i for i, word in enumerate(words))

    assert all_fast_outcomes(generator) == all_fast_outcomes(Model())


def test_states_seeds_and_pickles_with_a_given_engine(cls):
    generator = stdlib.Random(cls(5))
    generator.gauss(), generator.getrandbits(1)
    state = generator.getstate()
    twin, its_engine = pickle.loads(pickle.dumps((generator, generator.engine)))
    assert twin.engine is its_engine and type(its_engine) is cls
    expected = all_fast_outcomes(generator)
    generator.setstate(state)
    assert all_fast_outcomes(twin) == all_fast_outcomes(generator) == expected
    generator.seed("text"), twin.seed("text")
    assert generator.engine == twin.engine != cls(5)


def test_a_xoshiro_refuses_a_twisters_state():
    with pytest.raises(ValueError, match="Xoshiro256"):
        stdlib.Random(xt.Xoshiro256(1)).setstate(random.getstate())


@pytest.mark.parametrize("name", FAST_CALLS)
def test_a_million_calls_leak_nothing(name):
    generator, arguments = stdlib.Random(1), copy.deepcopy(FAST_CALLS[name])
    method = getattr(generator, name)
    items = [item for argument in arguments if type(argument) is list for item in argument]
    watched = [generator, generator.engine.lock, *arguments, *items]

    def work():
        for _ in range(10**6):
            method(*arguments)
        for _ in range(5000):
            outcome(method, *arguments, unknown=1)
            outcome(method, *arguments[:-1], "odd")

    assert leaks(work, watched) < 1000
