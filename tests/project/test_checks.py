"""The helpers and scripts that judge the project can themselves fail."""

import importlib
import sys

import numpy as np
import pytest
from helpers import ROOT, Pair, needs_fork, outcome


@pytest.mark.parametrize("slip", [lambda: np.random.nromal(), lambda: eval("nq.ones(1)")])
def test_a_misspelt_name_is_no_outcome(slip):
    with pytest.raises((AttributeError, NameError)):
        outcome(slip)


def test_a_misspelt_keyword_is_not_alike():
    pair = Pair("Generator", lambda: np.random.PCG64(1))
    assert pair.alike("normal", scale=-1) is ValueError
    with pytest.raises(TypeError, match="sclae"):
        pair.alike("normal", sclae=-1)


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    yield importlib.import_module
    for path in ROOT.glob("tools/*.py"):
        sys.modules.pop(path.stem, None)


def test_coverage_is_excused_only_at_exact_places(tool, capsys):
    judge, place = tool("check_coverage").judge, ("a.c", "f", "x < 1")
    table = "a reason\n    a.c f x < 1\n"
    assert judge([(place, False)], table)
    assert not judge([(place, True)], table)
    assert "stale" in capsys.readouterr().out
    for other in (place, ("b.c", "f", "x < 1"), ("a.c", "g", "x < 1"), ("a.c", "f", "x < 10")):
        assert not judge([(place, False), (other, False)], table)
        printed = capsys.readouterr().out.splitlines()[-1]
        assert judge([(place, False), (other, False)], table + printed)


FAILING_TEARDOWN = "import pytest\n@pytest.fixture(autouse=True)\ndef last(): yield; 1 / 0\n"


@needs_fork
@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("def test_it(): assert False", "noticed"),
        (FAILING_TEARDOWN + "def test_it(): pass", "noticed"),
        (FAILING_TEARDOWN + "def test_it(): assert False", "noticed"),
        ("def test_it(): pass", "SURVIVED"),
        ("def test_it(: pass", "BROKE"),
        ("def test_it(no_such_fixture): pass", "BROKE"),
        ("def no_test(): pass", "BROKE"),
        ("import os\ndef test_it(): os._exit(1)", "BROKE"),
        ("def test_it():\n    while True: pass", "HUNG"),
    ],
)
def test_only_a_failed_test_notices_a_mutation(tool, tmp_path, source, verdict):
    script, file = tool("check_mutations"), tmp_path / "test_it.py"
    file.write_text(source)
    command = [sys.executable, *script.pytest_command(file.name)]
    assert script.trial(command, tmp_path, 1, file, 1 if verdict == "HUNG" else 200)[0] == verdict


def test_every_stale_mutation_is_reported(tool):
    script = tool("check_mutations")
    lines = ["gone.c {1 -> 2}", "common.h no such {1 -> 2} text"]
    assert script.stale([script.Mutation("", line) for line in lines])[:2] == lines
