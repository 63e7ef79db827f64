"""A study in an .npz file loads with the same structure, dtypes, shapes and bits."""

import errno
import gzip
import io
import json
import os
import signal
import struct
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import run_python
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as np_st
from npz_studies import at_most, contents, example, loaded, saved
from saved_generators import MAKERS, SAVED, future, used

import xotwist as xt

posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes, signals or limits")

SIGNALLING_NAN = struct.unpack("<d", bytes.fromhex("efbeadde0000f4ff"))[0]
GRID = np.arange(24.0).reshape(2, 3, 4)
PADDED = np.dtype([("flag", "?"), ("x", ">f8", (2,)), ("in", [("é名", "U3")])], align=True)
ARRAYS = [
    *(np.arange(3).astype(code) for code in [*"?bBhHiIlLqQefdgFDGSU", "i8", "u8", ">i4"]),
    *(GRID.T, np.asfortranarray(GRID), GRID[:, ::-2, 1::2], GRID.astype(">c16")),
    *(
        np.broadcast_to(np.arange(3), (4, 3)),
        np.array(2.5),
        np.empty((0, 3)),
        np.empty((2, 0), "U4"),
    ),
    np.frombuffer(bytes(range(17)), "f8", offset=1),
    *(np.array(["2027-01-02", "NaT"], unit) for unit in ("M8[D]", ">M8[ns]", "M8[15m]")),
    *(np.array([1, "NaT"], "m8[us]"), np.array(["", "a\0b", "\ud800名"]), np.array([b"\xff\0a"])),
    *(np.array([b"ab\0"], "V3"), np.zeros(3, []), np.zeros(2, [(("a title", "x"), "i2")])),
    np.array([(True, (1, -0.0), ("名",))] * 2, PADDED),
    np.zeros(2, [(f"field{i}", "u1") for i in range(2000)]),
    np.ones(3, "i4, f8, u1")[["f0", "f2"]],
    np.array([0xFC01, 0x7E55, 0x8000], "u2").view("f2"),
    np.array([0xFF800001, 0x7FC12345, 0x80000000], "u4").view("f4"),
    np.array([SIGNALLING_NAN, -np.inf, -0.0]),
]


@pytest.mark.parametrize("array", ARRAYS, ids=lambda array: str(array.dtype)[:20])
def test_an_array_and_its_scalars_keep_their_bits(array):
    study = {"array": array, "scalars": list(array.flat)}
    again = loaded(data := saved(study))
    assert contents(again) == contents(study)
    assert again["array"].flags.writeable and again["array"].flags.fnc == array.flags.fnc
    with np.load(io.BytesIO(data), max_header_size=2**16) as numpys:
        assert contents(numpys["array"]) == contents(array)
    assert contents(loaded(saved(array))) == contents(array)


DTYPES = np_st.nested_dtypes(max_leaves=3, max_itemsize=200)
KEYS = st.text(st.characters(codec="utf-8") | st.sampled_from("/\\.%@\0"), max_size=4)
LEAVES = (
    st.none()
    | st.integers()
    | st.floats()
    | KEYS
    | np_st.arrays(DTYPES, np_st.array_shapes(min_dims=0, min_side=0, max_side=3))
    | st.floats(width=32).map(np.float32)
)
STUDIES = st.recursive(
    LEAVES, lambda items: st.lists(items) | st.dictionaries(KEYS, items), max_leaves=8
)


@settings(max_examples=60)
@given(st.dictionaries(KEYS, STUDIES, max_size=3))
def test_any_study_loads_as_it_was(study):
    assert contents(loaded(saved(study))) == contents(study)


def test_pythons_floats_keep_their_bits_and_their_class():
    study = [SIGNALLING_NAN, np.float64("inf"), -float("inf"), -0.0, 5e-324, np.nan, np.float64(1)]
    assert contents(loaded(saved(study))) == contents(study)


def test_a_long_list_of_scalars_is_one_array():
    study = {"losses": list(np.linspace(0, 1, 5000))}
    assert len(zipfile.ZipFile(io.BytesIO(data := saved(study))).namelist()) == 2
    assert contents(loaded(data)) == contents(study)


def test_every_generator_goes_on_alone_or_in_a_study():
    study = {name: used(make(7)) for name, make in MAKERS.items()}
    again = loaded(saved(study))
    for name, rng in study.items():
        alone = loaded(saved(rng))
        assert future(again[name]) == future(alone) == future(rng), name


