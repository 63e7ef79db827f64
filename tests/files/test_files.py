"""Checkpoints and the text formats."""

import contextlib
import io
import json
import os
import pickle
import stat

import numpy as np
import pytest
from helpers import TESTS, VECTORS, needs_fork, odd_engine, state_of, vectors
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import SeedSequence

import xotwist as xt
from xotwist import mtwist

FORMATS = ["json", "mtwist", "libstdc++", "libc++"]
SAVED = TESTS / "saved"


def text_of(engine, format="json"):
    file = io.StringIO()
    engine.save(file, format)
    return file.getvalue()


def assert_interchangeable(loaded, engine):
    assert type(loaded) is type(engine)
    assert state_of(loaded) == state_of(engine)
    assert loaded.spawn(2) == engine.spawn(2)


@pytest.mark.parametrize("cls", [xt.Xoshiro256, xt.MT19937, mtwist.State])
@pytest.mark.parametrize(
    "make",
    [
        odd_engine,
        lambda cls: cls(None),
        lambda cls: cls([1, 2, 3]).jump(),
        lambda cls: cls(5).spawn(3)[2].spawn(2)[1],
        lambda cls: cls(SeedSequence([2**100, 0], spawn_key=(2**40,), pool_size=8)),
        lambda cls: cls(SeedSequence(np.arange(5, dtype=np.uint32))),
    ],
)
def test_a_checkpoint_holds_everything(cls, make, tmp_path):
    engine = make(cls)
    engine.spawn(3)
    engine.save(tmp_path / "run.json")
    assert_interchangeable(xt.load(str(tmp_path / "run.json")), engine)
    assert os.listdir(tmp_path) == ["run.json"]


@pytest.mark.parametrize("cls", [xt.Xoshiro256, xt.MT19937, mtwist.State])
def test_files_of_format_version_1(cls):
    def original():
        engine = odd_engine(cls, 2026)
        engine.spawn(3)
        return engine

    assert_interchangeable(xt.load(SAVED / f"v1_{cls.__name__}.json"), original())
    pickled = (SAVED / f"v1_{cls.__name__}.pickle").read_bytes()
    assert_interchangeable(pickle.loads(pickled), original())
    assert text_of(original()) == (SAVED / f"v1_{cls.__name__}.json").read_text()


def test_pickles_of_the_first_release():
    saved = pickle.loads((SAVED / "v1_others.pickle").read_bytes())
    assert saved["Random"].random() == 0.13436424411240122
    assert saved["RandomState"].randn() == 0.47894333805754824
    assert saved["Generator"].random() == xt.Xoshiro256(1).uniform()
    assert saved["Streams"].uniform()[2] == xt.stream(1, "ber", 3, 2).uniform()
    assert saved["Emulation"].uniform() == 0.417022004702574


@pytest.mark.parametrize("number", [float, str])
def test_a_checkpoint_survives_a_tool_that_retypes_numbers(cls, number):
    engine = odd_engine(cls, SeedSequence(2**127 + 1))
    retyped = json.loads(text_of(engine), parse_int=number)
    rewritten = json.dumps(retyped, sort_keys=True, indent=4)
    assert_interchangeable(xt.load(io.StringIO(rewritten)), engine)


@pytest.mark.parametrize("case", vectors("other_languages")["cpp"]["state_files"])
def test_libstdcxx_files(case):
    engine = xt.MT19937(case["seed"]).advance(case["draws"])
    assert text_of(engine, "libstdc++") == (VECTORS / case["file"]).read_text()
    assert xt.load(VECTORS / case["file"], "libstdc++").next_u32(8).tolist() == case["next_raw"]


def test_libstdcxx_states_in_a_row_stay_apart():
    file, engines = io.StringIO(), [xt.MT19937(seed).advance(seed) for seed in (1, 2)]
    for engine in engines:
        engine.save(file, "libstdc++")
    file.seek(0)
    assert [xt.load(file, "libstdc++") for _ in engines] == engines


@pytest.mark.parametrize("format", ["mtwist", "libstdc++"])
def test_a_text_file_spawns_from_its_state(format):
    engine = odd_engine(xt.MT19937)
    loaded = xt.load(io.StringIO(text_of(engine, format)), format)
    assert_interchangeable(loaded, xt.MT19937.from_state(engine.state))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", " \r\n"),
        lambda text: "\n\n" + text.replace(" ", "\n\n") + "\n\n",
        str.rstrip,
    ],
)
def test_files_as_people_save_them(format, resave, tmp_path):
    engine, path = odd_engine(xt.MT19937), tmp_path / "state"
    path.write_bytes(resave(text_of(engine, format)).encode())
    if format == "libc++":  # the same stream, as a used-up block
        engine = xt.MT19937.from_state([int(word) for word in text_of(engine, format).split()])
    assert state_of(xt.load(path, format)) == state_of(engine)
    with open(path, encoding="utf-8", newline="") as file:
        assert state_of(xt.load(file, format)) == state_of(engine)


NUMBERS = [str(i) for i in range(1, 625)]
XOSHIRO = text_of(xt.Xoshiro256.from_state([1, 2, 3, 4]))
TWISTER = text_of(xt.MT19937(1))


