"""Runs the tests on other CPythons and NumPys. Each gets its own build, with warnings as errors.

An argument is an interpreter's path, or a version such as 3.13 or 3.14t, which micromamba then
installs from conda-forge.
"""

import argparse
import re
import shutil
from pathlib import Path

from support import (
    WARNINGS_AS_ERRORS,
    copy_of_source,
    new_venv,
    output,
    pip_install,
    requirements,
    run,
    scratch_folder,
)

VERSIONS = ["3.11", "3.12", "3.13", "3.14", "3.14t"]
DESCRIBE = "import sys, numpy; print(sys.version.split('|')[0], 'with NumPy', numpy.__version__)"
FREE_THREADED = "import sysconfig; print(sysconfig.get_config_var('Py_GIL_DISABLED') or '')"


def interpreter(name: str, folder: Path) -> Path:
    if not re.fullmatch(r"3\.\d+t?", name):
        return Path(name)
    if not shutil.which("micromamba"):
        raise SystemExit(f"install micromamba, or give the path of a Python {name}")
    package = f"python-freethreading={name[:-1]}" if name.endswith("t") else f"python-gil={name}"
    package = package if name >= "3.13" else f"python={name}"
    output("micromamba", "create", "-q", "-y", "-p", folder / name, "-c", "conda-forge", package)
    return folder / name / "bin" / "python"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", default=VERSIONS)
    parser.add_argument("--numpy", default="", metavar="SPEC", help="such as '==2.0.*'")
    parser.add_argument("--scipy", default="", metavar="SPEC")
    parser.add_argument("--select", default="", metavar="EXPRESSION", help="pytest's -k")
    parser.add_argument("--tests", nargs="+", default=[], metavar="PATH", help="default: all")
    arguments = parser.parse_args()

    with scratch_folder() as folder:
        source = copy_of_source(folder)
        for i, name in enumerate(arguments.pythons):
            python = new_venv(folder / f"venv{i}", interpreter(name, folder))
            free_threaded = output(python, "-c", FREE_THREADED).strip()
            build, numpy = copy_of_source(folder / f"build{i}"), f"numpy{arguments.numpy}"
            # The flags are not for a dependency that pip may have to compile.
            pip_install(python, "--no-deps", build, env={"CFLAGS": WARNINGS_AS_ERRORS})
            pip_install(python, *requirements("test"), numpy, f"scipy{arguments.scipy}")
            run(python, "-c", DESCRIBE)
            if free_threaded:
                run(python, "-c", "import sys, xotwist.random; assert not sys._is_gil_enabled()")
            run(python, "-m", "pytest", "-q", "-k", arguments.select, *arguments.tests, cwd=source)


if __name__ == "__main__":
    main()
