import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext


class BuildExtension(build_ext):
    """Adds what setuptools lacks: files compiled in parallel, and CC=clang-cl on Windows."""

    def build_extension(self, extension: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            if not self.compiler.initialized:
                self.compiler.initialize()
            if "clang-cl" in (name := os.environ.get("CC", "")).lower():
                self.compiler.cc = shutil.which(name) or name
                self.compiler.compile_options.remove("/GL")
        # For free-threaded CPython, cffi also defines this as empty in the file that it generates.
        macros = dict(extension.define_macros) | {"_CFFI_NO_LIMITED_API": ""}
        extension.define_macros = list(macros.items())
        compile_in_turn = self.compiler.compile

        def compile_in_parallel(sources: list[str], **options: Any) -> list[str]:
            with ThreadPoolExecutor(self.parallel or os.cpu_count()) as pool:
                return list(pool.map(lambda path: compile_in_turn([path], **options)[0], sources))

        self.compiler.compile = compile_in_parallel
        super().build_extension(extension)


class DistributionWithData(Distribution):
    # An editable install asks by this name, which setuptools lacks, and so would omit data_files.
    has_data = Distribution.has_data_files


# From CPython 3.18 only the .start file works. CPython 3.15 to 3.17 can use either, and to read it
# would import pkgutil and re into every process, even with XOTWIST unset.
START_FILES = ["src/xotwist.pth"]
if not (3, 15) <= sys.version_info < (3, 18):
    START_FILES.append("src/xotwist.start")

setup(
    distclass=DistributionWithData,
    # A wheel's data folder stands beside its platlib, which pip installs into site-packages. Unlike
    # a file at the wheel's root, this also reaches an editable install.
    data_files=[("../platlib", START_FILES)],
    cffi_modules=["csrc/build.py:ffibuilder"],
    cmdclass={"build_ext": BuildExtension},
)
