"""A torch.Generator in a checkpoint goes on as PyTorch's own does."""

import io
import json
import random
import struct

import numpy as np
import pytest
from helpers import run_python
from hypothesis import given
from hypothesis import strategies as st
from saved_generators import SAVED, reloaded, text_of

import xotwist as xt

torch = pytest.importorskip("torch")

FIXTURE = SAVED / "v4_torch_Generator.json"


def future(generator):
    return [
        generator.initial_seed(),
        generator.get_state().tolist(),
        torch.randn(3, generator=generator).tolist(),
        torch.rand(700, generator=generator).tolist(),
    ]


def with_bytes(generator, offset, form, *values):
    state = generator.get_state()
    struct.pack_into(form, state.numpy(), offset, *values)
    return generator.set_state(state)


def used():
    generator = torch.Generator().manual_seed(2026)
    torch.rand(700, generator=generator), torch.randn(3, generator=generator)
    return with_bytes(generator, 5048, "f?", -1.1, True)  # no operator leaves a float32 spare


@given(
    st.integers(0, 2**64 - 1),
    st.sampled_from([0, 1, 620, 623, 624, 1248]) | st.integers(0, 2000),
    st.integers(0, 3),
)
def test_any_generator_goes_on_exactly(seed, words, normals):
    generator = torch.Generator().manual_seed(seed)
    torch.rand(words, generator=generator), torch.randn(normals, generator=generator)
    loaded = reloaded(generator)
    assert type(loaded) is torch.Generator and future(loaded) == future(generator)


def test_the_saved_file_keeps_opening():
    assert future(xt.load(FIXTURE, expect=torch.Generator)) == future(used())
    assert text_of(xt.load(FIXTURE)) == FIXTURE.read_text()


def test_the_file_holds_the_twisters_own_numbers():
    record, twister = json.loads(text_of(used())), np.random.RandomState(2026)
    twister.bytes(4 * (700 + 8))
    _, key, position, *_ = twister.get_state()
    assert record["state"] == {"pos": position, "key": key.tolist()}
    assert (record["version"], int(record["seed"], 16)) == (4, 2026)
    fourth = torch.randn(1, dtype=torch.float64, generator=used()).item()
    assert float.fromhex(record["spare_gaussian"]) == fourth
    assert float.fromhex(record["spare_gaussian32"]) == np.float32(-1.1)


def test_a_study_holds_three_libraries_and_the_default_generator():
    torch.manual_seed(5), torch.randn(3)
    own, state = used(), torch.get_rng_state()
    study = {"python": random, "numpy": np.random, "torch": torch, "own": [own, own]}
    loaded = reloaded(study | {"default": torch.default_generator})
    assert torch.equal(state, torch.get_rng_state())
    assert loaded["torch"] is loaded["default"] is not torch.default_generator
    assert loaded["own"][0] is loaded["own"][1] and future(loaded["own"][0]) == future(own)
    assert future(reloaded(torch)) == future(loaded["torch"]) == future(torch.default_generator)
    assert loaded["python"].getstate() == random.getstate()


def test_a_subclass_and_the_programs_modes_change_nothing():
    from torch._subclasses import FakeTensorMode

    class Named(torch.Generator):
        get_state = None

    generator = Named().manual_seed(3)
    with torch.device("meta"), FakeTensorMode():
        loaded = reloaded(generator)
    assert future(loaded) == future(torch.Generator().manual_seed(3))


def test_what_cannot_be_saved(tmp_path):
    class OnGpu(torch.Generator):
        device = torch.device("cuda", 1)

    for rng, format, error, words in [
        (OnGpu(), "json", TypeError, "torch.Generator of the device cuda:1"),
        ({"noise": OnGpu()}, "json", TypeError, "the device cuda:1"),
        (with_bytes(used(), 8, "i", 100), "json", ValueError, "two positions"),
        (with_bytes(used(), 5024, "d", np.nan), "json", ValueError, "spare_gaussian"),
        (with_bytes(used(), 5048, "f", np.inf), "json", ValueError, "spare_gaussian32"),
        (with_bytes(used(), 24, "4992x"), "json", ValueError, "all zero"),
        (torch, "mtwist", ValueError, "holds only an MT19937, not a torch.Generator"),
        (torch.cuda, "json", TypeError, "cannot save the module torch.cuda"),
    ]:
        with pytest.raises(error, match=words):
            xt.save(tmp_path / "run.json", rng, format)
    assert not list(tmp_path.iterdir())


def test_a_release_that_packs_its_state_otherwise(monkeypatch):
    from xotwist._hosts.torch import states

    real = states.packed_state
    for changed in (lambda g: real(g) + bytes(8), lambda g: real(g)[:-1] + b"\1"):
        monkeypatch.setattr(states, "packed_state", changed)
        for work in (lambda: text_of(torch), lambda: xt.load(FIXTURE)):
            with pytest.raises(ValueError, match="cannot read the state of PyTorch 2"):
                work()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3}, '"kind" must be one of'),
        ({"seed": hex(2**64)}, '"seed" must be'),
        ({"state": {"pos": 0, "key": [1] * 624}}, '"pos" must be at least 1'),
        ({"state": {"pos": 625, "key": [1] * 624}}, "pos"),
        ({"state": {"pos": 1, "key": [1] * 623}}, "624 words"),
        ({"spare_gaussian": 0.5}, '"spare_gaussian" must be null or'),
        ({"spare_gaussian32": (0.1).hex()}, '"spare_gaussian32" must be a float32'),
        ({"spare_gaussian32": (1e300).hex()}, '"spare_gaussian32" must be a float32'),
    ],
)
def test_a_damaged_file(change, words):
    with pytest.raises(ValueError, match=words):
        xt.load(io.StringIO(json.dumps(json.loads(FIXTURE.read_text()) | change)))


def test_torch_is_imported_only_for_its_generator_and_is_not_patched():
    code = """
        import io, random, sys, pytest, xotwist as xt

        xt.save(file := io.StringIO(), [random, xt.Xoshiro256(1)])
        xt.load(io.StringIO(file.getvalue()))
        assert "torch" not in sys.modules
        sys.modules["torch"] = None
        with pytest.raises(ImportError, match="holds a torch.Generator, and PyTorch cannot be"):
            xt.load(sys.argv[1])
        del sys.modules["torch"]
        assert xt.load(sys.argv[1]).initial_seed() == 2026
        assert "xotwist._hosts.torch.host" not in sys.modules
    """
    run_python(code, FIXTURE)
