"""Makes `copy.deepcopy` treat a bound fast method as it treats the host's.

A deep copy of an object that holds `rng.gauss` holds the method of a copy of `rng`. But `copy`
takes C methods for constants, so with ours the two objects would share a generator, and draw other
numbers. It has no public way to say otherwise. Every other built-in function stays a constant.
"""

from __future__ import annotations

import copy
from types import BuiltinFunctionType, MethodType

from . import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def follow_the_hosts(originals: dict[tuple[type, str], Any]) -> None:
    def copy_function(function: Any, memo: dict[int, Any]) -> Any:
        if not native.is_fast(function):
            return function
        generator, name = function.__self__, function.__name__
        hosts = (originals.get((cls, name)) for cls in type(generator).__mro__)
        host = next(filter(None, hosts), None)
        if host and type(host.__get__(generator)) is MethodType:
            return getattr(copy.deepcopy(generator, memo), name)
        return function

    tables = vars(copy)
    tables["_deepcopy_dispatch"][BuiltinFunctionType] = copy_function
    if "_atomic_types" in tables:  # from Python 3.14
        tables["_atomic_types"] = tables["_atomic_types"] - {BuiltinFunctionType}
