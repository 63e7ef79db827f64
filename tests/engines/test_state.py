"""Seeding, states, copies, pickles and spawning."""

import copy
import gc
import pickle
import random

import numpy as np
import pytest
from helpers import assert_same_bits, odd_engine, state_of
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import SeedSequence

import xotwist as xt
from xotwist import mtwist


def children(engine, count=2):
    return [state_of(child) for child in engine.spawn(count)]


def children_of_entropy(cls, entropy):
    return [state_of(cls(child)) for child in SeedSequence(entropy).spawn(2)]


def state_words(engine):
    words, last = state_of(engine)
    if isinstance(engine, xt.MT19937):
        return [*words, last]
    return [half for word in words for half in (word % 2**32, word >> 32)]


@given(st.lists(st.integers(0, 2**32 - 1), max_size=4), st.sampled_from([0, 620, 700]))
def test_a_twister_key_seeds_as_in_cpython(start, padding):
    key = [*start, *range(padding), 1]
    number = sum(word << 32 * i for i, word in enumerate(key))
    *words, pos = random.Random(number).getstate()[1]
    for seed in (key, tuple(key), np.array(key), np.array(key, ">u4")):
        assert state_of(xt.MT19937(seed)) == (words, pos)


@given(st.integers(0, 2**200))
def test_a_seed_sequence_seeds_as_in_numpy(entropy):
    sequence = SeedSequence(entropy)
    assert state_of(xt.MT19937(sequence)) == state_of(np.random.MT19937(sequence))
    assert state_of(xt.Xoshiro256(sequence))[0] == sequence.generate_state(4, np.uint64).tolist()
    assert xt.Xoshiro256(sequence).seed_seq is sequence


@pytest.mark.parametrize("seed", [2**64, 2**200 + 1, [1], (1, 2**70), np.arange(3)], ids=str)
def test_other_xoshiro_seeds_go_through_a_seed_sequence(seed):
    assert xt.Xoshiro256(seed) == xt.Xoshiro256(SeedSequence(seed))


def test_no_seed_is_fresh_and_recoverable(cls):
    engine = cls()
    assert engine != cls(None)
    assert engine == cls(SeedSequence(engine.seed_seq.entropy))


def test_numpy_integers_are_integers(cls):
    assert cls(np.uint8(7)) == cls(np.int64(7)) == cls(np.array(7)) == cls(seed=7)


@pytest.mark.parametrize(
    ("seed", "error"),
    [
        *[(seed, ValueError) for seed in (-1, [], [1, -1], np.array([-1]), -(10**5000))],
        *[(seed, TypeError) for seed in (1.0, "1", b"1", [1.5], ["1"], {1}, np.ones(2), [[1]])],
        (np.float64(1), TypeError),
        (np.array(1.5), TypeError),
    ],
    ids=lambda value: type(value).__name__,
)
def test_bad_seeds(cls, seed, error):
    engine = odd_engine(cls)
    for attempt in (cls, engine.seed, engine.__init__):
        with pytest.raises(error, match="seed"):
            attempt(seed)
    assert state_of(engine) == state_of(odd_engine(cls))
    assert children(engine) == children(odd_engine(cls))


@pytest.mark.parametrize("seed", [2**32, [2**32], np.array([2**32])], ids=str)
def test_the_twister_refuses_to_truncate(seed):
    with pytest.raises(ValueError, match="4294967295"):
        xt.MT19937(seed)


def test_twister_states_move_to_and_from_numpy():
    ours, theirs = odd_engine(xt.MT19937), np.random.MT19937(3)
    theirs.state = ours.state
    assert_same_bits(ours.random_raw(700), theirs.random_raw(700))
    ours = xt.MT19937.from_state(np.random.MT19937(4).state)
    assert_same_bits(ours.random_raw(700), np.random.MT19937(4).random_raw(700))


def bad_states(cls):
    good = cls(1).state
    if cls is xt.MT19937:
        key = good["state"]["key"].tolist()
        changes = [{"pos": -1}, {"pos": 625}, {"key": key[1:]}, {"key": [*key, 1]}]
        changes += [{"key": [first, *[0] * 623]} for first in (0, 2**31 - 1, 2**32, -1)]
    else:
        changes = [{"s": s} for s in ([0] * 4, [1] * 3, [1] * 5, [2**64, 1, 1, 1], [-1, 1, 1, 1])]
        yield good | {"has_uint32": 2}
        yield good | {"has_uint32": 1, "uinteger": 2**32}
    yield from (good | {"state": good["state"] | change} for change in changes)
    yield from (good | {"state": {}}, good | {"bit_generator": "PCG64"}, {})


