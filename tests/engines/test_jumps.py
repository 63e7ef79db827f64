"""advance and the jumps."""

import numpy as np
import pytest
from helpers import odd_engine, state_of
from hypothesis import given, settings
from hypothesis import strategies as st

import xotwist as xt

PERIODS = {xt.Xoshiro256: 2**256 - 1, xt.MT19937: 2**19937 - 1}


@pytest.mark.parametrize("pos", [0, 1, 623, 624])
@pytest.mark.parametrize("n", [0, 1, 623, 624, 625, 4000 * 624, 4001 * 624 + 1, 9_000_001])
def test_the_twister_lands_where_numpy_does_by_drawing(backend, pos, n):
    engine, numpys = xt.MT19937.from_state(state_of(xt.MT19937(3))[0], pos), np.random.MT19937()
    numpys.state = engine.state
    numpys.random_raw(n, output=False)
    assert state_of(engine.advance(n)) == state_of(numpys)


@pytest.mark.parametrize("n", [0, 1, 255, 256, 257, 1_000_003])
def test_xoshiro_lands_where_drawing_does(n):
    drawn = xt.Xoshiro256(3)
    drawn.next_u64(n)
    assert xt.Xoshiro256(3).advance(n) == drawn


@settings(max_examples=20)
@given(a=st.integers(0, 2**300), b=st.integers(0, 2**70))
def test_distances_add(cls, a, b):
    assert state_of(cls(1).advance(a).advance(b)) == state_of(cls(1).advance(a + b))


def test_a_whole_period_comes_back(cls):
    engine = odd_engine(cls)
    assert engine.copy().advance(PERIODS[cls] - 5).advance(5) == engine
    assert engine.copy().advance(PERIODS[cls] * 10**5000 + 3) == engine.copy().advance(3)


def test_a_jump_commutes_with_draws(cls):
    first, second = cls(2), cls(2)
    first.next_u64(700)
    first.jump()
    second.jump().next_u64(700)
    assert (
        state_of(first)
        == state_of(second)
        == state_of(cls(2).advance(2**128 + 700 * 64 // cls._WORD_BITS))
    )


def test_jumped_leaves_the_original(cls):
    engine = cls(2)
    assert engine.jumped(2) == cls(2).jump().jump()
    assert engine.jumped(0) == engine == cls(2)
