"""The engines against values recorded from the authors' C code, PHP and the Rust crate."""

import numpy as np
import pytest
import reference
from helpers import assert_matches, parse, state_of, vectors

import xotwist as xt

XOSHIRO, COMNUM, OTHERS = vectors("xoshiro"), vectors("comnum"), vectors("other_languages")


def integers(texts):
    return [int(text) for text in texts]


@pytest.mark.parametrize("case", XOSHIRO["splitmix64"], ids=lambda case: case["seed"])
def test_splitmix64(case):
    seed, outputs = int(case["seed"]), integers(case["first"])
    assert state_of(xt.Xoshiro256(seed))[0] == outputs[:4]
    assert state_of(xt.Xoshiro256((seed + 4 * reference.PHI) % 2**64))[0] == outputs[4:]


@pytest.mark.parametrize("case", XOSHIRO["cases"], ids=lambda case: case["seed"])
def test_xoshiro(case, backend):
    start = xt.Xoshiro256.from_state(integers(case["state"]))
    if case["seed"] is not None:
        assert xt.Xoshiro256(int(case["seed"])) == start
    assert_matches(start.copy().next_u64, case["next"])
    for name, engine in {
        "jump": start.copy().jump(),
        "long_jump": start.copy().long_jump(),
        "jump_twice": start.jumped(2),
        "jump_after_5_draws": start.copy().advance(5).jump(),
    }.items():
        assert state_of(engine)[0] == integers(case[name]["state"])
        assert engine.next_u64(4).tolist() == integers(case[name]["next"])


@pytest.mark.parametrize("case", COMNUM["cases"], ids=lambda case: case["seed"])
def test_monte_carlo_draws(case, backend):
    def fresh():
        return xt.Xoshiro256(int(case["seed"]))

    for name in ("next_u64", "uniform", "phase", "bit"):
        assert_matches(getattr(fresh(), name), case[name])
    assert_matches(lambda n: fresh().below(1000, size=n), case["below_1000"])
    assert_matches(fresh().gaussian, case["gaussian"], 2e-15)
    assert_matches(fresh().complex_gaussian, case["complex_gaussian"], 2e-15)
    noise = case["complex_noise_var_0.3"]
    assert_matches(lambda n: fresh().complex_gaussian(n, variance=0.3), noise, 2e-15)
    for shape, recorded in case["gamma"].items():
        assert_matches(lambda n, a=float(shape): fresh().gamma(a, size=n), recorded, 1e-12)
    for items in (list(range(10)), np.arange(10)):
        fresh().shuffle(items)
        assert list(items) == case["shuffle_10"]


def test_fnv1a64():
    for text, value in COMNUM["fnv1a64"].items():
        assert xt.fnv1a64(text.encode()) == xt.fnv1a64(text) == int(value)


@pytest.mark.parametrize("function", ["stream", "member", "batch_rng"])
def test_derived_engines(function):
    for case in COMNUM[function]:
        named = function == "stream"
        arguments = [text if named and i == 1 else int(text) for i, text in enumerate(case["args"])]
        engine = getattr(xt, function)(*arguments)
        assert engine.next_u64(4).tolist() == integers(case["next_u64"])


def test_twister_as_in_cpp_and_php(backend):
    for case in OTHERS["cpp"]["cases"]:
        assert_matches(xt.MT19937(case["seed"]).next_u32, case["raw"])
    for case in OTHERS["php_mt"]["cases"]:
        engine = xt.MT19937(parse(case["seed"]) % 2**32)
        assert_matches(lambda n, engine=engine: engine.next_u32(n) >> 1, case["mt_rand"])


def test_xoshiro_as_in_php():
    for case in OTHERS["php_xoshiro"]["cases"]:
        assert_matches(xt.Xoshiro256(int(case["seed"]) % 2**64).next_u64, case["raw"])
