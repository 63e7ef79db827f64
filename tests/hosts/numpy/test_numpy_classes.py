"""What xotwist.random adds to NumPy, and its classes' seeds, states, copies and module."""

import copy
import pickle

import numpy as np
import pytest
from helpers import Foreign, assert_same_bits, fingerprint, leaks, odd_engine, outcome

import xotwist as xt
from xotwist import random
from xotwist._binding import native

ENGINES = [xt.Xoshiro256, xt.MT19937, np.random.PCG64, Foreign]  # the last is passed on

# Each method with its arguments, and its meaning in terms of NumPy's standard draws.
EXTENDED = {
    "uniform": ((1.5, 4), lambda g, **how: (1.5, 2.5, g.random(**how))),
    "normal": ((1.1, 3), lambda g, **how: (1.1, 3, g.standard_normal(**how))),
    "exponential": ((0.3,), lambda g, **how: (0, 0.3, g.standard_exponential(**how))),
    "gamma": ((2.5, 0.3), lambda g, **how: (0, 0.3, g.standard_gamma(2.5, **how))),
}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", EXTENDED)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_out_and_dtype(engine, backend, name, dtype):
    arguments, meaning = EXTENDED[name]
    ours, theirs = getattr(random.Generator(engine(1)), name), np.random.Generator(engine(1))

    def expected(**how):
        if dtype is np.float64:  # NumPy's plain call, however that rounds
            out = how.get("out")
            if out is None:
                return getattr(theirs, name)(*arguments, **how)
            out.ravel("K")[:] = getattr(theirs, name)(*arguments, out.size)
            return out
        shift, scale, standard = meaning(theirs, dtype=dtype, **how)
        return dtype(shift) + dtype(scale) * dtype(standard)

    assert fingerprint(ours(*arguments, dtype=dtype)) == fingerprint(float(expected()))
    assert_same_bits(ours(*arguments, 40_001, dtype=dtype), expected(size=40_001))
    for order in "C" if name == "gamma" else "CF":
        out = np.empty((3, 5), dtype, order)
        assert ours(*arguments, size=(3, 5), dtype=dtype, out=out) is out
        assert_same_bits(out, expected(out=np.empty_like(out)))
    broadcast = [np.full(5, argument) for argument in arguments]
    assert_same_bits(ours(*broadcast, dtype=dtype), expected(size=5))
    assert_same_bits(
        ours(*broadcast, dtype=dtype, out=np.empty((2, 5), dtype)), expected(size=(2, 5))
    )


@pytest.mark.parametrize("engine", [np.random.PCG64, Foreign])
@pytest.mark.parametrize("high", [101, np.full(3 * 10**6, 101)], ids=["scalar", "array"])
def test_a_float32_uniform_stays_below_high(engine, high):
    rounded = np.float32(100) + np.random.Generator(engine(1)).random(3 * 10**6, np.float32)
    assert (rounded == 101).any()
    values = random.Generator(engine(1)).uniform(100, high, rounded.size, dtype=np.float32)
    assert_same_bits(values, np.minimum(rounded, np.nextafter(np.float32(101), np.float32(0))))


def test_array_parameters_with_out_take_the_fast_path():
    means, out, before = np.arange(5000.0), np.empty(5000), native.passed_on()
    assert random.default_rng(1).normal(means, 1, out=out) is out
    assert native.passed_on() == before
    assert_same_bits(out, np.random.default_rng(1).normal(means, 1))


def test_bounds_beyond_64_bits():
    expected = random.default_rng(1).uniform(0, 10**30, 3)
    assert_same_bits(random.default_rng(1).uniform(0, 10**30, out=np.empty(3)), expected)


def test_a_parameter_may_be_the_output():
    means = np.arange(5.0)
    expected = random.default_rng(1).normal(means, 2)
    assert_same_bits(random.default_rng(1).normal(means, 2, out=means), expected)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("dtype", ["i8", "u1", "i4", "?"])
def test_integers_into_out(engine, dtype):
    ours, theirs = random.Generator(engine(1)), np.random.Generator(engine(1))
    for high, order in ((2, "C"), (2, "F"), ([1, 2, 2], "C")):
        out = np.empty((70, 3), dtype, order)
        assert ours.integers(0, high, dtype=dtype, out=out) is out
        assert np.array_equal(out.ravel("K"), theirs.integers(0, high, (70, 3), dtype).ravel())


