import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest
from helpers import TESTS

IMPORTS = f"""
import collections, fractions, multiprocessing, os, random, signal, subprocess, sys, threading
import numpy as np
sys.path.append({str(TESTS)!r})
"""


@pytest.fixture
def scratch(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # a socket's path in tmp_path would be too long
        monkeypatch.setenv("TMPDIR", folder)
        yield Path(folder)


@pytest.fixture
def verify(tmp_path, scratch):
    def run(program, *options):
        (tmp_path / "program.py").write_text(IMPORTS + textwrap.dedent(program))
        command = [sys.executable, "-m", "xotwist", "run", *(options or ["--verify"]), "program.py"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)
        assert not list(scratch.glob("xotwist*"))
        return result

    return run
