"""Xoshiro256 and the per-trial streams in compiled code. csrc/numba/ does the arithmetic."""

from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from . import draws as draws
from . import generator_draws as generator_draws
from .constructors import type_of_constructor as type_of_constructor
from .representation import type_of_engine as type_of_engine

# The import may come in the middle of a compilation, which must see what it has registered.
with global_compiler_lock:
    cpu_target.target_context.refresh()
