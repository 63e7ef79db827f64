"""Per-trial streams, singly and in rows."""

import copy
import pickle

import numpy as np
import pytest
import reference
from helpers import DRAWS, assert_same_bits, each
from hypothesis import given
from hypothesis import strategies as st

import xotwist as xt

U64 = st.integers(0, 2**64 - 1)
TRIALS = [5, 0, 2**64 - 1, 5, 12]


def singly(trials=TRIALS):
    return [xt.stream(1, "ber", 3, trial) for trial in trials]


@given(U64, st.text(), U64, U64)
def test_seeds_follow_the_model(base, name, condition, trial):
    for engine, seed in [
        (
            xt.stream(base, name, condition, trial),
            reference.stream_seed(base, name, condition, trial),
        ),
        (xt.batch_rng(base, trial), reference.stream_seed(base, "", 0, trial)),
        (xt.member(base, trial), base ^ trial * reference.PHI % 2**64),
    ]:
        assert type(engine) is xt.Xoshiro256
        assert engine == xt.Xoshiro256(seed)
        assert engine.spawn(1) == xt.Xoshiro256(seed).spawn(1)


@each(DRAWS)
@pytest.mark.parametrize("workers", [1, 3])
def test_each_row_is_its_trials_stream_and_continues(draw, workers, small_pieces):
    trials, engines = xt.streams(1, "ber", 3, TRIALS), singly()
    for size in (None, 3, 0, (2, 5), 501):
        expected = np.array([draw(engine, size) for engine in engines], draw.dtype)
        assert_same_bits(draw(trials, size, workers=workers), expected)
    for out in (np.empty((5, 7), draw.dtype), np.empty((5, 2, 3), draw.dtype, order="F")):
        assert draw(trials, out=out, workers=workers) is out
        assert np.array_equal(out, [draw(engine, out.shape[1:]) for engine in engines])


@pytest.mark.parametrize("length", [0, 1, 9, 450])
def test_shuffles_and_bytes_by_row(length, small_pieces):
    trials, engines = xt.streams(1, "ber", 3, TRIALS), singly()
    ours = np.arange(5 * length * 3, dtype=np.int16).reshape(5, length, 3)
    expected = ours.copy()
    for method in ("shuffle", "fill_bytes"):
        getattr(trials, method)(ours, workers=2)
        for engine, row in zip(engines, expected, strict=True):
            getattr(engine, method)(row)
        assert np.array_equal(ours, expected)


@pytest.mark.parametrize(
    "trials",
    [range(0), range(450), range(9, -1, -3), range(2**64 - 2, 2**64), np.arange(8)[::2], [], (7,)],
    ids=str,
)
def test_trials_of_every_kind(trials, small_pieces):
    together = xt.streams(np.int8(1), b"ber", 3, trials)
    assert len(together) == len(trials)
    assert together.next_u64().tolist() == [engine.next_u64() for engine in singly(trials)]


@pytest.mark.parametrize("halves", [0, 1, 2])
def test_an_index_gives_a_copy_of_that_rows_engine(halves):
    trials, engines = xt.streams(1, "ber", 3, TRIALS), singly()
    for drawn in (trials, *engines):
        drawn.gamma(0.5, size=3)
        drawn.next_u32(halves)
    assert [trials[i] for i in range(5)] == engines
    assert trials[-2] == trials[np.uint8(3)] == engines[3]
    assert trials[2].spawn(1) == engines[2].copy().spawn(1)
    copied = trials[2]
    assert type(copied) is xt.Xoshiro256
    assert_same_bits(copied.next_u32(5), trials.next_u32(5)[2])
    assert copied == trials[2] != engines[2]


@pytest.mark.parametrize(
    "copier", [copy.copy, xt.Streams.copy, lambda trials: pickle.loads(pickle.dumps(trials))]
)
def test_copies_continue_alike(copier):
    trials = xt.streams(1, "ber", 3, TRIALS)
    trials.next_u32()
    twin = copier(trials)
    assert twin == trials and twin.trials.tolist() == TRIALS
    assert (twin.base_seed, twin.experiment, twin.condition) == (1, "ber", 3)
    assert twin[2].spawn(1) == singly()[2].spawn(1)
    values = twin.next_u32(3)
    assert twin != trials
    assert np.array_equal(values, trials.next_u32(3))


