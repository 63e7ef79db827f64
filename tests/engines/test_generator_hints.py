"""An engine that is asked for one of NumPy's draws points to generator(), and still lacks it."""

import copy
import inspect
import io
import pickle
from unittest import mock

import numpy as np
import pytest

import xotwist as xt

MAKERS = [xt.Xoshiro256, xt.MT19937, xt.mtwist.State, lambda seed: xt.streams(seed, "", 0, [1])]


@pytest.mark.parametrize("make", MAKERS)
def test_each_draw_that_only_the_generator_has(make):
    rng = make(1)
    draws = {name for name in dir(np.random.Generator) if name[0] != "_"} - {"bit_generator"}
    lacking = draws.intersection(dir(rng.generator())).difference(dir(rng))
    assert {"random", "normal", "integers", "poisson"} <= lacking
    for name in lacking:
        with pytest.raises(AttributeError, match=rf"no attribute '{name}'.*generator\(\)\.{name}"):
            getattr(rng, name)
    with pytest.raises(AttributeError, match=r"no attribute 'other'$"):
        _ = rng.other
    assert copy.copy(rng) == copy.deepcopy(rng) == pickle.loads(pickle.dumps(rng)) == rng
    assert not hasattr(rng, "__dict__") and "normal" not in dict(inspect.getmembers(rng))
    assert not hasattr(mock.Mock(spec=rng), "normal")
    assert not hasattr(type(rng), "__getattr__")  # which would slow every method


def test_a_user_may_add_such_a_name_in_any_way(cls):
    class Mixin:
        def normal(self):
            return 1

    class Mine(cls, Mixin):
        def random(self):
            return 2

        def __getattr__(self, name):
            return 4 if name == "zipf" else object.__getattribute__(self, name)

    rng = Mine(1)
    rng.beta = 3
    assert (rng.normal(), rng.random(), rng.beta, rng.zipf) == (1, 2, 3, 4)
    assert Mine.normal is Mixin.normal and {"normal", "random", "beta"} <= set(dir(rng))
    xt.save(file := io.StringIO(), rng)  # these replace no draw
    assert xt.load(io.StringIO(file.getvalue())) == rng
