"""Types and help, as users meet them."""

import pydoc
import subprocess
import sys

import pytest
from helpers import TESTS

import xotwist as xt
from xotwist import compat, mtwist, random, stdlib

WITH_C_METHODS = [
    "_native",
    "_engines.xoshiro256",
    "_engines.mt19937",
    "mtwist",
    "random._generator",
]


def check_python(*arguments, cwd):
    result = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, cwd=cwd)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_users_script_runs_and_passes_strict_mypy(tmp_path):
    pytest.importorskip("mypy"), pytest.importorskip("dask.array")
    check_python(TESTS / "typed_user.py", cwd=tmp_path)
    check_python("-m", "mypy", "--strict", TESTS / "typed_user.py", cwd=tmp_path)


def test_the_types_agree_with_what_c_defines(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "allowed").write_text(
        "xotwist._engines.mt19937._power_of_x"
    )  # lru_cache confuses it
    modules = [f"xotwist.{name}" for name in WITH_C_METHODS]
    check_python("-m", "mypy.stubtest", "--allowlist", "allowed", *modules, cwd=tmp_path)


def public_callables():
    for module in (xt, compat, mtwist, random, stdlib):
        for name in module.__all__:
            value = getattr(module, name)
            if callable(value) and name != "test":
                yield f"{module.__name__}.{name}", value
            if isinstance(value, type) and value.__module__.startswith("xotwist"):
                members = (member for member in dir(value) if not member.startswith("_"))
                yield from ((f"{name}.{member}", getattr(value, member)) for member in members)


def test_every_public_name_has_help():
    for name, value in public_callables():
        if callable(value) or isinstance(value, property):
            assert len(pydoc.getdoc(value)) > 15, name
    assert "uniform(self, /, size=None" in pydoc.render_doc(xt.Xoshiro256, renderer=pydoc.plaintext)
