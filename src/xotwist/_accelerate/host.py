"""The descriptor of a host: all that install(), the drop-ins and `info` know of it."""

from __future__ import annotations

from types import MethodDescriptorType

from .._binding import native
from .._binding.methods import FastMethod, family
from . import code_patch
from .self_check import Comparison, unless_it_fails, withdrawals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .._binding.methods import Function


def release_if_newer(library: str, version: str, newest_tested: tuple[int, ...]) -> str | None:
    import re  # here, so that a program that uses only `random` does not load it

    numbers = tuple(map(int, re.findall(r"\d+", version)[:3]))
    return f"{library} {version}" if numbers > newest_tested else None


class HostClass:
    """One of a host's classes, with the family of fast methods that stands in for its own.

    `functions` are the host's own, by name, as its defining module made them. They include the
    helpers that its methods call. `untested_release` names the host's release if that is newer than
    any that we tested, and otherwise returns None.
    """

    def __init__(
        self,
        title: str,
        cls: type,
        family_name: str,
        functions: dict[str, Function],
        comparison: Callable[[HostClass], Comparison],
        untested_release: Callable[[], str | None],
    ) -> None:
        self.title, self.cls, self.functions = title, cls, functions
        self._comparison, self.untested_release = comparison, untested_release
        self._copies: Any = None
        self.methods: list[FastMethod] = []
        self._unserved: list[FastMethod] = []  # patched only so that a profile shows them
        for method in family(family_name):
            if method.examples is None:
                self._unserved += [method] * (method.name in functions)
            elif method.name in functions:
                self.methods.append(method)
            else:
                withdrawals[f"{title}.{method.name}"] = "it was replaced before xotwist saw it"
        # What a class must have under each name, for a fast method to skip calling it.
        self.expected = {name: (function,) for name, function in functions.items()}
        self._verdicts: dict[str, int | None] = {}
        self._patches: dict[FastMethod, Any] = {}

    def check(self, method: FastMethod) -> int | None:
        """Return the variant of the method that equals the host's, or None if it is withdrawn."""
        if method.name not in self._verdicts:
            self._verdicts[method.name] = unless_it_fails(
                f"{self.title}.{method.name}", lambda: self._comparison(self).variant_of(method)
            )
        return self._verdicts[method.name]

    def bind(self, method: FastMethod, owner: type, **options: Any) -> native.Binding:
        """Return the method for instances of `owner`. By default it stands for the host's own."""
        function = self.functions[method.name]
        defaults = {
            "expected": self.expected,
            "check": lambda: None if method in self._unserved else self.check(method),
            "fallback": function,
            "shown_as": function,
        }
        return method.bind(owner, self, **defaults | options)

    def name_of(self, owner: type) -> str:
        """Return what stands before a method's name in a report."""
        return owner.__name__

    def copies(self) -> Any:
        """Return the host's copies.py, which only `--verify` needs."""
        if not self._copies:
            folder = self._comparison.__module__.rpartition(".")[0]
            self._copies = __import__(f"{folder}.copies", fromlist=["snapshot"])
        return self._copies

    def patch(self) -> None:
        for method in (*self.methods, *self._unserved):
            function = self.functions[method.name]
            if code_patch.applies_to(function):
                if method not in self._patches:
                    binding = self.bind(
                        method, self.cls, fallback=code_patch.taking_all_by_place(function)
                    )
                    self._patches[method] = code_patch.with_fast_path(function, binding)
                code_patch.switch(function, self._patches[method])
            elif native.can_be_patched(function):
                if method not in self._patches:
                    self._patches[method] = self.bind(method, self.cls)
                native.speed_up(function, self._patches[method])
            elif type(function) is not MethodDescriptorType:  # CPython's own, and quick already
                title = f"{self.title}.{method.name} under install()"
                withdrawals[title] = f"a {type(function).__name__} cannot be changed in place"

    def unpatch(self) -> None:
        for method in self._patches:
            function = self.functions[method.name]
            if code_patch.applies_to(function):
                code_patch.switch(function, code_patch.original_code(function))
            else:
                native.restore(function)


class Host:
    def __init__(self, *classes: HostClass) -> None:
        self.classes = classes

    def patch(self) -> None:
        """Make the host's own functions run our methods, in place."""
        for cls in self.classes:
            cls.patch()

    def unpatch(self) -> None:
        for cls in self.classes:
            cls.unpatch()

    def check_every_method(self) -> None:
        for cls in self.classes:
            for method in cls.methods:
                cls.check(method)
