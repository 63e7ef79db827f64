"""Reads a module of LLVM's code: whether it is a kernel that draws, and what may be done to it."""

import functools
import re
from typing import Any

from numba.core import config

from . import steps

# The names that we add: a kernel's count of words, the fill of an array, and the C library's pow.
TALLY, FILL, OPAQUE_POW = "xotwist.words.", "xotwist.fill", "xotwist.pow"

# Parts of mangled names. A module has a variable for each function that went into it.
_RANDOM = "5numba(?:2np6random|7cpython10randomimpl)"
_OUR_ENGINES = "NumbaEnv7xotwist6_numba|xt_bare_method"
_OTHER_THAN_TWISTER = f"NumbaEnv5numba2np6random14generator_core|{_OUR_ENGINES}"
_DRAWS = re.compile(f"NumbaEnv{_RANDOM}|{_OUR_ENGINES}")

# A kernel has a wrapper through which Python or C calls it. A prange's is part of its kernel.
_WRAPPER = r"(?!.*(_ZN5numba|cpython5numba|numba_parfor))(_ZN7cpython|cfunc\.|__g?ufunc__)"
# The flags of fastmath. A lone `arcp` on a sum or a product is our engines' mark for an exact one.
_FASTMATH = (
    r" (?!f(?:add|sub|mul) arcp double)(?:f[a-z]+|call|select|phi)(?: nnan)?(?: ninf)?"
    r" (?:fast|reassoc|nsz|arcp|contract|afn) "
)
# A kernel stays as it is if it has fastmath, recursion between kernels, or debugging information.
_MUST_STAY = rf"{_FASTMATH}|\.numba\.unresolved|\n!llvm\.dbg\.cu"


def draws(name: str) -> bool:
    """Whether a module draws if it has this name in it."""
    return bool(_DRAWS.search(name))


def is_numbas_draw(name: str) -> bool:
    return bool(re.match(f"_ZN{_RANDOM}", name))


class Code:
    def __init__(self, module: Any) -> None:
        self.module = module

    @functools.cached_property
    def text(self) -> str:
        return str(self.module)

    @functools.cached_property
    def functions(self) -> dict[str, str]:
        """Return the text of each function that it defines."""
        texts = (each.partition("\n}\n")[0] for each in self.text.split("\ndefine ")[1:])
        return {each[each.index("@") + 1 :].partition("(")[0].strip('"'): each for each in texts}

    def is_kernel(self, is_for_linking: bool) -> bool:
        """Whether it has a wrapper. In a module for linking, the wrapper is no longer external."""
        return any(
            re.match(_WRAPPER, function.name)
            for function in self.module.functions
            if not function.is_declaration
            and (is_for_linking or function.linkage.name == "external")
        )

    def can_be_accelerated(self) -> bool:
        return (
            config.OPT == 3
            and bool(re.search(f"NumbaEnv{_RANDOM}", self.text))
            and not re.search(_MUST_STAY, self.text)
            and TALLY not in self.text
            and steps.HELPERS.is_usable()
            and steps.INLINING.is_usable()
        )

    def draws_only_from_twisters(self) -> bool:
        return not re.search(_OTHER_THAN_TWISTER, self.text)

    def fills_from_generator(self) -> bool:
        return FILL in self.text and not self.draws_only_from_twisters()
