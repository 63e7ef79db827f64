"""numba: its kernels get a second round of optimising, and some of its draws are rewritten."""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.rewrites.registry import rewrite_registry
from numba.core.runtime import rtsys

from ..._accelerate.hosts import is_at_most
from ..._accelerate.observers import kernels
from ..._accelerate.self_check import unless_it_fails
from ..._binding.layouts import MismatchError

if is_at_most(numba.__version__, (0, 59, 99)):
    raise MismatchError("numba before 0.60 is not supported")

from . import cache, helpers, libraries, rewrite, second_round, steps


class _Numba:
    library = "numba"
    version = numba.__version__
    is_tested = True  # a step runs only on source that it knows, whatever the release

    def patch(self) -> None:
        # numba starts its runtime when it first compiles or loads a kernel.
        kernels.may_lack_some = bool(getattr(rtsys, "_init", True))
        JITCodeLibrary._finalize_final_module = libraries.finalize
        cache.patch()
        _set_rewrites(rewrite.Draws)

    def unpatch(self) -> None:
        if "_finalize_final_module" in vars(JITCodeLibrary):  # numba's own is inherited
            del JITCodeLibrary._finalize_final_module
        cache.unpatch()
        helpers.use_numbas()
        _set_rewrites()

    def check(self) -> None:
        for step in steps.ALL:
            step.is_usable()
        if steps.INLINING.is_usable():
            unless_it_fails(steps.INLINING.title, second_round.prove)

    def state_of(self, generator: Any) -> None:
        return None


def _set_rewrites(*ours: type) -> None:
    # A new list, since another thread may be walking the old one.
    rewrites = rewrite_registry.rewrites
    others = [each for each in rewrites["before-inference"] if each is not rewrite.Draws]
    rewrites["before-inference"] = [*others, *ours]
    rewrite.forget_compiled_draws()


HOST = _Numba()
