"""Rewrites some of numba's draws as it compiles them, unless that is under fastmath.

The result still needs nothing of ours, since it may be linked into code that runs without us.
"""

import functools
from typing import Any

from numba.core import ir
from numba.core.rewrites import Rewrite
from numba.core.typing.templates import _OverloadFunctionTemplate, builtin_registry

from ..._accelerate.self_check import unless_it_fails
from . import steps

_MODULES = ("numba.cpython.randomimpl", "numba.np.random.")
_INTEGERS = "NumPyRandomGeneratorType_integers"

# For each function that fills an array: its kind in csrc/numba/host/api.h, and its variables for
# the generator, if it has one, and for the parameters.
_TWISTER_ARRAYS = {
    "random_impl1": ("RANDOM", ""),
    "np_uniform_impl3": ("UNIFORM", "low high"),
    "standard_normal_impl1": ("STANDARD_NORMAL", ""),
    "np_gauss_impl3": ("NORMAL", "loc scale"),
    "exponential_impl": ("EXPONENTIAL", "scale"),
    "exponential_impl_2": ("EXPONENTIAL", "scale"),
    "np_randint_impl_3": ("INT64", "low high"),
}
_GENERATOR_ARRAYS = {
    "NumPyRandomGeneratorType_random": ("RANDOM", "inst"),
    "NumPyRandomGeneratorType_uniform": ("UNIFORM", "inst low high"),
    "NumPyRandomGeneratorType_standard_normal": ("STANDARD_NORMAL", "inst"),
    "NumPyRandomGeneratorType_normal": ("NORMAL", "inst loc scale"),
    "NumPyRandomGeneratorType_exponential": ("EXPONENTIAL", "inst scale"),
    "random_bounded_uint64_fill": ("OFFSET_INT64", "bitgen low rng"),
    "random_bounded_uint32_fill": ("OFFSET_INT32", "bitgen low rng"),
}
_ARRAYS = _TWISTER_ARRAYS | _GENERATOR_ARRAYS
_STEPS = {
    **dict.fromkeys(_TWISTER_ARRAYS, steps.ARRAYS),
    **dict.fromkeys(_GENERATOR_ARRAYS, steps.GENERATOR_ARRAYS),
    _INTEGERS: steps.INTEGERS,
}


def forget_compiled_draws() -> None:
    """Make numba compile its draws again. It would otherwise reuse them for every later kernel."""
    for template in list(builtin_registry.functions):
        # issubclass is slow on an abstract class, and would add 1% to numba's import.
        if _OverloadFunctionTemplate in template.__mro__ and template._impl_cache:
            functions = template.key, template._overload_func
            if any(str(getattr(each, "__module__", "")).startswith(_MODULES) for each in functions):
                template._impl_cache.clear()


class Draws(Rewrite):
    """numba makes one for each function that it compiles. __init__ rewrites the whole function."""

    def __init__(self, state: Any) -> None:
        super().__init__(state)
        function, flags = state.func_ir.func_id, getattr(state, "flags", None)
        name = function.func_qualname.partition(".")[0]
        is_ours_to_change = function.modname.startswith(_MODULES) and flags and not flags.fastmath
        if is_ours_to_change and (step := _STEPS.get(name)) and step.is_usable():
            change = _draw_without_array if name == _INTEGERS else _fill_before_loops
            unless_it_fails(step.title, functools.partial(change, state, name))

    def match(self, func_ir: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        return False


def _assignments(state: Any) -> list[tuple[Any, Any]]:
    blocks = state.func_ir.blocks.values()
    return [(block, each) for block in blocks for each in block.find_insts(ir.Assign)]


def _draw_without_array(state: Any, name: str) -> None:
    from .single_integers import without_array

    values = [assignment.value for _, assignment in _assignments(state)]
    # The form that takes a size does not index the array.
    if any(isinstance(each, ir.Expr) and each.op.endswith("getitem") for each in values):
        fills = [
            each for each in values if isinstance(each, ir.FreeVar) and each.name == "int_func"
        ]
        single = without_array(fills[0].value)
        state.typingctx.refresh()
        for fill in fills:
            fill.value = single


def _starts_loop(func_ir: Any, value: Any) -> bool:
    if not isinstance(value, ir.Expr) or value.op != "call":
        return False
    called = func_ir.get_definition(value.func)
    if isinstance(called, ir.Expr):
        return bool(called.op == "getattr" and called.attr == "ndindex")
    return isinstance(called, ir.Global) and called.value is range


def _fill_before_loops(state: Any, name: str) -> None:
    """Each loop gets an extent of zero if we have filled the array."""
    from .arrays import unless_filled

    kind, names = _ARRAYS[name]
    fill = unless_filled(kind)
    state.typingctx.refresh()
    for block, loop in _assignments(state):
        if _starts_loop(state.func_ir, loop.value):
            out, *given = map(block.scope.get_exact, ["out", *names.split()])
            add, place = functools.partial(_add_before, block, loop), loop.loc
            arguments = [*loop.value.args, out, add(ir.Expr.build_tuple(given, place))]
            function = add(ir.Global("unless_filled", fill, place))
            loop.value.args = [add(ir.Expr.call(function, arguments, (), place))]


def _add_before(block: Any, statement: Any, value: Any) -> Any:
    variable = block.scope.redefine("$xotwist", statement.loc)
    place = next(i for i, each in enumerate(block.body) if each is statement)
    block.body.insert(place, ir.Assign(value, variable, statement.loc))
    return variable