def test_what_stands_in_two_places_is_one_object_again():
    x, trials, engine = np.arange(1e5), xt.streams(5, b"\xff", 3, [2**64 - 1, 0]), xt.MT19937(1)
    data = saved({"a": [x, trials, engine], "b": [x, trials, engine.generator()], "c": x.copy()})
    a, b, c = loaded(data).values()
    assert a[0] is b[0] is not c and a[1] is b[1] and a[2] is b[2].bit_generator
    assert (a[1].base_seed, a[1].experiment, a[1].condition) == (5, b"\xff", 3)
    assert a[1].trials.tolist() == [2**64 - 1, 0] and len(data) < 2.1 * x.nbytes


def test_numpy_names_each_array_by_its_place():
    names = {
        **{name: name for name in ("x", "file", "allow_pickle", "Δt (s)", "v1.2")},
        **{"x.npy": "x%2Enpy", "a/b": "a%2Fb", "a%2Fb": "a%252Fb", "..": "%2E.", "": "%"},
        **{"\0\\": "%00%5C", "\ud800": "%ED%A0%80", "@checkpoint": "%40checkpoint"},
    }
    study = {key: np.array([i]) for i, key in enumerate(names)}
    study |= {"a": {"b": np.ones(1)}, "shards": [{"trials": xt.streams(1, "", 0, [7, 9])}]}
    study |= {"名" * 30_000 + end: np.array(end) for end in "ab"}
    with np.load(io.BytesIO(data := saved(study))) as numpys:
        assert [numpys[name].item() for name in names.values()] == list(range(len(names)))
        assert numpys["a/b"] == 1 and numpys["shards/0/trials"]["trials"].tolist() == [7, 9]
        assert json.loads(numpys["@checkpoint"].tobytes())["version"] == 4
        assert all(type(array) is np.ndarray for array in numpys.values())
    assert contents(loaded(data)) == contents(study)


class Metres(np.ndarray):
    pass


class Seconds(np.float64):
    pass


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (np.array([1, None]), "needs pickle"),
        (np.zeros(1, [("a", [("b", object, 2)])]), "needs pickle"),
        (np.array(["a"], "T"), "fixed width"),
        (np.ma.masked_array([1, 2], [0, 1]), "mask would be lost"),
        (np.ma.masked, "save None"),
        *((np.eye(2).view(cls), "np.asarray") for cls in (np.matrix, np.memmap, Metres)),
        (np.rec.array([(1, 2.0)]), "np.asarray"),
        (np.rec.array([(1, 2.0)])[0], "np.asarray"),
        (Seconds(1), "np.asarray"),
        (np.zeros(1, np.dtype("f8", metadata={"unit": "m"})), "metadata"),
        (np.zeros(1, [("a", np.dtype("f8", metadata={"unit": "m"}), 2)]), "metadata"),
        (np.zeros(1, "i4, f8")[["f1", "f0"]], "out of order"),
        (np.zeros(1, [((1.5j, "a"), "i1")]), "title"),
        (np.zeros(1, [(f"field{i}", "u1") for i in range(4000)]), "too many fields"),
        (np.bytes_(b"a\0"), "zeros at its end"),
        (1j, "np.complex128"),
        ((1, 2), "give a list"),
    ],
    ids=lambda value: value if type(value) is str else "",
)
def test_what_would_load_changed_is_refused_by_its_place(value, words, tmp_path):
    with pytest.raises(TypeError, match=rf"at \['a'\]\[1\]: .*{words}"):
        xt.save(tmp_path / "study", {"a": [np.ones(1), value]}, format="npz")
    assert not list(tmp_path.iterdir())


def test_a_dtype_from_outside_numpy_is_refused():
    rational = pytest.importorskip("numpy._core._rational_tests").rational
    with pytest.raises(TypeError, match="only NumPy's own dtypes"):
        saved([np.zeros(2, rational)])


def test_a_study_past_the_limits_is_refused_at_once():
    with pytest.raises(ValueError, match="limit of 1 TB"):
        saved([np.broadcast_to(0.0, 2**37 + 1)])
    with pytest.raises(ValueError, match="limit of 100,000 arrays"):
        saved(list(np.empty((100_001, 0))))


@pytest.mark.parametrize("study", [[np.ones(1)], np.ones(1), [np.nan], [np.complex64(1)]])
def test_json_points_to_npz(study):
    with pytest.raises((TypeError, ValueError), match="format='npz'"):
        xt.save(io.StringIO(), study)


def test_a_text_format_refuses_an_array_as_it_does_any_study():
    with pytest.raises(ValueError, match="holds only an MT19937, not a ndarray"):
        xt.save(io.StringIO(), np.ones(1), "mtwist")


