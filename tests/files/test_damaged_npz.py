"""A wrong or damaged .npz file is refused, with its name and the cause."""

import io
import json
import struct
import zipfile

import numpy as np
import pytest
from npz_studies import at_most, contents, example, loaded, saved
from saved_generators import SAVED

import xotwist as xt

WHOLE = (SAVED / "v4_Study.npz").read_bytes()
X, RECORD = "shards/0/x.npy", "@checkpoint.npy"


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def header(text):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text.encode()


def claiming(shape):
    return header(f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}")


def rezipped(changes, method=zipfile.ZIP_STORED):
    """A change to None removes the member."""
    old = zipfile.ZipFile(io.BytesIO(WHOLE))
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if data is not None:
                new.writestr(name, data)
    return file.getvalue()


def with_record(kind, **changes):
    record = json.loads(np.load(io.BytesIO(WHOLE))["@checkpoint"].tobytes())
    next(each for each in [record, *record["generators"]] if each["kind"] == kind).update(changes)
    return rezipped({RECORD: npy(np.frombuffer(json.dumps(record).encode(), "u1"))})


def with_listed_size(data, name, size):
    place = data.rindex(name.encode()) - 46 + 24  # in the member's entry of zip's directory
    return data[:place] + struct.pack("<I", size) + data[place + 4 :]


def foreign():
    np.savez(file := io.BytesIO(), x=np.ones(3))
    return file.getvalue()


HUGE = claiming((2**28,))
DAMAGE = {
    "empty or at its end": lambda: b"",
    "but JSON: pass format='json'": lambda: (SAVED / "v4_Study.json").read_bytes(),
    "but JSON": lambda: b"\xef\xbb\xbf{}",
    "but one array's .npy": lambda: npy(np.ones(3)),
    "does not begin as a zip": lambda: b"1 2 3",
    "xotwist.save did not write it": foreign,
    "cut short": lambda: WHOLE[:-30],
    "'shards/0/x' is missing": lambda: rezipped({X: None}),
    "is named twice": lambda: with_record("scalars", array="shards/0/x"),
    "have the same name": lambda: WHOLE.replace(b"@numbers1.npy", b"@numbers0.npy"),
    "claims 8,000,000,000,000 bytes": lambda: rezipped({X: claiming((10**6, 10**6))}),
    "but it holds 25": lambda: rezipped({X: npy(np.ones(3)) + b"\0"}),
    "'shards/0/x' is damaged": lambda: rezipped({X: claiming((0, 2**70))}),
    "x' is damaged": lambda: rezipped({X: header("{'descr': (")}),
    "only pickle": lambda: rezipped({X: npy(np.array([None]))}),
    "more than the file holds": lambda: with_listed_size(rezipped({X: HUGE}), X, len(HUGE) + 2**31),
    "over the limit of 20 times": lambda: with_listed_size(
        rezipped({X: HUGE}, zipfile.ZIP_DEFLATED), X, len(HUGE) + 2**31
    ),
    "Bad CRC": lambda: with_listed_size(
        rezipped({X: npy(np.zeros(2**21))}, zipfile.ZIP_DEFLATED), X, 200
    ),
    "not by deflate": lambda: rezipped({}, zipfile.ZIP_BZIP2),
    "limit of 32 MB": lambda: with_listed_size(
        rezipped({}, zipfile.ZIP_DEFLATED), RECORD, 2**26 - 10**5
    ),
    "not valid JSON": lambda: rezipped({RECORD: npy(np.frombuffer(b"{]", "u1"))}),
    "upgrade xotwist": lambda: with_record("Study", version=99),
    "flat array of 2 scalars": lambda: with_record("scalars", places=[["a"], ["b"]]),
    "flat array of 1 floats": lambda: rezipped({"@numbers0.npy": npy(np.ones(1, "f4"))}),
    "must lead to a null": lambda: with_record("array", places=[["step"]]),
    "flat array of the dtype": lambda: rezipped({"shards/0/trials.npy": npy(np.ones(4))}),
    "would be misread": lambda: with_record("array", long_double="7 bits"),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_damage_is_named_before_it_takes_memory(words, tmp_path):
    (path := tmp_path / "bad.npz").write_bytes(DAMAGE[words]())
    loaded(WHOLE)  # so that nothing is left to import
    with at_most(2**20), pytest.raises(ValueError, match=rf"bad\.npz: .*{words}"):
        xt.load(path, format="npz")


def test_a_long_double_is_marked_with_its_precision():
    record = np.load(io.BytesIO(saved([np.zeros(1, "i1, G")])))["@checkpoint"].tobytes()
    bits = np.finfo(np.longdouble).nmant + 1
    assert json.loads(record)["generators"][0]["long_double"] == f"{bits} bits"


def test_a_file_cut_anywhere_is_refused():
    for length in range(len(WHOLE)):
        with pytest.raises(ValueError, match=r"^the open file: "):
            loaded(WHOLE[:length])


def test_a_flipped_bit_is_refused_or_changes_nothing():
    expected, refused = contents(example()), 0
    for place in range(len(WHOLE)):
        data = bytearray(WHOLE)
        data[place] ^= 1 << place % 8
        try:
            assert contents(loaded(data)) == expected, place
        except ValueError as error:
            assert str(error).startswith("the open file: ")
            refused += 1
    assert refused > 0.8 * len(WHOLE)  # the rest are dates and the like


def test_a_file_that_another_tool_compressed_or_added_to_loads():
    np.savez_compressed(file := io.BytesIO(), notes=np.zeros(9), **np.load(io.BytesIO(WHOLE)))
    for data in (file.getvalue(), rezipped({"shards/": b"", "README": b"hello"})):
        assert contents(loaded(data)) == contents(example())


@pytest.mark.parametrize("format", ["json", "mtwist"])
def test_an_npz_file_without_its_format(format):
    with pytest.raises(ValueError, match=r"v4_Study\.npz: .*pass format='npz'"):
        xt.load(SAVED / "v4_Study.npz", format)
    with pytest.raises(TypeError, match="unless format='npz'"):
        xt.load(io.BytesIO(WHOLE), format)


def test_a_text_file_is_refused():
    with pytest.raises(TypeError, match="binary mode"):
        xt.load(io.StringIO(), format="npz")
    with pytest.raises(TypeError, match="binary mode"):
        xt.save(io.StringIO(), [], format="npz")
