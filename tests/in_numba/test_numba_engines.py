"""Xoshiro256 and the per-trial streams in numba's compiled code.

Compiling is slow, so the tests share a few kernels. numba must see our installed entry point.
"""

import gc
import math
import sys

import numpy as np
import pytest
import reference
from helpers import ONES, ZERO, fingerprint, odd_engine, run_python, state_of
from hypothesis import example, given
from hypothesis import strategies as st

import xotwist as xt

numba = pytest.importorskip("numba")
njit, TypingError = numba.njit, numba.TypingError

U64 = st.integers(0, 2**64 - 1)
DRAW_COUNT = 10


@njit
def seeded(base, name, condition, trial):
    return (
        xt.stream(base, name, condition, trial),
        xt.batch_rng(base, trial),
        xt.member(base, trial),
        xt.Xoshiro256(base),
    )


@njit(fastmath=True)  # which must change neither a draw nor a check
def draw(rng, which, a=1.0, b=1.0, n=1):
    """Return one draw, in the place for its type."""
    word, whole, real, pair = np.uint64(0), 0, 0.0, 0j
    if which == 0:
        word = np.uint64(rng.next_u32())
    elif which == 1:
        word = np.uint64(rng.next_u64())
    elif which == 2:
        whole = rng.bit()
    elif which == 3:
        whole = rng.below(n)
    elif which == 4:
        real = rng.uniform()
    elif which == 5:
        real = rng.uniform(dtype=np.float32)
    elif which == 6:
        real = rng.phase()
    elif which == 7:
        real = rng.gaussian()
    elif which == 8:
        real = rng.gamma(a, b)
    else:
        pair = rng.complex_gaussian(variance=b)
    return word, whole, real, pair


def assert_draws_as_python(compiled, plain, which, a=1.0, b=1.0, n=1):
    word, *others = draw.py_func(plain, which, a, b, n)
    assert fingerprint(draw(compiled, which, a, b, n)) == fingerprint((int(word), *others))
    assert state_of(compiled) == state_of(plain)


@given(U64, st.text(), U64, U64)
@example(2**64 - 1, "", 2**63, 2**64 - 1)
@example(0, "\0\x7f\x80\xff", 0, 0)
@example(0, "\u07ff\u0800\ud7ff\ue000\uffff", 0, 0)
@example(0, "a\U00010000\U0010ffff", 0, 0)
def test_seeds_follow_the_model(base, name, condition, trial):
    seeds = [
        reference.stream_seed(base, name, condition, trial),
        reference.stream_seed(base, "", 0, trial),
        base ^ trial * reference.PHI % 2**64,
        base,
    ]
    engines = seeded(np.uint64(base), name, np.uint64(condition), np.uint64(trial))
    for engine, seed in zip(engines, seeds, strict=True):
        assert type(engine) is xt.Xoshiro256
        assert state_of(engine) == reference.Xoshiro256(seed).state()
        assert engine.spawn(1) == xt.Xoshiro256(seed).spawn(1)


def test_constants_keywords_and_other_kinds_of_name():
    @njit
    def kernel(data, names, small):
        return (
            xt.stream(18446744073709551615, "wälk", trial=small, condition=True),
            xt.stream(1, "", 0, 0),
            xt.stream(1, data, 0, 0),
            xt.stream(1, names[1], 0, 0),
            xt.stream(1, "row " + str(small), 0, 0),
            xt.Xoshiro256(seed=small).gamma(2),
            xt.Xoshiro256(small).complex_gaussian(),
            xt.Xoshiro256(small).uniform(None, float),
            xt.Xoshiro256(small).uniform(dtype="float32"),
        )

    arguments = b"\xff\0a", np.array(["long name", "é"]), np.int8(5)
    assert kernel(*arguments) == kernel.py_func(*arguments)


SHAPES = st.sampled_from([5e-324, 1e-3, 0.3, 1 - 2**-53, 1.0, 1.4, 2.5, 1e3, sys.float_info.max])
SCALES = st.sampled_from([0.0, -0.0, 1.0]) | st.floats(0, 1e300)
CALLS = st.tuples(st.integers(0, DRAW_COUNT - 1), SHAPES, SCALES, st.integers(1, 2**32))


@given(U64, st.lists(CALLS, min_size=1, max_size=30))
def test_any_mixture_of_draws_is_pythons(seed, calls):
    compiled, plain = xt.Xoshiro256(seed), xt.Xoshiro256(seed)
    for call in calls:
        assert_draws_as_python(compiled, plain, *call)


@pytest.mark.parametrize("words", [ONES, ZERO])
def test_extreme_words(words):
    for which in range(DRAW_COUNT):
        engines = xt.Xoshiro256.from_state(words), xt.Xoshiro256.from_state(words)
        assert_draws_as_python(*engines, which, 0.5, 1.0, 2**32)


@pytest.mark.parametrize("shape", [0.01, 0.5, 1.0, 7.5])
def test_gamma_through_its_rejections(shape, backend):
    compiled, plain = odd_engine(xt.Xoshiro256), odd_engine(xt.Xoshiro256)
    values = [draw(compiled, 8, shape, 2.0, 1)[2] for _ in range(1500)]
    assert values == plain.gamma(shape, 2.0, 1500).tolist()
    assert state_of(compiled) == state_of(plain)


