"""xotwist.compat against values recorded from each program."""

import numpy as np
import pytest
from helpers import assert_matches, parse, twister_giving, vectors

import xotwist as xt
from xotwist import compat

RECORDED = vectors("other_languages")
CASES = [
    pytest.param(program, case.get("put", case.get("seed")), case[field], id=f"{program}{i}")
    for program, section, field in [
        ("cpp", "cpp", "uniform"),
        ("gsl", "gsl_mt19937", "uniform"),
        ("octave", "octave", "rand"),
        ("r", "r", "runif"),
        ("ruby", "ruby", "rand"),
        ("lua", "lua", "random"),
        ("gfortran", "gfortran", "real64"),
    ]
    for i, case in enumerate(RECORDED[section]["cases"])
]


@pytest.mark.parametrize(("program", "seed", "recorded"), CASES)
def test_recorded_uniforms(program, seed, recorded):
    seed = [int(item) for item in seed] if isinstance(seed, list) else int(seed)
    assert_matches(compat.like(program, seed).uniform, recorded)
    singly, in_bulk = compat.like(program, seed), compat.like(program, seed)
    assert [singly.uniform() for _ in range(8)] == [parse(value) for value in recorded["first"]]
    in_bulk.uniform(8)
    assert singly.engine == in_bulk.engine


@pytest.mark.parametrize("case", RECORDED["matlab"]["cases"], ids=lambda case: case["expression"])
def test_published_matlab_figures(case):
    values = compat.like("matlab", case["seed"]).uniform(len(case["printed"]))
    digits = len(case["printed"][0]) - 2
    assert [f"{value:.{digits}f}" for value in values] == case["printed"]


def test_lua_takes_one_number():
    assert compat.like("lua", 42).engine == compat.like("lua", [42, 0]).engine


@pytest.mark.parametrize(
    ("program", "words", "expected"),
    [
        ("cpp", [2**32 - 1] * 2, [1 - 2**-53]),
        ("gsl", [0], [0]),
        ("r", [0, 1], [float.fromhex("0x1.00000000fffffp-33"), 2**-32]),
        ("matlab", [0, 0, 2**31, 0, 31, 63, 2**30, 0], [0.5, 0.25]),
        ("octave", [0, 0, 2**31, 0, 31, 63, 0, 0, 2**30, 0], [0.5, 0.25]),
    ],
)
def test_rare_words(program, words, expected):
    emulation, end = compat.like(program, 1), twister_giving(words).advance(len(words))
    emulation.engine.state = twister_giving(words).state
    assert emulation.uniform(len(expected)).tolist() == expected
    assert emulation.engine == end


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: compat.like("julia", 1), ValueError, "cpp, gfortran"),
        (lambda: compat.like("cpp", -1), ValueError, "seed"),
        (lambda: compat.like("r", 1.5), TypeError, "seed"),
        (lambda: compat.like("r", 2**32), ValueError, "seed"),
        (lambda: compat.like("gfortran", 42), ValueError, "8 integers"),
        (lambda: compat.like("lua", [1, 2, 3]), ValueError, "1 to 2"),
        (lambda: compat.like("r", 1).uniform((2, 3)), TypeError, "count"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_the_engine_is_the_seeded_one():
    emulation = compat.like("matlab", 0)
    assert emulation.engine == xt.MT19937(5489)
    assert emulation.uniform(0).dtype == np.float64
