"""The snippets in the README and docs/ run and print what they show, and their links resolve."""

import doctest
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from helpers import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("pycon")
def test_python_sessions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = "\n".join(blocks(page, "pycon"))
    if "xotwist.dask" in session:
        pytest.importorskip("dask.array")
    if "import numba" in session:
        pytest.importorskip("numba")
    if "import torch" in session:
        pytest.importorskip("torch")
    examples = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0


def without_times(text):
    """A profile's times, and so the order of its rows, change from run to run."""
    text = re.sub(r"(?m)\d+\.\d{3,4}\b|(?<=took ).*(?= of the run)|, so a faster.*more", "", text)
    return "".join(sorted(text.splitlines(keepends=True))) if "xotwist profile" in text else text


@pages_with("console")
def test_shell_sessions(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    folders = Path(sys.executable).parent, sysconfig.get_path("scripts"), os.environ["PATH"]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    for setting, command, shown in re.findall(
        r"(?m)^\$ (?:XOTWIST=(\w+) )?(.*)\n([^$]*)", "".join(blocks(page, "console"))
    ):
        monkeypatch.setenv("XOTWIST", setting)
        printed = subprocess.check_output(
            command, shell=True, stderr=subprocess.STDOUT, text=True, cwd=tmp_path
        )
        texts = without_times(shown), without_times(printed)
        assert doctest.OutputChecker().check_output(*texts, doctest.ELLIPSIS), printed


def test_links_and_paths_resolve():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        assert not blocks(page, "python"), "write Python as a session, so that it is tested"
        for target in re.findall(r"\]\((?!http)([^)#]+)", text):
            assert (page.parent / target).exists(), (page.name, target)
        for path in re.findall(r"\b(?:csrc|src|tools|tests|examples|benchmarks)/[\w/]+\.\w+", text):
            assert (ROOT / path).exists(), (page.name, path)
