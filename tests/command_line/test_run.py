"""`python -m xotwist run` beside plain `python`."""

import os
import py_compile
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from helpers import START_METHODS, needs_fork

RUN = ["-m", "xotwist", "run"]

SURROUNDINGS = """
import random, sys
main = sys.modules["__main__"]
print(sys.argv, sys.path, vars(main) is globals(), sorted(globals()), type(__builtins__))
print(__name__, __file__, __package__, __spec__ and __spec__.name, type(__loader__))
print(globals().get("__cached__", "none"), random.Random(1).gauss(), "numpy" in sys.modules)
"""


def installed(command):
    return shutil.which(command, path=sysconfig.get_path("scripts"))


def python(folder, *arguments, through=(sys.executable,)):
    result = subprocess.run(
        [*through, *arguments], cwd=folder, capture_output=True, text=True, timeout=120
    )
    return result.returncode, result.stdout, result.stderr


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "app").mkdir()
    for name in ("script.py", "app/__main__.py", "app/tool.py"):
        (tmp_path / name).write_text(SURROUNDINGS)
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        archive.writestr("__main__.py", SURROUNDINGS)
    py_compile.compile(tmp_path / "script.py", tmp_path / "compiled.pyc")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        *["script.py", "./app/tool.py -h -m x", "compiled.pyc", "app a", "app/", "app.zip"],
        *["-m script a", "-mscript", "-m app", "-m app.tool --help"],
        "-- script.py --profile",
    ],
)
def test_the_program_finds_what_it_would(folder, command):
    expected = python(folder, *command.split())
    assert expected[0] == 0
    assert python(folder, *RUN, *command.split()) == expected
    assert python(folder, *command.split(), through=[installed("xotwist"), "run"]) == expected


@pytest.mark.parametrize("ending", ["", "raise SystemExit(3)", "1 / 0", "def ("])
def test_code_on_the_command_line(tmp_path, ending):
    code = SURROUNDINGS.replace("__file__, ", "").replace("type(__loader__)", "__loader__")
    expected = python(tmp_path, "-c", code + ending, "a", "-c")
    assert python(tmp_path, *RUN, "-c", code + ending, "a", "-c") == expected
    assert python(tmp_path, *RUN, "-c" + code + ending, "a", "-c") == expected


def test_an_installed_command(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import random, sys\nfrom xotwist._binding import native\n"
        "def test_it():\n    print(sys.argv, sys.path[1], native.is_fast(random.gauss))"
    )
    arguments = "-qs", "-pno:cacheprovider"
    plain = python(tmp_path, *arguments, through=[installed("pytest")])[1].splitlines()[0]
    status, printed, _ = python(tmp_path, *RUN, "pytest", *arguments)
    assert (status, printed.splitlines()[0]) == (0, plain.replace("False", "True"))


@needs_fork
def test_a_command_that_is_no_python_program(tmp_path):
    status, _, message = python(tmp_path, *RUN, "ls")
    assert status == 2 and "is not a Python program" in message and "XOTWIST=1" in message


def test_the_current_folder_as_the_program(folder):
    assert python(folder / "app", *RUN, ".") == python(folder / "app", ".")


@needs_fork
def test_a_link_and_a_safe_path(folder):
    (folder / "link.py").symlink_to("app/tool.py")
    assert python(folder, *RUN, "link.py") == python(folder, "link.py")
    for program in ("script.py", "app"):
        assert python(folder, "-P", *RUN, program) == python(folder, "-P", program)


@pytest.mark.parametrize("command", ["missing.py", "missing", "-m missing", "."])
def test_a_missing_program(folder, command):
    status, _, message = python(folder, *command.split())
    ours = python(folder, *RUN, *command.split())
    assert (ours[0], ours[2].partition(": ")[2]) == (status, message.partition(": ")[2])


@pytest.mark.parametrize("command", ["ending.py", "-m ending"])
@pytest.mark.parametrize(
    "source",
    [
        "raise SystemExit(3)",
        "raise SystemExit('why')",
        "def f():\n    1 / 0\ntry:\n    f()\nexcept Exception as e:\n    raise KeyError from e",
        "raise KeyboardInterrupt",
        "def (",
        "import sys; sys.excepthook = lambda *e: print(e[2].tb_frame.f_code.co_name); 1 / 0",
        "import atexit, pickle\nclass A: ...\natexit.register(lambda: print(pickle.dumps(A)))",
        "class A:\n    def __del__(self): print('gone')\na = A()\nf = open(1, 'w'); f.write('x')",
    ],
)
def test_the_program_ends_as_it_would(tmp_path, command, source):
    (tmp_path / "ending.py").write_text(source)
    assert python(tmp_path, *RUN, *command.split()) == python(tmp_path, *command.split())


def test_a_setting_made_before_numpys_import_takes_effect(tmp_path):
    (tmp_path / "script.py").write_text("""
import os, sys
assert "numpy" not in sys.modules
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np
from xotwist._binding import native
assert native.is_fast(np.random.rand)
assert not os.path.isdir("/proc/self/task") or len(os.listdir("/proc/self/task")) == 1
""")
    assert python(tmp_path, *RUN, "script.py") == (0, "", "")


@pytest.mark.parametrize("method", START_METHODS)
@pytest.mark.parametrize("reads_pth", [True, False])
def test_child_processes(tmp_path, monkeypatch, method, reads_pth):
    """Without `site`, as after `pip install --target`, Python does not read our .pth file."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    flags = [] if reads_pth else ["-S"]
    (tmp_path / "script.py").write_text("""
import multiprocessing, random, sys
from random import randint
from concurrent.futures import ProcessPoolExecutor
import numpy as np

def work(seed):
    from xotwist._binding import native
    random.seed(seed), np.random.seed(seed)
    fast = native.is_fast(randint), native.is_fast(np.random.randn)
    return random.gauss(), np.random.randn(), fast

def nested(method):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        print(work(0), *pool.map(work, [1, 2]))

if __name__ == "__main__":
    child = multiprocessing.get_context(sys.argv[1]).Process(target=nested, args=sys.argv[1:])
    child.start(), child.join()
""")
    plain = python(tmp_path, "script.py", method)[1]
    assert plain.count("False") == 6
    assert python(tmp_path, *flags, *RUN, "script.py", method)[:2] == (
        0,
        plain.replace("False", "True"),
    )


@pytest.mark.parametrize("arguments", [[], ["-m"], ["-c"], ["--"], ["--profile"], ["-O", "x.py"]])
def test_usage(tmp_path, arguments):
    status, printed, message = python(tmp_path, *RUN, *arguments)
    assert (status, printed) == (2, "") and message.startswith("usage: xotwist run")
