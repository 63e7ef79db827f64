"""`save` and `load` for every kind of generator. The original, drawing on, is the reference."""

import io
import json
import pickle
import random
import sys
import threading
from unittest import mock

import numpy as np
import pytest
from helpers import TESTS, VECTORS, fingerprint, needs_fork, run_python, vectors
from hypothesis import given, settings
from hypothesis import strategies as st
from saved_generators import (
    ENGINES,
    FIXTURES,
    MAKERS,
    NUMPYS,
    SAVED,
    fixture,
    future,
    reloaded,
    text_of,
    used,
)

import xotwist as xt
from xotwist import compat, mtwist, stdlib
from xotwist import random as xr

OUR_CLASS = {
    random.Random: stdlib.Random,
    np.random.Generator: xr.Generator,
    np.random.RandomState: xr.RandomState,
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
@settings(max_examples=max(4, settings().max_examples // 25))
@given(seed=st.integers(0, 2**32 - 1), count=st.integers(0, 700))
def test_every_kind_continues_exactly(make, seed, count):
    for drawn in (count, count + 1):
        rng, never_saved = used(make(seed), drawn), used(make(seed), drawn)
        loaded = reloaded(rng)
        assert type(loaded) is OUR_CLASS.get(type(rng), type(rng))
        assert text_of(loaded) == text_of(rng)
        assert future(loaded, 631) == future(rng, 631) == future(never_saved, 631)


def test_every_kind_continues_in_a_fresh_process(tmp_path):
    expected = {}
    for name, make in MAKERS.items():
        xt.save(tmp_path / name, rng := used(make(5)))
        expected[name] = future(rng)
    code = """
        import pathlib, sys, xotwist
        from saved_generators import future
        folder = pathlib.Path(sys.argv[1])
        print({name: future(xotwist.load(folder / name)) for name in sys.argv[2:]})
    """
    assert run_python(code, tmp_path, *MAKERS, cwd=TESTS).stdout == f"{expected}\n"


def test_streams_of_format_version_2_continue_and_know_no_trials():
    loaded, original = xt.load(SAVED / "v2_Streams.json"), used(FIXTURES["Streams"](2026))
    for streams in (loaded, reloaded(loaded), pickle.loads(pickle.dumps(loaded))):
        assert streams == original and future(streams.copy()) == future(original.copy())
        assert (
            streams.trials is streams.base_seed is streams.experiment is streams.condition is None
        )
        assert streams[2].spawn(1) == xt.Xoshiro256.from_state(original[2].state).spawn(1)
        part, engine = reloaded(streams[1:3]), streams[0]
        part.uniform(), engine.uniform()
        for where, wrong in [(slice(2), part), (slice(1, 3), original[1:3]), (1, engine)]:
            with pytest.raises(ValueError, match="same trials"):
                streams[where] = wrong
        whole = streams.copy()
        whole[1:3], whole[0] = part, engine
        assert whole[1:3] == part != streams[1:3] and whole[0] == engine


def test_streams_of_format_version_3():
    original, text = used(FIXTURES["Streams"](2026)), (SAVED / "v3_Streams.json").read_text()
    loaded = xt.load(SAVED / "v3_Streams.json")
    assert text_of(original) == text == text_of(loaded)
    assert (loaded.base_seed, loaded.experiment, loaded.condition) == (2026, "ber", 3)
    assert loaded.trials.tolist() == [0, 1, 2, 3] and future(loaded) == future(original)


@pytest.mark.parametrize("name", [name for name in FIXTURES if name != "Streams"])
def test_files_of_format_version_2(name):
    # The spare Gaussian's last bit is the libm's, so the files' own is compared by tolerance.
    original, saved = used(FIXTURES[name](2026)), json.loads(fixture(name))
    written = json.loads(text_of(original))
    if "spare_gaussian" in saved:
        spare = float.fromhex(saved["spare_gaussian"])
        assert spare == pytest.approx(float.fromhex(written["spare_gaussian"]), rel=1e-14)
        saved["spare_gaussian"] = written["spare_gaussian"]
    assert written == saved
    assert text_of(xt.load(SAVED / f"v2_{name}.json")) == fixture(name)
    assert future(xt.load(io.StringIO(json.dumps(saved)))) == future(original)


@pytest.mark.parametrize("cls", ENGINES)
def test_engines_stay_in_version_1(cls):
    path = SAVED / f"v1_{cls.__name__}.json"
    assert text_of(xt.load(path)) == path.read_text()


def test_the_spare_gaussian_is_the_hosts_next_value():
    for ours, host, method in [
        (stdlib.Random(1), random.Random(1), "gauss"),
        (xr.RandomState(1), np.random.RandomState(1), "randn"),
    ]:
        assert getattr(ours, method)() == getattr(host, method)()
        assert getattr(reloaded(ours), method)() == getattr(host, method)()


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_finite_spare_keeps_its_bits(spare):
    rng = stdlib.Random(xt.Xoshiro256(1))
    rng.gauss_next = spare
    assert reloaded(rng).gauss_next.hex() == spare.hex()


@pytest.mark.parametrize("cls", NUMPYS)
@pytest.mark.parametrize("count", [1, 2])
def test_numpys_state_dicts_compare_equal(cls, count):
    rng = used(np.random.RandomState(cls(1)), count)
    assert fingerprint(reloaded(rng).get_state(False)) == fingerprint(rng.get_state(False))


def test_no_seed_sequence_stays_none():
    loaded = reloaded(np.random.default_rng(np.random.Philox(key=1)))
    assert loaded.bit_generator.seed_seq is None
    with pytest.raises(TypeError):
        loaded.spawn(1)


@pytest.mark.parametrize("seed", [0, -5, 2**200, 1.5, "text" * 2000, b"", None], ids=type)
def test_a_randoms_engine_has_the_same_children_and_is_not_made_by_saving(seed):
    rng = used(stdlib.Random(seed))
    loaded = reloaded(rng)
    assert not hasattr(rng, "_xotwist_engine") and not hasattr(loaded, "_xotwist_engine")
    children = rng.engine.spawn(2)
    assert loaded.engine.spawn(2) == children
    if seed is not None:
        assert stdlib.Random(seed).engine.spawn(2) == children
    assert future(reloaded(rng)) == future(rng)  # now on its engine, with two children counted


def test_a_hosts_random_gives_every_load_the_same_children():
    rng = random.Random(1)
    first, second, other = reloaded(rng), reloaded(rng), reloaded(random.Random(2))
    assert first.engine.spawn(1) == second.engine.spawn(1) != other.engine.spawn(1)
    assert vars(rng) == {"gauss_next": None}


@pytest.mark.parametrize(
    ("module", "draw", "restore"),
    [
        *[(m, m.gauss, lambda rng, m=m: m.setstate(rng.getstate())) for m in (random, stdlib)],
        *[(m, m.randn, lambda rng, m=m: m.set_state(rng.get_state())) for m in (np.random, xr)],
        (mtwist, mtwist.lrand, lambda rng: mtwist.setstate(rng)),
    ],
)
def test_a_module_stands_for_its_global_generator(module, draw, restore):
    draw()
    loaded = reloaded(module)
    expected = [draw() for _ in range(3)]
    restore(loaded)
    assert [draw() for _ in range(3)] == expected


@needs_fork
def test_a_forked_child_saves_the_state_that_it_will_draw_from(tmp_path):
    code = """
        import os, sys, xotwist as xt, xotwist.random as xr
        xr.rand()
        if os.fork() == 0:
            xt.save(sys.argv[1], xr)
            os._exit(xt.load(sys.argv[1]).rand() != xr.rand())
        assert os.wait()[1] == 0 and xt.load(sys.argv[1]).rand() != xr.rand()
    """
    run_python(code, tmp_path / "child")


def test_the_hosts_objects_are_saved_while_installed():
    code = """
        import io, random, numpy as np, xotwist as xt
        from saved_generators import future, used
        with xt.install():
            for rng in random.Random(1), np.random.RandomState(1), np.random.default_rng(1):
                xt.save(file := io.StringIO(), used(rng))
                assert future(xt.load(io.StringIO(file.getvalue()))) == future(rng)
    """
    run_python(code, cwd=TESTS)


def subclass(base, **members):
    return type("Mine", (base,), members)


@pytest.mark.parametrize("base", ENGINES + NUMPYS)
def test_a_subclass_of_a_bit_generator_loads_as_its_base(base):
    for wrap in (lambda bits: bits, xr.Generator, np.random.RandomState):
        rng = used(wrap(subclass(base)(1)))
        loaded = reloaded(rng)
        assert type(getattr(loaded, "_bit_generator", loaded)) is base
        assert future(loaded) == future(rng)


@pytest.mark.parametrize(
    ("base", "arguments", "loads_as"),
    [
        *[(cls, [1], stdlib.Random) for cls in (random.Random, stdlib.Random)],
        *[(cls, [1], xr.RandomState) for cls in (np.random.RandomState, xr.RandomState)],
        *[(cls, [xt.MT19937(1)], xr.Generator) for cls in (np.random.Generator, xr.Generator)],
        (xt.Streams, [1, "ber", 3, range(3)], xt.Streams),
    ],
)
def test_a_subclass_loads_as_its_base_whatever_it_calls_its_state(base, arguments, loads_as):
    methods = dict.fromkeys(["getstate", "get_state", "__getstate__"], lambda *_, **__: "extra")
    rng = used(subclass(base, **methods)(*arguments))
    loaded = reloaded(rng)
    assert type(loaded) is loads_as and future(loaded) == future(rng)


def test_numpys_twister_in_a_text_format():
    case = vectors("other_languages")["cpp"]["state_files"][0]
    twister = np.random.RandomState(case["seed"])._bit_generator
    twister.random_raw(case["draws"])
    assert text_of(twister, "libstdc++") == (VECTORS / case["file"]).read_text()
    assert text_of(xt.MT19937.from_state(twister.state), "mtwist") == text_of(twister, "mtwist")


def with_state(bit_generator, **words):
    bit_generator.state = bit_generator.state | {"state": bit_generator.state["state"] | words}
    return bit_generator


def random_with(words=None, spare=None):
    rng = random.Random(1)
    rng.setstate((3, words or rng.getstate()[1], spare))
    return rng


def patched_random():
    rng = random.Random(1)
    rng.random = lambda: 0.5
    return rng


THIRD_PARTY = subclass(np.random.BitGenerator)
ZEROS = np.zeros(624, np.uint32)
REFUSED = [
    (random.SystemRandom, "json", TypeError, "no state"),
    (subclass(random.Random, random=lambda _: 0.5), "json", TypeError, r"replaces random\(\)"),
    (subclass(stdlib.Random, getrandbits=lambda _, k: 0), "json", TypeError, "getrandbits"),
    (patched_random, "json", TypeError, "replaces random"),
    (THIRD_PARTY, "json", TypeError, "bit generator Mine"),
    (THIRD_PARTY, "mtwist", TypeError, "bit generator Mine"),
    (lambda: np.random.Generator(THIRD_PARTY()), "json", TypeError, "bit generator Mine"),
    (lambda: np.random.RandomState(THIRD_PARTY()), "json", TypeError, "bit generator Mine"),
    *[
        (subclass(cls, __init__=lambda _: None), "json", TypeError, "__init__")
        for cls in (np.random.PCG64, np.random.Generator, np.random.RandomState)
    ],
    (lambda: xr.default_rng(subclass(xr.SeedSequence)(1)), "json", TypeError, "hold a Mine"),
    (lambda: mock.Mock(spec=random.Random), "json", TypeError, "not Mock"),
    (lambda: compat.like("r", 1), "json", TypeError, "rng must be"),
    (lambda: "run.json", "json", TypeError, "file comes first"),
    (lambda: sys, "json", TypeError, "module sys"),
    (lambda: random_with(spare="1"), "json", TypeError, "spare"),
    (lambda: random_with(spare=float("nan")), "json", ValueError, "spare"),
    (lambda: random_with((0,) * 625), "json", ValueError, "zero"),
    (lambda: with_state(xr.MT19937(1), key=ZEROS), "json", ValueError, "zero"),
    (lambda: with_state(xr.MT19937(1), pos=700), "mtwist", ValueError, "pos"),
    (lambda: with_state(xr.PCG64(1), inc=2), "json", ValueError, "odd"),
    (lambda: stdlib.Random(bytes(range(256)) * 2**12), "json", ValueError, "too long"),
    (lambda: xr.PCG64(xr.SeedSequence(1, pool_size=300)), "json", ValueError, "pool_size"),
    (lambda: xr.RandomState(1), "libc++", ValueError, "not a RandomState"),
    (lambda: xr.PCG64(1), "mtwist", ValueError, "only an MT19937"),
    (lambda: xr.default_rng(1), "yaml", ValueError, "format must be"),
]


@pytest.mark.parametrize(("make", "format", "error", "words"), REFUSED, ids=range(len(REFUSED)))
def test_what_cannot_be_saved_whole_is_refused_before_the_file(
    make, format, error, words, tmp_path
):
    # Opening this path would raise another error.
    with pytest.raises(error, match=words):
        xt.save(tmp_path / "absent" / "run.json", make(), format)


@pytest.mark.parametrize("name", FIXTURES)
@pytest.mark.parametrize("number", [float, str])
def test_a_checkpoint_survives_a_tool_that_rewrites_json(name, number):
    rewritten = json.dumps(json.loads(fixture(name), parse_int=number), sort_keys=True, indent=4)
    text = "\ufeff" + rewritten.replace("\n", "\r\n")
    assert text_of(xt.load(io.StringIO(text))) == text_of(xt.load(io.StringIO(fixture(name))))


def test_expect_checks_the_class():
    path = SAVED / "v2_Generator_numpy_PCG64.json"
    assert type(xt.load(path, expect=np.random.Generator)) is xr.Generator
    with pytest.raises(ValueError, match=r"json: holds a xotwist\.random\.Generator, not a .*Eng"):
        xt.load(path, expect=xt.Engine)
    with pytest.raises(TypeError, match="expect must be a class"):
        xt.load(path, expect="Generator")


@pytest.mark.parametrize("count", [0, 1, 40_000])
def test_streams_of_any_length_with_halves_in_some_rows(count, tmp_path):
    rng = xt.streams(1, "ber", 3, range(count))
    state = used(rng).__getstate__()
    state["has_half"][::3] = 0
    rng.__setstate__(state)
    xt.save(tmp_path / "run.json", rng)
    with open(tmp_path / "run.json") as file:
        assert future(xt.load(tmp_path / "run.json")) == future(xt.load(file)) == future(rng)


@pytest.mark.parametrize("base", [np.random.PCG64, xt.Xoshiro256])
@pytest.mark.parametrize("wrap", [xr.Generator, xr.RandomState, np.random.RandomState])
def test_no_other_thread_can_draw_while_the_parts_are_read(base, wrap):
    was_free = []

    def try_lock(lock):
        was_free.append(lock.acquire(blocking=False))
        if was_free[-1]:
            lock.release()

    class Entropy(list):
        def __iter__(self):
            for lock in locks:
                thread = threading.Thread(target=try_lock, args=[lock])
                thread.start()
                thread.join()
            return super().__iter__()

    locks = []
    rng = wrap(base(np.random.SeedSequence(Entropy([1]))))
    locks.append(rng._bit_generator.lock)
    text_of(rng)
    assert was_free == [False]


def test_save_can_be_pickled_by_its_public_name():
    assert b"_files" not in pickle.dumps(xt.save)
    assert pickle.loads(pickle.dumps(xt.save)) is xt.save
