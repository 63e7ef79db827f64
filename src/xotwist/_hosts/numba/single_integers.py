"""A Generator's single integer, for which numba makes an array of one value on the heap."""

import functools
from types import FunctionType, ModuleType
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic, register_jitable


@intrinsic
def _room_for(typing_context: Any, dtype: Any) -> Any:
    item = types.uint8 if dtype.dtype == types.boolean else dtype.dtype  # as an array holds it

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(item))

    return types.CPointer(item)(dtype), generate


@intrinsic
def _empty(typing_context: Any, size: Any, dtype: Any) -> Any:
    return dtype(size, dtype), lambda context, builder, signature, arguments: arguments[1]


# Our copy of numba's function sees this module as NumPy. We pass it a pointer to the stack as its
# dtype, and `empty` returns that pointer in place of an array.
_numpy: Any = ModuleType("numpy")
_numpy.empty, _numpy.ndindex = _empty, range


@functools.cache
def without_array(fill: Any) -> Any:
    """Return a function like numba's `fill`, which gives its one value in a tuple."""
    into_room = FunctionType(fill.__code__, fill.__globals__ | {"np": _numpy})
    into_room.__qualname__ = "into_room"
    register_jitable(into_room)

    def single(bit_generator: Any, low: Any, span: Any, size: Any, dtype: Any) -> tuple[Any]:
        return (dtype(into_room(bit_generator, low, span, 1, _room_for(dtype))[0]),)

    single.__module__ = fill.__module__  # a cached kernel imports the module of each of its parts
    return register_jitable(single)
