"""An engine's generator() in numba's compiled code, against NumPy's Generator on an equal engine.

Compiling is slow, so the tests share a few kernels.
"""

import functools
import gc
import math
import os
import sys
import textwrap

import numpy as np
import pytest
from distribution_cases import ANYWHERE, CASES
from helpers import ONES, ZERO, assert_same_bits, fingerprint, odd_engine, run_python, state_of
from hypothesis import given, settings
from hypothesis import strategies as st

import xotwist as xt
from xotwist._binding.methods import family

numba = pytest.importorskip("numba")
declined = pytest.importorskip("xotwist._numba.declined")
njit, TypingError = numba.njit, numba.TypingError

SEEDS = st.integers(0, 2**64 - 1)
FLOAT32, INVERSE = {"dtype": "float32"}, {"method": "inv"}
FORMS = [
    *((name, {}) for name in CASES),
    *((name, FLOAT32) for name in ("random", "standard_normal", "standard_gamma")),
    *(("standard_exponential", options) for options in (FLOAT32, INVERSE, FLOAT32 | INVERSE)),
]
WHOLE_PARAMETERS = {"binomial": 1, "hypergeometric": 3}


@pytest.fixture
def only_in_c(monkeypatch):
    """Python makes an engine for each draw that C still declines after its self-check."""
    monkeypatch.setattr(declined, "Xoshiro256", lambda seed: pytest.fail("C declined a draw"))


@functools.cache
def kernel_for(name, count, options):
    """Return a kernel that makes as many single draws as `singles` holds, and then a fill.

    fastmath must change neither a value nor a check.
    """
    parameters = "".join(f"p{i}, " for i in range(count))
    call = f"rng.{name}({parameters}" + "".join(f"{key}={value!r}, " for key, value in options)
    source = f"""def kernel(engine, {parameters} singles, size):
        rng = engine.generator()
        for i in range(len(singles)):
            singles[i] = {call})
        return {call} size=size)
    """
    exec(source, names := {})
    return njit(fastmath=True, nogil=True)(names["kernel"])


def compiled(engine, name, parameters, options, singles, size):
    if name != "integers":  # so that a kernel has one signature
        whole = WHOLE_PARAMETERS.get(name, 0)
        parameters = [*parameters[:whole], *map(float, parameters[whole:])]
    kernel = kernel_for(name, len(parameters), tuple(options.items()))
    return kernel(engine, *parameters, singles, size)


def assert_draws_as_numpy(engine, name, parameters, options, count, size):
    draw = functools.partial(getattr(np.random.Generator(twin := engine.copy()), name), **options)
    values = [draw(*parameters) for _ in range(count)]
    filled = draw(*parameters, size=size)
    singles = np.empty(count, filled.dtype)
    assert_same_bits(compiled(engine, name, parameters, options, singles, size), filled)
    assert_same_bits(singles, np.array(values, filled.dtype))
    assert state_of(engine) == state_of(twin)


def assert_refuses_as_numpy(name, parameters, options, count, size):
    engine = odd_engine(xt.Xoshiro256)
    with pytest.raises((ValueError, OverflowError)) as numpys:
        getattr(np.random.Generator(engine), name)(*parameters, **options)
    with pytest.raises(numpys.type) as ours:
        compiled(engine, name, parameters, options, np.empty(count), size)
    assert str(ours.value) == str(numpys.value)
    assert engine == odd_engine(xt.Xoshiro256)


def test_every_draw_is_listed():
    assert {method.name for method in family("trials_generator")} == {*CASES, "integers"}


