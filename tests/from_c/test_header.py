"""Extensions in C and C++, built against the installed xotwist.h."""

import os
import re
import shutil
import struct
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from extensions import DRAWS, HERE, build, in_python, manuals_code
from helpers import ROOT, assert_same_bits, odd_engine, run_python
from hypothesis import given
from hypothesis import strategies as st

import xotwist as xt
from xotwist._binding import lib

pytest.importorskip("setuptools")

LIMITED = [] if sysconfig.get_config_var("Py_GIL_DISABLED") else [("Py_LIMITED_API", "0x030B0000")]
INLINE = "standard_normal normal standard_exponential exponential generator_uniform integers"
WORDS = st.integers(0, 2**64 - 1)
INF, NAN = np.inf, np.nan


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    """It has two files, of which only one imports the table."""
    folder = tmp_path_factory.mktemp("probe")
    module = build(folder, "probe", [HERE / "probe.c", HERE / "draws.c"], define_macros=LIMITED)
    module.start()
    return module


def packed(parameters):
    layout = "".join("q" if type(each) is int else "d" for each in parameters)
    return struct.pack(layout, *parameters).ljust(16, b"\0")


@contextmanager
def borrowed(probe, engine):
    rng = probe.borrow(engine)
    try:
        yield rng
    finally:
        probe.release(engine)


def assert_draws_as(twin, probe, rng, name, parameters=(), count=3, singly=True):
    expected = in_python(twin, name, parameters, count)
    out = np.empty_like(expected)
    assert probe.draw(rng, name, packed(parameters), singly, out, count) == (0, None)
    assert_same_bits(out, expected)


def assert_every_draw(probe, cls, counts):
    engine, twin = odd_engine(cls), odd_engine(cls)
    for name, cases in DRAWS.items():
        for parameters in cases:
            for count, singly in counts:
                with borrowed(probe, engine) as rng:
                    assert_draws_as(twin, probe, rng, name, parameters, count, singly)
                assert engine == twin, (name, parameters)


def test_every_draw_goes_on_from_a_borrowed_engine(probe, cls):
    assert_every_draw(probe, cls, [(701, True), *((n, False) for n in (0, 1, 2, 37, 20_001))])


@pytest.mark.parametrize("name", INLINE.split())
def test_the_commonest_draws_are_mostly_inline(probe, name):
    if lib.xt_numpy.fuses and name in ("normal", "generator_uniform"):
        pytest.skip("this NumPy fuses")
    parameters, count = DRAWS[name][0], 100_000
    assert_draws_as(xt.Xoshiro256(1), probe, probe.seed(1), name, parameters, count)
    calls = probe.calls_of(probe.seed(1), name, packed(parameters), True, np.empty(count), count)
    assert calls < 0.03 * count


def test_the_tests_and_cython_know_every_function():
    folder = Path(xt.get_include())
    names = [
        set(re.findall(r"\bxotwist_(\w+)(?<!_)\(", path.read_text()))
        for path in (folder / "xotwist.h", folder.parent / "capi.pxd")
    ]
    expected = {"import", "seed", "stream", "borrow", "release", *DRAWS}
    assert names == [expected | {f"fill_{name}" for name in DRAWS}] * 2


@given(WORDS)
def test_a_seed_gives_its_engine(probe, seed):
    assert_draws_as(xt.Xoshiro256(seed), probe, probe.seed(seed), "next_u32", count=9)


@given(
    st.tuples(WORDS, st.text(st.characters(codec="utf-8", min_codepoint=1)), WORDS, WORDS),
    st.lists(st.tuples(st.sampled_from(list(DRAWS)), st.integers(0, 9), st.booleans()), min_size=1),
)
def test_a_stream_gives_its_trials_draws_in_any_order(probe, key, draws):
    twin, rng = xt.stream(*key), probe.stream(*key)
    for name, count, singly in draws:
        assert_draws_as(twin, probe, rng, name, DRAWS[name][0], count, singly)
    assert_draws_as(twin, probe, rng, "next_u32")


@given(st.integers(-(2**63), 2**62), st.integers(0, 40).flatmap(lambda n: st.integers(1, 2**n)))
def test_integers_of_any_span(probe, low, span):
    twin, rng = xt.Xoshiro256(span), probe.seed(span)
    assert_draws_as(twin, probe, rng, "integers", (low, low + span), count=51)
    assert_draws_as(twin, probe, rng, "next_u32")


