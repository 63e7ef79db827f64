"""The 624-word format, and text states that follow one another."""

import bz2
import gzip
import io
import os

import numpy as np
import pytest
from helpers import VECTORS, needs_fork, vectors
from hypothesis import given
from hypothesis import strategies as st

import xotwist as xt

RECORDED = vectors("libcxx")["cases"]
CPP_FORMATS = pytest.mark.parametrize("format", ["libstdc++", "libc++"])


def engines(count=2):
    return [xt.MT19937(seed).advance(seed) for seed in range(1, count + 1)]


def text_of(engines, format):
    file = io.StringIO()
    for engine in engines:
        engine.save(file, format)
    return file.getvalue()


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["file"])
def test_recorded_files(case, tmp_path):
    assert xt.load(VECTORS / case["file"], "libc++").next_u32(8).tolist() == case["next_raw"]
    xt.MT19937(case["seed"]).advance(case["draws"]).save(tmp_path / "ours", "libc++")
    ours, theirs = (tmp_path / "ours").read_text(), (VECTORS / case["file"]).read_text()
    if (case["library"], case["draws"]) == ("boost", 0):
        # Boost's seeding rewrites the first word's low bits, which no output depends on.
        ours, theirs = ours.partition(" ")[2], theirs.partition(" ")[2]
    assert ours == theirs


@given(st.integers(0, 2**32 - 1), st.integers(1, 624) | st.sampled_from([227, 228, 397, 623]))
def test_any_block_and_position_continue_as_numpy_does(seed, pos):
    key = np.random.default_rng(seed).integers(2**32, size=624, dtype=np.uint32)
    engine, host = xt.MT19937.from_state(key, pos), np.random.MT19937()
    host.state = engine.state
    loaded = xt.load(io.StringIO(text_of([engine], "libc++")), "libc++")
    assert loaded.next_u32(1300).tolist() == host.random_raw(1300).tolist()


def test_an_unused_block_is_written_only_if_a_twist_leads_to_it(tmp_path):
    path = tmp_path / "state"
    twisted = xt.MT19937(1).advance(1).state["state"]["key"]
    xt.MT19937.from_state(twisted, 0).save(path, "libc++")
    twisted[0] ^= 1
    with pytest.raises(ValueError, match="cannot hold this state"):
        xt.MT19937.from_state(twisted, 0).save(path, "libc++")
    assert xt.load(path, "libc++") == xt.MT19937(1)


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize(
    ("written", "asked"),
    [
        *[("libc++", other) for other in ("json", "mtwist", "libstdc++")],
        *[(other, "libc++") for other in ("mtwist", "libstdc++")],
    ],
)
def test_the_wrong_format_names_the_right_one(written, asked, count, tmp_path):
    (tmp_path / "state").write_text(text_of(engines(count), written))
    with pytest.raises(ValueError) as caught:
        xt.load(tmp_path / "state", asked)
    assert f"format='{written}'" in str(caught.value)
    assert xt.load(tmp_path / "state", written) == engines()[0]


@CPP_FORMATS
@pytest.mark.parametrize("opener", [open, gzip.open, bz2.open], ids=["plain", "gzip", "bz2"])
def test_states_appended_in_separate_runs(format, opener, tmp_path):
    for engine in engines():
        with opener(tmp_path / "states", "at") as file:
            engine.save(file, format)
    with opener(tmp_path / "states", "rt") as file:
        assert [xt.load(file, format), xt.load(file, format)] == engines()


@needs_fork
@CPP_FORMATS
@pytest.mark.parametrize("by_path", [False, True])
def test_each_state_in_a_pipe_is_whole_when_it_arrives(format, by_path, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reading = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with open(reading, "rb", buffering=0) as reader, open(pipe, "w") as writer:
        arrived = []
        for engine in engines():
            engine.save(pipe if by_path else writer, format)
            writer.flush()
            arrived.append(reader.read().decode())
    assert all(text.endswith("\n") for text in arrived)
    both = io.StringIO("".join(arrived))
    assert [xt.load(both, format), xt.load(both, format)] == engines()


@CPP_FORMATS
def test_a_writer_needs_only_a_write_method(format):
    class Pieces(list):
        write = list.append

    pieces = Pieces()
    for engine in engines():
        engine.save(pieces, format)
    both = io.StringIO("".join(pieces))
    assert [xt.load(both, format), xt.load(both, format)] == engines()
