"""Tables and comparisons that several test modules share."""

import copy
import ctypes
import functools
import gc
import inspect
import json
import multiprocessing
import operator
import os
import subprocess
import sys
import textwrap
import traceback
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest
import reference

import xotwist as xt
from xotwist._binding import native

TESTS = Path(__file__).parent
ROOT = TESTS.parent
VECTORS = TESTS / "vectors"

ONES = [1, 0x4FC71C71C71C71C7, 0, 0]  # a xoshiro state whose next word is 2**64 - 1
ZERO = [1, 0, 0, 0]  # and one whose next word is 0

# Those on which the fast paths run.
BIT_GENERATORS = [
    np.random.MT19937,
    np.random.PCG64DXSM,
    np.random.SFC64,
    np.random.Philox,
    xt.MT19937,
    xt.Xoshiro256,
    np.random.PCG64,
]

# Not those that joblib adds as it is imported.
START_METHODS = [
    method for method in multiprocessing.get_all_start_methods() if not method.startswith("loky")
]

IS_SANITIZED = sys.platform != "win32" and hasattr(ctypes.CDLL(None), "__asan_init")

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX processes")


class Foreign(np.random.BitGenerator):
    """SFC64 behind callbacks that xotwist does not know, as from another library."""

    def __init__(self, seed=None):
        super().__init__(seed)
        self._inner = np.random.SFC64(seed)
        numpys = self._inner.ctypes
        self._next_word = type(numpys.next_uint64)(numpys.next_uint64.__call__)
        ours, inner = (
            (ctypes.c_void_p * 5).from_address(native.callbacks_address(each.capsule))
            for each in (self, self._inner)
        )
        ours[:] = [inner[0], ctypes.cast(self._next_word, ctypes.c_void_p), *inner[2:]]

    @property
    def state(self):
        return self._inner.state

    @state.setter
    def state(self, state):
        self._inner.state = state


class Draw(NamedTuple):
    method: str
    dtype: Any
    arguments: dict
    model: Any  # draws one value from a reference engine
    tolerance: float = 0.0  # the model uses the platform's libm

    def __call__(self, engine, size=None, **keywords):
        return getattr(engine, self.method)(size=size, **self.arguments, **keywords)


DRAWS = {
    "u32": Draw("next_u32", np.uint32, {}, lambda m: m.next_u32()),
    "u64": Draw("next_u64", np.uint64, {}, lambda m: m.next_u64()),
    "uniform": Draw("uniform", np.float64, {}, lambda m: m.uniform()),
    "uniform32": Draw("uniform", np.float32, {"dtype": "float32"}, lambda m: m.uniform32()),
    "bit": Draw("bit", np.int64, {}, lambda m: m.bit()),
    "below": Draw("below", np.int64, {"n": 1000}, lambda m: m.below(1000)),
    "phase": Draw("phase", np.float64, {}, lambda m: m.phase()),
    "gaussian": Draw("gaussian", np.float64, {}, lambda m: m.gaussian(), 2e-15),
    "complex": Draw(
        "complex_gaussian",
        np.complex128,
        {"variance": 0.3},
        lambda m: m.complex_gaussian(0.3),
        2e-15,
    ),
    "gamma_small": Draw("gamma", np.float64, {"shape": 0.3}, lambda m: m.gamma(0.3), 1e-11),
    "gamma_one": Draw("gamma", np.float64, {"shape": 1.0}, lambda m: m.gamma(1.0), 1e-11),
    "gamma_large": Draw(
        "gamma", np.float64, {"shape": 7.5, "scale": 2.0}, lambda m: 2 * m.gamma(7.5), 1e-12
    ),
}
FIXED_WIDTH = {name: draw for name, draw in DRAWS.items() if draw.method != "gamma"}


def each(draws):
    return pytest.mark.parametrize("draw", draws.values(), ids=draws)


def model_of(cls, seed):
    return getattr(reference, cls.__name__)(seed)


def state_of(engine):
    """The exact state, in the form of the models' state()."""
    state = engine.state
    if state["bit_generator"] == "MT19937":
        return state["state"]["key"].tolist(), state["state"]["pos"]
    return state["state"]["s"].tolist(), state["uinteger"] if state["has_uint32"] else None


def odd_engine(cls, seed=11):
    """An engine after one 32-bit draw: a half word waits, or its place in the block is odd."""
    engine = cls(seed)
    engine.next_u32()
    return engine


def twister_giving(words):
    """An MT19937 whose next outputs are these words."""
    key = np.arange(1, 625, dtype=np.uint32)
    for i, word in enumerate(words):
        for shift, mask in ((-18, 2**32 - 1), (15, 0xEFC60000), (7, 0x9D2C5680), (-11, 2**32 - 1)):
            original = word
            for _ in range(5):
                original = word ^ (original << shift if shift > 0 else original >> -shift) & mask
            word = original
        key[i] = word
    return xt.MT19937.from_state(key, pos=0)


def assert_same_bits(actual, expected):
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if actual.tobytes() != expected.tobytes():
        np.testing.assert_array_equal(actual, expected)
        raise AssertionError("equal values with different bits")


