"""Draws from C through xotwist.h, beside NumPy's PCG64 through its bitgen_t."""

import atexit
import functools
import importlib
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import xotwist as xt
from xotwist._compare.measure import Contender, Job

GROUP = "from C"
VALUES = 100_000
LOOPS = {
    "one uniform in a loop": "uniform",
    "one normal in a loop": "normal",
    "one integer below 1000 in a loop": "integer",
    "one poisson(4) in a loop": "poisson",
    "a fill of normals": "normals",
}


@functools.cache
def compiled() -> ModuleType:
    """Build c_loops.c with the compiler and the flags that any extension would get."""
    from setuptools import Distribution, Extension

    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    extension = Extension(
        "c_loops",
        [str(Path(__file__).resolve().with_name("c_loops.c"))],
        include_dirs=[xt.get_include(), np.get_include()],
        library_dirs=[str(Path(np.random.__file__).with_name("lib"))],
        libraries=["npyrandom"],
    )
    build: Any = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
    build.build_lib = build.build_temp = folder
    build.ensure_finalized()
    build.run()
    sys.path.append(folder)
    return importlib.import_module("c_loops")


def contender(label: str, bit_generator: type, statement: str) -> Contender:
    return Contender(
        label, lambda: (compiled(), bit_generator(1)), statement, needs=("setuptools",)
    )


def table() -> Iterator[Job]:
    for name, loop in LOOPS.items():
        yield Job(
            GROUP,
            name,
            VALUES,
            contender("xotwist", xt.Xoshiro256, "loop(bits, out)"),
            [contender("NumPy PCG64", np.random.PCG64, "loop(bits.capsule, out)")],
            setup=f"loop, bits, out = rng[0].{loop}, rng[1], np.empty(n)",
        )
