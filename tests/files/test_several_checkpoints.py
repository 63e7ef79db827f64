"""Checkpoints that follow one another in a file."""

import gzip
import io
import json
import os

import pytest
from helpers import needs_fork
from hypothesis import given, settings
from hypothesis import strategies as st
from saved_generators import FIXTURES, text_of, used

import xotwist as xt


def streams_with(halves):
    rng = used(xt.streams(1, "ber", 3, range(len(halves))))
    state = rng.__getstate__()
    state["has_half"][:] = halves
    rng.__setstate__(state)
    return rng


GENERATORS = [
    xt.MT19937(1),
    streams_with([False] * 15_000 + [True, False, True] * 1000),
    *(used(make(1)) for make in FIXTURES.values()),
    {"trials": [" ".join(["0" * 16] * 4), "]}"], "shards": [streams_with([True, False] * 3)]},
    streams_with([]),
    streams_with([False, False]),
]
TEXTS = [text_of(rng) for rng in GENERATORS]
LAYOUTS = {
    "as saved": lambda text: text,
    "reindented": lambda text: json.dumps(dict(sorted(json.loads(text).items())), indent="\t"),
    "a line each": lambda text: json.dumps(json.loads(text)) + "\n",
    "all on a line": lambda text: json.dumps(json.loads(text), separators=(",", ":")),
    "from Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n"),
}


class OnlyRead:
    """Like a pipe, it cannot go back."""

    def __init__(self, text):
        self.read = io.StringIO(text).read


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("source", ["file", "gzip", "memory", "iterated"])
def test_each_load_reads_the_next(layout, source, tmp_path):
    text = "title\n" + "".join(map(LAYOUTS[layout], TEXTS))
    opener = gzip.open if source == "gzip" else open
    with opener(tmp_path / "all", "wb") as file:
        file.write(text.encode())
    with opener(tmp_path / "all", "rt", encoding="utf-8") as opened:
        file = io.StringIO(text) if source == "memory" else opened
        assert (next(file) if source == "iterated" else file.readline()) == "title\n"
        assert [text_of(xt.load(file)) for _ in TEXTS] == TEXTS
        with pytest.raises(ValueError, match=r"no checkpoint is left.*at its end"):
            xt.load(file)


@pytest.mark.parametrize("opener", [open, gzip.open], ids=["plain", "gzip"])
def test_checkpoints_appended_in_separate_runs(opener, tmp_path):
    for seed in range(3):
        with opener(tmp_path / "all", "at") as file:
            xt.save(file, xt.MT19937(seed))
    with opener(tmp_path / "all", "rt") as file:
        assert [xt.load(file) for _ in range(3)] == [*map(xt.MT19937, range(3))]


@settings(derandomize=True)
@given(
    st.lists(st.booleans(), max_size=6),
    st.sampled_from([None, 0, 1, 4, 90]),
    st.sampled_from([",", ", ", " , "]),
    st.text('"\\{}[],a\n', max_size=6),
    st.booleans(),
    st.sampled_from([io.StringIO, OnlyRead]),
)
def test_nothing_is_read_past_the_closing_brace(halves, indent, comma, note, note_first, source):
    saved = text_of(streams_with(halves))
    record, notes = json.loads(saved), {"note": [note, {"trials": [1, 2]}]}
    record = notes | record if note_first else record | notes
    file = source(json.dumps(record, indent=indent, separators=(comma, ":")) + "{rest")
    assert text_of(xt.load(file)) == saved
    assert file.read() == "{rest"


@pytest.mark.parametrize("source", [io.StringIO, OnlyRead])
@pytest.mark.parametrize("shift", range(8))
def test_an_escape_may_straddle_two_reads(source, shift):
    given = ["a" * shift + '\\"}\\]' * 2000 + "\\"]
    file = source(text_of(given) + "{rest")
    assert xt.load(file) == given
    assert file.read() == "\n{rest"


@needs_fork
def test_each_checkpoint_in_a_pipe_loads_before_the_next_is_sent():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)  # so that a read too many fails, and does not hang
    with open(reading) as reader, open(writing, "w") as writer:
        for rng, text in zip(GENERATORS[2:], TEXTS[2:], strict=True):
            xt.save(writer, rng)
            writer.flush()
            assert text_of(xt.load(reader)) == text


@pytest.mark.parametrize("first", range(3))
def test_a_path_gives_the_first(first, tmp_path):
    (tmp_path / "all").write_text("".join(TEXTS[first:]))
    assert text_of(xt.load(tmp_path / "all")) == TEXTS[first]


@pytest.mark.parametrize("rest", ["done", "}", "{}", "1 2", TEXTS[2][:-9]], ids=range(5))
def test_a_path_is_refused_if_no_checkpoint_follows_but_an_open_file_is_not(rest, tmp_path):
    (tmp_path / "all").write_text(TEXTS[0] + rest)
    with pytest.raises(ValueError, match="all: in what follows the first checkpoint: not"):
        xt.load(tmp_path / "all")
    with open(tmp_path / "all") as file:
        assert xt.load(file) == xt.MT19937(1)


@pytest.mark.parametrize("source", [io.StringIO, OnlyRead])
def test_a_cut_anywhere_is_reported(source):
    text = text_of(streams_with([True, False, False])).rstrip()
    for length in range(1, len(text)):
        with pytest.raises(ValueError, match=r"not valid JSON.*line"):
            xt.load(source(text[:length]))
