"""Types and help, as users meet them."""

import pydoc
import subprocess
import sys
from pathlib import Path

import numpy as np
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


def test_what_passes_with_numpys_types_passes_with_ours(tmp_path):
    pytest.importorskip("mypy")
    numpys = Path(np.__file__).parent / "typing/tests/data/pass/random.py"
    script = numpys.read_text().replace("np.random.", "xr.")
    script = script.replace("import numpy as np", "import numpy as np, xotwist.random as xr")
    script += "a: np.typing.NDArray[np.float64] = xr.default_rng(1).normal(size=3)\n"
    (tmp_path / "swapped.py").write_text(script)
    check_python("-m", "mypy", "swapped.py", cwd=tmp_path)


def test_help_has_numpys_text_and_our_additions():
    text = pydoc.getdoc(random.default_rng().normal)
    assert text.startswith(pydoc.getdoc(np.random.Generator.normal)[:2000])
    assert all(f"\n{name} : " in text for name in ("dtype", "out", "workers"))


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
