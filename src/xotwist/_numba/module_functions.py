"""Makes the functions of our drop-ins compile as their hosts' do.

numba attaches an implementation to the host's function, and a user may attach one to ours. So each
of the two gets all that was attached to either.
"""

import random
import sys
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from numba.core import ir, types
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.typing.templates import builtin_registry
from numba.extending import models, register_model
from numpy.random import mtrand

# NumPy's functions that are not methods of its global generator.
_UNBOUND = ("ranf", "sample", "seed")


def _are_in_use() -> bool:
    return "xotwist.random" in sys.modules or "xotwist.stdlib" in sys.modules


def _host_name(value: Any) -> tuple[ModuleType, str] | None:
    """Return the module and name of the host function that `value` is or stands in for."""
    if isinstance(value, BuiltinFunctionType | MethodType | type(mtrand.seed)):
        generator = getattr(value, "__self__", None)
        if generator is mtrand._rand:
            return np.random, value.__name__
        ours = getattr(sys.modules.get("xotwist.stdlib"), "_inst", random._inst)
        if generator is random._inst or generator is ours:
            return random, value.__name__
    elif not isinstance(value, FunctionType):
        return None
    name = getattr(value, "__name__", None)
    if name in _UNBOUND and (
        value is getattr(mtrand, name) or value.__module__ == "xotwist.random"
    ):
        return np.random, name
    return None


class _JoinedFunction(types.Function):
    """A function whose implementations were attached to several objects."""

    def __init__(self, templates: list[Any]) -> None:
        super().__init__(templates[0])
        self.templates = tuple(templates)


register_model(_JoinedFunction)(models.OpaqueModel)


def type_of_function(value: object) -> Any:
    if not _are_in_use() or not (name := _host_name(value)):
        return None
    templates = [
        template
        for function, function_type in builtin_registry.globals
        if _host_name(function) == name
        for template in function_type.templates
    ]
    if len({template.key for template in templates}) > 1:
        return _JoinedFunction(templates)
    return types.Function(templates) if templates else None


@register_rewrite("before-inference")
class _UseNumpysNames(Rewrite):
    """With parallel=True numba shares out a call such as random(n), if it has NumPy's name."""

    def __init__(self, state: Any) -> None:
        super().__init__(state)
        flags = getattr(state, "flags", None)  # an inner function has none until it is inlined
        self._applies = _are_in_use() and flags is not None and flags.auto_parallel.enabled

    def match(self, func_ir: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        if not self._applies:
            return False
        self._block, self._renamed = block, []
        for assignment in block.find_insts(ir.Assign):
            value = _global_value(func_ir, assignment.value)
            module, name = _host_name(value) or (None, "")
            current = vars(np.random).get(name)
            if module is np.random and current is not value and _host_name(current):
                self._renamed.append((assignment, ir.Global(name, current, assignment.loc)))
        return bool(self._renamed)

    def apply(self) -> Any:
        for assignment, numpys in self._renamed:
            assignment.value = numpys
        return self._block


def _global_value(func_ir: Any, expression: Any) -> object:
    """Return the value of a global, or of an attribute of a global module. Otherwise None."""
    if isinstance(expression, ir.Global | ir.FreeVar):
        return expression.value
    if isinstance(expression, ir.Expr) and expression.op == "getattr":
        try:
            owner = _global_value(func_ir, func_ir.get_definition(expression.value))
        except KeyError:  # the variable has several definitions
            return None
        if isinstance(owner, ModuleType):
            return getattr(owner, expression.attr, None)
    return None
