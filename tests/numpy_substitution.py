"""A pytest plugin that puts our classes where NumPy's installed tests look for NumPy's.

Their MT19937 becomes ours too, so that they go through the fast methods.
"""

import sys
import types

import numpy as np
import pytest

import xotwist as xt
from xotwist import random

OLD_PICKLE = "hands our __reduce__ function the arguments of a pickle that NumPy 1 wrote"
EXCLUDED = {
    "test_generator_ctor_old_style_pickle": OLD_PICKLE,
    "test_randomstate_ctor_old_style_pickle": OLD_PICKLE,
    "test_legacy_pickle": "expects NumPy's stored pickle of its own class to be of our subclass",
    "test_jumped": "tests NumPy's MT19937.jumped, which is not the exact jump that ours is",
}


class MT19937(xt.MT19937):
    """Our engine with the seeding of NumPy's, which puts every seed through a SeedSequence."""

    def __init__(self, seed=None):
        super().__init__(np.random.PCG64(seed).seed_seq)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.originalname in EXCLUDED:
            item.add_marker(pytest.mark.skip(reason=EXCLUDED[item.originalname]))


def pytest_configure():
    stand_in = types.ModuleType("numpy.random")
    vars(stand_in).update(vars(np.random))
    for name in [*random.__all__, "get_bit_generator", "set_bit_generator"]:
        setattr(stand_in, name, getattr(random, name))
    stand_in.default_rng = lambda seed=None: random.default_rng(np.random.PCG64(seed))
    stand_in.MT19937, stand_in.mtrand = MT19937, random
    # NumPy's compiled code and ours keep the real classes, to which they already refer.
    np.random = sys.modules["numpy.random"] = stand_in
