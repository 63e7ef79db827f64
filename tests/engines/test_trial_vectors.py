"""A row of choice, multinomial or dirichlet equals its trial run alone through NumPy's own code."""

import signal

import numpy as np
import pytest
from helpers import assert_same_bits, leaks, run_python
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import xotwist as xt
from xotwist._binding import native


class Each:
    """Marks an argument that has a row for each trial."""

    def __init__(self, rows):
        self.rows = rows


def new_trials(count, seed=1):
    trials = xt.streams(seed, "vectors", 0, range(10, 10 + count))
    trials.next_u32()  # so that a half waits
    return trials


def assert_as_alone(trials, name, *, is_fast=True, workers=None, **arguments):
    engines = [trials[i] for i in range(len(trials))]
    passed_on = native.passed_on()
    whole = {key: getattr(value, "rows", value) for key, value in arguments.items()}
    values = getattr(trials.generator(), name)(**whole, workers=workers)
    assert (native.passed_on() == passed_on) == is_fast
    assert len(values) == len(engines)
    for i, engine in enumerate(engines):
        own = {key: each.rows[i] for key, each in arguments.items() if type(each) is Each}
        draw = getattr(np.random.Generator(engine), name)
        assert_same_bits(values[i], native.call_host_only(lambda: draw(**arguments | own)))  # noqa: B023
        assert trials[i] == engine
    return values


def chances(rng, count, width):
    """Rows that are even or lopsided, with zeros of either sign and subnormal numbers."""
    p = rng.random((count, width)) ** rng.choice([1, 30], (count, 1))
    p[rng.random(p.shape) < 0.2] = rng.choice([0.0, -0.0, 1e-320])
    p[np.arange(count), rng.integers(width, size=count)] += 0.01
    return p / p.sum(axis=1, keepdims=True)


WIDTHS = st.integers(1, 19) | st.sampled_from([33, 70, 300])


@pytest.mark.parametrize("name", ["choice", "distinct", "multinomial", "dirichlet"])
@settings(max_examples=60, phases=[Phase.generate])
@given(data=st.data(), seed=st.integers(0, 2**64 - 1), width=WIDTHS)
def test_a_row_equals_its_trial_alone(name, small_pieces, data, seed, width):
    def one_of(*options):
        return data.draw(st.sampled_from(options))

    def vector(rows):
        return one_of(rows[0], rows[0].tolist(), Each(rows), Each(np.asfortranarray(rows)))

    count, size = one_of(
        *((count, size) for count in (1, 7) for size in (None, (), 1, 3, (2, 3), 20, 600)),
        *((300, size) for size in (None, None, 2, 5)),
    )
    rng = np.random.default_rng(seed)
    p = chances(rng, count, width)
    a = one_of(width, range(5, 5 - 3 * width, -3), rng.random(width), rng.random((width, 2)))
    if size == () and np.ndim(a) == 2:  # on which NumPy 2.0 fails
        a = width
    if name == "choice":
        arguments = {"a": a, "p": one_of(None, vector(p), vector(p.astype("f4")))}
    elif name == "distinct":
        name, size = "choice", one_of(None, int((p > 0).sum(axis=1).min()))
        arguments = {"a": a, "p": one_of(None, vector(p)), "replace": False}
        arguments["shuffle"] = one_of(True, False)
    elif name == "multinomial":
        n = rng.choice([0, 1, 20, 1000, 10**12], count)
        arguments = {"n": one_of(n[0], int(n[0]), Each(n)), "pvals": vector(p)}
    else:
        alpha = (p + 0.0).round(3) * 0.1 + one_of(0, 0.01, 0.95)
        alpha[:, 0] += 1e-3
        arguments = {"alpha": vector(alpha * rng.choice([0.3, 1, 30], (count, 1)))}
    trials = new_trials(count, seed)
    assert_as_alone(trials, name, size=size, workers=one_of(None, 1, 3), **arguments)


