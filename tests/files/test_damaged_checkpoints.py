"""Checkpoints that are damaged, or at and beyond the limits of size."""

import contextlib
import io
import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saved_generators import (
    FIXTURES,
    SAVED,
    fixture,
    future,
    reloaded,
    text_of,
)

import xotwist as xt
from xotwist._files import json_extent, trials


def changed(name, section=None, **fields):
    record = json.loads(fixture(name))
    (record[section] if section else record).update(fields)
    return json.dumps(record)


LIVE = " ".join(["0123456789abcdef"] * 4)
DAMAGED = [
    (changed("Streams", kind="os.system"), '"kind"'),
    (changed("Streams", version=0), "version 0"),
    (changed("Streams", version=1), '"engine" is missing'),
    (changed("Streams", trials=LIVE), "must be a list"),
    *[
        (changed("Streams", trials=[LIVE, text]), r"trials\[1\]")
        for text in (LIVE[1:], LIVE + " 1", LIVE + "\n", 5, " ".join(["0" * 16] * 4) + " 00000001")
    ],
    *[
        (changed("Generator_numpy_PCG64", engine=name), '"engine"')
        for name in ("numpy.BitGenerator", "numpy.seed", "random.Random", "PCG64", ["numpy.PCG64"])
    ],
    (changed("Generator_numpy_PCG64", version=1), '"engine"'),
    (changed("Generator_numpy_PCG64", "state", state="0x0", inc="0x0"), "odd"),
    (changed("Generator_numpy_PCG64", "state", state=hex(2**128)), "128 bits"),
    (changed("Generator_numpy_PCG64", "state", has_uint32=2), "has_uint32"),
    (changed("Generator_Xoshiro256", seed_sequence=None), "seed_sequence"),
    *[(changed("BitGenerator_numpy_Philox", "state", buffer_pos=n), "buffer_pos") for n in (-1, 5)],
    (changed("BitGenerator_numpy_Philox", "state", key=[1]), "2 words"),
    (changed("BitGenerator_numpy_SFC64", "state", state=[1]), "4 words"),
    *[
        (changed(name, "state", **fields), words)
        for name in ("RandomState_seeded", "Random_seeded")
        for fields, words in [({"pos": 625}, "pos"), ({"key": [1] + [0] * 623}, "zero")]
    ],
    (changed("Random_Xoshiro256", engine="numpy.PCG64"), '"engine"'),
    (changed("Random_seeded", seed=None), "seed"),
    *[
        (changed("RandomState_seeded", spare_gaussian=value), "spare_gaussian")
        for value in ("1.5", 1.5, "nan", "inf", "0x1p1024", "0x1p99999", True)
    ],
    (changed("Generator_numpy_PCG64", padding=[LIVE] * 20_000), "1 MB"),
    (changed("Streams", version=10**30), "version"),
    *[
        (json.dumps(json.loads((SAVED / "v3_Streams.json").read_text()) | fields), words)
        for fields, words in [
            ({"trials": [LIVE]}, "trial's number"),
            ({"trials": [f"{2**64}: {LIVE}"]}, "number over"),
            ({"experiment": "\ud800"}, "experiment"),
            ({"experiment_bytes": "abc"}, "experiment_bytes"),
            ({"condition": -1}, "condition"),
        ]
    ],
]


@pytest.mark.parametrize(("text", "words"), DAMAGED, ids=range(len(DAMAGED)))
def test_damage_is_reported_with_the_file_and_the_field(text, words, tmp_path):
    (tmp_path / "broken").write_text(text)
    with pytest.raises(ValueError, match=f"broken: .*{words}"):
        xt.load(tmp_path / "broken")


JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 700)
    | st.floats()
    | st.integers(0, 2**130).map(hex)
    | st.sampled_from(["Random", "RandomState", "Generator", "numpy.MT19937", "numpy.PCG64DXSM"]),
    lambda values: st.lists(values, max_size=4),
    max_leaves=4,
)


@given(st.sampled_from(list(FIXTURES)), st.data())
def test_any_value_in_any_field_gives_a_working_generator_or_a_value_error(name, data):
    record = json.loads(fixture(name))
    sections = [record, *(value for value in record.values() if isinstance(value, dict))]
    section, field = data.draw(st.sampled_from([(s, key) for s in sections for key in s]))
    section[field] = data.draw(JSON_VALUES)
    loaded = None
    with contextlib.suppress(ValueError):
        loaded = xt.load(io.StringIO(json.dumps(record)))
    assert loaded is None or future(reloaded(loaded)) == future(loaded)


@pytest.mark.large
def test_the_most_trials_fit_the_size_limit(tmp_path):
    rng = xt.streams(1, "ber", 3, range(2**64 - trials.MOST, 2**64))
    rng.next_u32()
    xt.save(tmp_path / "run.json", rng)
    assert np.array_equal(xt.load(tmp_path / "run.json").next_u32(2), rng.next_u32(2))


def test_too_many_trials_are_refused(monkeypatch):
    text = text_of(rng := xt.streams(1, "ber", 3, range(2000)))
    monkeypatch.setattr(trials, "MOST", 1999)
    with pytest.raises(ValueError, match="limit of 1,999 trials"):
        text_of(rng)
    with pytest.raises(ValueError, match="limit of 1,999 trials"):
        xt.load(io.StringIO(text))


class Endless:
    def __init__(self, start, line):
        self.text, self.given = itertools.chain(start, itertools.cycle(line)), 0

    def read(self, count):
        self.given += count
        return "".join(itertools.islice(self.text, count))


@pytest.mark.parametrize(
    ("start", "line", "words", "most"),
    [
        ("", "\0", "not a checkpoint", 1),
        ("", f'"{LIVE}",\n', "not a checkpoint", 1),
        *[(start, " ", "over the limit", 2**20 + 2**17) for start in ("", "{", '{"')],
        ('{"trials": [', f'"{LIVE}",\n', "over the limit", 2**21 + 2**17),
        (f'{{"trials": ["{LIVE}",', " ", "over the limit", 2**21 + 2**17),
        *[('{"values": [', item, "over the limit", 2**18 + 2**17) for item in ("0,", "[[]],")],
        ('{"values": ["', "a", "over the limit", 2**21 + 2**17),
        ('{"rows": [', f'"{LIVE}",\n', "over the limit", 2**20 + 2**17),
        ('{"values": ["a lost quote', "\n", "not valid JSON", 2**17),
    ],
    ids=range(12),
)
def test_an_endless_file_is_read_no_further_than_its_limit(start, line, words, most, monkeypatch):
    monkeypatch.setattr(json_extent, "MOST_IN_ALL", 2**21)
    monkeypatch.setattr(json_extent, "MOST_OUTSIDE_STRINGS", 2**18)
    with pytest.raises(ValueError, match=words):
        xt.load(file := Endless(start, line))
    assert file.given <= most


def test_the_size_limit_is_for_each_checkpoint_and_not_for_the_file(tmp_path, monkeypatch):
    text = text_of(xt.streams(1, "ber", 3, range(30_000)))
    (tmp_path / "run.json").write_text(3 * text)
    monkeypatch.setattr(json_extent, "MOST_IN_ALL", len(text))
    assert text_of(xt.load(tmp_path / "run.json")) == text
    monkeypatch.setattr(json_extent, "MOST_IN_ALL", len(text) // 2)
    with pytest.raises(ValueError, match="over the limit"):
        xt.load(tmp_path / "run.json")
