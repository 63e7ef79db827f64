"""Generators of a study that spawn from one SeedSequence. The originals are the reference."""

import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saved_generators import ENGINES, NUMPYS, SAVED, future, reloaded, text_of

import xotwist as xt
from xotwist import random as xr
from xotwist import stdlib

FIXTURE = SAVED / "v4_Study.json"


def three_of_one_sequence():
    sequence = np.random.SeedSequence(2026)
    return [
        np.random.default_rng(sequence),
        np.random.Generator(np.random.SFC64(sequence)),
        xt.Xoshiro256(sequence),
    ]


def test_each_spawns_the_next_child():
    loaded = reloaded(three_of_one_sequence())
    children = [np.random.default_rng(rng).bit_generator.spawn(1)[0] for rng in loaded]
    assert [child.seed_seq.spawn_key for child in children] == [(0,), (1,), (2,)]


@given(st.data())
def test_any_mix_of_shared_sequences_and_shared_engines(data):
    sequences = [np.random.SeedSequence(1), np.random.SeedSequence(1), np.random.SeedSequence(2)]
    bits = st.tuples(st.sampled_from(ENGINES + NUMPYS), st.sampled_from([*sequences, 1]))
    engines = [cls(seed) for cls, seed in data.draw(st.lists(bits, min_size=1, max_size=4))]
    study = [xt.streams(1, "", 0, [1]), stdlib.Random(1)]
    for i in data.draw(st.lists(st.integers(0, len(engines) - 1), max_size=6)):
        wrappers = [None, xr.Generator, xr.RandomState, np.random.Generator, np.random.RandomState]
        if isinstance(engines[i], xt.Engine):
            wrappers.append(stdlib.Random)
        wrapper = data.draw(st.sampled_from(wrappers))
        study.append(wrapper(engines[i]) if wrapper else engines[i])
    loaded = reloaded(study)
    assert text_of(loaded) == text_of(study)
    assert list(map(future, loaded)) == list(map(future, study))


def test_only_a_shared_sequence_needs_version_4():
    engine = xt.Xoshiro256(np.random.SeedSequence(1))
    twin, without = xt.Xoshiro256(np.random.SeedSequence(1)), map(np.random.RandomState, (1, 2))
    study = [engine, xr.Generator(engine), twin, *without]
    assert json.loads(text_of(study))["version"] == 3
    assert json.loads(text_of([*study, xt.MT19937(engine.seed_seq)]))["version"] == 4


def test_files_of_format_version_4():
    loaded, original = xt.load(FIXTURE), three_of_one_sequence()
    assert text_of(original) == FIXTURE.read_text() == text_of(loaded)
    assert list(map(future, loaded)) == list(map(future, original))


def test_a_file_of_version_3_still_gives_each_a_sequence_of_its_own():
    path = SAVED / "v3_Study_one_sequence.json"
    assert text_of(xt.load(path)) == path.read_text()
    for i, loaded in enumerate(xt.load(path)):
        assert future(loaded) == future(three_of_one_sequence()[i])


@pytest.mark.parametrize("index", [3, 4, 5, 2**32, -1, 0.5, True, None, "first", [0]])
def test_a_damaged_index_is_reported(index):
    record = json.loads(text_of(three_of_one_sequence()[:2] * 2 + [xt.MT19937(1), xt.MT19937(2)]))
    record["generators"][3]["seed_sequence"] = {"shares": index}
    with pytest.raises(ValueError, match=r'generators\[3\].*"seed_sequence".*"shares" must be'):
        xt.load(io.StringIO(json.dumps(record)))


@pytest.mark.parametrize(
    "first", [xt.streams(1, "", 0, [1]), stdlib.Random(1), np.random.RandomState(1)], ids=type
)
def test_an_index_of_a_generator_without_a_sequence_is_reported(first):
    text = text_of([first, *three_of_one_sequence()]).replace('{"shares": 1}', '{"shares": 0}')
    with pytest.raises(ValueError, match=r"generators\[2\].*earlier generator with a seed seq"):
        xt.load(io.StringIO(text))