REFUSED_BY_PYTHON = {
    "below": [(0,), (-1,), (2**32 + 1,)],
    "complex_gaussian": [(-1.0,), (NAN,)],
    "gamma": [(0.0, 1.0), (1.0, -1.0), (INF, 1.0)],
    "integers": [(3, 3), (3, -3), (0, -(2**63)), (2**63 - 2, -(2**63) + 2)],
    "generator_uniform": [(1.0, 0.0), (-1e308, 1e308), (NAN, 1.0)],
    "normal": [(0.0, -1.0), (0.0, -0.0)],
    "lognormal": [(0.0, -1.0)],
    "exponential": [(-1.0,)],
    "standard_gamma": [(-1.0,)],
    "generator_gamma": [(-1.0, 1.0), (1.0, -1.0)],
    "beta": [(0.0, 1.0), (1.0, -1.0)],
    "chisquare": [(0.0,)],
    "standard_t": [(0.0,)],
    "binomial": [(-1, 0.5), (5, 1.5), (5, -0.5), (2**50, NAN)],
    "poisson": [(-1.0,), (NAN,), (9.223372006484772e18,), (INF,)],
    "geometric": [(0.0,), (1.5,)],
}
# NumPy would draw with these.
BEYOND_OUR_LIMITS = {"normal": [(0.0, INF)], "exponential": [(NAN,)], "beta": [(1e-101, 1.0)]}


@pytest.mark.parametrize("singly", [True, False])
@pytest.mark.parametrize("cases", [REFUSED_BY_PYTHON, BEYOND_OUR_LIMITS], ids=["bad", "beyond"])
def test_a_bad_parameter_is_reported_and_draws_nothing(probe, cls, cases, singly):
    engine = odd_engine(cls)
    for name, parameters in ((key, each) for key in cases for each in cases[key]):
        if cases is REFUSED_BY_PYTHON:
            with pytest.raises((ValueError, OverflowError)):
                in_python(cls(1), name, parameters, 2)
        out = np.zeros_like(in_python(cls(1), name, DRAWS[name][0], 2))
        with (
            pytest.raises(ValueError, match=f"^{name.removeprefix('generator_')}: .* must"),
            borrowed(probe, engine) as rng,
        ):
            status, _ = probe.draw(rng, name, packed(parameters), singly, out, 2)
        if singly:
            assert (out == -1).all() if out.dtype == np.int64 else np.isnan(out).all()
        else:
            assert status == -1 and not out.any()
        assert engine == odd_engine(cls)


def test_the_first_error_stays_while_draws_go_on(probe):
    rng, out = probe.seed(1), np.empty(1)
    _, error = probe.draw(rng, "exponential", packed([-1.0]), True, out, 1)
    assert error == "exponential: scale must be finite and not negative"
    assert probe.draw(rng, "chisquare", packed([-1.0]), False, out, 1) == (-1, error)
    assert probe.draw(rng, "gaussian", packed([]), False, out, 1) == (0, error)
    assert out[0] == xt.Xoshiro256(1).gaussian()


def test_an_unseeded_engine_and_a_negative_count_are_reported(probe):
    out = np.empty(1)
    assert "never seeded" in probe.draw(probe.zeros(), "beta", packed([0.5, 0.5]), True, out, 1)[1]
    assert "negative" in probe.draw(probe.seed(1), "uniform", packed([]), False, out, -1)[1]


def test_python_may_draw_in_the_middle_of_a_loan(probe, cls):
    class Subclass(cls):
        pass

    engine, twin = Subclass(5), cls(5)
    with borrowed(probe, engine) as rng:
        assert_draws_as(twin, probe, rng, "next_u32")
        assert engine.next_u32() == twin.next_u32()
        with borrowed(probe, engine) as again:
            assert_draws_as(twin, probe, again, "uniform")
        assert_draws_as(twin, probe, rng, "next_u32")
    assert engine.next_u32() == twin.next_u32()


def test_other_threads_wait_for_the_release_and_cannot_make_it(probe, cls):
    engine, twin = cls(5), cls(5)
    with ThreadPoolExecutor(1) as pool:
        with borrowed(probe, engine) as rng:
            with pytest.raises(RuntimeError, match="has not borrowed"):
                pool.submit(probe.release, engine).result()
            later = pool.submit(engine.uniform)
            assert not wait([later], timeout=0.05).done
            assert_draws_as(twin, probe, rng, "uniform")
        assert later.result() == twin.uniform()


def test_a_release_keeps_an_exception_that_is_under_way(probe):
    engine = xt.Xoshiro256(1)
    probe.draw(probe.borrow(engine), "poisson", packed([-1.0]), True, np.empty(1), 1)
    with pytest.raises(KeyError):
        probe.release_after_key_error(engine)
    with pytest.raises(RuntimeError, match="has not borrowed"):
        probe.release(engine)


@pytest.mark.parametrize("other", [None, xt.MT19937, np.random.PCG64(1), np.random.default_rng(1)])
def test_only_our_engines_are_lent(probe, other):
    for function in (probe.borrow, probe.release):
        with pytest.raises(TypeError, match="expected a Xoshiro256 or an MT19937"):
            function(other)


def in_new_process(probe, code, *folders):
    start = f"import sys; sys.path[:0] = {[*map(str, folders), str(Path(probe.__file__).parent)]}"
    draw = """
        import array, probe, struct
        def draw(name):
            out = array.array("d", [0])
            error = probe.draw(probe.seed(1), name, struct.pack("dd", 2, 3), True, out, 1)[1]
            return error or out[0]
    """
    return run_python(f"\n        {start}{draw}{code}").stdout.splitlines()


