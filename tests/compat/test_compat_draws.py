"""R's normals, samples and .Random.seed, and MATLAB's permutations."""

import copy
import hashlib
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import reference
from helpers import TESTS, assert_matches, parse, run_python, twister_giving, vectors
from hypothesis import given
from hypothesis import strategies as st

from xotwist import compat
from xotwist.compat import _r_draws, _sorting

R = vectors("r")
RANDOM_SEED = R["mixed"][0]["random_seed"]
TOLERANCE = 2e-15
seeds = st.integers(1, 2**31 - 1)


def like_r(seed, code):
    """R after set.seed, which makes the same words for either sample.kind."""
    return compat.like("r", [code, 624, *compat.like("r", seed).engine.state["state"]["key"]])


def each_sample_kind(section, ids=None):
    cases = [(10403, case) for case in R[section]] + [
        (403, case) for case in R[f"rounding_{section}"]
    ]
    names = ids and [f"{code}-{ids.format(**case)}" for code, case in cases]
    return pytest.mark.parametrize(("code", "case"), cases, ids=names)


def giving(program, words, code=None):
    emulation = like_r(1, code) if code else compat.like(program, 1)
    emulation.engine.state = twister_giving(words).state
    return emulation


@pytest.mark.parametrize("case", R["normal"], ids=lambda case: case["seed"])
def test_recorded_normals(case):
    r = compat.like("r", case["seed"])
    assert_matches(r.normal, case, TOLERANCE)
    assert r.uniform() == parse(case["next_uniform"])


def test_normals_in_the_tails_and_at_the_joins():
    (case,) = R["rare_normals"]
    expected = [float.fromhex(value) for value in case["normals"]]
    assert np.inf in expected and min(expected) < -8.7
    actual = giving("r", case["words"]).normal(len(expected))
    np.testing.assert_allclose(actual, expected, rtol=TOLERANCE, atol=0)


def test_normals_are_the_quantiles_of_the_same_stream():
    special = pytest.importorskip("scipy.special")
    first, second = compat.like("r", 5).uniform(400_000).reshape(-1, 2).T
    expected = special.ndtri((np.floor(first * 2**27) + second) / 2**27)
    np.testing.assert_allclose(compat.like("r", 5).normal(200_000), expected, rtol=3e-15, atol=0)


@given(seeds, st.integers(0, 700))
def test_a_fill_of_normals_equals_single_draws(seed, count):
    in_bulk, singly = compat.like("r", seed), compat.like("r", seed)
    assert in_bulk.normal(count).tolist() == [singly.normal() for _ in range(count)]
    assert in_bulk.engine == singly.engine


@each_sample_kind("sample", "{n}-{size}-{replace}")
def test_recorded_samples(code, case):
    r = like_r(case["seed"], code)
    values = r.sample(case["n"], case["size"], replace=case["replace"])
    assert values.dtype == np.int64 and values[:8].tolist() == case["first"]
    assert hashlib.sha256(values.astype("<i8")).hexdigest() == case["sha256"]
    assert r.uniform() == parse(case["next_uniform"])


def test_rounding_multiplies_in_doubles():
    (case,) = R["rounding_rare"]
    n, words = case["n"], case["words"]
    assert case["values"] != [(n * word >> 32) + 1 for word in words]
    assert giving("r", words, 403).sample(n, len(words), True).tolist() == case["values"]


@pytest.mark.parametrize("seed", [403, [403]])
def test_the_integer_403_is_an_ordinary_seed(seed):
    assert (
        compat.like("r", seed).sample(99, 9).tolist() == like_r(403, 10403).sample(99, 9).tolist()
    )


@pytest.mark.parametrize("by", ["", "_cloudpickle", "_dill"])
def test_an_earlier_releases_pickle_samples_by_rejection(by):
    r = pickle.loads((TESTS / "saved" / f"v2_objects{by}.pickle").read_bytes())["r"]
    assert r.sample(99, 9).tolist() == plain_sample(compat.like("r", 1).uniform, 99, 9, False)


@each_sample_kind("endless_repeats")
def test_a_sample_gives_up_on_repeats_where_r_does(code, case):
    r = giving("r", [0] * case["zero_words"], code)
    assert r.sample(case["n"], len(case["values"])).tolist() == case["values"]
    assert r.engine.state["state"]["pos"] == case["words_used"]


