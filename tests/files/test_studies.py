"""One checkpoint for lists and dicts of generators and plain values."""

import collections
import contextlib
import io
import json
import random

import numpy as np
import pytest
from helpers import TESTS, fingerprint
from hypothesis import given
from hypothesis import strategies as st
from saved_generators import MAKERS, future, reloaded, text_of, used

import xotwist as xt
from xotwist._files import json_text, study, trials

FIXTURE = TESTS / "saved" / "v3_Study.json"


def example():
    engine = xt.Xoshiro256(2026)
    shards = [
        used(xt.streams(2026, b"\xff", 3, [7, 2**64 - 1])),
        used(xt.random.default_rng(engine)),
    ]
    return {
        "step": 40,
        "shards": shards,
        "engine": engine,
        "again": engine,
        "note": ["é", 0.1, None],
    }


def test_files_of_format_version_3():
    loaded, original = xt.load(FIXTURE, expect=dict), example()
    assert text_of(original) == FIXTURE.read_text() == text_of(loaded)
    assert loaded["engine"] is loaded["again"] is loaded["shards"][1].bit_generator
    assert list(map(future, loaded.pop("shards"))) == list(map(future, original.pop("shards")))
    assert loaded == original


def test_every_kind_continues_exactly():
    generators = {name: [used(make(1))] for name, make in MAKERS.items()}
    loaded = reloaded(generators)
    assert list(loaded) == list(generators)
    assert all(future(*loaded[name]) == future(*generators[name]) for name in generators)


def test_generators_that_shared_an_engine_still_do():
    engine = xt.MT19937(1)
    users = [used(make(engine)) for make in (xt.random.RandomState, xt.stdlib.Random)]
    given = [*users, engine, np.random.Generator(engine), random, random._inst]
    loaded = reloaded(given)
    assert list(map(future, loaded[:4])) == list(map(future, given[:4]))
    assert loaded[4] is loaded[5] and loaded[4].random() == random.random()


TRICKY = ["generators", "trials", "places", "kind", "values", '"]}\\\n', " ".join(["1" * 16] * 4)]
TEXT = st.text() | st.sampled_from([*TRICKY, "\udcff"])
PLAIN = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    PLAIN | TEXT | st.just(-(2**1000)),
    lambda values: st.lists(values, max_size=4) | st.dictionaries(TEXT, values, max_size=4),
    max_leaves=12,
)


@given(VALUES)
def test_plain_values_come_back_as_they_were(value):
    assert fingerprint(reloaded([value])) == fingerprint([value])


@pytest.mark.parametrize("number", [float, str])
def test_a_study_survives_a_tool_that_retypes_numbers(number):
    engine = xt.Xoshiro256(1)
    text = text_of(
        [None, {"0": [engine, xt.MT19937(engine.seed_seq)]}, np.random.Generator(engine)]
    )
    assert text_of(xt.load(io.StringIO(json.dumps(json.loads(text, parse_int=number))))) == text


def test_a_dict_that_looks_like_a_checkpoint_stays_a_dict():
    inner = json.loads(FIXTURE.read_text())
    assert reloaded(inner) == inner


def test_numpys_scalars_and_subclasses_of_dict_load_as_plain_ones():
    given = collections.Counter({np.str_("a"): np.int64(3), "b": np.float32(0.5), "c": np.True_})
    assert fingerprint(reloaded(given)) == fingerprint({"a": 3, "b": 0.5, "c": True})


def nested(depth, width=1):
    value = [1]
    for _ in range(depth - 1):
        value = [value] * width
    return value


def looped():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: {"a": [1, (2,)]}, TypeError, r"tuple at \['a'\]\[1\]"),
        (lambda: [np.ones(2)], TypeError, "format='npz'"),
        (lambda: [xt.streams(1, "", 0, [1]).generator()], TypeError, "its `streams`"),
        (lambda: [random.SystemRandom()], TypeError, "SystemRandom"),
        (lambda: [1j], TypeError, "complex"),
        (lambda: {1: 2}, TypeError, "keys must be strings"),
        (lambda: [float("inf")], ValueError, "no inf"),
        (lambda: [2**1024], ValueError, "1024 bits"),
        (lambda: ["\ud83d\ude00"], ValueError, "surrogates"),
        (lambda: nested(33), ValueError, "32 deep"),
        (looped, ValueError, "in a loop"),
        (lambda: nested(30, 1000), ValueError, "1,000,000 values"),
        (lambda: ["a" * 2**25], ValueError, "32 MB"),
    ],
)
def test_it_is_written_whole_or_not_at_all(make, error, words, tmp_path):
    xt.save(path := tmp_path / "study.json", nested(32))
    with pytest.raises(error, match=words):
        xt.save(path, make())
    assert xt.load(path) == nested(32) and list(tmp_path.iterdir()) == [path]