@pytest.mark.parametrize(
    ("which", "a", "b", "n", "name"),
    [
        *((3, 1.0, 1.0, n, "n") for n in (0, -1, 2**32 + 1)),
        *((8, a, 1.0, 1, "shape") for a in (0.0, -1.0, math.nan, math.inf)),
        *((8, 1.0, b, 1, "scale") for b in (-1.0, math.nan, math.inf)),
        *((9, 1.0, b, 1, "variance") for b in (-1.0, math.nan, math.inf)),
    ],
)
def test_a_bad_parameter_raises_and_draws_nothing(which, a, b, n, name):
    engine = xt.Xoshiro256(1)
    with pytest.raises(ValueError, match=f"^{name} must be") as compiled:
        draw(engine, which, a, b, n)
    with pytest.raises(ValueError) as plain:
        draw.py_func(engine, which, a, b, n)
    assert str(plain.value).startswith(str(compiled.value))
    assert engine == xt.Xoshiro256(1)


def test_a_bad_seed_raises():
    @njit
    def kernel(values, name):
        a, b, c, d, e, f, g, h = values
        return xt.stream(a, name, b, c), xt.batch_rng(d, e), xt.member(f, g), xt.Xoshiro256(h)

    names = ["base", "condition", "trial", "seed", "batch", "seed", "index", "seed"]
    for values, name in zip(-np.eye(8, dtype=np.int64), names, strict=True):
        with pytest.raises(ValueError, match=f"^{name} must be"):
            kernel(values, "a")
    for name in ("\ud800", "\U00010000\udfff"):
        with pytest.raises(ValueError, match="surrogate"):
            kernel(np.zeros(8, np.int64), name)


GLOBAL_ENGINE = xt.Xoshiro256(1)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda: xt.stream(1, "a", 0.5, 0), "condition must be an integer"),
        (lambda: xt.stream(1, 5, 0, 0), "experiment must be a str"),
        (lambda: xt.Xoshiro256(), "seed must be an integer"),
        (lambda: xt.Xoshiro256(1).below(2.5), "n must be an integer"),
        (lambda: xt.Xoshiro256(1).gamma(1j), "shape must be a real"),
        (lambda: xt.Xoshiro256(1).gaussian(5), "one value at a time"),
        (lambda: xt.Xoshiro256(1).uniform(0.0, 1.0), "one value at a time"),
        (lambda: xt.Xoshiro256(1).uniform(dtype=np.int32), "dtype must be"),
        (lambda: GLOBAL_ENGINE.bit(), "as an argument"),
    ],
)
def test_what_cannot_compile_says_why(function, words):
    with pytest.raises(TypingError, match=words):
        njit(function)()


def test_python_and_compiled_code_share_one_state():
    @njit
    def kernel(given):
        made = xt.Xoshiro256(5)
        made.next_u32()
        return given, made, made, numba.typed.List([made, xt.Xoshiro256(6)])

    engine = xt.Xoshiro256(1)
    references = sys.getrefcount(engine)
    given, made, again, listed = kernel(engine)
    assert given is engine and made is again is listed[0]
    assert made == odd_engine(xt.Xoshiro256, 5)
    first, second, third = xt.Xoshiro256(6).uniform(3)
    assert listed[1].uniform() == first
    assert njit(lambda engines: engines[1].uniform())(listed) == second
    assert listed[1].uniform() == third
    del given, again, listed
    gc.collect()
    assert sys.getrefcount(engine) == references == sys.getrefcount(made)


def test_engines_are_still_bit_generators_to_numba():
    from numba.np.random.generator_core import next_double, next_uint32, next_uint64

    class Subclass(xt.Xoshiro256):
        pass

    kernel = njit(lambda engine: (next_uint32(engine), next_double(engine), next_uint64(engine)))
    declared = njit((numba.typeof(np.random.PCG64()),))(kernel.py_func)
    model = reference.Xoshiro256(1)
    expected = model.next_u32(), model.uniform(), model.next_u64()
    for cls in (xt.Xoshiro256, Subclass):
        assert kernel(cls(1)) == declared(cls(1)) == expected
    assert numba.typeof(Subclass(1)) == numba.typeof(xt.MT19937(1)) != numba.typeof(GLOBAL_ENGINE)


CACHED = """
import numba
import numpy as np
import xotwist as xt

@numba.njit(cache=True)
def make(trial):
    return xt.stream(1, "wälk", 0, trial)

@numba.njit(cache=True)
def use(rng):
    return rng.gamma(0.5) + rng.uniform()

@numba.njit(cache=True, parallel=True)
def campaign(count):
    out = np.empty(count)
    for i in numba.prange(count):
        out[i] = use(make(i))
    return out
"""


def test_the_cache_serves_a_second_process(tmp_path, monkeypatch):
    (tmp_path / "kernels.py").write_text(CACHED, encoding="utf-8")
    monkeypatch.setenv("NUMBA_NRT_STATS", "1")
    monkeypatch.setenv("NUMBA_NUM_THREADS", "2")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    code = """
        import sys
        from kernels import *
        from numba.core.runtime import rtsys

        values = campaign(50).tolist()
        # Here the first sight of an engine can be in the middle of a compilation.
        assert numba.njit(lambda: make(3).next_u64())() == make.py_func(3).next_u64()
        assert values == [use.py_func(make.py_func(i)) for i in range(50)]
        assert use(make(7)) == values[7]
        counts = rtsys.get_allocation_stats()
        assert counts.mi_alloc == counts.mi_free > 50
        print([bool(kernel.stats.cache_misses) for kernel in (make, use, campaign)])
    """
    assert run_python(code, cwd=tmp_path).stdout.strip() == str([True] * 3)
    assert run_python(code, cwd=tmp_path).stdout.strip() == str([False] * 3)
