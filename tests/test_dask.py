"""xotwist.dask: the same array for any chunking, on threads and on a cluster."""

import numpy as np
import pytest
from helpers import assert_same_bits, odd_engine, run_python, state_of
from hypothesis import given, settings
from hypothesis import strategies as st

lazy = pytest.importorskip("xotwist.dask", exc_type=ImportError)

CALLS = [
    ("uniform", {}),
    ("uniform", {"dtype": "float32"}),
    ("gaussian", {}),
    ("complex_gaussian", {"variance": 0.3}),
    ("gaussian", {"dtype": "float32"}),
    ("complex_gaussian", {"variance": 0.3, "dtype": "complex64"}),
    ("phase", {}),
    ("phase", {"dtype": "float32"}),
]
AXES = st.lists(st.tuples(st.integers(0, 9), st.integers(2, 9)), max_size=3)  # length and chunk
WASTES = st.sampled_from([0, 8, 100])


def assert_equals_the_fill(cls, call, shape, chunks, scheduler):
    name, options = call
    ours, in_memory = odd_engine(cls), odd_engine(cls)
    array = getattr(lazy, name)(ours, shape, chunks=chunks, **options)
    expected = getattr(in_memory, name)(shape, **options)
    assert state_of(ours) == state_of(in_memory)
    ours.uniform(5)
    assert array.dtype == expected.dtype
    assert_same_bits(array.compute(scheduler=scheduler), expected)


@settings(max_examples=40)
@given(call=st.sampled_from(CALLS), axes=AXES, waste=WASTES)
def test_any_chunking(cls, call, axes, waste, monkeypatch):
    monkeypatch.setattr(lazy, "_WASTE", waste)
    monkeypatch.setattr(lazy, "_SLAB", 200)
    shape, chunks = tuple(axis[0] for axis in axes), tuple(axis[1] for axis in axes)
    assert_equals_the_fill(cls, call, shape, chunks, "synchronous")


def assert_equals_numpys_random(pcg, dtype, halves, shape, chunks, scheduler):
    ours, numpys = pcg(5), np.random.Generator(pcg(5))
    for generator in (np.random.Generator(ours), numpys):
        generator.random(halves, np.float32)  # one leaves a half word waiting, and two a stale one
    array = lazy.uniform(ours, shape, chunks=chunks, dtype=dtype)
    expected = numpys.random(shape, dtype)
    assert ours.state == numpys.bit_generator.state
    ours.random_raw(5)
    assert array.dtype == expected.dtype
    assert_same_bits(array.compute(scheduler=scheduler), expected)


@pytest.mark.parametrize("pcg", [np.random.PCG64, np.random.PCG64DXSM])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@settings(max_examples=30)
@given(halves=st.integers(0, 2), axes=AXES, waste=WASTES)
def test_numpys_pcg_in_any_chunks(pcg, dtype, halves, axes, waste, monkeypatch):
    monkeypatch.setattr(lazy, "_WASTE", waste)
    monkeypatch.setattr(lazy, "_SLAB", 200)
    shape, chunks = tuple(axis[0] for axis in axes), tuple(axis[1] for axis in axes)
    assert_equals_numpys_random(pcg, dtype, halves, shape, chunks, "synchronous")


def test_numpys_pcg_on_a_cluster(cluster):
    chunks = (2, 0, 5), 11_001
    assert_equals_numpys_random(np.random.PCG64, np.float32, 1, (7, 30_001), chunks, cluster)


def test_numpys_pcg_gives_only_uniforms_and_names_them_apart():
    with pytest.raises(TypeError, match="engine"):
        lazy.gaussian(np.random.PCG64(1), 5)
    assert lazy.uniform(np.random.PCG64(1), 5).name != lazy.uniform(np.random.PCG64DXSM(1), 5).name


@pytest.mark.parametrize("call", CALLS, ids=str)
def test_on_a_cluster(cls, call, cluster):
    assert_equals_the_fill(cls, call, (7, 30_001), ((2, 0, 5), 11_000), cluster)


def test_a_terabyte_is_lazy(cls):
    engine, shape = cls(1), (500_000, 250_000)
    array = lazy.uniform(engine, shape)
    assert array.nbytes == 10**12
    before_the_end = cls(1).advance((array.size - 3) * 64 // cls._WORD_BITS)
    assert_same_bits(array[-1, -3:].compute(scheduler="synchronous"), before_the_end.uniform(3))
    assert engine == before_the_end


def test_names_follow_the_values(cls):
    engine = cls(1)
    first, second = lazy.gaussian(engine, 10), lazy.gaussian(engine, 10)
    assert second.name != first.name == lazy.gaussian(cls(1), 10).name
    assert first.name != lazy.uniform(cls(1), 10).name


def test_bad_arguments_leave_the_engine(cls):
    engine = cls(1)
    for options in ({"shape": -1}, {"shape": 5, "chunks": ((2, 2),)}, {"shape": 5, "variance": -1}):
        with pytest.raises(ValueError):
            lazy.complex_gaussian(engine, **options)
    with pytest.raises(TypeError, match="engine"):
        lazy.uniform(np.random.SFC64(1), 5)
    assert engine == cls(1)


def test_without_dask_the_import_says_how_to_install_it():
    result = run_python("import sys; sys.modules['dask'] = None; import xotwist.dask", check=False)
    assert "ImportError: xotwist.dask needs Dask: pip install" in result.stderr