def bad_outputs(dtype):
    read_only = np.empty(4, dtype)
    read_only.flags.writeable = False
    unaligned = np.empty(33, np.uint8)[1:].view(dtype)
    for out in (
        np.empty(8, dtype)[::2],
        read_only,
        unaligned,
        np.empty(4, np.dtype(dtype).newbyteorder()),
    ):
        yield {"out": out}
    yield {"out": np.empty(4, np.int16)}
    yield {"out": np.empty(4, dtype), "size": 5}
    yield {"size": 4, "dtype": np.complex128}


@pytest.mark.parametrize("name", [*EXTENDED, "integers", "standard_normal", "random"])
def test_bad_outputs_get_the_errors_of_numpys_random(name):
    generator = random.default_rng(xt.Xoshiro256(1))
    arguments = EXTENDED[name][0] if name in EXTENDED else (5,) if name == "integers" else ()
    ours = bad_outputs(np.int64 if name == "integers" else np.float64)
    for keywords, for_numpy in zip(ours, bad_outputs(np.float64), strict=True):
        expected = outcome(np.random.default_rng(1).random, **for_numpy)
        assert expected[0] in (TypeError, ValueError)
        assert outcome(getattr(generator, name), *arguments, **keywords) == expected
    assert generator.bit_generator == xt.Xoshiro256(1)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda g: g.normal(0, -1, out=np.empty(3)), ValueError),
        (lambda g: g.normal([0, 1], out=np.empty(3)), ValueError),
        (lambda g: g.normal(1e300, dtype="f4"), ValueError),
        (lambda g: g.gamma(1e300, dtype="f4"), ValueError),
        (lambda g: g.gamma(2, out=np.empty((2, 2), order="F")), ValueError),
        (lambda g: g.uniform(0, np.inf, out=np.empty(3)), OverflowError),
        (lambda g: g.exponential(out=[0.0]), TypeError),
        (lambda g: g.integers(5, 2, out=np.empty(3, np.int64)), ValueError),
        (lambda g: g.random(3, workers=0), ValueError),
    ],
)
def test_bad_parameters_of_the_additions(call, error):
    generator = random.default_rng(xt.Xoshiro256(1))
    with pytest.raises(error):
        call(generator)
    assert generator.bit_generator == xt.Xoshiro256(1)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_workers_change_nothing(engine, dtype, small_pieces):
    threaded, serial = random.Generator(engine(1)), random.Generator(engine(1))
    for name, arguments in (("random", ()), ("uniform", (1.1, 4))):
        for how in (
            lambda: {},
            lambda: {"size": 1001},
            lambda: {"out": np.empty((9, 7), dtype, "F")},
        ):
            values = getattr(threaded, name)(*arguments, dtype=dtype, workers=3, **how())
            expected = getattr(serial, name)(*arguments, dtype=dtype, **how())
            assert fingerprint(values) == fingerprint(expected)


@pytest.mark.parametrize(
    "seed", [0, 2**70, np.int8(3), True, [1, 2], [], np.arange(3), -1, 1.5, "1", [-1]], ids=repr
)
def test_default_rng_takes_what_numpy_takes(seed):
    expected = outcome(lambda: np.random.default_rng(seed).bit_generator.seed_seq.pool)
    assert outcome(lambda: random.default_rng(seed).bit_generator.seed_seq.pool) == expected


def test_default_rng_of_other_generators():
    assert random.default_rng().random() != random.default_rng().random()
    for engine in (xt.MT19937(1), np.random.PCG64(1)):
        assert random.default_rng(engine).bit_generator is engine
        assert random.default_rng(np.random.RandomState(engine)).bit_generator is engine
    for generator in (random.default_rng(1), np.random.default_rng(1)):
        assert random.default_rng(generator) is generator
    assert type(random.default_rng(1).spawn(1)[0]) is random.Generator


def test_legacy_seeds():
    assert random.RandomState([1]).rand() == 0.13436424411240122
    assert random.RandomState(1).rand() == 0.417022004702574
    assert random.RandomState().rand() != random.RandomState().rand()


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))])
def test_copies_keep_the_class_and_the_spare(copier, cls):
    legacy = random.RandomState(12345)
    legacy.randn()
    twin = copier(legacy)
    assert type(twin) is random.RandomState
    assert twin.randn() == legacy.randn() == 0.47894333805754824
    generator = random.Generator(odd_engine(cls))
    twin = copier(generator)
    assert type(twin) is random.Generator
    assert_same_bits(twin.integers(9, size=5), generator.integers(9, size=5))