def test_the_limits_count_all_parts_together(monkeypatch):
    shards = [xt.streams(1, "", 0, range(6)) for _ in range(2)]
    text = text_of(shards)
    monkeypatch.setattr(trials, "MOST", 11)
    for attempt in (lambda: text_of(shards), lambda: xt.load(io.StringIO(text))):
        with pytest.raises(ValueError, match="limit of 11 trials"):
            attempt()
    monkeypatch.setattr(json_text, "MOST_STUDY_CHARACTERS", 20_000)
    with pytest.raises(ValueError, match="32 MB"):
        text_of([xt.MT19937(seed) for seed in range(4)])


def test_a_study_may_be_longer_than_one_generator():
    given = {"results": [i / 7 for i in range(100_000)], "twisters": [*map(xt.MT19937, range(200))]}
    assert reloaded(given) == given


def test_the_longest_study_loads_with_wider_indents():
    given = [2**1000] * 110_000
    text = text_of(given)
    assert len(text) > 0.99 * json_text.MOST_STUDY_CHARACTERS
    assert xt.load(io.StringIO(text.replace(", ", ",\n" + " " * 200))) == given


def test_too_many_values_are_refused():
    text = text_of([0]).replace("[0]", json.dumps([0] * 1_000_001))
    with pytest.raises(ValueError, match="1,000,000 values"):
        xt.load(io.StringIO(text))


def test_far_too_many_values_are_refused_before_they_are_parsed():
    with pytest.raises(ValueError, match="over the limit"):
        xt.load(io.StringIO('{"values": [' + "0," * 26_000_000))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('[["shards", 0]]', '[["shards", 2]]', r"generators\[0\].*must lead to a null"),
        ('[["shards", 0]]', '[["step"]]', "must lead to a null"),
        ('[["shards", 0]]', '[["shards", 1]]', r"generators\[1\].*must lead to a null"),
        *[
            ('[["shards", 0]]', f'[["shards", {index}]]', "must lead to a null")
            for index in ("-2", "0.5", "false", "NaN", '"first"', "[0]")
        ],
        ('[["shards", 0]]', "[[]]", "must lead to a null"),
        ('[["shards", 0]]', "[]", "must not be empty"),
        ('"shares": 1', '"shares": 0', "earlier generator"),
        ('"shares": 1', '"shares": 2', "earlier generator"),
        ('"step": 40', '"step": NaN', "no nan"),
        ('"step": 40', '"step": 40, "step": 41', "stands twice"),
        ('"step": 40', f'"step": {json.dumps(nested(study.DEEPEST))}', "32 deep"),
        ('"step": 40', '"step": ' + "[" * 100_000, "nested too deeply"),
        ('"version": 3', '"version": 2', '"kind"'),
    ],
    ids=range(18),
)
def test_damage_is_reported(old, new, words):
    assert old in FIXTURE.read_text()
    with pytest.raises(ValueError, match=words):
        xt.load(io.StringIO(FIXTURE.read_text().replace(old, new)))


@given(st.data())
def test_any_value_in_any_field_loads_or_gives_a_value_error(data):
    record = json.loads(FIXTURE.read_text())
    sections = [record, *record["generators"]]
    section, field = data.draw(st.sampled_from([(s, key) for s in sections for key in s]))
    section[field] = data.draw(VALUES | st.sampled_from(["Random", "RandomState", "Streams"]))
    loaded = None
    with contextlib.suppress(ValueError):
        loaded = xt.load(io.StringIO(json.dumps(record)))
    assert loaded is None or text_of(reloaded(loaded)) == text_of(loaded)
