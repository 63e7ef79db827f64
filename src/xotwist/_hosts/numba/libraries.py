"""Steps in where numba hands a module of code to LLVM, after it has optimised it.

Which functions numba inlines can decide the last bit of a result: under fastmath, and where a
constant meets a pow. So numba first does all that it would do without us, and whatever links to a
kernel later gets numba's own code for it. Only the copy that runs is ours.
"""

import functools
import re
from typing import Any

from numba.core.codegen import CPUCodeLibrary
from numba.core.targetconfig import ConfigStack

from ..._accelerate import hosts
from ..._accelerate.observers import kernels
from ..._accelerate.self_check import unless_it_fails
from ..._binding import ffi
from . import cache, helpers, replacements, second_round, steps
from .code import TALLY, Code, draws


def finalize(library: Any) -> None:
    tally = unless_it_fails(steps.INLINING.title, functools.partial(_prepare, library))
    CPUCodeLibrary._finalize_final_module(library)
    if library.name.startswith("random_impl"):
        unless_it_fails(steps.UNIFORM.title, functools.partial(_replace_random, library))
    if isinstance(tally, str):
        kernels.add(_name_of(library), _reader(library, tally) if tally else None)


def _prepare(library: Any) -> str | None:
    """Speed up a kernel that draws, and return None for any other library.

    The result names the variable that counts the kernel's words. It is "" if none counts them all.
    """
    is_from_cache = library._shared_module is not None
    module = library._shared_module if is_from_cache else library._final_module
    if not any(draws(each.name) for each in module.global_variables):
        return None
    if steps.HELPERS.is_usable():
        helpers.use_ours()
    if not (code := Code(module)).is_kernel(is_from_cache):
        return None
    if code.fills_from_generator():
        _prove_bit_generators()
    if is_from_cache:
        match = re.search(TALLY.encode() + rb"\w{8}", library._compiled_object or b"")
        tally = match[0].decode() if match else ""
    else:
        tally = _accelerate(library, code) if code.can_be_accelerated() else ""
    return tally if code.draws_only_from_twisters() else ""


def _accelerate(library: Any, code: Code) -> str:
    cache.keep_ours_apart()
    plain = library._final_module
    module, tally = second_round.optimised(code, library.codegen)
    library._get_module_for_linking = functools.partial(_module_for_linking, library, plain)
    library._final_module = module
    return tally


def _module_for_linking(library: Any, plain: Any) -> Any:
    if library._shared_module is None:
        # Making machine code changes a module, and numba links to it as it is afterwards.
        library.codegen._tm.emit_object(plain)
        ours, library._final_module = library._final_module, plain
        try:
            CPUCodeLibrary._get_module_for_linking(library)
        finally:
            library._final_module = ours
    return library._shared_module


def _replace_random(library: Any) -> None:
    """Under fastmath nothing more may be inlined, but calls of random() can link to our form."""
    flags = ConfigStack.top_or_none()
    if flags and flags.fastmath and steps.HELPERS.is_usable():
        name = next(library.get_defined_functions()).name
        if ours := replacements.for_random(library._final_module, name):
            library.codegen._add_module(ours)
            library.codegen._engine.finalize_object()


def _prove_bit_generators() -> None:
    numpy: Any = hosts.load("numpy")
    if numpy:
        unless_it_fails(steps.GENERATOR_ARRAYS.title, numpy.prove_layouts)


def _name_of(library: Any) -> str:
    """The wrapper of a ufunc or of a jitclass's method goes by the name of what it calls."""
    if library.name in ("ufunc_wrapper", "ctor", "method"):
        names = (each.name for each in library._linking_libraries)
        return str(next((name for name in names if name in dict(kernels.known)), library.name))
    return str(library.name)


def _reader(library: Any, tally: str) -> kernels.Reader:
    words = ffi.cast("size_t *", library.codegen._engine.get_global_value_address(tally))
    return lambda: int(words[0])
