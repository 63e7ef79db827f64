"""Making, spawning, copying and restoring NumPy's generators, with the shortcuts and without."""

import copy
import functools
import operator
import pickle
import signal
import threading
from unittest import mock

import numpy as np
import pytest
from helpers import leaks, outcome, run_python
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import MT19937, PCG64, RandomState, SeedSequence

import xotwist as xt
import xotwist.random
from xotwist._binding import native
from xotwist._hosts.numpy import own
from xotwist._hosts.numpy.host import HOST


def shortcuts_in(work, may_raise=False):
    """Assert that `work` gives what NumPy alone does, down to its pickle. Count the shortcuts."""
    expected = native.call_host_only(outcome, lambda: pickle.dumps(work()))
    assert may_raise or not isinstance(expected[0], type), expected
    assert outcome(lambda: pickle.dumps(work())) == expected
    with xt.profile() as report:
        assert outcome(lambda: pickle.dumps(work())) == expected
    rows = [row for row in report.rows if row.method.startswith(("SeedSequence.", "MT19937."))]
    return sum(row.calls - row.passed_on for row in rows)


EDGES = st.builds(
    lambda bits, step: 2**bits + step, st.sampled_from([0, 32, 63, 64, 96, 128]), st.integers(-1, 1)
)
INTEGERS = st.integers(0, 2**200) | EDGES | st.integers(0, 99).map(np.int64)
ODD = st.sampled_from(
    [-1, -(2**70), True, 1.5, "7", ["7"], [[1]], range(3), np.arange(3), np.uint64(7), 7**9000, ()]
)


@given(
    entropy=INTEGERS | st.lists(INTEGERS, max_size=6) | st.tuples(INTEGERS),
    spawn_key=st.lists(INTEGERS, max_size=3).map(tuple),
    pool_size=st.integers(4, 9),
)
def test_a_sequence_and_its_words(entropy, spawn_key, pool_size):
    def work():
        sequence = SeedSequence(entropy, spawn_key=spawn_key, pool_size=pool_size)
        generate = functools.partial(sequence.generate_state)
        return sequence, generate(0), generate(21), generate(5, "u8"), generate(3, dtype=np.uint32)

    assert shortcuts_in(work) == 5


@given(
    args=st.lists(INTEGERS | ODD, min_size=1, max_size=2),
    keywords=st.dictionaries(
        st.sampled_from(["entropy", "spawn_key", "n_children_spawned", "other"]),
        INTEGERS | ODD | st.tuples(ODD),
    ),
    pool_size=st.sampled_from([4, 3, 256, 257, 4.0, None]),
)
def test_unusual_sequences(args, keywords, pool_size):
    shortcuts_in(lambda: SeedSequence(*args, pool_size=pool_size, **keywords), may_raise=True)


def test_a_subclass_of_int_takes_one_word():
    shortcuts_in(lambda: SeedSequence([signal.SIGINT, 5]).pool)


@pytest.mark.parametrize("count", [-1, 2.0, True, np.int64(3), None, 3])
@pytest.mark.parametrize("dtype", [None, "i4", ">u4", ">u8", "Q", "I", float, "nothing"])
def test_unusual_words(count, dtype):
    shortcuts_in(
        lambda: functools.partial(SeedSequence(1).generate_state)(count, dtype), may_raise=True
    )


def used(generator):
    generator.standard_normal(3), generator.bytes(4)
    return generator


@pytest.mark.parametrize("cls", own.BIT_GENERATORS)
def test_bit_generators_and_their_children(cls):
    def work():
        rng = np.random.Generator(cls(2**70))
        return rng, [used(child) for child in rng.spawn(3)], used(rng.spawn(1)[0].spawn(2)[1])

    assert shortcuts_in(work) >= 14


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
@pytest.mark.parametrize(
    "make", [RandomState, np.random.default_rng, lambda s: RandomState(MT19937(s))]
)
def test_copies(make, copier):
    assert shortcuts_in(lambda: used(copier(used(make(5))))) >= 4


def test_seeding_drops_the_sequence_without_numpys_help():
    def work():
        generator = used(RandomState(MT19937(5)))
        return [(generator.seed(seed), copy.deepcopy(generator)) for seed in (1, 2)]

    before = native.passed_on()
    shortcuts_in(work)
    assert native.passed_on() == before


def test_getting_and_setting_a_state():
    def work():
        first, second = used(RandomState(1)), RandomState(2)
        states = first.get_state(), first.get_state(legacy=False)
        return states, [(second.set_state(state), second.randn(700)) for state in states]

    assert shortcuts_in(work) == 6


KEY = np.arange(1, 625, dtype="u4")