def test_the_saved_example_opens_and_is_still_what_save_writes():
    study = xt.load(SAVED / "v4_Study.npz", format="npz", expect=dict)
    assert contents(study) == contents(example()) and study["x"] is study["shards"][0]["x"]
    with np.load(SAVED / "v4_Study.npz") as then, np.load(io.BytesIO(saved(example()))) as now:
        assert contents(dict(then)) == contents(dict(now))


@pytest.mark.parametrize("name", ["study.npz", "study", "study.json"])
def test_a_path_is_used_as_it_is_given(name, tmp_path):
    xt.save(tmp_path / name, example(), format="npz")
    assert os.listdir(tmp_path) == [name] and (tmp_path / name).read_bytes() == saved(example())
    xt.Xoshiro256(3).save(str(tmp_path / name), "npz")
    assert xt.load(str(tmp_path / name), "npz") == xt.Xoshiro256(3)


def open_as_a_shell_appends(path, mode):
    return open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND), mode)


@pytest.mark.parametrize(
    ("opener", "mode"),
    [
        *((open, mode) for mode in ("wb", "ab", "w+b")),
        (gzip.open, "wb"),
        pytest.param(open_as_a_shell_appends, "wb", marks=posix),
    ],
)
def test_open_files(opener, mode, tmp_path):
    with opener(tmp_path / "study", mode) as file:
        xt.save(file, example(), format="npz")
    with opener(tmp_path / "study", "rb") as file:
        assert contents(xt.load(file, format="npz")) == contents(example())
        with pytest.raises(ValueError, match="empty or at its end"):
            xt.load(file, format="npz")
    with opener(tmp_path / "study", "rb") as file, np.load(file) as numpys:
        assert numpys["shards/0/x"].sum() == 15


@posix
def test_a_pipe():
    study, (source, sink) = {"x": np.arange(3e6)}, os.pipe()
    with ThreadPoolExecutor() as pool:
        result = pool.submit(xt.load, f"/dev/fd/{source}", "npz")
        xt.save(f"/dev/fd/{sink}", study, format="npz")
        os.close(sink)
    os.close(source)
    assert contents(result.result()) == contents(study)


def test_a_second_study_in_one_file_is_refused():
    xt.save(file := io.BytesIO(), example(), format="npz")
    for place in (len(file.getvalue()), 0):
        file.seek(place)
        with pytest.raises(ValueError, match="holds one checkpoint"):
            xt.save(file, [1], format="npz")
    assert file.getvalue() == saved(example())
    with pytest.raises(ValueError, match="holds one checkpoint"):
        loaded(saved([1]) + saved([2]))


def test_a_failed_save_to_an_open_file_does_not_look_whole():
    class Failing(io.BytesIO):
        def write(self, data):
            if len(data) == 8000:
                raise KeyboardInterrupt
            return super().write(data)

    with pytest.raises(KeyboardInterrupt):
        xt.save(file := Failing(), [np.ones(1000)], format="npz")
    assert not zipfile.is_zipfile(file)


@posix
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_full_disk_or_a_kill_leaves_the_earlier_file(is_killed, tmp_path):
    xt.save(path := tmp_path / "study.npz", example(), format="npz")
    code = f"""
        import os, resource, signal, sys, numpy as np, xotwist as xt
        xt.save(os.devnull, [], format="npz")
        if {is_killed}:
            signal.signal(signal.SIGXFSZ, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))
        try:
            xt.save(sys.argv[1], [np.ones(10**5), np.ones(10**5)], format="npz")
        except OSError as error:
            print(error.errno, error.filename)
    """
    result = run_python(code, path, check=not is_killed)
    if is_killed:
        assert result.returncode == -signal.SIGKILL
        assert [each.stat().st_size for each in tmp_path.glob(".xotwist-*")] == [10**6]
    else:
        assert result.stdout == f"{errno.EFBIG} {path}\n" and os.listdir(tmp_path) == [path.name]
    assert path.read_bytes() == saved(example())


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_device_is_reported():
    with pytest.raises(OSError, match="No space left on device: '/dev/full'"):
        xt.save("/dev/full", [np.ones(10**5)], format="npz")


def test_no_array_is_copied_whole(tmp_path):
    x = np.zeros((4000, 4000))[::2]
    with at_most(0.6 * x.nbytes):
        xt.save(tmp_path / "study", [x], format="npz")
    with at_most(1.05 * x.nbytes):
        assert xt.load(tmp_path / "study", format="npz")[0].shape == x.shape
