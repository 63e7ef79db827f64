"""Writes the types of the draws from their rows in C. It reads them from the installed xotwist."""

from collections.abc import Iterator

from generated import publish

from xotwist._binding.methods import BY_PLACE_OR_NAME, REQUIRED, FastMethod, family

IMPORTS = """# mypy: disable-error-code="override, overload-overlap, overload-cannot-match"
from {}typing import Any, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import {}DTypeLike, NDArray

from .._arguments import Size

_Out = TypeVar("_Out", bound=NDArray[Any])
"""
SCALARS = {"float64": "float", "complex128": "complex"}
COMMON_TYPES = {
    "dtype": "DTypeLike | None",
    "method": "str",
    "workers": "int | None",
    "endpoint": "bool",
}
CHOICE_TYPES = {"p": "ArrayLike | None", "replace": "bool", "axis": "int", "shuffle": "bool"}
VECTOR_DTYPES = {"choice": "Any", "multinomial": "np.int64", "dirichlet": "np.float64"}


def arguments(method: FastMethod) -> list[tuple[str, bool]]:
    """Return each argument's name and whether it has a default. A "*" is among them."""
    listed = [(name, default is not REQUIRED) for name, _, default in method.arguments]
    by_place = sum(passing == BY_PLACE_OR_NAME for _, passing, _ in method.arguments)
    return [*listed[:by_place], ("*", False), *listed[by_place:]]


def overloads(
    method: FastMethod, types: dict[str, str | None], needed: str, result: str
) -> Iterator[str]:
    """Yield the signatures that give the argument `needed`, by position and by keyword.

    An argument whose type is None is left out, so those after it can only be keywords.
    """
    listed = arguments(method)
    names = [name for name, _ in listed]
    place = names.index(needed) if needed else 0
    has_optional_before = any(optional for _, optional in listed[:place])
    can_be_positional = "*" not in names[:place] and all(
        types.get(name, "") is not None for name in names[:place]
    )
    ways = [False] * can_be_positional + [True] * (has_optional_before or not can_be_positional)
    for by_keyword in ways:
        parts, starred = ["self"], False
        for i, (name, optional) in enumerate(listed):
            kind = types.get(name, COMMON_TYPES.get(name))
            if not starred and (kind is None or (by_keyword and name == needed)):
                parts.append("*")
                starred = True
            if kind:
                required = name == needed or (i < place and not by_keyword)
                parts.append(f"{name}: {kind}" + " = ..." * (optional and not required))
        yield f"    @overload\n    def {method.name}({', '.join(parts)}) -> {result}: ...\n"


def parameters(method: FastMethod, real: str, whole: str) -> dict[str, str | None]:
    names = [
        name for name, _ in arguments(method) if name not in ("*", "size", "out", *COMMON_TYPES)
    ]
    limits = method.limits or [(0, 0, None)] * len(names)
    return {
        name: whole if type(limit[0]) is int else real
        for name, limit in zip(names, limits, strict=True)
    }


def engine_draw(method: FastMethod, has_rows: bool) -> Iterator[str]:
    kinds = ("ArrayLike", "ArrayLike") if has_rows else ("float", "SupportsIndex")
    given = parameters(method, *kinds) | {"out": "None"}
    either = "complexfloating[Any, Any]" if method.dtype == "complex128" else "floating[Any]"
    results = [({"dtype": None}, method.dtype)] + [({}, either)] * ("dtype" in method.defaults)
    for typed, dtype in results:
        array = f"NDArray[np.{dtype}]"
        single = array if has_rows else SCALARS.get(str(method.dtype), "int")
        yield from overloads(method, given | typed | {"size": "None"}, "", single)
        yield from overloads(method, given | typed | {"size": "Size"}, "size", array)
    yield from overloads(method, given | {"size": "Size | None", "out": "_Out"}, "out", "_Out")