@pytest.mark.parametrize("width", [2, 3, 8, 9, 10, 17, 18, 41])
@pytest.mark.parametrize("total", [1, 1 - 1e-8, 1 + 1e-8])
def test_a_running_sum_next_to_the_uniform(width, total):
    trials, rng = new_trials(400), np.random.default_rng(width)
    border = trials.copy().uniform()[:, np.newaxis]
    border += rng.integers(-3, 4, (400, 1)) * np.spacing(border)
    p = rng.random((400, width))
    before = np.arange(width) < rng.integers(1, width, (400, 1))
    p = sum(
        share * p * side / (p * side).sum(axis=1, keepdims=True)
        for share, side in ((border, before), (1 - border, ~before))
    )
    picks = assert_as_alone(trials.copy(), "choice", a=width, p=Each(total * p))
    assert set(picks - before.sum(axis=1)) == {-1, 0}
    assert_as_alone(trials, "choice", a=width, p=Each(total * p), size=5)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("choice", {"a": 3, "p": Each(np.array([[0.5, 0.2, 0.3]] * 3)), "size": 300_000}),
        ("choice", {"a": 2**40, "size": 3}),
        ("choice", {"a": 2**40, "size": 3000, "replace": False}),
        ("choice", {"a": 20_000, "size": 5000, "replace": False}),
        ("multinomial", {"n": 30, "pvals": [0.01] * 100, "size": 3000}),
        ("multinomial", {"n": Each([3, 400, 9]), "pvals": Each(np.eye(3) / 4 + 0.25), "size": 900}),
        ("multinomial", {"n": 3, "pvals": [0.5, 0.5], "size": (2, 0)}),
        ("dirichlet", {"alpha": Each(np.linspace(0.1, 2, 300).reshape(3, 100)), "size": 3000}),
        # A helper thread has no room for these.
        ("choice", {"a": 400_000, "p": Each(np.full((3, 400_000), 1 / 400_000)), "size": 9}),
        ("dirichlet", {"alpha": Each(np.full((3, 100_000), 2.0))}),
    ],
)
def test_long_rows_and_long_vectors(name, arguments, small_pieces):
    assert_as_alone(new_trials(3), name, workers=3, **arguments)


def test_many_trials_share_what_is_prepared(small_pieces):
    assert_as_alone(new_trials(3000), "multinomial", n=200, pvals=[0.1, 0.5, 0.4], workers=2)
    assert_as_alone(new_trials(3000), "dirichlet", alpha=[0.3, 0.3, 4], workers=2)


CUBE = np.arange(24).reshape(2, 3, 4)
HALVES = Each(np.array([[0.5, 0.25, 0.25], [0.25, 0.25, 0.5]], "f2"))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("choice", {"a": CUBE, "axis": 1, "p": HALVES}),
        ("choice", {"a": CUBE, "axis": -1, "size": (5, 6)}),
        ("choice", {"a": CUBE, "axis": 2, "size": 2, "replace": False}),
        ("choice", {"a": [], "size": 0}),
        ("choice", {"a": 3, "size": (2, 0), "p": HALVES}),
        ("choice", {"a": 3, "size": 2, "replace": 0}),
        ("choice", {"a": 2, "p": Each([[0.5, 0.5], [0.5, 0.5 + 1.49005e-8]])}),
        ("multinomial", {"n": Each(np.ma.masked_array([4, 9])), "pvals": HALVES, "size": 2}),
        ("dirichlet", {"alpha": Each([[1, 2], [1e-200, 3]])}),
    ],
)
def test_unusual_arguments_are_drawn_as_numpy_does(name, arguments):
    assert_as_alone(new_trials(2), name, is_fast=False, **arguments)


@pytest.mark.parametrize("items", [["a", "bcd", ""], np.array([None, [1], {}], object)])
@pytest.mark.parametrize("replace", [True, 1])
def test_items_keep_their_dtype(items, replace):
    picks = new_trials(50).generator().choice(3)
    values = new_trials(50).generator().choice(items, replace=replace)
    assert values.dtype == np.asarray(items).dtype
    assert values.tolist() == [items[i] for i in picks]


def spoiled(row):
    return np.array([[0.5, 0.5], [0.5, 0.5], row])


