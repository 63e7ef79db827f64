"""A pytest plugin that runs NumPy's installed tests on our methods.

With --xotwist=swapped they find our module in the place of NumPy's. With --xotwist=installed they
run under install(), and none is excluded.
"""

import sys
import types

import numpy as np
import pytest

import xotwist as xt
from xotwist import random
from xotwist._accelerate.self_check import withdrawals
from xotwist._binding import native

OLD_PICKLE = "hands our __reduce__ function the arguments of a pickle that NumPy 1 wrote"
EXCLUDED_WHEN_SWAPPED = {
    "test_generator_ctor_old_style_pickle": OLD_PICKLE,
    "test_randomstate_ctor_old_style_pickle": OLD_PICKLE,
    "test_legacy_pickle": "expects NumPy's stored pickle of its own class to be of our subclass",
}


def pytest_addoption(parser):
    parser.addoption("--xotwist", choices=["swapped", "installed"])


def pytest_collection_modifyitems(config, items):
    for item in items if config.option.xotwist == "swapped" else []:
        if reason := EXCLUDED_WHEN_SWAPPED.get(item.originalname):
            item.add_marker(pytest.mark.skip(reason=reason))


def pytest_configure(config):
    if config.option.xotwist == "installed":
        xt.install()
        return
    stand_in = types.ModuleType("numpy.random")
    vars(stand_in).update(vars(np.random))
    for name in [*random.__all__, "get_bit_generator", "set_bit_generator"]:
        setattr(stand_in, name, getattr(random, name))
    stand_in.mtrand = random
    # NumPy's compiled code and ours keep the real classes, to which they already refer.
    np.random = sys.modules["numpy.random"] = stand_in


def pytest_sessionfinish():
    assert native.is_fast(np.random.Generator.normal) and native.is_fast(np.random.randn)
    assert not withdrawals