def plain_sample(uniform, n, size, replace, rounds=False):
    def below(limit):
        if rounds:
            return int(limit * uniform())
        bits = (limit - 1).bit_length()
        while True:
            index = 0
            for _ in range(bits // 16 + 1):
                index = index << 16 | int(uniform() * 2**16)
            if index % 2**bits < limit:
                return index % 2**bits

    values, moved = [], {}
    while len(values) < size:
        if replace or n > 10**7:
            value = below(n) + 1
            values += [value] * (replace or value not in values)
        else:
            last = n - len(values) - 1
            index = below(last + 1)
            values.append(moved.get(index, index) + 1)
            moved[index] = moved.get(last, last)
    return values


@given(
    seeds,
    st.builds(lambda bits, more: 2**bits + more, st.integers(0, 30), st.integers(0, 50)),
    st.integers(0, 90),
    st.booleans(),
    st.integers(1, 100),
    st.sampled_from([10403, 403]),
)
def test_a_sample_in_any_pieces_equals_a_plain_model(seed, n, size, replace, piece, code):
    size = size if replace else min(size, n)
    r, model = like_r(seed, code), compat.like("r", seed)
    expected = plain_sample(model.uniform, n, size, replace, rounds=code == 403)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_r_draws, "_PIECE", piece)
        assert r.sample(n, size, replace).tolist() == expected
    assert r.engine == model.engine


@pytest.mark.parametrize("case", R["mixed"] + R["rounding_mixed"], ids=lambda case: case["setup"])
@pytest.mark.parametrize(
    "convert", [list, lambda s: np.array(s, np.int32), lambda s: np.array(s) % 2**32]
)
def test_a_random_seed_continues_through_mixed_draws(case, convert):
    r = compat.like("r", convert(case["random_seed"]))
    for (name, *arguments), values in zip(case["calls"], case["values"], strict=True):
        tolerance = TOLERANCE if name == "normal" else 0
        actual = getattr(r, name)(*arguments)
        np.testing.assert_allclose(actual, list(map(parse, values)), rtol=tolerance, atol=0)


@pytest.mark.parametrize(
    "case",
    [case for case in R["other_kinds"] if case["argument"] != "sample.kind"],
    ids=lambda case: case["name"],
)
@pytest.mark.parametrize("rounds", [False, True])
def test_other_kinds_are_refused_by_name(case, rounds):
    with pytest.raises(ValueError, match=f'has {case["argument"]} "{case["name"]}", but'):
        compat.like("r", [case["code"] - 10000 * rounds, *RANDOM_SEED[1 : case["length"]]])


@pytest.mark.parametrize(
    ("seed", "error", "words"),
    [
        (2**31, ValueError, "2147483647"),
        (-(2**31), ValueError, "-2147483647"),
        ([], ValueError, "empty"),
        (RANDOM_SEED[:-1], ValueError, "626 integers, not 625"),
        (RANDOM_SEED[1:], ValueError, "such as 10403"),
        ([-9597, *RANDOM_SEED[1:]], ValueError, "such as 10403"),
        ([10403, 625, *RANDOM_SEED[2:]], ValueError, "position"),
        ([10403, 624, *[0] * 624], ValueError, "zero"),
        ([*RANDOM_SEED[:-1], 2**32], ValueError, "number 626"),
        ([*RANDOM_SEED[:-1], None], TypeError, "number 626"),
        (np.array(RANDOM_SEED, float), TypeError, "integer"),
    ],
)
def test_bad_seeds_for_r(seed, error, words):
    with pytest.raises(error, match=words):
        compat.like("r", seed)


def test_the_published_randperm():
    published = [11, 7, 6, 5, 15, 14, 1, 4, 9, 10, 3, 13, 8, 2, 12]
    assert compat.like("matlab", 42).permutation(15).tolist() == published