def test_before_the_import_a_draw_is_right_or_reported(probe):
    code = """
        print(draw("uniform"), draw("gaussian"), "xotwist" in sys.modules, sep="\\n")
        import xotwist
        probe.borrow(engine := xotwist.MT19937(1))
        print(draw("gaussian"))
    """
    assert in_new_process(probe, code) == [
        str(xt.Xoshiro256(1).uniform()),
        "xotwist_import() must come before this draw",
        "False",
        str(xt.Xoshiro256(1).gaussian()),
    ]


def test_a_withdrawn_draw_is_reported(probe):
    code = """
        from xotwist._binding import native
        from xotwist._hosts.numpy.host import GENERATOR
        import numpy as np
        GENERATOR.functions["beta"] = np.random.Generator.f
        GENERATOR.functions["poisson"] = np.random.Generator.exponential
        GENERATOR.functions["exponential"] = np.random.Generator.rayleigh
        probe.start()
        print(*map(draw, ["beta", "poisson", "exponential", "normal"]), sep="\\n")
        print(native.is_fast(np.random.SeedSequence.generate_state))
    """
    complaint = "xotwist cannot match this NumPy's values; see `xotwist info`"
    assert in_new_process(probe, code) == [
        f"beta: {complaint}",
        f"poisson: {complaint}",
        f"exponential: {complaint}",
        str(np.random.Generator(xt.Xoshiro256(1)).normal(2, 3)),
        "False",  # the import patches nothing
    ]


def test_a_numpy_that_fuses_gets_one_rounding(probe):
    code = """
        from xotwist._binding import lib
        from xotwist._hosts.numpy.host import GENERATOR
        GENERATOR.check("poisson")  # which finds whether NumPy fuses
        GENERATOR.variant_of, lib.xt_numpy.fuses = lambda method: 0, True
        probe.start()
        for name in ("normal", "generator_uniform"):
            out = array.array("d", [0] * 200)
            probe.draw(probe.seed(1), name, struct.pack("dd", 0.25, 3.25), True, out, len(out))
            print(out.tolist())
    """
    normals = np.random.Generator(xt.Xoshiro256(1)).standard_normal(200)
    assert in_new_process(probe, code) == [
        str([float(Fraction(scale) * Fraction(x) + Fraction(0.25)) for x in values])
        for scale, values in ((3.25, normals), (3.0, xt.Xoshiro256(1).uniform(200)))
    ]


AN_OLDER_TABLE = """
from ctypes import *
_version, _name, _new = c_int(0), b"xotwist.h", pythonapi.PyCapsule_New
_new.restype = py_object
def _c_table(): return _new(byref(_version), _name, None)
"""


@pytest.mark.parametrize(
    ("package", "message"),
    [
        ("", "needs version 1 of xotwist's C interface, but .* has none: upgrade xotwist"),
        (AN_OLDER_TABLE, "has an older one: upgrade xotwist"),
        ("import xotwist_is_broken", "No module named 'xotwist_is_broken'"),
    ],
    ids=["no table", "older table", "broken"],
)
def test_an_unfit_xotwist_gives_an_import_error(probe, tmp_path, package, message):
    (tmp_path / "xotwist.py").write_text(package)
    code = """
        sys.modules.pop("xotwist", None)
        try:
            probe.start()
        except ImportError as error:
            print(error)
        print(draw("gaussian"))
    """
    complaint, error = in_new_process(probe, code, tmp_path)
    assert re.search(message, complaint) and "must come before" in error


STRICT = "-Wall -Wextra -pedantic -Wconversion -Wshadow -Werror -fPIC -c"
LOOSE_ARITHMETIC = "-O2 -ffast-math -ffp-contract=fast"


@pytest.mark.skipif(sys.platform == "win32", reason="the options are GCC's")
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_c99_and_cpp_have_no_warning_and_fast_math_changes_nothing(tmp_path, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    (tmp_path / "manual.c").write_text(manuals_code("c"))
    paths = ["-I", xt.get_include(), "-isystem", sysconfig.get_path("include")]
    for options, source in (
        ("-x c -std=c99", "manual.c"),
        ("-x c++ -std=c++11 -fno-exceptions", HERE / "draws.c"),
    ):
        flags = f"{options} {STRICT} {LOOSE_ARITHMETIC}".split()
        subprocess.run([compiler, *flags, *paths, source], cwd=tmp_path, check=True)
    mixed = build(tmp_path, "probe", [HERE / "probe.c"], extra_objects=["manual.o", "draws.o"])
    for cls in (xt.Xoshiro256, xt.MT19937):
        assert_every_draw(mixed, cls, [(101, True), (101, False)])


@pytest.mark.skipif(sys.platform != "linux", reason="it needs -fopenmp")
def test_the_example_gets_the_numbers_of_streams(tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "openmp", tmp_path / "openmp")
    options = {"cwd": folder, "env": os.environ | {"OMP_NUM_THREADS": "3"}, "text": True}
    subprocess.check_output([sys.executable, "setup.py", "build_ext", "--inplace"], **options)
    printed = subprocess.check_output([sys.executable, "run.py"], **options)
    assert "equal to xt.streams: True" in printed
