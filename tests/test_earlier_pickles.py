"""Pickles that xotwist 0.1.0 wrote, of things that name its modules and functions."""

import pickle
import pkgutil
import random

import earlier_subclasses
import numpy as np
import pytest
from helpers import TESTS, assert_same_bits, run_python

import xotwist as xt


def saved(name):
    return pickle.loads((TESTS / "saved" / f"v1_{name}.pickle").read_bytes())


def test_public_functions_and_classes():
    pytest.importorskip("dask.array")
    found = saved("functions")
    assert {"xotwist.stream", "xotwist.load", "xotwist.random.default_rng"} <= set(found)
    for name, item in found.items():
        assert item is pkgutil.resolve_name(name), name


@pytest.mark.parametrize("name", ["functions", "methods", "dask"])
def test_they_open_before_xotwist_is_imported(name):
    if name != "methods":
        pytest.importorskip("dask.array")
    code = "import pickle, sys; assert pickle.load(open(sys.argv[1], 'rb'))"
    run_python(code, TESTS / "saved" / f"v1_{name}.pickle")


def after_one_gaussian():
    cpythons, numpys = random.Random(1), np.random.RandomState(1)
    cpythons.gauss(), numpys.randn()
    return cpythons, numpys


def test_bound_methods_and_the_modules_functions():
    found, (cpythons, numpys) = saved("methods"), after_one_gaussian()
    gauss, uniform, beta, seed = found["stdlib"]
    expected = cpythons.gauss(), cpythons.random(), cpythons.betavariate(2, 3)
    assert (gauss(), uniform(), beta(2, 3)) == expected
    seed(1)
    assert uniform() == 0.13436424411240122
    randn, sample, poisson, get_state = found["random"]
    assert (randn(), sample(), poisson(30)) == (numpys.randn(), numpys.rand(), numpys.poisson(30))
    assert get_state()[2:] == numpys.get_state()[2:]
    assert found["engine"]() == xt.Xoshiro256(1).gaussian()
    assert found["generator"]() == np.random.Generator(xt.Xoshiro256(1)).normal()
    names = [method.__name__ for method in found["unbound"]]
    assert names == ["gauss", "normal", "uniform", "randn", "jumped", "uniform"]


def test_subclasses():
    dice, legacy, modern, engine = found = saved("subclasses")
    names = "Dice", "Legacy", "Modern", "Labelled"
    assert [type(item) for item in found] == [getattr(earlier_subclasses, name) for name in names]
    cpythons, numpys = after_one_gaussian()
    assert [dice.gauss(), dice.gauss()] == [cpythons.gauss(), cpythons.gauss()]
    assert_same_bits(legacy.randn(3), numpys.randn(3))
    assert modern.random() == 0.417022004702574
    assert (engine.label, engine) == ("a", xt.Xoshiro256(1))


def test_lazy_arrays():
    pytest.importorskip("dask.array")
    expected = [
        xt.MT19937(1).uniform((4, 6)),
        xt.Xoshiro256(1).uniform(7, "f4"),
        xt.Xoshiro256(1).gaussian(7),
        xt.Xoshiro256(1).complex_gaussian(7, variance=0.3),
    ]
    for lazy, values in zip(saved("dask"), expected, strict=True):
        assert_same_bits(lazy.compute(), values)