@pytest.mark.parametrize("legacy", [True, False])
def test_states_move_to_and_from_numpy(legacy):
    ours, theirs = random.RandomState(1), np.random.RandomState(2)
    for source, target in ((ours, theirs), (theirs, ours)):
        source.randn(101)
        target.set_state(source.get_state(legacy))
        assert_same_bits(target.randn(100), source.randn(100))


KEY = list(range(624))


@pytest.mark.parametrize(
    "state",
    [
        *[("MT19937", key, 5) for key in (KEY, KEY[1:], [*KEY, 1], [2**32, *KEY[1:]], [-1] * 624)],
        ["MT19937", np.array(KEY), np.int8(5), 1, 0.5],
        ("MT19937", np.array(KEY, np.uint32), 5, 1, "x"),
        ("PCG64", np.array(KEY, np.uint32), 5, 0, 0.0),
        *[(), {}, 5, np.random.PCG64(1).state],
    ],
)
def test_unusual_states_fare_as_in_numpy(state):
    ours, theirs = random.RandomState(1), np.random.RandomState(1)
    expected = outcome(theirs.set_state, state)
    assert outcome(ours.set_state, state) == expected
    unchanged = np.random.RandomState(1)
    assert_same_bits(
        ours.randn(3), (unchanged if isinstance(expected[0], type) else theirs).randn(3)
    )


@pytest.mark.parametrize(("key", "pos"), [([0] * 624, 5), (KEY, -1), (KEY, 625)])
def test_dead_or_unsafe_states_are_refused(key, pos):
    legacy = random.RandomState(12345)
    legacy.randn()
    for words in (key, np.array(key, np.uint32)):
        with pytest.raises(ValueError):
            legacy.set_state(("MT19937", words, pos, 0, 0.0))
    assert legacy.randn() == 0.47894333805754824


def test_subclasses_see_their_overrides_called():
    for base in (random.RandomState, np.random.RandomState):
        overrides = {
            "random_sample": lambda *_, **__: 7,
            "randint": lambda *_, **__: np.array([65]),
        }
        fixed = type("Fixed", (base,), overrides)(1)
        assert (fixed.rand(2), fixed.random(), fixed.bytes(1)) == (7, 7, b"A")


def test_the_module_stands_in_for_numpys():
    assert random.__all__ == np.random.__all__
    for name in np.random.__all__:
        ours, theirs = getattr(random, name), getattr(np.random, name)
        is_numpys = isinstance(theirs, type) and name not in ("Generator", "RandomState")
        assert (ours is theirs) == is_numpys
    assert random.bit_generator is np.random.bit_generator
    theirs = np.random.RandomState(3)
    random.seed(3)
    assert (random.randn(), random.poisson(4)) == (theirs.randn(), theirs.poisson(4))
    assert_same_bits(random.ranf(3), theirs.rand(3))
    assert fingerprint(random.get_state()) == fingerprint(theirs.get_state())


@pytest.mark.large
def test_counts_past_two_to_the_31():
    generator, count = random.default_rng(xt.Xoshiro256(1)), 2**31 + 8
    end = np.random.Generator(xt.Xoshiro256(1).advance(2**28))
    assert generator.bytes(count)[2**31 :] == end.bytes(8)
    end.bit_generator.advance(2**28)
    assert_same_bits(
        generator.integers(256, size=count, dtype="u1")[2**31 :],
        end.integers(256, size=8, dtype="u1"),
    )


def test_calls_leak_nothing():
    generator, legacy, out, size = random.default_rng(1), random.RandomState(1), np.empty(3), [2, 3]
    calls = [
        lambda: generator.integers(2**63 + 5, dtype=np.uint64),
        lambda: generator.integers(np.int8(5), size=size, dtype="i4"),
        lambda: generator.normal(out=out),
        lambda: generator.normal(out, size=3),
        lambda: generator.bytes(3),
        lambda: generator.shuffle(size),
        lambda: (legacy.rand(2, 3), legacy.randn(51), legacy.randint(5)),
        lambda: xt.stream(1, "é", 2, 3).complex_gaussian(),
        lambda: xt.MT19937(1).fill_bytes(bytearray(3)),
    ]
    watched = [generator, legacy, out, size, xt.Xoshiro256, np.dtype("i4"), np.dtype("u8")]
    assert leaks(lambda: [call() for call in calls * 10_000], watched) < 3000
