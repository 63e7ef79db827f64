"""A row of any draw equals its trial run alone, whatever came between."""

import io
import pickle

import numpy as np
import pytest
from distribution_cases import CASES
from helpers import assert_same_bits, run_python
from hypothesis import given, settings
from hypothesis import strategies as st

import xotwist as xt
from xotwist._binding import native
from xotwist._binding.methods import family

FLOAT32 = {"dtype": "f4"}
# The method, its sets of parameters, and its options.
GENERATORS = [
    *((name, sets, {}) for name, sets in CASES.items()),
    *((name, [()], FLOAT32) for name in ("random", "standard_normal", "standard_exponential")),
    ("standard_exponential", [()], {"method": "inv"}),
    ("standard_gamma", CASES["standard_gamma"], FLOAT32),
    ("gamma", CASES["gamma"], FLOAT32),
    ("normal", [(0, 1), (1.3, 3.1)], FLOAT32),
    ("uniform", [(0, 1), (1.3, 3.1)], FLOAT32),
    ("integers", [(0, 1), (-5, 1000), (0, 2**32), (0, 3 << 30), (-(2**62), 2**62 + 5)], {}),
    ("integers", [(7,), (1,), (2**40,)], {"endpoint": True}),
    *(("integers", [(0, 1), (3, 100), (0, 128)], {"dtype": t}) for t in ("u1", "i2", "u4")),
    ("integers", [(0, 1), (0, 2)], {"dtype": bool}),
]
ENGINES = [
    *((name, [()], {}) for name in ("next_u32", "next_u64", "bit", "uniform", "gaussian", "phase")),
    *((name, [()], FLOAT32) for name in ("uniform", "gaussian", "phase")),
    ("gamma", [(1e-3, 1), (0.3, 2), (1, 0), (1.1, 1), (7.5, 3.1)], {}),
    ("below", [(1,), (7,), (2**32,)], {}),
    *(("complex_gaussian", [(0,), (0.3,), (7,)], {"dtype": t}) for t in ("c8", "c16")),
]


def draw(source, is_numpys, name, parameters, **options):
    if is_numpys:
        is_streams = isinstance(source, xt.Streams)
        source = source.generator() if is_streams else xt.random.Generator(source)
    if name == "complex_gaussian":
        return source.complex_gaussian(variance=parameters[0], **options)
    return getattr(source, name)(*parameters, **options)


def through_a_file(trials):
    xt.save(file := io.StringIO(), {"shards": [trials]})
    return xt.load(io.StringIO(file.getvalue()))["shards"][0]


def test_every_draw_is_listed():
    assert {m.name for m in family("trials_generator")} == {name for name, *_ in GENERATORS}
    assert {m.name for m in family("streams") if m.dtype} == {name for name, *_ in ENGINES}


@pytest.mark.parametrize(
    ("is_numpys", "name", "sets", "options"),
    [(True, *row) for row in GENERATORS] + [(False, *row) for row in ENGINES],
    ids=lambda value: value if isinstance(value, str) else "",
)
@settings(max_examples=12)
@given(data=st.data(), seed=st.integers(0, 2**64 - 1))
def test_a_row_equals_its_trial_alone(is_numpys, name, sets, options, small_pieces, data, seed):
    count = data.draw(st.sampled_from([1, 5, 300]))
    trials = xt.streams(seed, "test", 1, range(count))
    engines = {trial: xt.stream(seed, "test", 1, trial) for trial in range(count)}
    choices = np.random.default_rng(seed)
    for size in (None, data.draw(st.sampled_from([(), 0, 2, 3, (2, 2), 9, 600])), None):
        where = data.draw(
            st.sampled_from([..., slice(None, None, -2), choices.random(count) < 0.9])
        )
        part = data.draw(st.sampled_from([xt.Streams.copy, through_a_file]))(trials[where])
        rows = [sets[i] for i in choices.integers(len(sets), size=len(part))]
        if not rows or data.draw(st.booleans()):
            rows = [parameters := data.draw(st.sampled_from(sets))] * len(part)
        else:
            parameters = [np.array(column) for column in zip(*rows, strict=True)]
        workers, passed_on = data.draw(st.sampled_from([None, 1, 3])), native.passed_on()
        values = draw(part, is_numpys, name, parameters, size=size, workers=workers, **options)
        assert native.passed_on() == passed_on
        assert len(values) == len(part)
        for value, trial, row in zip(values, part.trials.tolist(), rows, strict=True):
            alone = draw(
                engines[trial], is_numpys, name, row, size=size or ((), 0)[size == 0], **options
            )
            assert_same_bits(value, alone)
        trials[where] = part
        if data.draw(st.booleans()):  # then a half word waits
            assert trials.next_u32().tolist() == [each.next_u32() for each in engines.values()]
    assert [trials[i] for i in range(count)] == list(engines.values())


def engines_of(trials):
    return [np.random.Generator(trials[i]) for i in range(len(trials))]


def test_many_trials_reach_the_rare_branches():
    trials = xt.streams(1, "rare", 0, range(6000))
    numpys, rates = engines_of(trials), np.linspace(0, 40, 6000)
    for _ in range(3):
        assert_same_bits(
            trials.generator().standard_normal(), [g.standard_normal() for g in numpys]
        )
        expected = [g.poisson(rate) for g, rate in zip(numpys, rates, strict=True)]
        assert_same_bits(trials.generator().poisson(rates), expected)