def vectors(name):
    return json.loads((VECTORS / f"{name}.json").read_text(encoding="utf-8"))


def parse(value):
    """Vectors hold doubles in hexadecimal, 64-bit words as strings, complex numbers as pairs."""
    if isinstance(value, list):
        return complex(*map(parse, value))
    return float.fromhex(value) if isinstance(value, str) and "p" in value else int(value)


def assert_matches(fill, recorded, tolerance=0.0):
    """Check `fill(count)` against a vector's first values and its later ones."""
    expected = dict(enumerate(recorded["first"]))
    expected |= {int(index): value for index, value in recorded.get("at", {}).items()}
    values = np.asarray(fill(max(expected) + 1))
    for index, text in expected.items():
        actual, value = values[index].item(), parse(text)
        for part, wanted in ((actual.real, value.real), (actual.imag, value.imag)):
            assert abs(part - wanted) <= tolerance * abs(wanted), index


def run_python(code, *arguments, check=True, **options):
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert not check or result.returncode == 0, result.stdout[-3000:] + result.stderr[-6000:]
    return result


def is_a_slip(error):
    """Whether the test itself is at fault. Both sides of a comparison would then fail alike."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_in_tests = Path(frame.f_code.co_filename).is_relative_to(TESTS)
    is_of_a_name = isinstance(error, AttributeError | ImportError | AssertionError)
    return isinstance(error, NameError) or (is_in_tests and is_of_a_name)


def outcome(function, *arguments, **keywords):
    """What a call returns, raises and warns of, in a form that compares types and bits too."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = fingerprint(function(*arguments, **keywords))
        except Exception as error:
            if is_a_slip(error):
                raise
            result = type(error)
    return result, [warning.category for warning in caught]


def fingerprint(value):
    if isinstance(value, np.ndarray):
        content = value.tolist() if value.dtype.hasobject else value.tobytes()
        if value.dtype.char in "gG":  # on x86-64 a long double has bytes that nothing sets
            content = [*map(repr, value.flat)]
        return type(value), value.dtype.str, value.dtype.char, value.shape, value.strides, content
    if isinstance(value, list | tuple):
        return type(value), [fingerprint(item) for item in value]
    if isinstance(value, dict):
        return {key: fingerprint(item) for key, item in value.items()}
    return type(value), value if isinstance(value, int) else repr(value)


@functools.cache
def signature_of(kind, name):
    return inspect.signature(getattr(getattr(xt.random, kind), name))


class Pair:
    """Our Generator or RandomState and NumPy's, each on its own bit generator from `make`."""

    def __init__(self, kind, make, odd=False):
        self.kind = kind
        self.ours, self.theirs = getattr(xt.random, kind)(make()), getattr(np.random, kind)(make())
        # Then a half word waits, or the place in the block is odd; and RandomState has a spare.
        for generator in (self.ours, self.theirs) * odd:
            getattr(np.random, kind).bytes(generator, 4)
            getattr(np.random, kind).standard_normal(generator)

    def assert_same_state(self):
        ours, theirs = (
            fingerprint(g.get_state(False) if self.kind == "RandomState" else g.bit_generator.state)
            for g in (self.ours, self.theirs)
        )
        assert ours == theirs

    def alike(self, name, *arguments, **keywords):
        """Compare what a call returns, raises and warns of, and what it leaves behind.

        The arguments must fit the signature, since a misspelt keyword fails alike on both sides.
        """
        signature_of(self.kind, name).bind(None, *arguments, **keywords)
        return self.alike_in_any_form(name, *arguments, **keywords)

    def alike_in_any_form(self, name, *arguments, **keywords):
        results = []
        for generator in (self.ours, self.theirs):
            own = copy.deepcopy(arguments) if name == "shuffle" else arguments
            way = operator.call if generator is self.ours else native.call_host_only
            result = outcome(way, getattr(generator, name), *own, **keywords)
            results.append((result, fingerprint(own) if name == "shuffle" else None))
        same = results[0] == results[1]  # pytest would take minutes to show the difference
        assert same, (name, arguments, keywords, repr(results[0])[:300], repr(results[1])[:300])
        self.assert_same_state()
        return results[0][0][0]

    def fast(self, name, *arguments, **keywords):
        """As `alike`, for a call that must succeed without any help from NumPy's method."""
        assert native.is_fast(getattr(self.ours, name))
        before = native.passed_on()
        result = self.alike_in_any_form(name, *arguments, **keywords)
        assert not isinstance(result, type), (name, arguments, keywords, result)
        assert native.passed_on() == before, f"{name}{arguments} {keywords} was passed on"


def leaks(work, watched):
    """The largest change that `work` makes to the blocks in use or an object's references."""
    mortal = [item for item in (None, *watched) if sys.getrefcount(item) < 2**29]

    def census():
        gc.collect()
        return [sys.getallocatedblocks(), *map(sys.getrefcount, mortal)]

    before = census()
    work()
    after = census()
    return max(
        after[0] - before[0], *(abs(a - b) for a, b in zip(after[1:], before[1:], strict=True))
    )
