"""Each kernel is compiled twice in this process: by numba alone, and under install()."""

import functools
import math
import re

import numpy as np
import pytest
from helpers import BIT_GENERATORS
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

import xotwist as xt
from xotwist._accelerate.self_check import withdrawals
from xotwist._binding import ffi, lib

numba = pytest.importorskip("numba")

from numba import _helperlib  # noqa: E402
from numba.core.caching import IndexDataCacheFile  # noqa: E402
from numba.core.codegen import JITCodeLibrary  # noqa: E402
from numba.core.rewrites.registry import rewrite_registry  # noqa: E402

quick = settings(
    max_examples=150, deadline=None, derandomize=True, phases=[Phase.explicit, Phase.generate]
)
sizes = st.sampled_from([0, 1, 23, 24, 25, 313, 2000])
generators = st.sampled_from(BIT_GENERATORS)
reals = st.sampled_from([0.0, -0.0, 1.0, -2.5, 1e308, -1e308, math.inf, math.nan]) | st.floats(
    -9, 9
)
near_a_power = st.builds(lambda k, d: 2**k + d, st.integers(0, 64), st.integers(-2, 1))


@functools.cache
def both(body, *types, **options):
    signature = (numba.typeof(np.random.default_rng()), numba.int64, *types)
    source = f"lambda rng, n, {', '.join('ab'[: len(types)])}: {body}"
    plain = numba.njit(signature, **options)(eval(source))
    with xt.install():
        return plain, numba.njit(signature, **options)(eval(source))


def code_of(kernel):
    return kernel.inspect_llvm(kernel.signatures[0])


def without_addresses(code):
    """Return its functions, without the numbers that numba and LLVM give to names."""
    functions = "".join(re.findall(r"(?ms)^define .*?^}", str(code)))
    return re.sub(r"B\d+(v\d+)?|  +|0x[0-9a-f]{12}>|@\"?\.const[^ ,]*|\[\d+ x i8\]", "", functions)


def outcome(kernel, bit_generator, skipped, *arguments):
    twister, rng = _helperlib.rnd_get_np_state_ptr(), np.random.Generator(bit_generator(1))
    words = np.random.RandomState(1).get_state()[1].tolist()
    _helperlib.rnd_set_state(twister, (620 + skipped, words))
    rng.integers(9, size=skipped, dtype=np.uint32)
    try:
        values = [np.array(kernel(rng, *arguments)) for _ in range(2)]
        result = [
            (each.dtype, each.shape, np.where(each == each, each, 7).tobytes()) for each in values
        ]
    except Exception as error:
        result = repr(error)
    return result, _helperlib.rnd_get_state(twister), rng.integers(2**32, size=3).tolist()


def assert_same(kernels, *arguments):
    plain, ours = (outcome(kernel, *arguments) for kernel in kernels)
    assert ours == plain


@pytest.mark.parametrize("owner", ["np.random", "rng"])
@quick
@given(generators, st.integers(0, 4), sizes, reals, reals)
def test_arrays_of_reals_with_any_parameters(owner, bit_generator, skipped, n, a, b):
    calls = "normal(a, b, n)", "uniform(a, b, n)", "exponential(a, n)", "random((1, n))[0]"
    kernels = both(
        f"({', '.join(f'{owner}.{call}' for call in calls)})", numba.float64, numba.float64
    )
    assert re.search("call.*@xt_numba_fill", code_of(kernels[1]))
    assert_same(kernels, bit_generator, skipped, n, a, b)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("np.random.randint(a, b, n)", "int64"),
        ("rng.uniform(a, b, n)", "int64"),
        ("rng.integers(a, b, n) + rng.integers(a, b)", "int64"),
        ("rng.integers(a, b, n, np.uint64, True)", "uint64"),
        ("rng.integers(a, b, (n, 2), np.int32, True)", "int32"),
        ("rng.integers(a, b, dtype=np.uint8) + 9 * rng.integers(0, 2, dtype=np.bool_)", "uint8"),
    ],
)
@quick
@given(generators, st.integers(0, 4), sizes, near_a_power | st.integers(-9, 9), near_a_power)
@example(np.random.PCG64, 0, 313, 254, 2**61 - 2)
@example(np.random.PCG64, 0, 313, 4, 2**58 + 1)
def test_integers_with_any_bounds(body, kind, bit_generator, skipped, n, low, width):
    bounds = np.array([low % 2**64, (low + width) % 2**64], np.uint64).astype(kind)
    assert_same(both(body, *[getattr(numba, kind)] * 2), bit_generator, skipped, n, *bounds)


