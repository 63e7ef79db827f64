"""What the check_*.py scripts share. They install what they need, so they expect Debian."""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# The tests that compare values, with the hosts or with the reference models.
DIFFERENTIAL_TESTS = ["tests/hosts", "tests/engines", "tests/compat", "tests/test_mtwist.py"]

WARNINGS_AS_ERRORS = "-Wall -Wextra -Wno-unused-parameter -Werror"


def run(*command: object, env: dict[str, str] | None = None, **options: Any) -> str:
    """Run a command, with `env` added to the environment, and stop if it fails."""
    words = [str(word) for word in command]
    result = subprocess.run(words, env=os.environ | (env or {}), text=True, **options)
    if result.returncode:
        raise SystemExit(f"failed with status {result.returncode}: {' '.join(words)[:300]}")
    return result.stdout


def output(*command: object, **options: Any) -> str:
    return run(*command, stdout=subprocess.PIPE, **options)


def apt_install(*packages: str) -> None:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", *packages]
    states = subprocess.run(query, capture_output=True, text=True).stdout.split()
    if states != ["installed"] * len(packages):
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
        run(*apt, "update")
        output(
            *apt,
            "install",
            "-y",
            "--no-install-recommends",
            *packages,
            env={"DEBIAN_FRONTEND": "noninteractive"},
        )


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="xotwist-") as folder:
        yield Path(folder)


def new_venv(folder: Path, python: object = sys.executable) -> Path:
    run(python, "-m", "venv", folder)
    return folder / "bin" / "python"


def pip_install(python: Path, *arguments: object, **options: Any) -> None:
    run(python, "-m", "pip", "install", "-q", "--disable-pip-version-check", *arguments, **options)


def requirements(*extras: str) -> list[str]:
    """Return what xotwist and these extras need, to install that without building it."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    optional = project["optional-dependencies"]
    return [*project["dependencies"], *(name for extra in extras for name in optional[extra])]


def copy_of_source(folder: Path) -> Path:
    """Copy the project without its build products, which setuptools would reuse."""
    products = shutil.ignore_patterns(".*", "build", "dist", "*.so", "*.egg-info", "__pycache__")
    return Path(shutil.copytree(ROOT, folder / "source", ignore=products))