@pytest.mark.parametrize(("name", "options"), FORMS, ids=str)
def test_values_and_state_are_numpys(name, options, only_in_c):
    engine = odd_engine(xt.Xoshiro256)
    for parameters in CASES[name]:
        for count, size in ((1, 0), (0, 1), (3, 9), (20_000 // len(CASES[name]), 5000)):
            assert_draws_as_numpy(engine, name, parameters, options, count, size)
        for words in (ONES, ZERO):
            if words is ZERO or name != "geometric":  # NumPy's search may not end on the largest
                extreme = xt.Xoshiro256.from_state(words)
                assert_draws_as_numpy(extreme, name, parameters, options, 1, 2)


CALLS = st.sampled_from(sorted(ANYWHERE)).flatmap(
    lambda name: st.tuples(st.just(name), ANYWHERE[name])
)


@given(SEEDS, st.lists(CALLS, min_size=1, max_size=5), st.integers(0, 9), st.integers(0, 70))
def test_any_mixture_of_draws_is_numpys(only_in_c, seed, calls, count, size):
    engine = xt.Xoshiro256(seed)
    for name, parameters in calls:
        assert_draws_as_numpy(engine, name, parameters, {}, count, size)


ODD_REALS = [-0.0, 0.0, 5e-324, -1.0, 0.5, 3.0, 1.7e308, -1.7e308, math.inf, -math.inf, math.nan]


@pytest.mark.parametrize(
    "name", ["normal", "uniform", "exponential", "lognormal", "gamma", "weibull", "poisson"]
)
def test_odd_parameters_draw_or_raise_as_in_numpy(name):
    outcomes = set()
    for parameters in np.ndindex(*[len(ODD_REALS)] * len(CASES[name][0])):
        parameters = [ODD_REALS[i] for i in parameters]
        try:
            getattr(np.random.default_rng(1), name)(*parameters)
        except (ValueError, OverflowError):
            outcomes.add("raises")
            for count, size in ((1, 0), (0, 3), (0, 0)):
                assert_refuses_as_numpy(name, parameters, {}, count, size)
        else:
            outcomes.add("draws")
            assert_draws_as_numpy(odd_engine(xt.Xoshiro256), name, parameters, {}, 2, 3)
    assert outcomes == {"draws", "raises"}


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("binomial", (-1, 0.5)),
        ("binomial", (5, math.nan)),
        ("hypergeometric", (2, 3, 6)),
        ("triangular", (1, 0, 2)),
        ("zipf", (1,)),
    ],
)
def test_a_bad_parameter_raises_and_draws_nothing(name, parameters):
    assert_refuses_as_numpy(name, parameters, {}, 1, 0)
    assert_refuses_as_numpy(name, parameters, {}, 0, 3)


def test_a_zipf_that_might_not_end_is_drawn_where_ctrl_c_works(monkeypatch):
    made = []
    monkeypatch.setattr(declined, "Xoshiro256", lambda seed: made.append(0) or xt.Xoshiro256(seed))
    assert_draws_as_numpy(xt.Xoshiro256(1), "zipf", [1001], {}, 2, 3)
    assert len(made) == 3


def limits_of(dtype):
    return (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


@pytest.mark.parametrize(
    ("dtype", "endpoint"),
    [
        *((dtype, False) for dtype in ("bool", "int8", "uint16", "int32", "int64")),
        *((dtype, True) for dtype in ("int64", "uint64")),
    ],
)
@settings(max_examples=25)
@given(data=st.data(), seed=SEEDS)
def test_integers_are_numpys_or_refused(dtype, endpoint, only_in_c, data, seed):
    passed_as = np.uint64 if dtype == "uint64" else np.int64
    (least, most), (lowest, highest) = limits_of(passed_as), limits_of(dtype)
    edges = [lowest - 1, lowest, 0, 1, 3 << 30, 2**32 - 1, 2**32, 3 << 61]
    edges += [highest, highest + 1, highest + 2, data.draw(st.integers(lowest, highest))]
    edges = [passed_as(edge) for edge in edges if least <= edge <= most]
    options, engine = {"dtype": dtype, "endpoint": endpoint}, odd_engine(xt.Xoshiro256, seed)
    size = data.draw(st.sampled_from([1, 5, 300]))
    for bounds in ((low, high) for low in edges for high in edges):
        if lowest <= int(bounds[0]) <= int(bounds[1]) - (not endpoint) <= highest:
            assert_draws_as_numpy(engine, "integers", bounds, options, 5, size)
            continue
        before = engine.copy()
        with pytest.raises(ValueError):
            np.random.Generator(engine).integers(*bounds, **options)
        for count in (0, 1):
            with pytest.raises(ValueError, match=r"^(low|high) "):
                compiled(engine, "integers", bounds, options, np.empty(count, dtype), 1 - count)
        assert engine == before
        assert_draws_as_numpy(engine, "integers", bounds, options, 0, 0)  # NumPy checks nothing


class Numpys:
    """Stands for an engine in a kernel's Python function, and gives NumPy's own Generator."""

    def __init__(self, engine):
        self.generator = lambda: np.random.Generator(engine)


def plain(value):
    return value.item() if isinstance(value, np.generic) else value


def test_defaults_keywords_and_other_kinds_of_argument(only_in_c):
    @njit
    def kernel(engine, method, small, flag):
        rng = engine.generator()
        return (
            rng.normal(),
            rng.normal(scale=small, loc=flag),
            rng.uniform(high=np.float32(0.1)),
            rng.exponential(3, None),
            rng.poisson(),
            rng.binomial(p=0.3, n=small, size=(2, small)),
            rng.gamma(2, size=()),
            rng.random(None, np.float32) / 3,
            rng.random(dtype=float, out=None),
            rng.standard_exponential(method="zig"),
            rng.standard_exponential(method=method),
            rng.integers(small),
            rng.integers(-small, None, 0),
            rng.integers(small, endpoint=flag, dtype=int),
            rng.integers(flag, 2, dtype=bool),
            rng.integers(0, 18446744073709551615, None, np.uint64, True),
            rng.integers(-small, small, 3, np.dtype("i2")),
        )

    for method, flag in (("zig", True), ("inv", False)):
        engine, twin = xt.Xoshiro256(3), xt.Xoshiro256(3)
        expected = kernel.py_func(Numpys(twin), method, np.int8(5), flag)
        found = kernel(engine, method, np.int8(5), flag)
        for value, wanted in zip(found, expected, strict=True):
            assert type(value) is type(plain(wanted))
            assert_same_bits(value, plain(wanted))
        assert engine == twin


@njit
def rng_of(seed):
    return xt.Xoshiro256(seed).generator()


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda: rng_of(1).normal(1j), "loc must be one real number"),
        (lambda: rng_of(1).poisson((1.0, 2.0)), "lam must be one real number"),
        (lambda: rng_of(1).binomial(2.5, 0.5), "n must be one integer"),
        (lambda: rng_of(1).integers(0, 2.5), "high must be one integer"),
        (lambda: rng_of(1).integers(5, dtype=np.float64), "dtype must be an integer type"),
        (lambda: rng_of(1).integers(5, endpoint="no"), "endpoint must be a bool"),
        (lambda: rng_of(1).random(dtype=np.int32), "dtype must be float64 or float32"),
        (lambda: rng_of(1).random(2.5), "size must be an integer or a tuple"),
        (lambda: rng_of(1).random(out=1), "out must be None"),
        (lambda: rng_of(1).standard_exponential(method=1), "method must be a str"),
        (lambda: rng_of(1).gamma(), "missing the argument 'shape'"),
        (lambda: rng_of(1).normal(sigma=1), "unexpected keyword argument 'sigma'"),
        (lambda: rng_of(1).choice(3), "Unknown attribute 'choice'"),
    ],
)
def test_what_cannot_compile_says_why(function, words):
    with pytest.raises(TypingError, match=words):
        njit(function)()