@pytest.mark.parametrize(
    "change",
    [
        *(
            {"key": key}
            for key in (KEY[::-1], KEY.astype(">u4"), KEY.tolist(), KEY[:9], KEY * -1.0)
        ),
        *({"key": key} for key in (np.tile(KEY, 2), KEY.reshape(1, -1), None)),
        *({"pos": pos} for pos in (0, 624, 625, -1, np.int64(3), 2.5, None, 2**40)),
    ],
)
def test_unusual_states(change):
    def restored(state):
        twister = MT19937(1)
        return repr(outcome(setattr, twister, "state", state)), twister.state

    state = {"bit_generator": "MT19937", "state": {"key": KEY, "pos": 1} | change}
    for form in (state, state | {"bit_generator": "PCG64"}, {"bit_generator": "MT19937"}, {}, 5):
        shortcuts_in(functools.partial(restored, form))


class Counting(SeedSequence):
    def generate_state(self, n_words, dtype=np.uint32):
        return np.arange(n_words, dtype=dtype)


class Named(MT19937):
    pass


def test_subclasses_keep_their_ways():
    assert shortcuts_in(lambda: [cls(Counting(1).spawn(1)[0]) for cls in (MT19937, PCG64)][1]) == 0
    shortcuts_in(lambda: (Named(1).state, MT19937(Counting(1)).state))


def test_unseeded_ones_take_the_systems_entropy_as_numpy_does():
    with xt.install():
        entropies = {cls().seed_seq.entropy for cls in (MT19937, PCG64) for _ in range(50)}
    assert len(entropies) == 100 and max(entropies).bit_length() == 128
    with mock.patch("numpy.random.bit_generator.randbits", lambda bits: bits):
        assert shortcuts_in(lambda: (SeedSequence(pool_size=5), used(RandomState()))) >= 3


def test_they_are_on_under_install_and_once_the_drop_in_is_imported():
    run_python("""
        import ctypes, numpy as np, xotwist as xt
        from xotwist._binding import native
        classes = np.random.SeedSequence, np.random.MT19937
        targets = [vars(cls)["__init__"] for cls in classes] + [vars(classes[1])["state"]]
        header = object.__basicsize__
        def memory():
            slots = [ctypes.pythonapi.PyType_GetSlot(ctypes.py_object(cls), 60) for cls in classes]
            sizes = [type(each).__basicsize__ - header for each in targets]
            starts = [id(each) + header for each in targets]
            return slots, list(map(ctypes.string_at, starts, sizes))
        before = memory()
        with xt.install():
            assert all(map(native.is_fast, targets)) and memory() != before
        assert memory() == before
        import xotwist.random
        with xt.install():
            pass
        assert all(map(native.is_fast, targets))
    """)


def test_an_object_that_is_initialised_again():
    def work():
        sequence, twister = SeedSequence(1), MT19937(1)
        sequence.spawn(2), twister.random_raw(5)
        sequence.__init__(2), twister.__init__(seed=2)
        return sequence, twister

    assert shortcuts_in(work) >= 3


def test_every_one_passes_its_self_check():
    assert [cls.check(name) for cls in HOST.shortcuts for name in cls.methods] == [0] * 4


@pytest.mark.parametrize("sets", [False, True])
def test_the_state_waits_for_another_threads_lock_if_numpys_does(sets):
    def waits(way):
        twister = MT19937(1)
        work = (setattr, twister, "state", twister.state) if sets else (getattr, twister, "state")
        thread = threading.Thread(target=way, args=work)
        with twister.lock:
            thread.start(), thread.join(1)
            waited = thread.is_alive()
        thread.join()
        return waited

    assert waits(operator.call) == waits(native.call_host_only)


def test_nothing_leaks():
    entropy, state = 7**50, RandomState(1).get_state(legacy=False)

    def work():
        for _ in range(500):
            SeedSequence([entropy]).spawn(2), np.random.default_rng(entropy), MT19937(entropy).state
            RandomState().set_state(state)

    with xt.install():
        work()
        assert leaks(work, [entropy, state, state["state"], state["state"]["key"]]) < 100


def test_they_are_withdrawn_if_numpy_differs():
    run_python("""
        import numpy as np, xotwist as xt
        from numpy.random import bit_generator
        from xotwist._accelerate import self_check
        bit_generator._int_to_uint32_array = lambda n: np.array([n % 1000], "u4")
        expected = np.random.default_rng(2**32).random()
        xt.install()
        assert np.random.default_rng(2**32).random() == expected
        assert "another state" in self_check.withdrawals["numpy.random.SeedSequence.__init__"]
    """)
