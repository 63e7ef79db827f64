"""No call needs over 32 KB of C stack, CPython's and the binding's frames included."""

import ctypes
import functools
import shutil
import subprocess
import sys

import numpy as np
import pytest
from distribution_cases import CASES, fast_cases
from helpers import DRAWS, IS_SANITIZED, TESTS, each, run_python

import xotwist as xt
from xotwist._binding import native

LIMIT = 32 * 1024
SIZES = (None, 10, 10_000)
BIT_GENERATORS = (np.random.PCG64, np.random.MT19937, xt.Xoshiro256)

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or IS_SANITIZED,
    reason="needs POSIX, and frames that no sanitizer has widened",
)
each_class = pytest.mark.parametrize("kind", ["Generator", "RandomState"])


@pytest.fixture(scope="module")
def stack_needed(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler named cc")
    path = tmp_path_factory.mktemp("stack") / "stack.so"
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", TESTS / "c" / "stack.c", "-o", path], check=True
    )
    pointer = ctypes.POINTER(ctypes.py_object)
    prototype = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p, ctypes.py_object, pointer)
    measure = prototype(("measure", ctypes.PyDLL(str(path))))

    def stack_needed(call):
        result = ctypes.py_object()
        needed = measure(ctypes.pythonapi.PyObject_CallNoArgs, call, result)
        ctypes.pythonapi.Py_DecRef(result)
        return needed

    return stack_needed


@pytest.fixture
def assert_fits(stack_needed):
    def assert_fits(method, *arguments, **keywords):
        call = functools.partial(method, *arguments, **keywords)
        call()  # the first call of a method runs its self-check, and may import
        before = native.passed_on()
        needed = stack_needed(call)
        assert native.passed_on() == before, f"{method.__name__} was passed on"
        assert needed <= LIMIT, f"{method.__name__} needs {needed} bytes"

    return assert_fits


def generators(kind):
    return [getattr(xt.random, kind)(bit_generator(1)) for bit_generator in BIT_GENERATORS]


def test_the_gauge_sees_a_deep_call(stack_needed):
    def nested(depth):
        return depth and list(map(nested, [depth - 1]))

    assert stack_needed(lambda: nested(0)) < LIMIT < stack_needed(lambda: nested(200))


@each_class
@pytest.mark.parametrize("name", CASES)
def test_numpys_distributions(assert_fits, kind, name):
    for generator in generators(kind):
        method = getattr(generator, name)
        for parameters in fast_cases(kind, name):
            for size in SIZES:
                assert_fits(method, *parameters, size=size)
            if parameters:
                assert_fits(method, *(np.full(4000, value) for value in parameters))
                assert_fits(method, *(np.full(600, value)[::2] for value in parameters))


@pytest.mark.parametrize("name", CASES)
def test_numpys_distributions_in_threads(assert_fits, small_pieces, name):
    for generator in generators("Generator"):
        for parameters in CASES[name]:
            assert_fits(getattr(generator, name), *parameters, size=20_000, workers=2)


@pytest.mark.parametrize("name", ["normal", "exponential", "gamma", "uniform"])
def test_float32(assert_fits, name):
    for generator in generators("Generator"):
        for first in (0.5, np.full(4000, 0.5)):
            assert_fits(getattr(generator, name), first, size=4000, dtype="f4")


@each_class
@pytest.mark.parametrize("size", SIZES)
def test_numpys_other_methods(assert_fits, kind, size):
    count = size or 1
    for generator in generators(kind):
        integers = generator.integers if kind == "Generator" else generator.randint
        for dtype, high in [(bool, 2), ("u1", 99), ("u2", 999), ("u4", 99), ("i8", 10**12)]:
            assert_fits(integers, 0, high, size, dtype)
            assert_fits(integers, 0, np.full(count, high), None, dtype)
        for replace in (True, False):
            assert_fits(generator.choice, 10**6, size, replace)
            assert_fits(generator.choice, 20_000, size, replace)
            assert_fits(generator.choice, 20_000, size, replace, np.full(20_000, 1 / 20_000))
        assert_fits(generator.bytes, count)
        assert_fits(generator.permutation, count + 1)
        assert_fits(generator.shuffle, np.arange(count + 1))
        assert_fits(generator.shuffle, list(range(count + 1)))
        assert_fits(generator.dirichlet, [0.3, 1, 2.5], size)
        assert_fits(generator.dirichlet, [0.01, 0.02], size)
        assert_fits(generator.multinomial, 1000, [0.01, 0.3, 0.69], size)
        if kind == "RandomState":
            for method in (generator.rand, generator.randn, generator.tomaxint):
                assert_fits(method, count)
            continue
        for axis in (0, 1):
            assert_fits(generator.permuted, np.zeros((count + 1, 5)), axis=axis)
        for method in ("marginals", "count"):
            assert_fits(generator.multivariate_hypergeometric, [50, 30, 20], 40, size, method)


@each(DRAWS)
def test_the_engines_draws(assert_fits, small_pieces, backend, cls, draw):
    method = getattr(cls(1), draw.method)
    for size in SIZES:
        assert_fits(method, size=size, **draw.arguments)
    assert_fits(method, size=20_000, workers=2, **draw.arguments)


def test_the_engines_other_methods(assert_fits, small_pieces, cls):
    engine = cls(1)
    assert_fits(engine.shuffle, np.arange(10_000))
    assert_fits(engine.shuffle, list(range(10_000)))
    # Far enough for the Twister to jump, and not just twist.
    assert_fits(engine.fill_bytes, bytearray(3 * 10**7), workers=2)


@each(DRAWS)
def test_streams(assert_fits, small_pieces, draw):
    trials = xt.streams(1, "stack", 0, range(4))
    assert_fits(getattr(trials, draw.method), size=4000, workers=2, **draw.arguments)
    assert_fits(trials.shuffle, np.zeros((4, 4000), np.int64), workers=2)


def test_the_standard_librarys_bulk_methods(assert_fits):
    generator = xt.stdlib.Random(1)
    assert_fits(generator.shuffle, list(range(10_000)))
    assert_fits(generator.randbytes, 10_000)
    assert_fits(generator.choices, range(100), range(100), k=10_000)
    for population in (10_000, 10**9):
        assert_fits(generator.sample, range(population), 5000)


def test_a_draw_deep_in_a_thread_with_the_smallest_stack():
    code = """
        import sys
        import threading
        import numpy as np
        import xotwist as xt

        def draw(depth):
            if depth:
                return list(map(draw, [depth - 1]))[0]
            return generator.normal(np.zeros(5000)), generator.standard_cauchy(5000)

        generator = xt.random.RandomState(1)
        draw(0)
        threading.stack_size(128 * 1024)
        thread = threading.Thread(target=lambda: print(len(draw(int(sys.argv[1]))[0])))
        thread.start()
        thread.join()
    """
    depth = 70 if sys.version_info < (3, 14) else 30  # it raises RecursionError from about 60
    assert run_python(code, depth).stdout == "5000\n"