def engines() -> Iterator[str]:
    yield IMPORTS.format("collections.abc import MutableSequence\nfrom ", "ArrayLike, ")
    yield "\nclass EngineDraws(np.random.BitGenerator):\n"
    for method in family("engine"):
        yield from engine_draw(method, has_rows=False) if method.dtype else ()
    yield "    def shuffle(self, items: MutableSequence[Any] | NDArray[Any]) -> None: ...\n"
    yield "    def fill_bytes(self, buffer: object, *, workers: int | None = ...) -> None: ...\n"
    yield "\nclass StreamsDraws:\n"
    for method in family("streams"):
        yield from engine_draw(method, has_rows=True) if method.dtype else ()
    yield "    def shuffle(self, items: NDArray[Any], *, workers: int | None = ...) -> None: ...\n"
    yield "    def fill_bytes(self, buffer: NDArray[Any], *, workers: int | None = ...)"
    yield " -> None: ...\n"
    yield "\nclass TrialsGeneratorDraws:\n"
    yield from map(draw_for_trials, family("trials_generator") + family("trials_vectors"))


def draw_for_trials(method: FastMethod) -> str:
    types = parameters(method, "ArrayLike", "ArrayLike") | COMMON_TYPES
    types |= {"size": "Size | None", "out": "NDArray[Any] | None"}
    types |= {"high": "ArrayLike | None"} if method.name == "integers" else {}
    types |= CHOICE_TYPES if method.name == "choice" else {}
    listed = (
        name if name == "*" else f"{name}: {types[name]}" + " = ..." * optional
        for name, optional in arguments(method)
    )
    dtype = "Any" if "dtype" in dict(arguments(method)) else f"np.{method.dtype}"
    dtype = VECTOR_DTYPES.get(method.name, dtype)
    return f"    def {method.name}(self, {', '.join(listed)}) -> NDArray[{dtype}]: ...\n"


def generator_draw(method: FastMethod) -> Iterator[str]:
    """The usual calls get exact types. The last overload takes whatever NumPy's types take."""
    plain = {"dtype": None, "out": "None"}
    scalars = parameters(
        method, "float | np.floating[Any] | np.integer[Any]", "int | np.integer[Any]"
    )
    arrays = parameters(method, "ArrayLike", "ArrayLike")
    if method.name == "integers":
        arrays["high"], scalars["high"] = "ArrayLike | None", f"{scalars['high']} | None"
        yield from overloads(method, scalars | plain | {"size": "None"}, "", "np.int64")
    else:
        yield from overloads(
            method,
            scalars | {"size": "None", "out": "None"},
            "",
            SCALARS.get(str(method.dtype), "int"),
        )
    yield from overloads(
        method, arrays | plain | {"size": "Size"}, "size", f"NDArray[np.{method.dtype or 'int64'}]"
    )
    if "out" in dict(arguments(method)):
        yield from overloads(method, arrays | {"size": "Size | None", "out": "_Out"}, "out", "_Out")
    if "dtype" in dict(arguments(method)):
        yield from overloads(
            method, arrays | {"size": "Size", "out": "None"}, "size", "NDArray[Any]"
        )
    yield from overloads(method, arrays | {"size": "Size | None", "out": "None"}, "", "Any")


def generator() -> Iterator[str]:
    yield (
        IMPORTS.format("", "ArrayLike, ")
        .replace("SupportsIndex, ", "")
        .replace("from typing", "from abc import ABCMeta\nfrom typing")
    )
    yield "\nclass Generator(np.random.Generator, metaclass=ABCMeta):\n"
    yield "    def spawn(self, n_children: int) -> list[Generator]: ...\n"
    for method in family("generator"):
        yield from generator_draw(method) if method.additions else ()
    yield "\ndef default_rng(seed: Any = None) -> Generator: ...\n"


if __name__ == "__main__":
    publish(
        __file__,
        {
            "src/xotwist/_engines/draws.pyi": "".join(engines()),
            "src/xotwist/random/_generator.pyi": "".join(generator()),
        },
    )
