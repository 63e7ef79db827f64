"""Pickles that 0.1.0 (v1) to 0.3.0 (v3) wrote, of things that name their modules and functions."""

import pickle
import pkgutil
import random
import re

import earlier_subclasses
import numpy as np
import pytest
from helpers import TESTS, assert_same_bits, run_python

import xotwist as xt

each_version = pytest.mark.parametrize("version", ["v1", "v2", "v3"])
PICKLERS = ["", "_cloudpickle", "_dill"]


def by_each_pickler(name):
    return [f"{version}_{name}{by}" for version in ("v2", "v3") for by in PICKLERS]


def saved(name):
    return pickle.loads((TESTS / "saved" / f"{name}.pickle").read_bytes())


@each_version
def test_public_functions_and_classes(version):
    pytest.importorskip("dask.array")
    found = saved(f"{version}_functions")
    assert {"xotwist.stream", "xotwist.load", "xotwist.random.default_rng"} <= set(found)
    for name, item in found.items():
        # A method that our class only inherited then was saved as NumPy's, and opens as that.
        if re.fullmatch(
            r"xotwist.random.(Generator|RandomState).(multivariate_normal|spawn)", name
        ):
            name = name.replace("xotwist", "numpy")
        assert item is pkgutil.resolve_name(name), name


@pytest.mark.parametrize("path", sorted(TESTS.glob("saved/*.pickle")), ids=lambda path: path.stem)
def test_they_open_before_xotwist_is_imported(path):
    if path.stem.endswith(("functions", "dask")) or "v3_others" in path.stem:
        pytest.importorskip("dask.array")
    code = "import pickle, sys; assert pickle.load(open(sys.argv[1], 'rb'))"
    run_python(code, path, cwd=TESTS)


def after_one_gaussian():
    cpythons, numpys = random.Random(1), np.random.RandomState(1)
    cpythons.gauss(), numpys.randn()
    return cpythons, numpys


@pytest.mark.parametrize("name", ["v1_methods", *by_each_pickler("methods")])
def test_bound_methods_and_the_modules_functions(name):
    found, (cpythons, numpys) = saved(name), after_one_gaussian()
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


@pytest.mark.parametrize("name", by_each_pickler("objects"))
def test_generators_and_their_methods(name):
    found, (cpythons, numpys) = saved(name), after_one_gaussian()
    gauss, setstate, randn, seed, get_state, multivariate_normal = found["bound"]
    assert [gauss(), found["Random"].gauss()] == [cpythons.gauss(), cpythons.gauss()]
    assert [randn(), found["RandomState"].randn()] == [numpys.randn(), numpys.randn()]
    setstate(random.Random(2).getstate()), seed(2)
    assert gauss() == random.Random(2).gauss()
    assert_same_bits(get_state()[1], np.random.RandomState(2).get_state()[1])
    assert multivariate_normal([0], [[1]]) == after_one_gaussian()[1].randn()
    assert found["on_engine"].random() == 0.417022004702574
    assert found["Generator"].random() == np.random.default_rng(1).random()
    assert_same_bits(found["streams"].uniform(2), xt.streams(1, "ber", 3, range(4)).uniform(2))
    assert found["r"].uniform() == xt.compat.like("r", 1).uniform()


@pytest.mark.parametrize("by", PICKLERS)
def test_reports_and_methods_that_are_written_in_python(by):
    pytest.importorskip("dask.array")
    found = saved(f"v3_others{by}")
    for name, item in found["named"].items():
        assert item is pkgutil.resolve_name(name), name
    assert found["report"].rows == found["rows"]
    assert "\n  child processes\n" in str(found["report"])  # which 0.3.0 did not count
    assert found["rows"][0].reasons[0].text == "seq is a dict"
    expected = [np.random.Generator(xt.stream(1, "ber", 3, i)).poisson(30) for i in range(4)]
    assert found["trials_generator"].poisson(30).tolist() == expected
    assert found["poisson"](30).tolist() == expected
    assert found["spawn"](1)[0].random() == np.random.default_rng(1).spawn(1)[0].random()
    for set_state in found["set_state"][:2]:
        set_state(np.random.RandomState(1).get_state())
        assert set_state.__self__.rand() == 0.417022004702574
    for seed in found["seed"][:2]:
        seed(1)
        assert seed.__self__.random() == 0.13436424411240122


@pytest.mark.parametrize("version", ["v2", "v3"])
def test_the_hosts_methods_as_pickled_under_install(version):
    found = saved(f"{version}_installed")
    hosts = [random.Random(1).gauss, random.Random(1).gauss, np.random.RandomState(1).randn]
    hosts.append(np.random.default_rng(1).normal)
    assert [draw() for draw in found["bound"]] == [draw() for draw in hosts]
    assert found["unbound"] == [random.Random.gauss, np.random.Generator.normal]


@each_version
def test_subclasses(version):
    dice, legacy, modern, engine = found = saved(f"{version}_subclasses")
    names = "Dice", "Legacy", "Modern", "Labelled"
    assert [type(item) for item in found] == [getattr(earlier_subclasses, name) for name in names]
    cpythons, numpys = after_one_gaussian()
    assert [dice.gauss(), dice.gauss()] == [cpythons.gauss(), cpythons.gauss()]
    assert_same_bits(legacy.randn(3), numpys.randn(3))
    assert modern.random() == 0.417022004702574
    assert (engine.label, engine) == ("a", xt.Xoshiro256(1))


@each_version
def test_lazy_arrays(version):
    pytest.importorskip("dask.array")
    expected = [
        xt.MT19937(1).uniform((4, 6)),
        xt.Xoshiro256(1).uniform(7, "f4"),
        xt.Xoshiro256(1).gaussian(7),
        xt.Xoshiro256(1).complex_gaussian(7, variance=0.3),
    ]
    for lazy, values in zip(saved(f"{version}_dask"), expected, strict=True):
        assert_same_bits(lazy.compute(), values)