def changed(text, section, **fields):
    record = json.loads(text)
    (record[section] if section else record).update(fields)
    return json.dumps(record)


DAMAGED = [
    ("mtwist", "", "empty"),
    ("mtwist", " ".join(NUMBERS), r"ends after number 624 \(line 1\)"),
    ("mtwist", " ".join([*NUMBERS, "5", "6"]), "ends after number 626"),
    ("mtwist", " ".join([*NUMBERS, "625"]), "number 625 .* 0 to 624"),
    ("mtwist", "0 " * 625, "zero"),
    ("mtwist", " " * 2**21, "1 MB"),
    *[
        ("libstdc++", f"1\n2 {word} 4", r"number 3 \(line 2\) is .* not a 32-bit")
        for word in ("4294967296", "-1", "1.0", "0x10", "1_0", "\u0663", "9" * 10**6)
    ],
    ("json", " ".join([*NUMBERS, "5"]), r"mtwist.*libstdc\+\+"),
    ("json", "\n", "empty"),
    ("json", XOSHIRO[:-20], "line 6"),
    ("json", XOSHIRO + " " * 2**20, "1 MB"),
    ("json", '{"a": ' + "[" * 10**5, "nested"),
    ("json", "[]", "not a checkpoint"),
    ("json", changed(XOSHIRO, None, version=5), "upgrade"),
    ("json", changed(XOSHIRO, None, engine="os.system"), '"engine"'),
    ("json", changed(XOSHIRO, None, state={}), "missing"),
    ("json", changed(XOSHIRO, "state", s=["0x0"] * 4), "zero"),
    ("json", changed(XOSHIRO, "state", s=[1.8e19, 1, 1, 1]), r"s\[0\]"),
    ("json", changed(XOSHIRO, "state", half=True), "half"),
    ("json", changed(TWISTER, "state", pos=625), "pos"),
    ("json", changed(TWISTER, "state", pos=-1), "pos"),
    ("json", changed(TWISTER, "state", key=[1] * 623), "624"),
    ("json", changed(XOSHIRO, "seed_sequence", pool_size=10**9), "pool_size"),
    ("json", changed(XOSHIRO, "seed_sequence", entropy="0x" + "f" * 10**6), "entropy"),
    ("json", changed(XOSHIRO, "seed_sequence", entropy=None), "entropy"),
]


@pytest.mark.parametrize(("format", "text", "words"), DAMAGED, ids=range(len(DAMAGED)))
def test_damage_is_reported_with_the_file_and_the_place(format, text, words, tmp_path):
    (tmp_path / "broken").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=f"broken: .*{words}"):
        xt.load(tmp_path / "broken", format)


@pytest.mark.parametrize("format", FORMATS)
def test_another_encoding_is_named(format, tmp_path):
    (tmp_path / "wide").write_text(text_of(xt.MT19937(1), format), encoding="utf-16")
    with pytest.raises(ValueError, match=r"wide: .*UTF-8"):
        xt.load(tmp_path / "wide", format)


@given(
    st.sampled_from([XOSHIRO, TWISTER]), st.integers(0, 400), st.integers(0, 9), st.text(max_size=5)
)
def test_an_edit_gives_a_working_engine_or_a_value_error(text, start, length, inserted):
    with contextlib.suppress(ValueError):
        engine = xt.load(io.StringIO(text[:start] + inserted + text[start + length :]))
        assert xt.load(io.StringIO(text_of(engine))) == engine


def test_a_refused_save_touches_nothing(tmp_path):
    path = tmp_path / "kept"
    path.write_text("earlier")
    for engine, format, words in [
        (xt.Xoshiro256(1), "mtwist", "only an MT19937"),
        (xt.MT19937(1), "yaml", "format must be"),
        (xt.MT19937(np.arange(200_000)), "json", "too long"),
        (xt.MT19937(SeedSequence(1, pool_size=300)), "json", "pool_size"),
    ]:
        with pytest.raises(ValueError, match=words):
            engine.save(path, format)
    assert path.read_text() == "earlier"


@pytest.mark.parametrize("file", [io.BytesIO(), 1, None], ids=type)
def test_only_paths_and_text_files(file):
    for function in (xt.load, xt.MT19937(1).save):
        with pytest.raises(TypeError, match="file must be"):
            function(file)


def test_a_missing_folder_is_reported_by_the_users_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"run\.json"):
        xt.MT19937(1).save(tmp_path / "absent" / "run.json")


@needs_fork
def test_saving_keeps_links_permissions_and_pipes(tmp_path):
    target, link, pipe = tmp_path / "target", tmp_path / "link", tmp_path / "pipe"
    target.touch(0o640)
    link.symlink_to(target)
    xt.Xoshiro256(1).save(link)
    assert link.is_symlink() and stat.S_IMODE(target.stat().st_mode) == 0o640
    assert xt.load(target) == xt.Xoshiro256(1)
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        xt.Xoshiro256(1).save(pipe)
        assert xt.load(reader) == xt.Xoshiro256(1)
