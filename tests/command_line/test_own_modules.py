"""A program whose folder has modules with the names of standard ones, beside plain `python`."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipapp

import pytest

XOTWIST = shutil.which("xotwist", path=sysconfig.get_path("scripts"))
WAYS_IN = {
    "script": ([XOTWIST, "run"], ""),
    "module": ([sys.executable, "-m", "xotwist", "run"], ""),
    "verify": ([XOTWIST, "run", "--verify"], ""),
    "profile": ([XOTWIST, "run", "--profile"], ""),
    "variable": ([sys.executable], "1"),
    "script under the variable": ([XOTWIST, "run"], "1"),
}
NAMES = sorted(name for name in sys.stdlib_module_names if not name.startswith("_"))

DRAWS = """
import random
random.seed(1)
print(random.gauss(), random.sample(range(9), 3), random.Random(2).choices("abc", k=5))
fast = [random.gauss, random.sample]
"""
NUMPYS_DRAWS = """
import numpy as np
np.random.seed(1)
rng = np.random.default_rng(1).spawn(1)[0]
print(np.random.choice(9), rng.normal(size=10**6)[-1], rng.multivariate_normal([0], [[1]]))
fast += [np.random.choice, rng.normal, rng.multivariate_normal]
"""
ARE_FAST = """
import sys
if native := sys.modules.get("xotwist._native"):
    assert all(map(native.is_fast, fast))
"""


def printed_by(way, arguments, folder):
    command, setting = WAYS_IN.get(way, ([sys.executable], ""))
    result = subprocess.run(
        [*command, *arguments],
        cwd=folder,
        env=os.environ | {"XOTWIST": setting},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stderr
    assert not result.stderr or {"--verify", "--profile"} & {*command, *arguments}, result.stderr
    assert "Traceback" not in result.stderr
    return result.stdout


def write_modules(folder, names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / f"{name}.py").write_text(f"print('my own {name}')")


def imports_of(names):
    return "".join(f"try: import {name}\nexcept ImportError: pass\n" for name in names)


@pytest.mark.parametrize("way", WAYS_IN)
@pytest.mark.parametrize("form", ["app/main.py", "app", "app.pyz"])
def test_the_program_gets_its_own_modules(tmp_path, way, form):
    # To run a folder, Python itself needs runpy and all that this imports.
    code = "import runpy, sys; print(*sys.modules)" if form != "app/main.py" else ""
    needed = printed_by("plain", ["-c", code], tmp_path).split()
    needed += [*sys.builtin_module_names, "threading"]  # which Python calls at exit
    names = [name for name in NAMES if name not in needed]
    names.sort(key=lambda name: name == "random")  # last, since we then try it as a host
    write_modules(tmp_path / "app", names)
    for name in ("main.py", "__main__.py"):
        (tmp_path / "app" / name).write_text(imports_of(names))
    zipapp.create_archive(tmp_path / "app", tmp_path / "app.pyz")
    expected = printed_by("plain", [form], tmp_path)
    assert "my own tempfile" in expected and "my own encodings" not in expected
    assert printed_by(way, [form], tmp_path) == expected


@pytest.mark.parametrize("way", ["script", "verify", "variable"])
def test_code_gets_the_modules_of_the_current_folder(tmp_path, way):
    names = ["keyword", "re", "warnings", "importlib", "tempfile"]
    write_modules(tmp_path, names)
    expected = "".join(f"my own {name}\n" for name in names)
    assert printed_by(way, ["-c", imports_of(names)], tmp_path) == expected


def test_what_hides_nothing_is_not_imported_twice(tmp_path):
    (tmp_path / "re").mkdir()
    code = "import sys; print('re' in sys.modules, 'tempfile' in sys.modules)"
    for folder in (tmp_path, sysconfig.get_path("stdlib")):
        assert printed_by("verify", ["-c", code], folder) == "True True\n"


@pytest.mark.parametrize("way", WAYS_IN)
@pytest.mark.parametrize("draws", [DRAWS, DRAWS + NUMPYS_DRAWS], ids=["random", "numpy"])
def test_we_import_none_of_the_programs_modules(tmp_path, way, draws):
    """Its folder has a module for each standard one that it does not need.

    So what we load once the program runs may import only what is built in, or what its host does.
    """
    needed = printed_by("plain", ["-c", draws + "import sys; print(*sys.modules)"], tmp_path)
    write_modules(tmp_path / "app", set(NAMES) - set(needed.split()))
    (tmp_path / "app" / "main.py").write_text(draws + ARE_FAST)
    expected = printed_by("plain", ["app/main.py"], tmp_path)
    assert printed_by(way, ["app/main.py"], tmp_path) == expected


def test_we_import_none_from_the_current_folder(tmp_path):
    write_modules(tmp_path, ["argparse", "random", "tempfile"])
    command = [sys.executable, "-m", "xotwist"]
    assert (
        subprocess.check_output([*command, "bytes", "--seed=1", "--count=0"], cwd=tmp_path) == b""
    )
    assert printed_by("module", ["--verify", "-c", "print(1)"], tmp_path) == "1\n"
