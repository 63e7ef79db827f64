"""An extension in Cython, built against the installed xotwist.capi."""

import sys

import numpy as np
import pytest
from extensions import DRAWS, build, in_python, manuals_code
from helpers import assert_same_bits, odd_engine

import xotwist as xt

pytest.importorskip("setuptools")
pytest.importorskip("Cython")

HEAD = """# cython: freethreading_compatible=True
cimport xotwist.capi
from libc.stdint cimport int64_t, uint32_t, uint64_t
from xotwist cimport capi

def first_words(seed, bytes experiment):
    cdef xotwist.capi.xotwist_rng rng = xotwist.capi.xotwist_seed(seed)
    cdef capi.xotwist_rng trial = capi.xotwist_stream(seed, experiment, 2, 3)
    assert rng.error == NULL and capi.XOTWIST_API_VERSION >= 1
    return capi.xotwist_next_u64(&rng), capi.xotwist_next_u64(&trial)
"""
# It returns one value, and then fills the memory at an address.
DRAW = """
def {name}(engine, {typed}size_t address, size_t count):
    cdef capi.xotwist_rng *rng = capi.xotwist_borrow(engine)
    try:
        with nogil:
            first = capi.xotwist_{name}(rng, {passed})
            capi.xotwist_fill_{name}(rng, {passed}<{item} *>address, count)
    finally:
        capi.xotwist_release(engine)
    return first
"""
C_TYPES = {"int64": "int64_t", "uint64": "uint64_t", "uint32": "uint32_t"}


def code_of(name, parameters):
    kinds = ["int64_t" if type(each) is int else "double" for each in parameters]
    return DRAW.format(
        name=name,
        typed="".join(f"{kind} p{i}, " for i, kind in enumerate(kinds)),
        passed="".join(f"p{i}, " for i in range(len(kinds))),
        item=C_TYPES.get(in_python(xt.Xoshiro256(1), name, parameters, 0).dtype.name, "double"),
    )


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cython")
    draws = "".join(code_of(name, cases[0]) for name, cases in DRAWS.items())
    (folder / "in_cython.pyx").write_text(HEAD + manuals_code("cython") + draws)
    # Unoptimised, it compiles in a third of the time.
    flags = ["-fopenmp", "-O0", "-g0"] if sys.platform == "linux" else []
    return build(
        folder, "in_cython", ["in_cython.pyx"], extra_compile_args=flags, extra_link_args=flags
    )


def test_every_draw_without_the_gil(module, cls):
    engine, twin = odd_engine(cls), odd_engine(cls)
    for name, cases in DRAWS.items():
        for parameters in cases:
            expected = in_python(twin, name, parameters, 51)
            out = np.empty_like(expected)
            first = getattr(module, name)(engine, *parameters, out[1:].ctypes.data, 50)
            out[0] = complex(**first) if name == "complex_gaussian" else first
            assert_same_bits(out, expected)
    assert engine == twin


def test_prange_gets_the_numbers_of_streams(module):
    out = np.empty(10_000)
    module.first_uniforms(out)
    assert_same_bits(out, xt.streams(1, "ber", 3, range(len(out))).uniform())


def test_seeds_are_taken_as_in_python(module):
    seed, name = 2**64 - 1, "Größe 🎲"
    expected = xt.Xoshiro256(seed).next_u64(), xt.stream(seed, name, 2, 3).next_u64()
    assert module.first_words(seed, name.encode()) == expected
    with pytest.raises(OverflowError):
        module.first_words(-1, b"")


def test_errors_become_exceptions(module):
    with pytest.raises(ValueError, match="normal: scale must be"):
        module.normal(xt.Xoshiro256(1), 0.0, -1.0, 0, 0)
    with pytest.raises(TypeError, match="expected a Xoshiro256"):
        module.uniform(None, 0, 0)