def test_rows_longer_than_a_piece():
    trials = xt.streams(1, "long", 0, range(3))
    numpys, highs = engines_of(trials), [2, 100, 200]
    expected = [g.integers(n, size=300_001, dtype="u1") for g, n in zip(numpys, highs, strict=True)]
    assert_same_bits(trials.generator().integers(highs, size=300_001, dtype="u1"), expected)


@pytest.mark.parametrize(
    ("name", "parameters", "options"),
    [
        ("normal", ([0, 1, np.nan], [1, np.inf, 1]), {}),
        ("weibull", ([0, 1, 2],), {"size": 2}),
        ("zipf", ([1.0005, 2, 3],), {}),
        ("integers", ([0, 1, 2], 2**64), {"dtype": "u8", "size": 2}),
        ("poisson", (np.ma.masked_array([1, 2, 3]),), {}),
    ],
)
def test_unusual_parameters_are_drawn_as_numpy_does(name, parameters, options):
    trials = xt.streams(1, "odd", 0, range(3))
    numpys = engines_of(trials)
    rows = [[each[i] if np.ndim(each) else each for each in parameters] for i in range(3)]
    expected = [getattr(g, name)(*row, **options) for g, row in zip(numpys, rows, strict=True)]
    assert_same_bits(getattr(trials.generator(), name)(*parameters, **options), expected)
    assert [trials[i] for i in range(3)] == [g.bit_generator for g in numpys]


@pytest.mark.parametrize("name", [name for name, sets in CASES.items() if sets[0]])
def test_every_draw_can_go_row_by_row(name):
    rows = [CASES[name][0], CASES[name][-1]]
    trials = xt.streams(1, "odd", 0, range(2))
    expected = [getattr(g, name)(*row) for g, row in zip(engines_of(trials), rows, strict=True)]
    columns, passed_on = map(np.ma.masked_array, zip(*rows, strict=True)), native.passed_on()
    assert_same_bits(getattr(trials.generator(), name)(*columns), expected)
    assert native.passed_on() > passed_on


def test_out_may_have_any_layout_and_be_a_parameter():
    trials = xt.streams(1, "out", 0, range(3))
    expected = trials.copy().generator().normal([1, 2, 3], 2, size=(2, 2))
    out = np.empty((3, 2, 2), order="F")
    assert trials.copy().generator().normal([1, 2, 3], 2, out=out) is out
    assert np.array_equal(out, expected)
    means = np.array([1.0, 2, 3])
    assert_same_bits(trials.generator().normal(means, 2, out=means), expected[:, 0, 0])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda s: s.generator().poisson([1, 2, -1]), ValueError, "lam"),
        (lambda s: s.generator().poisson([1, 2]), ValueError, "one for each of 3 trials"),
        (lambda s: s.generator().poisson([1]), ValueError, "one for each of 3 trials"),
        (lambda s: s.generator().poisson(np.ones((3, 2))), ValueError, r"shape \(3, 2\)"),
        (lambda s: s.generator().integers([1, 2, 3], 3), ValueError, "low"),
        (lambda s: s.generator().gamma(), TypeError, "shape"),
        (lambda s: s.generator().random(-1), ValueError, "size"),
        (lambda s: s.generator().random(out=np.empty(4)), ValueError, "shape"),
        (lambda s: s.generator().random(workers=0), ValueError, "workers"),
        (lambda s: s.gamma([1, 2, 0]), ValueError, "shape must be finite and above 0"),
        (lambda s: s.below([1, 2]), ValueError, "one for each of 3 trials"),
        (lambda s: s.below([1, 2, 2.5]), TypeError, "n must be an integer"),
        (lambda s: s.complex_gaussian(variance=[1, 2, np.nan]), ValueError, "variance"),
        (lambda s: s.complex_gaussian(dtype="f4"), TypeError, "complex128 or complex64"),
    ],
)
def test_an_error_moves_no_row(call, error, words):
    trials = xt.streams(1, "bad", 0, range(3))
    with pytest.raises(error, match=words):
        call(trials)
    assert trials == xt.streams(1, "bad", 0, range(3))


def test_when_no_trial_is_left():
    trials = xt.streams(1, "", 0, range(3))[np.zeros(3, bool)]
    counts = trials.generator().poisson(np.empty(0), size=2)
    assert (counts.shape, counts.dtype) == ((0, 2), np.int64)
    assert trials.gamma(np.empty(0)).shape == trials.below([]).shape == (0,)


def test_a_pickled_generator_stays_on_its_streams():
    trials = xt.streams(1, "", 0, range(3))
    copied, generator = pickle.loads(pickle.dumps((trials, trials.generator())))
    assert_same_bits(generator.gumbel(), trials.generator().gumbel())
    assert generator.streams is copied and copied == trials


def test_a_withdrawn_method_is_numpys_for_the_trials_too():
    run_python("""
        import numpy as np, xotwist as xt
        from xotwist._binding import native
        from xotwist._hosts.numpy.host import GENERATOR
        GENERATOR._verdicts["wald"] = None
        expected = [np.random.Generator(xt.stream(1, "", 0, i)).wald(1, 2) for i in range(3)]
        assert xt.streams(1, "", 0, range(3)).generator().wald(1, 2).tolist() == expected
        assert native.passed_on()
    """)


def test_an_engines_generator_draws_from_that_very_engine(cls):
    engine, twin = cls(1), cls(1)
    rng = engine.generator()
    assert type(rng) is xt.random.Generator and rng.bit_generator is engine
    assert_same_bits(rng.poisson(3.5, 9), np.random.Generator(twin).poisson(3.5, 9))
    assert engine == twin
