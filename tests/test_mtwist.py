"""xotwist.mtwist against values and files recorded from the C library."""

import io

import numpy as np
import pytest
from helpers import VECTORS, assert_matches, parse, state_of, twister_giving, vectors

import xotwist as xt
from xotwist import mtwist

RECORDED = vectors("mtwist")


def seeded(init):
    state = mtwist.State()
    if init["method"] == "seedfull":
        state.seedfull([(init["a"] * i + init["b"]) % 2**32 for i in range(624)])
    elif init["method"] != "unseeded":
        getattr(state, init["method"])(init["seed"])
    return state


def saved(state):
    file = io.StringIO()
    state.savestate(file)
    return file.getvalue()


@pytest.mark.parametrize("case", RECORDED["cases"], ids=lambda case: str([*case["init"].values()]))
def test_draws(case, backend):
    assert_matches(seeded(case["init"]).next_u32, case["lrand"])
    assert_matches(seeded(case["init"]).next_u64, case["llrand"])
    for name, words in {"lrand": 1, "drand": 1, "llrand": 2, "ldrand": 2}.items():
        draw = getattr(seeded(case["init"]), name)
        assert [draw() for _ in range(8)] == [parse(value) for value in case[name]["first"]]
        for index, value in case[name]["at"].items():
            assert getattr(seeded(case["init"]).advance(int(index) * words), name)() == parse(value)


@pytest.mark.parametrize("case", RECORDED["mixed"])
def test_mixed_calls(case):
    state = seeded(case["init"]).advance(case["skip_lrand"])
    assert [getattr(state, call)() for call in case["calls"]] == list(map(parse, case["outputs"]))
    assert int(saved(state).split()[-1]) == case["stateptr_after"]


@pytest.mark.parametrize("case", RECORDED["state_files"], ids=lambda case: case["file"])
def test_state_files(case, tmp_path):
    state = seeded(case["init"])
    state.next_u32(case["lrand_draws"])
    state.savestate(tmp_path / "state")
    assert (tmp_path / "state").read_bytes() == (VECTORS / case["file"]).read_bytes()
    state = mtwist.State(1)
    state.loadstate(VECTORS / case["file"])
    assert state == xt.load(VECTORS / case["file"], format="mtwist")
    assert [state.lrand() for _ in range(8)] == case["next_lrand"]


def test_several_states_in_one_file(tmp_path):
    states = [mtwist.State(seed).advance(seed) for seed in (1, 2, 3)]
    with open(tmp_path / "states", "w") as file:
        for state in states:
            state.savestate(file)
        file.write("the rest")
    loaded = mtwist.State()
    with open(tmp_path / "states") as file:
        for state in states:
            loaded.loadstate(file)
            assert state_of(loaded) == state_of(state)
        assert file.read() == "the rest"
        with pytest.raises(ValueError, match="no state is left"):
            loaded.loadstate(file)
    assert loaded == states[-1]
    assert xt.load(tmp_path / "states", format="mtwist") == states[0]


@pytest.mark.parametrize("method", ["seed", "goodseed", "bestseed"])
def test_entropy_fills_the_whole_state(method):
    first, second = mtwist.State(), mtwist.State()
    getattr(first, method)()
    getattr(second, method)()
    assert np.count_nonzero(first.next_u32(624) == second.next_u32(624)) < 3


@pytest.mark.parametrize("first", [0, 2**31 - 1])
def test_a_dead_block_is_refused(first):
    state, block = mtwist.State(), [first, *[0] * 623]
    with pytest.raises(ValueError, match="zero"):
        state.seedfull(block)
    with pytest.raises(ValueError, match="zero"):
        state.loadstate(io.StringIO(" ".join(map(str, [*block, 5]))))
    assert state_of(state) == state_of(mtwist.State())


def test_ldrand_stays_below_one():
    state = mtwist.State.from_state(twister_giving([2**32 - 1] * 2).state)
    assert state.ldrand() == 1 - 2**-53


def test_refresh_drops_the_unread_words():
    state = mtwist.State(7).advance(5)
    state.refresh()
    assert state == xt.MT19937(7).advance(624)


def test_seedings_spawn_from_their_seed():
    state, key = mtwist.State(), list(range(624))
    for method, seed in (("seed32", 0), ("seed32new", 5), ("seedfull", key)):
        getattr(state, method)(seed)
        (child,) = state.spawn(1)
        assert type(child) is mtwist.State
        assert child == xt.MT19937(np.random.SeedSequence(seed).spawn(1)[0])


def test_module_functions_use_the_default_state():
    mtwist.seed32new(5489)
    snapshot = mtwist.getstate()
    assert mtwist.lrand() == 3499211612
    assert mtwist.default_state == snapshot.copy().advance(1)
    mtwist.setstate(snapshot)
    assert mtwist.drand() == 3499211612 / 2**32
    assert snapshot == xt.MT19937(5489)
    with pytest.raises(TypeError, match="State"):
        mtwist.setstate(xt.Xoshiro256(1))