@numba.extending.intrinsic
def references_to(typing_context, value):
    def generate(context, builder, signature, arguments):
        [(_, meminfo)] = context.nrt.get_meminfos(builder, value, arguments[0])
        count = builder.bitcast(meminfo, context.get_value_type(numba.intp).as_pointer())
        return builder.load_atomic(count, "monotonic", 8)

    return numba.intp(value), generate


def test_a_kernel_can_catch_a_refusal_and_keeps_its_references():
    @njit
    def catching(rng, x):
        total = 0.0
        try:
            total += rng.normal(0, x)
        except Exception:
            total += 100
        try:
            total += rng.integers(x)
        except Exception:
            total += 200
        try:
            total += rng.normal(0, x)
        except Exception:
            total += 400
        return total, references_to(rng)  # so that the handlers still have it

    @njit
    def kernel(engine, x):
        rng = engine.generator()
        before = references_to(rng)
        total = catching(rng, x)[0]
        return total, references_to(rng) - before, rng

    engine, numpys = xt.Xoshiro256(1), np.random.Generator(xt.Xoshiro256(1))
    assert kernel(engine, -1)[:2] == (700, 0)
    expected = numpys.normal(0, 5) + numpys.integers(5) + numpys.normal(0, 5)
    assert kernel(engine, 5)[:2] == (expected, 0)


def test_an_interruption_of_python_reaches_the_caller(monkeypatch):
    def interrupt(seed):
        raise KeyboardInterrupt

    monkeypatch.setattr(declined, "Xoshiro256", interrupt)
    with pytest.raises(KeyboardInterrupt):
        compiled(engine := xt.Xoshiro256(1), "normal", (0, math.inf), {}, np.empty(1), 0)
    assert engine == xt.Xoshiro256(1)


def test_it_is_a_generator_to_numba_and_to_python(only_in_c):
    @njit
    def helper(rng):
        return rng.binomial(500, 0.4)

    @njit
    def kernel(engine):
        rng = engine.generator()
        return helper(rng), rng.permutation(9), rng.bit_generator.bit(), rng, rng_of(2)

    engine, twin = xt.Xoshiro256(1), xt.Xoshiro256(1)
    references, numpys = sys.getrefcount(engine), np.random.Generator(twin)
    *values, given, made = kernel(engine)
    expected = [numpys.binomial(500, 0.4), numpys.permutation(9), twin.bit()]
    assert fingerprint(values) == fingerprint(expected)
    assert type(given) is type(made) is xt.random.Generator
    assert given.bit_generator is engine == twin and made.bit_generator == xt.Xoshiro256(2)
    unboxing = helper.get_overload(helper.signatures[0])
    assert unboxing(given) == numpys.binomial(500, 0.4) and engine == twin
    with pytest.raises(TypeError, match="expected a Xoshiro256"):
        unboxing(np.random.default_rng(1))
    with pytest.raises(AttributeError, match="bit_generator"):
        unboxing(None)
    del given
    gc.collect()
    assert sys.getrefcount(engine) == references