def test_a_single_integer_makes_no_array():
    plain, ours = map(code_of, both("rng.integers(0, n)"))
    assert "NRT_MemInfo_alloc" in plain and "NRT_MemInfo_alloc" not in ours


@pytest.mark.parametrize("bit_generator", [None, *BIT_GENERATORS])
def test_our_samplers_take_an_ordinary_array(bit_generator):
    both("rng.random(n)")
    state, next_word, out = ffi.new("xt_numba_twister *"), ffi.NULL, np.empty(24)
    _helperlib.rnd_seed(int(ffi.cast("uintptr_t", state)), 1)
    expected = np.random.RandomState(1)
    if bit_generator:
        ours, expected = bit_generator(1), np.random.Generator(bit_generator(1))
        state, next_word = ours.cffi.state, ffi.cast("void *", ours.cffi.next_uint64)
    given = ffi.new("double[]", [1.0, 2.0]), ffi.from_buffer(out), 24, ffi.new("size_t *")
    assert lib.xt_numba_fill(lib.XT_NUMBA_UNIFORM, state, next_word, *given)
    assert out == pytest.approx(expected.uniform(1.0, 2.0, 24), rel=1e-15)


def test_small_draws_are_inlined_and_the_look_up_leaves_the_loop():
    plain, code = map(
        code_of, both("sum([np.random.normal() + np.random.random() for _ in range(n)])")
    )
    assert not re.search(r"call .*@_ZN5numba(2np6random|7cpython10randomimpl)", code)
    assert "across_blocks" in code or not re.search("call .*random_impl0", plain)
    assert len(re.findall("call .*@xt_numba_np_twister", code)) <= 3


def test_code_that_draws_nothing_or_has_fastmath_is_numbas():
    draws = "(np.random.weibull(2.0, n), np.random.random(n), rng.integers(0, n))"
    for kernels in both("np.arange(n).sum()"), both(draws, fastmath=True):
        plain, ours = (without_addresses(code_of(kernel)) for kernel in kernels)
        assert ours == plain


def test_other_kernels_link_to_numbas_own_code():
    libraries = (
        kernel.overloads[kernel.signatures[0]].library
        for kernel in both("sum([np.random.random() ** n for _ in range(n)])")
    )
    plain, ours = (without_addresses(each._get_module_for_linking()) for each in libraries)
    assert ours == plain


def test_the_cache_entries_of_other_targets_are_left_alone(tmp_path):
    both("rng.random(n)")  # from now on, each entry that is saved is looked at
    entry = {"name": "kernel"}  # numba.cuda saves a dict
    withdrawn, file = dict(withdrawals), IndexDataCacheFile(str(tmp_path), "kernel", "stamp")
    with xt.install():
        file.save("key", entry)
        assert file.load("key") == entry
    assert withdrawals == withdrawn


def test_uninstall_leaves_numba_as_it_was():
    def hooks():
        rewrites = rewrite_registry.rewrites["before-inference"]
        return dict(vars(JITCodeLibrary)), IndexDataCacheFile.load, list(rewrites)

    both("np.random.random(n)")
    before = hooks()
    with xt.install():
        assert all(now != was for now, was in zip(hooks(), before, strict=True))
    assert hooks() == before
    assert "xotwist" not in code_of(numba.njit((numba.int64,))(lambda n: np.random.random(n)))
