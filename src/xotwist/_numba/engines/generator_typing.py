"""Which calls of a generator's methods compile, by the rows of `trials.generator()`."""

from inspect import Parameter, Signature
from typing import Any, ClassVar

from numba.core import types
from numba.core.errors import TypingError
from numba.core.typing.npydecl import parse_dtype, parse_shape
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr

from ..._binding.methods import FastMethod, family
from .draws import float_type, is_none
from .generator import GeneratorType, generator_type

METHODS = {method.name: method for method in family("trials_generator")}

_WHOLE = types.Integer | types.Boolean
_BUILT_IN_DTYPES: dict[Any, Any] = {int: types.int64, bool: types.boolean}


def parameter_types(method: FastMethod) -> dict[str, Any]:
    """Return the types in which C takes a distribution's parameters, by their names."""
    return {
        name: types.int64 if type(lowest) is int else types.float64
        for name, (lowest, _, _) in zip(method.defaults, method.limits, strict=False)
    }


def value_type(method: FastMethod, dtype: Any) -> Any:
    """Return the type of the values, for the numba type of the argument `dtype` or for None."""
    if method.dtype:
        return float_type(dtype) if method.dtype == "float64" else types.int64
    if isinstance(dtype, types.Omitted):
        return types.int64
    chosen = _BUILT_IN_DTYPES.get(getattr(dtype, "typing_key", None)) or parse_dtype(dtype)
    if not isinstance(chosen, _WHOLE):
        raise TypingError(f"dtype must be an integer type or bool, not {dtype}")
    return chosen


def _taken_as(method: FastMethod, name: str, given: Any) -> Any:
    """Return the type to which numba converts an argument."""
    real = parameter_types(method).get(name) == types.float64
    if isinstance(given, types.Omitted) or name == "dtype":
        return types.float64 if real else given
    if real:
        fits, wanted = isinstance(given, types.Float | _WHOLE), "one real number"
    elif name == "size":
        fits = is_none(given) or parse_shape(given) is not None
        wanted = "an integer or a tuple of integers"
    elif name == "out":
        fits, wanted = is_none(given), "None"
    elif name == "method":
        fits, wanted = isinstance(given, types.StringLiteral | types.UnicodeType), "a str"
    elif name == "endpoint":
        fits, wanted = isinstance(given, _WHOLE), "a bool"
    else:
        fits = isinstance(given, _WHOLE) or (name == "high" and is_none(given))
        wanted = "one integer"
    if not fits:
        raise TypingError(f"{name} must be {wanted} in compiled code, not {given}")
    if real:
        return types.float64
    return given if name == "method" else types.unliteral(given)


def _signature_of(method: FastMethod, args: Any, kwargs: Any) -> Any:
    try:
        given = method.arguments_by_name(args, kwargs)
    except TypeError as error:
        raise TypingError(str(error)) from None
    taken = {
        name: _taken_as(method, name, each if isinstance(each, types.Type) else types.Omitted(each))
        for name, each in given.items()
    }
    result = value_type(method, taken.get("dtype"))
    if not is_none(taken["size"]):
        result = types.Array(result, parse_shape(taken["size"]), "C")
    elif result == types.float32:
        result = types.float64  # Python's is a float for either dtype
    numpys = [each for each in method.parameters() if each.kind != Parameter.KEYWORD_ONLY]
    return result(*taken.values()).replace(recvr=generator_type, pysig=Signature(numpys))


def _template_of(method: FastMethod) -> Any:
    class Call(AbstractTemplate):
        key = method
        prefer_literal = True

        def generic(self, args: Any, kwargs: Any) -> Any:
            return _signature_of(method, args, kwargs)

    return Call


@infer_getattr
class _GeneratorMethods(AttributeTemplate):
    key = GeneratorType
    # So that no method of numba's Generator comes first, whatever target it names.
    metadata: ClassVar[dict[str, str]] = {"target": "cpu"}

    def generic_resolve(self, generator: GeneratorType, name: str) -> Any:
        method = METHODS.get(name)
        return method and types.BoundFunction(_template_of(method), generator)
