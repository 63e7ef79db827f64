"""Fast methods, as csrc/python/call/method.h describes them."""

from __future__ import annotations

from . import native
from .basic_types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from inspect import Parameter, Signature
    from typing import Any

    Function = Callable[..., Any]

# How an argument is passed, as in csrc/sampling/signature.h.
BY_PLACE_OR_NAME, BY_PLACE, BY_NAME, ANY_NUMBER, ADDED = range(5)
REQUIRED = ...  # in the place of a default


class FastMethod:
    """One row of a family's table in C. csrc/sampling/distribution.h explains the fields."""

    def __init__(self, family: str, index: int, fields: tuple[Any, ...]) -> None:
        self.family, self.index = family, index
        self.name: str = fields[0]
        self.arguments: list[tuple[str, int, Any]] = fields[1]  # name, passing and default
        self.doc: str | None = fields[2]
        self.examples: str = fields[3]  # None if it only passes calls on, for the profile
        self.later_variants: int = fields[4]
        self.dtype: str | None = fields[5]  # None unless it is a distribution's row
        self.limits: list[tuple[float, float, str | None]] = fields[6]
        self.builds_on: list[str] = (fields[7] or "").split()
        self.defaults = {name: value for name, passing, value in fields[1] if passing != ADDED}
        self.additions = [name for name, passing, _ in fields[1] if passing == ADDED]
        self._required = [name for name, _, default in fields[1] if default is REQUIRED]
        self._by_place = [name for name, passing, _ in fields[1] if passing <= BY_PLACE]

    def bind(self, owner: type, host_class: object = None, **options: Any) -> native.Binding:
        # Observers are given the tag.
        tag = SimpleNamespace(host_class=host_class, method=self, owner=owner)
        return native.Binding(self.family, self.index, owner, tag=tag, **options)

    def as_built_in(self, binding: native.Binding, cls: type, doc: str | None) -> Any:
        """Return the binding as a built-in method of `cls`, with its signature for `help`."""
        parts = ["$self"]
        for name, passing, default in self.arguments:
            if passing == BY_NAME and "*" not in parts:
                parts.append("*")
            parts.append(name if default is REQUIRED else f"{name}={default!r}")
        parts.insert(1 + sum(passing == BY_PLACE for _, passing, _ in self.arguments), "/")
        return binding.as_built_in_method(cls, f"{self.name}({', '.join(parts)})\n--\n\n{doc}")

    def parameters(self) -> list[Parameter]:
        """Return the arguments after self in the form of `inspect`, with the additions."""
        from inspect import Parameter

        kinds = {
            BY_PLACE_OR_NAME: Parameter.POSITIONAL_OR_KEYWORD,
            BY_PLACE: Parameter.POSITIONAL_ONLY,
            ANY_NUMBER: Parameter.VAR_POSITIONAL,
        }
        return [
            Parameter(
                name,
                kinds.get(passing, Parameter.KEYWORD_ONLY),
                default=Parameter.empty if default is REQUIRED else default,
            )
            for name, passing, default in self.arguments
        ]

    def signature(self) -> Signature:
        from inspect import Parameter, Signature

        return Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *self.parameters()])

    def arguments_by_name(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """Return the arguments of a call without additions, and the defaults, in their order."""
        by_place = dict(zip(self._by_place, args, strict=False))
        given = self.defaults | by_place | kwargs
        if len(args) > len(by_place):
            fault = f"takes at most {len(by_place)} positional arguments, not {len(args)}"
        elif len(given) > len(self.defaults):
            fault = f"got an unexpected keyword argument {list(given)[-1]!r}"
        elif twice := args and by_place.keys() & kwargs.keys():
            fault = f"got multiple values for argument {min(twice)!r}"
        elif missing := [name for name in self._required if name not in by_place | kwargs]:
            fault = f"is missing the argument {missing[0]!r}"
        else:
            return given
        raise TypeError(f"{self.name}() {fault}")


def family(name: str) -> list[FastMethod]:
    return [FastMethod(name, *row) for row in enumerate(native.describe_family(name))]
