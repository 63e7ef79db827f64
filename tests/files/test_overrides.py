"""A generator whose numbers depend on the user's own methods is refused, and no other is."""

import _random
import random

import numpy as np
import pytest
from saved_generators import ENGINES, NUMPYS, future, reloaded, used

import xotwist as xt
from xotwist import mtwist, stdlib
from xotwist import random as xr

RANDOMS = [random.Random, stdlib.Random]
GENERATORS = [np.random.Generator, xr.Generator]
RANDOM_STATES = [np.random.RandomState, xr.RandomState]
DECIDING = {
    **dict.fromkeys(RANDOMS, ("random", "getrandbits", "_randbelow", "gauss", "shuffle")),
    **dict.fromkeys(GENERATORS, ("normal", "integers", "permuted", "spawn", "__getattribute__")),
    **dict.fromkeys(RANDOM_STATES, ("random_sample", "randn", "choice")),
    **dict.fromkeys(ENGINES, ("uniform", "next_u32", "random_raw", "spawn", "jump")),
    **dict.fromkeys(NUMPYS, ("random_raw", "spawn")),
    xt.Streams: ("gaussian", "__getitem__"),
}
each_base = pytest.mark.parametrize("base", DECIDING)


def make(cls):
    if xt.Streams in cls.__mro__:
        return cls(1, "ber", 3, range(3))
    return cls(np.random.PCG64(1) if np.random.Generator in cls.__mro__ else 1)


def subclass(*bases, **members):
    return type("Mine", bases, members)


def other(*args, **kwargs):
    return 0


@pytest.fixture
def path(tmp_path):
    return tmp_path / "absent" / "run.json"  # opening it would raise another error


def with_own_attribute(base, **members):
    rng = make(subclass(base))
    vars(rng).update(members)
    return rng


PLACES = {
    "class": lambda base, **members: make(subclass(base, **members)),
    "parent": lambda base, **members: make(subclass(subclass(base, **members))),
    "mixin": lambda base, **members: make(subclass(subclass(**members), base)),
    "sibling": lambda base, **members: make(subclass(subclass(base), subclass(base, **members))),
    "instance": with_own_attribute,
}


@each_base
@pytest.mark.parametrize("place", PLACES)
def test_an_override_that_decides_numbers_is_refused(base, place, path):
    for name in DECIDING[base]:
        method = (lambda *args: object.__getattribute__(*args)) if name.endswith("ute__") else other
        with pytest.raises(TypeError, match=r"Mine: it replaces \w+\(\).*pickle"):
            xt.save(path, PLACES[place](base, **{name: method}))


@pytest.mark.parametrize("base", RANDOMS + GENERATORS + RANDOM_STATES)
@pytest.mark.parametrize("wrap", [staticmethod, classmethod, property])
def test_the_refusal_names_the_method_and_the_ways_out(base, wrap, path):
    with pytest.raises(TypeError, match=r"replaces uniform\(\).*save its bit generator.*pickle"):
        xt.save(path, make(subclass(base, uniform=wrap(other))))


@pytest.mark.parametrize(
    ("bases", "name"),
    [
        ((stdlib.Random, random.Random), "gauss"),
        ((random.Random, _random.Random), "getrandbits"),
        ((xr.Generator, np.random.Generator), "normal"),
        ((xr.RandomState, np.random.RandomState), "randn"),
    ],
)
def test_a_mixin_between_two_known_classes_is_refused(bases, name, path):
    first, second = bases
    with pytest.raises(TypeError, match=f"replaces {name}"):
        xt.save(path, make(subclass(first, subclass(second, **{name: other}))))


def test_cpythons_built_in_method_is_refused_where_it_would_ignore_the_engine(path):
    rng = subclass(stdlib.Random, getrandbits=random.Random.getrandbits)(xt.MT19937(1))
    with pytest.raises(TypeError, match="replaces getrandbits"):
        xt.save(path, rng)


@pytest.mark.parametrize("wrap", [stdlib.Random, *GENERATORS, *RANDOM_STATES])
def test_an_override_in_the_bit_generator_inside_is_refused(wrap, path):
    with pytest.raises(TypeError, match="replaces spawn"):
        xt.save(path, wrap(subclass(xt.MT19937, spawn=other)(1)))


@pytest.mark.parametrize("format", ["json", "mtwist", "libstdc++", "libc++"])
def test_an_engines_own_save_refuses_too(format, path):
    with pytest.raises(TypeError, match="replaces lrand"):
        subclass(mtwist.State, lrand=other)(1).save(path, format)


@pytest.mark.parametrize(
    ("module", "owner"), [(random, random), (stdlib, random), (stdlib, stdlib)]
)
def test_a_patched_global_random_is_refused(module, owner, path, monkeypatch):
    monkeypatch.setitem(vars(owner._inst), "_randbelow", other)
    with pytest.raises(TypeError, match="replaces _randbelow"):
        xt.save(path, module)


@pytest.mark.parametrize("module", [np.random, xr])
def test_numpys_global_generator_on_a_subclass_is_refused(module, path):
    before = np.random.get_bit_generator()
    np.random.set_bit_generator(subclass(np.random.PCG64, random_raw=other)(1))
    try:
        with pytest.raises(TypeError, match="replaces random_raw"):
            xt.save(path, module)
    finally:
        np.random.set_bit_generator(before)


@each_base
@pytest.mark.parametrize("place", PLACES)
def test_what_decides_no_number_is_saved(base, place):
    members = dict.fromkeys(
        ["roll", "_helper", "__repr__", "__reduce__", "copy", "setstate"], other
    )
    rng = used(PLACES[place](base, label="a", gamma=0.99, **members))
    assert future(reloaded(rng)) == future(rng)


@pytest.mark.parametrize("base", RANDOMS + RANDOM_STATES + ENGINES)
def test_a_subclass_with_its_own_seeding_is_saved(base):
    rng = used(make(subclass(base, seed=lambda self, *args: base.seed(self, *args))))
    assert future(reloaded(rng)) == future(rng)


@each_base
def test_a_mixin_that_is_never_reached_is_saved(base):
    rng = used(make(subclass(base, subclass(**{DECIDING[base][0]: other}))))
    assert future(reloaded(rng)) == future(rng)


@pytest.mark.parametrize(
    ("base", "owner", "name"),
    [
        *[(cls, cls, "getrandbits") for cls in RANDOMS],
        (stdlib.Random, random.Random, "gauss"),
        (xr.Generator, np.random.Generator, "random"),
    ],
)
def test_another_name_for_the_inherited_method_is_saved(base, owner, name):
    rng = used(make(subclass(base, **{name: getattr(owner, name)})))
    assert future(reloaded(rng)) == future(rng)


def test_the_seed_sequence_that_numpy_spawns_from_is_saved():
    rng = subclass(np.random.PCG64, seed_seq=np.random.SeedSequence(2))(1)
    assert future(reloaded(rng)) == future(np.random.PCG64(1))
