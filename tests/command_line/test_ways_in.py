"""XOTWIST, the children that `run` reaches through it, and notebooks.

These need the .pth file, and so an installed xotwist. Each runs outside the checkout.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import _cffi_backend
import pytest
from helpers import ROOT

import _xotwist_start

# A module for the children, which tells whether they are fast without switching anything on.
PROBE = """
import sys
from random import randint
import numpy as np

def is_fast(*_):
    native = sys.modules.get("xotwist._native")
    return bool(native and native.is_fast(randint) and native.is_fast(np.random.rand))
"""


@pytest.fixture
def python(tmp_path):
    (tmp_path / "probe.py").write_text(PROBE)

    def run(*arguments, **environment):
        result = subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=200,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout.strip(), result.stderr

    return run


OUR_MODULES = (
    "import sys; print([name for name in sys.modules if 'xotwist' in name and '__' not in name])"
)


@pytest.mark.parametrize("setting", [{}, {"XOTWIST": ""}, {"XOTWIST": "0"}])
def test_off_it_imports_nothing(python, setting):
    assert python("-c", OUR_MODULES, **setting) == ("[]", "")


@pytest.mark.parametrize("value", ["1", "torch"])
def test_on(python, value):
    program = """if True:
        import sys
        assert "numpy" not in sys.modules
        import probe, xotwist
        print(probe.is_fast(), xotwist.is_installed())
        xotwist.uninstall()
        print(probe.is_fast(), xotwist.is_installed())
    """
    assert python("-c", program, XOTWIST=value) == ("True True\nFalse False", "")


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ({"XOTWIST": "yes\nplease"}, "XOTWIST is 'yes\\nplease', but must be 1"),
        ({"XOTWIST": "1", "XOTWIST_BACKEND": "none"}, "ValueError: XOTWIST_BACKEND is 'none'"),
    ],
)
def test_a_mistake_costs_one_line(python, setting, words):
    printed, complaint = python("-c", "import probe; print(probe.is_fast())", **setting)
    assert printed == "False" and complaint.count("\n") == 1
    assert complaint.startswith(f"xotwist is off: {words}")


@pytest.mark.parametrize("has_cffi", [True, False])
def test_cffi_in_a_folder_that_comes_later(python, tmp_path, has_cffi):
    """As with `pip install --user`, whose folder Python reads before the system's."""
    ours = tmp_path / "ours"
    shutil.copytree(Path(_xotwist_start.__file__).parent / "xotwist", ours / "xotwist")
    shutil.copy(_xotwist_start.__file__, ours)
    shutil.copy(Path(sysconfig.get_path("platlib")) / "xotwist.pth", ours)
    program = f"""if True:
        import site, sys
        class Next:
            asked = 0
            def find_spec(name, path, target=None):
                Next.asked += name == "sitecustomize"
        sys.meta_path.insert(0, Next)
        site.addsitedir({str(ours)!r})
        sys.path += [{str(Path(_cffi_backend.__file__).parent)!r}] * {has_cffi}
        site.execsitecustomize()
        assert Next.asked == 1
        print("xotwist._accelerate.install" in sys.modules and __import__("xotwist").is_installed())
    """
    printed, complaint = python("-S", "-c", program, XOTWIST="1")
    assert printed == str(has_cffi)
    assert ("_cffi_backend" in complaint, complaint.count("\n")) == (not has_cffi, not has_cffi)


@pytest.mark.parametrize("value", ["1", "wrong"])
def test_both_start_files_together_act_once(python, value):
    """The program reads the .start file as CPython 3.15 does, after Python has read the .pth."""
    entry_point = (ROOT / "src" / "xotwist.start").read_text(encoding="utf-8").strip()
    program = f"""if True:
        import pkgutil, xotwist
        was_installed = xotwist.is_installed()
        xotwist.uninstall()
        pkgutil.resolve_name({entry_point!r})()
        print(was_installed, xotwist.is_installed())
    """
    printed, complaint = python("-c", program, XOTWIST=value)
    assert (printed, complaint.count("\n")) == (f"{value == '1'} False", value != "1")


