"""What each step relies on in numba, and whether the installed release still has it.

To compile and compare kernels at each start would take seconds. So a step knows the checksums of
the source of numba's functions that it relies on. tools/record_numba.py prints them.
"""

import os
import re
import zlib
from collections.abc import Callable
from typing import Any

import numba

from ..._accelerate.self_check import NOT_YET, unless_it_fails
from ..._binding.layouts import MismatchError

# Where numba has kept each part, in one release or another.
_TWISTER = ("cpython/randomimpl.py", "np/random/legacy.py")
_GENERATOR = tuple(
    f"np/random/{name}.py"
    for name in (
        *("generator_core", "generator_methods", "distributions", "old_distributions"),
        *("random_methods", "old_random_methods"),
    )
)
_COMPILER = ("core/codegen.py", "core/caching.py")


def _installed_source(path: str) -> str:
    loader: Any = numba.__spec__.loader  # it reads from a zip too, and past a mock of open()
    try:
        return str(loader.get_data(os.path.join(numba.__path__[0], *path.split("/"))), "utf-8")
    except OSError:
        return ""


class Step:
    def __init__(self, title: str, files: tuple[str, ...], functions: str, known: str) -> None:
        self.title = f"{title} in numba"
        self._files, self._names, self._known = files, "|".join(functions.split()), known.split()
        self._verdict: bool | None = None

    def checksum(self, source_of: Callable[[str], str] = _installed_source) -> str:
        source = "\n".join(map(source_of, self._files))
        # A function goes on over blank lines, and over lines that are indented further.
        functions = re.finditer(rf"\n( *)def ({self._names})\(.*(\n(\1 .*|\s*$))*", source, re.M)
        words = " ".join(word for function in functions for word in function[0].split())
        return f"{zlib.crc32(words.encode()):08x}"

    def prove(self) -> bool:
        if self.checksum() not in self._known:
            raise MismatchError(f"xotwist does not know the source of numba {numba.__version__}")
        return True

    def is_usable(self) -> bool:
        if self._verdict is None:
            verdict = unless_it_fails(self.title, self.prove)
            self._verdict = None if verdict is NOT_YET else bool(verdict)
        return bool(self._verdict)


class _HelpersStep(Step):
    def prove(self) -> bool:
        from .helpers import prove_layout

        return super().prove() and prove_layout()


HELPERS = _HelpersStep(
    "the Twister's look-up and refresh",
    _TWISTER,
    "get_state_ptr get_next_int32",
    "0987e457",
)
INLINING = Step(
    "inlined draws",
    _COMPILER,
    """_get_module_for_linking _finalize_final_module serialize_using_object_code _unserialize
    save load _load_overload _save_overload""",
    "26154361",
)
UNIFORM = Step(
    "a uniform from two words at once",
    _TWISTER,
    "get_next_int32 get_next_double random_impl0? (?:np_)?uniform_impl2? _double_preprocessor",
    "2e3e5b42 ea4929a8 64e06ac5",
)
ARRAYS = Step(
    "arrays of np.random",
    _TWISTER,
    r"""get_next_int32 get_next_double get_next_int random_impl0 random_impl1 _double_preprocessor
    _gauss_pair_impl _gauss_impl np_gauss_impl[023] standard_normal_impl1 exponential_impl\w*
    uniform_impl np_uniform_impl[23] _randrange_impl _randrange_preprocessor
    np_randint_impl_[23]""",
    "490deaa9 fe0276e9 b37b331d 89284c87",
)
GENERATOR_ARRAYS = Step(
    "arrays of a Generator",
    _GENERATOR,
    r"""_generate_next_binding NumPyRandomGeneratorType_(?:integers|random)
    (?:NumPyRandomGeneratorType|random)_(?:standard_normal|normal|uniform|exponential)
    random_standard_exponential buffered_bounded_lemire_uint32 bounded_lemire_uint64
    random_bounded_uint(?:32|64)_fill""",
    "0b781d68",
)
INTEGERS = Step(
    "a Generator's single integers",
    _GENERATOR,
    r"NumPyRandomGeneratorType_integers random_bounded_\w+_fill",
    "72852155",
)
ALL = (HELPERS, INLINING, UNIFORM, ARRAYS, GENERATOR_ARRAYS, INTEGERS)