LAST = r" \(for trial 12, in row 2\)$"


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda g: g.choice(2, p=spoiled([0.5, 0.6])), ValueError, "do not sum to 1.*" + LAST),
        (lambda g: g.choice(2, p=spoiled([-1e-300, 1])), ValueError, "not non-negative" + LAST),
        (lambda g: g.choice(2, p=spoiled([np.nan, 1])), ValueError, "NaN" + LAST),
        (lambda g: g.choice(2, p=spoiled([0, 0])), ValueError, LAST),
        (lambda g: g.choice(2, 2, False, spoiled([0, 1])), ValueError, "Fewer non-zero.*" + LAST),
        (lambda g: g.choice(2, p=[0.5, 0.6]), ValueError, "do not sum to 1[^(]*$"),
        (lambda g: g.choice(3, p=spoiled([0, 1])), ValueError, "same size$"),
        (lambda g: g.choice(2, p=np.eye(2)), ValueError, "a row for each of 3 trials"),
        (lambda g: g.choice(2, 3, replace=False), ValueError, "larger sample"),
        (lambda g: g.choice(0), ValueError, "positive integer"),
        (lambda g: g.choice([]), ValueError, "unless no samples"),
        (lambda g: g.choice(2.5), ValueError, "an integer"),
        (lambda g: g.choice([1, 2], axis=1), IndexError, "axis|range"),
        (lambda g: g.choice(2, size=-1), ValueError, "size"),
        (lambda g: g.choice(2, workers=0), ValueError, "workers"),
        (lambda g: g.choice(), TypeError, "missing the argument 'a'"),
        (lambda g: g.multinomial([1, 2, -1], [0.5, 0.5]), ValueError, "n < 0" + LAST),
        (lambda g: g.multinomial(3, spoiled([1.5, 0])), ValueError, "pvals.*" + LAST),
        (lambda g: g.multinomial([1, 2], [0.5, 0.5]), ValueError, "one for each of 3 trials"),
        (lambda g: g.multinomial(3, np.ones((3, 1, 1))), ValueError, r"not shape \(3, 1, 1\)"),
        (lambda g: g.multinomial(3, np.ones((3, 0))), ValueError, "pvals"),
        (lambda g: g.multinomial(pvals=[1]), TypeError, "missing the argument 'n'"),
        (lambda g: g.dirichlet(spoiled([1, -1])), ValueError, "alpha < 0" + LAST),
        (lambda g: g.dirichlet([1, -1]), ValueError, "alpha < 0$"),
        (lambda g: g.dirichlet(np.ones((1, 2))), ValueError, "a row for each of 3 trials"),
        (lambda g: g.dirichlet([1, 2], size=1.5), TypeError, "size"),
        (lambda g: g.poisson([1, 2, -1]), ValueError, LAST),
    ],
)
def test_an_error_names_its_trial_and_moves_none(call, error, words):
    trials = new_trials(3)
    with pytest.raises(error, match=words):
        call(trials.generator())
    assert trials == new_trials(3)


@pytest.mark.parametrize("count", [3, 3000])
def test_an_underflow_is_reported_as_numpy_does(count):
    trials, p = new_trials(count), np.full((count, 2), 0.5)
    p[-1] = 1e-310, 1 + 1e-9
    with np.errstate(under="raise"), pytest.raises(FloatingPointError, match=f"row {count - 1}"):
        trials.generator().choice(2, p=p)
    assert trials == new_trials(count)


def test_nothing_leaks():
    rng, p, items = new_trials(4).generator(), np.full((4, 200), 0.005), np.arange(200)

    def work():
        for _ in range(300):
            rng.choice(items, p=p), rng.choice(items, 2, False, p), rng.choice(items, p=p[0])
            rng.multinomial(items[:4], p), rng.dirichlet(p), rng.dirichlet(p[:, :0])

    work()
    assert leaks(work, [p, items]) < 200


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize(
    "call",
    [
        "dirichlet([0.5] * 500, 10_000)",
        "multinomial(10**6, np.full((2, 500), 0.002), 5000)",
        "choice(10**6, 800_000, False, np.full(10**6, 1e-6))",
    ],
)
def test_a_signal_stops_a_long_draw(call):
    run_python(f"""
        import signal, numpy as np, pytest, xotwist as xt
        rng = xt.streams(1, "", 0, range(2)).generator()
        rng.{call}
        whole, rng = rng.streams, xt.streams(1, "", 0, range(2)).generator()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.01)
            rng.{call[:-1]}, workers=1)
        assert rng.streams != whole
    """)


def test_a_withdrawn_sampler_withdraws_the_draws_on_it():
    run_python("""
        import numpy as np, xotwist as xt
        from xotwist._binding import native
        from xotwist._hosts.numpy.host import GENERATOR
        GENERATOR._verdicts["binomial"] = None
        rng = xt.streams(1, "", 0, range(3)).generator()
        expected = np.random.Generator(xt.stream(1, "", 0, 2)).multinomial(9, [0.5, 0.5])
        assert (rng.multinomial(9, [0.5, 0.5])[2] == expected).all()
        before = native.passed_on()
        rng.multinomial(9, [0.5, 0.5])
        assert native.passed_on() > before
    """)


def test_when_no_trial_is_left():
    rng, none = new_trials(0).generator(), np.empty((0, 3))
    assert_same_bits(rng.choice(3, p=none), np.empty(0, np.int64))
    assert_same_bits(rng.choice([1.0, 2, 3], 2, False), np.empty((0, 2)))
    assert_same_bits(rng.multinomial(np.empty(0, int), none), np.empty((0, 3), np.int64))
    assert_same_bits(rng.dirichlet(none, size=2), np.empty((0, 2, 3)))
