"""Names the machine and the software that were timed."""

import importlib.metadata
import os
import platform
import re
import subprocess
import sys

from .. import __version__, backend
from .._binding import lib
from .results import MISSING, Row

PACKAGES = [
    *("numpy", "scipy", "torch", "numba"),
    *("parallel-numpy-rng", "randomgen", "randompack", "fastrand", "mkl_random"),
]


def _processor() -> str:
    """The platform module gives only the architecture, or a family's number."""
    if sys.platform == "win32":
        import winreg

        path = r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key:
            return str(winreg.QueryValueEx(key, "ProcessorNameString")[0])
    is_mac = sys.platform == "darwin"
    command = ["/usr/sbin/sysctl", "machdep.cpu.brand_string"] if is_mac else ["lscpu"]
    printed = subprocess.run(command, capture_output=True, env=os.environ | {"LC_ALL": "C"}).stdout
    names = re.findall(r"(?m)^\s*(?:Model name|\S+brand_string): *(.+)", printed.decode("latin-1"))
    return " and ".join(dict.fromkeys(names))


def _version_of(package: str) -> str:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return MISSING


def describe() -> Row:
    try:
        processor = " ".join(_processor().split())
    except OSError:
        processor = ""
    python = platform.python_version() + ("t" if "free-threading" in sys.version else "")
    versions = {"xotwist": __version__, "Python": python}
    return {
        "processor": f"{processor or 'unnamed processor'} ({platform.machine()})",
        "system": platform.system(),
        "cores": lib.xt_usable_processors(),
        "backend": backend(),
        "versions": versions | {package: _version_of(package) for package in PACKAGES},
    }