@given(seeds, st.integers(0, 300), st.integers(5, 400))
def test_a_permutation_in_any_pieces_sorts_the_uniforms(seed, n, piece):
    matlab, model = compat.like("matlab", seed), reference.MT19937(seed)
    uniforms = {place: model.uniform() for place in range(1, n + 1)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_sorting, "PIECE", piece)
        assert matlab.permutation(n).tolist() == sorted(uniforms, key=uniforms.get)
    assert matlab.uniform() == model.uniform()


@pytest.mark.parametrize("piece", [2, 100])
def test_a_permutation_keeps_ties_in_order_and_skips_zeros(piece, monkeypatch):
    monkeypatch.setattr(_sorting, "PIECE", piece)
    words = [0, 0, *[2**31, 0, 2**30, 0] * 20]
    assert giving("matlab", words).permutation(40).tolist() == [*range(2, 41, 2), *range(1, 40, 2)]


@pytest.mark.parametrize(
    ("program", "call", "error", "words"),
    [
        ("r", lambda r: r.sample(3, 4), ValueError, "without replacement"),
        ("r", lambda r: r.sample(0, 1, True), ValueError, "at least 1"),
        ("r", lambda r: r.sample(2**31, 1), ValueError, "n must be from 0 to 2147483647"),
        ("r", lambda r: r.sample([1, 2], 1), TypeError, "n must be an integer"),
        ("r", lambda r: r.sample(3, -1), ValueError, "size"),
        ("r", lambda r: r.sample(3, 1, "FALSE"), TypeError, "replace"),
        ("r", lambda r: r.sample(3, 2**55, True), MemoryError, "allocate"),
        ("r", lambda r: r.normal(-1), ValueError, "count"),
        ("r", lambda r: r.permutation(3), NotImplementedError, "not reproduce.*sample"),
        ("r", lambda r: r.rexp(3), AttributeError, "not reproduce 'rexp' for 'r'"),
        ("matlab", lambda m: m.permutation(1.5), TypeError, "n must be"),
        ("matlab", lambda m: m.normal(3), NotImplementedError, "not reproduce 'normal'"),
        ("octave", lambda o: o.permutation(3), NotImplementedError, "'octave', only: uniform"),
        ("cpp", lambda c: c.sample(3, 1), NotImplementedError, "not reproduce 'sample'"),
    ],
)
def test_a_refused_draw_changes_nothing(program, call, error, words):
    emulation = compat.like(program, 1)
    with pytest.raises(error, match=words):
        call(emulation)
    assert emulation.engine == compat.like(program, 1).engine


@pytest.mark.parametrize("code", [10403, 403])
def test_copies_continue_the_stream(code):
    r = like_r(1, code)
    r.normal()
    twins = [copy.deepcopy(r), pickle.loads(pickle.dumps(r))]
    assert [twin.sample(99, 9).tolist() for twin in twins] == [r.sample(99, 9).tolist()] * 2


def test_threads_get_whole_samples(monkeypatch):
    monkeypatch.setattr(_r_draws, "_PIECE", 2)
    shared, serial = compat.like("r", 1), compat.like("r", 1)
    with ThreadPoolExecutor(4) as pool:
        drawn = sorted(pool.map(lambda _: shared.sample(5000, 5000).tolist(), range(8)))
    assert drawn == sorted(serial.sample(5000, 5000).tolist() for _ in range(8))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize(
    "call",
    [
        "r.normal(2 * 10**7)",
        "r.sample(9, 2 * 10**7, True)",
        "r.sample(10**7, 10**7)",
        "r.sample(10**9, 10**7)",
        "matlab.permutation(4 * 10**6)",
    ],
)
def test_signal_handlers_run_throughout_a_long_call(call):
    """Ctrl-C is answered when a handler could run. Gaps are in processor time, so load is moot."""
    code = f"""
        import signal, time, numpy as np
        from xotwist import compat
        compat._sorting.PIECE = 2**16
        r, matlab = compat.like("r", 1), compat.like("matlab", 1)
        times = [time.thread_time()]
        signal.signal(signal.SIGALRM, lambda *_: times.append(time.thread_time()))
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
        values = {call}
        signal.setitimer(signal.ITIMER_REAL, 0)
        times.append(time.thread_time())
        print(np.diff(times).max() / (times[-1] - times[0]))
    """
    assert float(run_python(code).stdout) < 0.5