CACHED = """
import numba
import numpy as np
import xotwist as xt

@numba.njit(cache=True, parallel=True)
def campaign(out, scale):
    for trial in numba.prange(len(out)):
        rng = xt.stream(1, "walk", 0, trial).generator()
        rng.standard_exponential()  # unused, but it moves the stream
        out[trial, 0] = rng.normal(0.3, scale)
        out[trial, 1] = rng.poisson(trial / 7)
        out[trial, 2] = rng.integers(-9, 9, dtype=np.int8)
        out[trial, 3] = rng.standard_exponential(2, np.float32, "inv")[1]
        out[trial, 4] = rng.uniform(0.3, 1.0)
        out[trial, 5] = xt.stream(1, "same", 0, 0).generator().standard_normal()
    return out

@numba.njit(cache=True)
def refused(seed):
    return xt.Xoshiro256(seed).generator().poisson(-1.0, 9)

def assert_campaign_is_right(make=np.random.Generator, scale=3.1):
    from unittest.mock import patch

    found = campaign(np.empty((300, 6)), scale)
    with patch.object(xt.Engine, "generator", lambda engine: make(engine)):
        assert found.tobytes() == campaign.py_func(np.empty((300, 6)), scale).tobytes()
"""


def test_a_parallel_loop_that_was_just_compiled():
    run_python(CACHED.replace("cache=True", "cache=False") + "assert_campaign_is_right()")


@pytest.fixture(scope="module")
def run_cached(tmp_path_factory):
    """Return a function that runs code in a process which takes the kernels from the disk."""
    folder = tmp_path_factory.mktemp("cache")
    (folder / "kernels.py").write_text(CACHED)
    settings = {"NUMBA_NRT_STATS": "1", "NUMBA_NUM_THREADS": "2", "NUMBA_CACHE_DIR": str(folder)}

    def run(code):
        start = "from kernels import *\nfrom xotwist._numba import declined\n"
        run_python(start + textwrap.dedent(code), cwd=folder, env=os.environ | settings)

    run("""
        campaign(np.empty((1, 6)), 3.1)
        refused.compile((numba.int64,))
    """)
    return lambda code: run(f"{textwrap.dedent(code)}\nassert not campaign.stats.cache_misses")


def test_a_parallel_loop_from_the_cache_checks_itself_and_leaks_nothing(run_cached):
    run_cached("""
        from numba.core.runtime import rtsys

        declined.Xoshiro256 = None  # so C must draw
        assert_campaign_is_right()
        counts = rtsys.get_allocation_stats()
        assert counts.mi_alloc == counts.mi_free > 300
        declined.Xoshiro256 = xt.Xoshiro256
        assert_campaign_is_right(scale=np.inf)
        try:
            refused(1)
        except ValueError as error:
            assert "lam" in str(error) and not refused.stats.cache_misses
        else:
            raise AssertionError("it drew")
        counts = rtsys.get_allocation_stats()
        assert counts.mi_alloc - counts.mi_free <= 1  # on any exception, numba loses the engine
    """)


def test_numpy_draws_for_a_method_that_is_withdrawn(run_cached):
    run_cached("""
        from xotwist._hosts.numpy.host import GENERATOR

        GENERATOR.variant_of = lambda method: None
        made = []
        declined.Xoshiro256 = lambda seed: made.append(seed) or xt.Xoshiro256(seed)
        assert_campaign_is_right()
        assert len(made) == 7 * 300
    """)


def test_a_numpy_that_fuses_gets_one_rounding(run_cached):
    run_cached("""
        from fractions import Fraction
        from xotwist._binding import lib
        from xotwist._hosts.numpy.host import GENERATOR

        class Fusing(np.random.Generator):
            def normal(self, loc, scale):
                return float(Fraction(scale) * Fraction(self.standard_normal()) + Fraction(loc))

            def uniform(self, low, high):
                return float(Fraction(high - low) * Fraction(self.random()) + Fraction(low))

        GENERATOR.check("poisson")  # which finds NumPy's own sampler
        GENERATOR.variant_of = lambda method: 0
        lib.xt_numpy.fuses = True
        declined.Xoshiro256 = None
        assert_campaign_is_right(Fusing)
    """)