def test_bad_states_are_refused_by_every_route(cls):
    engine = odd_engine(cls)
    for state in bad_states(cls):
        with pytest.raises(ValueError):
            engine.state = state
        with pytest.raises(ValueError):
            engine.__setstate__((state, SeedSequence(0)))
        with pytest.raises(ValueError):
            cls.from_state(state)
    with pytest.raises(TypeError, match="dict"):
        engine.state = 5
    assert state_of(engine) == state_of(odd_engine(cls))
    assert children(engine) == children(odd_engine(cls))


COPIERS = {
    "method": lambda engine: engine.copy(),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    **{f"pickle{p}": lambda e, p=p: pickle.loads(pickle.dumps(e, p)) for p in (0, 2, 5)},
}


@pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)
def test_a_copy_is_whole_and_independent(cls, copier):
    engine = odd_engine(cls)
    engine.spawn(3)
    twin = copier(engine)
    assert type(twin) is cls
    assert state_of(twin) == state_of(engine)
    assert twin.next_u32(3).tolist() == engine.next_u32(3).tolist()
    assert children(twin) == children(engine)


class Labelled(xt.Xoshiro256):
    def __init__(self, seed, label):
        super().__init__(seed)
        self.label = label


@pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)
def test_a_subclass_survives_copying(copier):
    twin = copier(Labelled(3, "a"))
    assert (type(twin), twin.label) == (Labelled, "a")
    assert twin == xt.Xoshiro256(3)


def test_the_waiting_half_outlasts_all_but_reseeding():
    half = xt.Xoshiro256(11).next_u64() >> 32
    engine = odd_engine(xt.Xoshiro256)
    engine.uniform(5000)
    engine.fill_bytes(bytearray(3))
    assert engine.advance(9).jump().long_jump().jumped().next_u32() == half
    engine.seed(11)
    assert state_of(engine) == state_of(xt.Xoshiro256(11))


def test_equality_is_about_the_draws():
    assert odd_engine(xt.Xoshiro256) != xt.Xoshiro256(11).advance(1)
    assert xt.MT19937(1) != xt.MT19937(1).advance(1)
    assert xt.MT19937(1) != xt.Xoshiro256(1) != 1
    twisted = mtwist.State()
    twisted.seed32new(1)
    assert twisted == xt.MT19937(1)
    assert state_of(twisted) != state_of(xt.MT19937(1))


def test_repr_tells_states_apart(cls):
    assert repr(cls(11)).startswith(f"<{cls.__name__} ")
    assert len({repr(cls(11)), repr(cls(11)), repr(cls(12)), repr(odd_engine(cls))}) == 3


@pytest.mark.parametrize("seed", [7, [7, 8]], ids=str)
def test_children_come_from_the_seed(cls, seed):
    engine = cls(seed)
    engine.uniform(3)
    engine.advance(10).state = cls(99).state
    assert children(engine) == children_of_entropy(cls, seed)
    assert children(engine) != children_of_entropy(cls, seed)
    assert type(engine.spawn(1)[0]) is cls


def test_a_seed_list_is_not_kept_by_reference(cls):
    seed = [7, 8]
    engine = cls(seed)
    seed[0] = 0
    assert children(engine) == children_of_entropy(cls, [7, 8])


def test_children_come_from_the_state_after_a_jump_or_from_state(cls):
    engines = [odd_engine(cls).jump(), cls(11).jumped(2), cls.from_state(cls(11).state)]
    if cls is xt.Xoshiro256:
        engines.append(cls(11).long_jump())
    for engine in engines:
        entropy = state_words(engine)
        engine.uniform(3)
        assert children(engine) == children_of_entropy(cls, entropy)


def test_a_generator_follows_its_engine_through_anything(cls):
    engine = cls.__new__(cls)
    generator = np.random.Generator(engine)
    assert 0 < generator.random() < 1
    engine.__init__(5)
    engine.__init__(6)
    del engine
    gc.collect()
    assert generator.random() == cls(6).uniform()
    assert generator.spawn(1)[0].random() == cls(6).spawn(1)[0].uniform()
    assert pickle.loads(pickle.dumps(generator)).random() == generator.random()


def test_the_base_class_cannot_be_made():
    with pytest.raises(TypeError, match="Xoshiro256"):
        xt.Engine(1)


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copies_share_a_seed_sequence_as_numpys_do(cls, copier):
    def spawn_keys(cls):
        sequence = np.random.SeedSequence(1)
        twins = copier([cls(sequence), cls(sequence)])
        return [twin.spawn(1)[0].seed_seq.spawn_key for twin in twins]

    assert spawn_keys(cls) == spawn_keys(np.random.PCG64) == [(0,), (1,)]
