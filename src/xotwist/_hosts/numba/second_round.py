"""Optimises a copy of a kernel again, with numba's small draws inlined and some of them ours."""

import contextlib
import re
import zlib
from typing import Any

from llvmlite import binding as llvm

from .code import OPAQUE_POW, TALLY, Code, is_numbas_draw
from .replacements import HELPERS, for_kernel

MOST_LINES = 1500  # of a function that is inlined

# LLVM simplifies these calls when an argument is constant, which can change the last bit. So the
# pow of doubles is renamed to hide it, and a draw that makes any of the other calls is not inlined.
_POW = "llvm.pow.f64"
_DEPENDS_ON_INLINING = r"@pow|@llvm\.pow\.[^f]|= (?:tail )?call float @(?!llvm\.(?:sqrt|fabs))"


def optimised(code: Code, codegen: Any) -> tuple[Any, str]:
    """Return the new module, and the name of the variable that counts its words."""
    functions = code.functions
    draws = set(filter(is_numbas_draw, functions))
    inlined = {name for name in draws if _is_to_be_inlined(code.module, name, functions[name])}
    module = _copy_with_marks(code, inlined)
    tally = f"{TALLY}{zlib.crc32(code.text.encode()):08x}"
    module.link_in(for_kernel(module, functions, tally))
    if _POW in code.text:
        module.get_function(_POW).name = OPAQUE_POW

    for name in _with_callers(functions, draws | HELPERS):
        function = module.get_function(name)
        # Otherwise its calls would link to the copy that numba compiled before.
        if name in draws | HELPERS or function.linkage != llvm.Linkage.external:
            function.linkage = llvm.Linkage.internal

    if hasattr(codegen, "_pass_builder"):
        callers = {name for name in functions if _calls(functions[name], inlined | HELPERS)}
        _inline(module, codegen, callers - inlined)
    else:
        _inline_before_numba_0_62(module, codegen)
    module.verify()
    return module, tally


def _copy_with_marks(code: Code, inlined: set[str]) -> Any:
    """Mark functions `alwaysinline` in the text, since older llvmlite has no call for that."""
    text = code.text
    for name in inlined:
        head = code.functions[name].partition("\n")[0]
        marked = re.sub(r"(?:\) |unnamed_addr )(?=(#\d+ )?(!.* )?\{$)", r"\g<0>alwaysinline ", head)
        text = text.replace(head, marked)
    module = llvm.parse_assembly(text)
    module.name = code.module.name
    return module


def _calls(text: str, names: set[str]) -> bool:
    return any(f"@{name}" in text.partition("\n")[2] for name in names)


def _with_callers(functions: dict[str, str], names: set[str]) -> set[str]:
    new = names
    while new := {name for name in functions.keys() - names if _calls(functions[name], new)}:
        names = names | new
    return names


def _is_to_be_inlined(module: Any, name: str, text: str) -> bool:
    return (
        text.count("\n") <= MOST_LINES
        and not re.search(_DEPENDS_ON_INLINING, text)
        and b"noinline" not in b" ".join(module.get_function(name).attributes)
    )


def _inline(module: Any, codegen: Any, callers: set[str]) -> None:
    inliner = llvm.create_new_module_pass_manager()
    inliner.add_always_inliner_pass()
    inliner.run(module, codegen._pass_builder())
    for name in callers:
        # These passes neither look into the functions that it calls, nor make vectors of a loop.
        passes, builder = codegen._function_pass_manager(opt=2)
        with contextlib.suppress(NameError):  # the inliner has removed it
            passes.run(module.get_function(name), builder)


def _inline_before_numba_0_62(module: Any, codegen: Any) -> None:
    passes = llvm.create_module_pass_manager()
    codegen._tm.add_analysis_passes(passes)
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    passes.add_instruction_combining_pass()
    passes.add_cfg_simplification_pass()
    passes.add_licm_pass()
    passes.add_gvn_pass()
    passes.add_refprune_pass()
    passes.run(module)


def prove() -> bool:
    """Optimise a kernel that does nothing but draw, which shows that llvmlite is as we expect."""
    from numba.core.registry import cpu_target

    codegen, name = cpu_target.target_context.codegen(), "_ZN5numba2np6random4drawE"
    module = llvm.parse_assembly(f"""
        define linkonce_odr void @{name}() {{ ret void }}
        define void @kernel() {{ call void @{name}() ret void }}
    """)
    return bool(optimised(Code(module), codegen))