@pytest.mark.parametrize("value", ["", "0", "1"])
def test_the_start_file_alone(python, value):
    entry_point = (ROOT / "src" / "xotwist.start").read_text(encoding="utf-8").strip()
    program = f"""if True:
        import pkgutil, sys
        sys.path += {sys.path!r}
        pkgutil.resolve_name({entry_point!r})()
        print("xotwist" in sys.modules and sys.modules["xotwist"].is_installed())
    """
    assert python("-S", "-c", program, XOTWIST=value) == (str(value == "1"), "")


def test_a_second_interpreter_runs_without_us_in_silence(python):
    work = "import random; print(random.Random(1).randint(1, 100), flush=True)"
    if sys.version_info >= (3, 14):
        program = "from concurrent.futures import InterpreterPoolExecutor as Pool\n"
        program += f"with Pool(1) as pool: pool.submit(exec, {work!r}, {{}}).result()"
    else:
        pytest.importorskip("_testcapi")
        program = f"import _testcapi; _testcapi.run_in_subinterp({work!r})"
    assert python("-m", "xotwist", "run", "-c", program) == ("18", "")


@pytest.mark.parametrize(("inherited", "passed"), [("", "1"), ("0", "1"), ("torch", "torch")])
def test_run_sets_it(python, inherited, passed):
    program = "import os; print(os.environ['XOTWIST'])"
    assert python("-m", "xotwist", "run", "-c", program, XOTWIST=inherited) == (passed, "")


CHILDREN = {
    "subprocess": """
        command = sys.executable, "-c", "import probe; print(probe.is_fast())"
        print([eval(subprocess.check_output(command)) for _ in range(2)])
    """,
    "joblib": """
        print(joblib.Parallel(2)(joblib.delayed(probe.is_fast)() for _ in range(2)))
    """,
    "distributed": """
        options = dict(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
            print(list(client.run(probe.is_fast).values()))
    """,
}


@pytest.mark.parametrize("library", CHILDREN)
def test_the_children_of_run(python, tmp_path, library):
    pytest.importorskip(library)
    (tmp_path / "parent.py").write_text(
        f"import sys, probe, {library}\nif __name__ == '__main__':{CHILDREN[library]}"
    )
    assert python("-m", "xotwist", "run", "parent.py")[0] == "[True, True]"


def test_the_workers_of_pytest(python, tmp_path):
    pytest.importorskip("xdist")
    (tmp_path / "test_it.py").write_text(
        "import probe\ndef test_it(worker_id):\n    assert probe.is_fast() and worker_id == 'gw0'"
    )
    assert "1 passed" in python("-m", "xotwist", "run", "pytest", "-n1")[0]


@pytest.fixture
def cell(tmp_path, monkeypatch):
    """Runs code in a Jupyter kernel on loopback, and returns the forms in which it shows."""
    pytest.importorskip("ipykernel")
    from jupyter_client.manager import start_new_kernel

    (tmp_path / "probe.py").write_text(PROBE)
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    manager, client = start_new_kernel(cwd=str(tmp_path))

    def run(code):
        shown = {}
        reply = client.execute_interactive(
            code,
            timeout=120,
            output_hook=lambda sent: shown.update(sent["content"].get("data", {})),
        )
        assert reply["content"]["status"] == "ok", reply["content"]
        return shown

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_notebook(cell):
    state = "probe.is_fast(), os.environ.get('XOTWIST')"
    workers = "joblib.Parallel(2)(joblib.delayed(probe.is_fast)() for _ in range(2))"
    assert cell(f"import os, joblib, probe\n{state}")["text/plain"] == "(False, None)"
    assert cell(f"%load_ext xotwist\n{state}")["text/plain"] == "(True, '1')"
    assert cell(workers)["text/plain"] == "[True, True]"
    shown = cell("import xotwist\nwith xotwist.profile() as report: probe.randint(1, 6)\nreport")
    assert "<td>1</td>" in shown["text/html"] and "Random.randint" in shown["text/plain"]
    assert cell(f"%reload_ext xotwist\n{state}")["text/plain"] == "(True, '1')"
    assert cell(f"%unload_ext xotwist\n{state}")["text/plain"] == "(False, None)"

    cell("xotwist.install(); os.environ['XOTWIST'] = 'torch'")
    for magic in ("%load_ext", "%unload_ext"):
        assert cell(f"{magic} xotwist\n{state}")["text/plain"] == "(True, 'torch')"