@pytest.mark.parametrize(
    "where",
    [
        slice(1, None, 2),
        slice(None, None, -1),
        ...,
        [],
        [4, -5],
        np.array(TRIALS, "u8") == 5,
        range(2),
    ],
    ids=str,
)
def test_an_index_gives_copies_that_can_be_written_back(where):
    trials, engines = xt.streams(1, "ber", 3, TRIALS), singly()
    rows, part = np.arange(5)[where], trials[where]
    assert part.trials.tolist() == [TRIALS[row] for row in rows]
    assert part.next_u32().tolist() == [engines[row].next_u32() for row in rows]
    assert trials == xt.streams(1, "ber", 3, TRIALS)
    trials[where] = part
    assert trials.next_u32(3).tolist() == [engine.next_u32(3).tolist() for engine in engines]


def test_one_engine_can_be_written_back():
    trials = xt.streams(1, "ber", 3, TRIALS)
    for engine in (trials[4], xt.stream(1, b"ber", 3, 12)):
        engine.next_u32(), engine.spawn(1)
        trials[-1] = pickle.loads(pickle.dumps(engine))
        assert trials[4] == engine


def test_only_the_same_trials_are_taken_back():
    trials = xt.streams(1, "ber", 3, range(4))
    for where, other, error in [
        (slice(2), trials[2:], ValueError),
        (slice(2), trials[[1, 0]], ValueError),
        (slice(2), trials[:1], ValueError),
        (..., xt.streams(1, "ber", 4, range(4)), ValueError),
        (..., xt.streams(2, "ber", 3, range(4)), ValueError),
        (0, trials[1], ValueError),
        (0, trials[0].spawn(1)[0], ValueError),
        (0, trials[:1], TypeError),
        (slice(1), trials[0], TypeError),
    ]:
        with pytest.raises(error):
            trials[where] = other
    assert trials == xt.streams(1, "ber", 3, range(4))
    with pytest.raises(ValueError):
        trials.trials.flags.writeable = True


def test_scipy_spawns_from_a_row_as_from_its_trial():
    qmc = pytest.importorskip("scipy.stats.qmc")
    engines = xt.streams(1, "a", 0, range(4))[2], xt.stream(1, "a", 0, 2)
    assert_same_bits(*(qmc.Sobol(2, seed=xt.random.default_rng(e)).random(4) for e in engines))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: xt.stream(-1, "a", 0, 0), ValueError, "base"),
        (lambda: xt.stream(1, 5, 0, 0), TypeError, "experiment"),
        (lambda: xt.stream(1, np.int64(5), 0, 0), TypeError, "experiment"),
        (lambda: xt.stream(1, "a", 0.5, 0), TypeError, "condition"),
        (lambda: xt.stream(1, "a", 0, 2**64), ValueError, "trial"),
        (lambda: xt.member(1, -1), ValueError, "index"),
        (lambda: xt.batch_rng("1", 1), TypeError, "seed"),
        (lambda: xt.fnv1a64(3), TypeError, "data"),
        (lambda: xt.streams(1, "a", 0, 10), TypeError, "trials"),
        (lambda: xt.streams(1, "a", 0, range(-1, 3)), ValueError, "trials"),
        (lambda: xt.streams(1, "a", 0, np.array([-1])), ValueError, "trials"),
        (lambda: xt.streams(1, "a", 0, np.ones(2)), TypeError, "trials"),
        (lambda: xt.streams(1, "a", 0, np.ones((2, 2), int)), ValueError, "trials"),
        (lambda: xt.streams(1, "a", 0, [1]).uniform(out=np.empty((2, 3))), ValueError, "row"),
        (lambda: xt.streams(1, "a", 0, [1]).shuffle(np.empty(1)), ValueError, "items"),
        (lambda: xt.streams(1, "a", 0, [1])[1], IndexError, "row 1"),
        (lambda: xt.streams(1, "a", 0, [1])[-2], IndexError, "row -2"),
        (lambda: xt.streams(1, "a", 0, [1])[0.0], TypeError, "row"),
        (lambda: xt.streams(1, "a", 0, [1])["a"], TypeError, "row"),
        (lambda: xt.streams(1, "a", 0, [1])[[0, 1]], IndexError, "row 1"),
        (lambda: xt.streams(1, "a", 0, [1])[np.array([2**64 - 1], "u8")], IndexError, "row"),
        (lambda: xt.streams(1, "a", 0, [1])[[0.0]], IndexError, "integers"),
        (lambda: xt.streams(1, "a", 0, [1])[[[0]]], IndexError, "flat"),
        (lambda: xt.streams(1, "a", 0, [1])[0, 0], IndexError, "one axis"),
        (lambda: xt.streams(1, "a", 0, [1])[[True, False]], IndexError, "mask has 2"),
        (lambda: list(xt.streams(1, "a", 0, [1])), TypeError, r"generator\(\).*indexing"),
        (lambda: reversed(xt.streams(1, "a", 0, [1])), TypeError, "iterated"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()
