"""Saving and loading import only the code that the generator at hand needs."""

import pytest
from helpers import run_python

CODE = """
    import io, random, sys
    import numpy as np
    import xotwist as xt

    rng = {}
    xt.save(file := io.StringIO(), rng)
    {}
    layers = {{name.split(".")[1] for name in sys.modules if name.startswith("xotwist.")
              and getattr(sys.modules[name], "__file__", None)}}
    print(*sorted(layers & {{"random", "stdlib", "_hosts", "_accelerate"}}))
"""
LOAD = "xt.load(io.StringIO(file.getvalue()))"


@pytest.mark.parametrize(
    "rng",
    [
        "xt.Xoshiro256(1)",
        "xt.streams(1, 'ber', 3, range(2))",
        "[xt.MT19937(1), xt.mtwist.State(), xt.mtwist, xt.streams(1, '', 0, [1]), 0.5]",
        "[getattr(np.random, name)(1) for name in 'MT19937 PCG64 PCG64DXSM Philox SFC64'.split()]",
    ],
)
def test_bit_generators_and_streams_need_no_host(rng):
    assert run_python(CODE.format(rng, LOAD)).stdout == "\n"


def test_saving_the_hosts_own_generators_needs_no_drop_in():
    rng = "[np.random.default_rng(1), np.random.RandomState(1), np.random, random.Random(), random]"
    assert run_python(CODE.format(rng, "")).stdout == "\n"


@pytest.mark.parametrize(
    ("rng", "needed", "needless"),
    [("random.Random(1)", "stdlib", "random"), ("np.random.default_rng(1)", "random", "stdlib")],
)
def test_loading_imports_only_the_drop_in_of_its_kind(rng, needed, needless):
    imported = run_python(CODE.format(rng, LOAD)).stdout.split()
    assert needed in imported and needless not in imported
