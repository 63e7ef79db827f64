"""The cffi builder of xotwist._native. setup.py runs it from the project's root."""

import os
import re
import sys
from pathlib import Path

import cffi
import numpy

CSRC = Path("csrc")
API_HEADERS = sorted(CSRC.rglob("api.h"))  # what Python may call through cffi
PUBLIC_HEADER = Path("src/xotwist/include/xotwist.h")

GNU_FLAGS = [
    "-O3",
    "-fno-fast-math",
    "-ffp-contract=off",  # a fused multiply-add that we did not write would change bits
    "-fno-math-errno",  # lets sqrt be one instruction
    "-fno-trapping-math",  # lets loops with comparisons be vectorised; it changes no value
    "-fno-strict-aliasing",  # buffers of words are read at several widths
]
MSVC_FLAGS = ["/O2", "/std:c11", "/fp:precise"]
# To clang-cl, unlike MSVC, /fp:precise allows contraction.
CLANG_CL_FLAGS = ["/std:c11", *(f"/clang:{flag}" for flag in GNU_FLAGS)]

if sys.platform == "win32":
    FLAGS = CLANG_CL_FLAGS if "clang-cl" in os.environ.get("CC", "").lower() else MSVC_FLAGS
else:
    # PyTorch's exceptions pass through our kernels, which clean up on the way.
    FLAGS = [*GNU_FLAGS, "-fvisibility=hidden", "-fexceptions"]
if sys.platform == "linux":
    FLAGS.append("-fno-plt")  # a single draw is little more than its calls into CPython

# A CFLAGS of the user's may replace CPython's flags, and their NDEBUG with them.
MACROS = [] if "-UNDEBUG" in os.environ.get("CFLAGS", "").split() else [("NDEBUG", None)]

ffibuilder = cffi.FFI()
for header in API_HEADERS:
    ffibuilder.cdef(re.sub(r"(?m)^#(?!define \w+ \d).*", "", header.read_text()))
ffibuilder.set_source(
    "xotwist._native",
    "".join(f'#include "{header.relative_to(CSRC).as_posix()}"\n' for header in API_HEADERS),
    sources=sorted(path.as_posix() for path in CSRC.rglob("*.c")),
    depends=sorted(path.as_posix() for path in [*CSRC.rglob("*.h"), PUBLIC_HEADER]),
    include_dirs=[str(CSRC), numpy.get_include()],
    libraries=[] if sys.platform == "win32" else ["m", "pthread"],
    extra_compile_args=FLAGS,
    # A build is for one CPython version, whose full API the fast methods use.
    define_macros=[("_CFFI_NO_LIMITED_API", None), *MACROS],
    py_limited_api=False,
    undef_macros=["Py_TARGET_ABI3T"],  # which cffi defines regardless, on free-threaded 3.15
)
