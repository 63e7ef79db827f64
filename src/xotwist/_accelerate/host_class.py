"""A host's class, with the family of fast methods in C that stands in for its own."""

from __future__ import annotations

from .._binding import native
from .._binding.basic_types import MethodDescriptorType
from .._binding.methods import FastMethod
from . import code_patch, self_check
from .self_check import NOT_YET, unless_it_fails, withdrawals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable
    from typing import Any

    from .hosts import Host
    from .self_check import Run, Verdict
    from .state import LiveState, State


class HostClass:
    """`functions` are the host's own, by name, as its defining module made them. They include the
    helpers that its methods call. Each host has a subclass, which says how to check them.
    """

    def __init__(
        self,
        host: Host,
        title: str,
        cls: type,
        methods: list[FastMethod],
        functions: dict[str, Any],
    ) -> None:
        self.host, self.title, self.cls, self.functions = host, title, cls, functions
        self.checked_class = cls  # one that has only the host's own functions, whatever is mocked
        self.methods: dict[str, FastMethod] = {}
        self._unserved: list[FastMethod] = []  # patched only so that a profile shows them
        for method in methods:
            if method.name not in functions:
                if method.examples is not None:
                    withdrawals[f"{title}.{method.name}"] = "it is missing, or was replaced"
            elif method.examples is None:
                self._unserved.append(method)
            else:
                self.methods[method.name] = method
        # What a class must have under each name, for a fast method to skip calling it.
        self.expected = {name: (function,) for name, function in functions.items()}
        self._verdicts: dict[str, Verdict] = {}
        self.options: dict[str, Any] = {}  # for each of its bindings
        self._bindings: dict[str, native.Binding] = {}

    def bind(self, method: FastMethod, owner: type, **options: Any) -> native.Binding:
        """Return the method for instances of `owner`. By default it stands for the host's own."""
        function = self.functions[method.name]
        defaults = {
            "expected": self.expected,
            "check": lambda: self.check(method.name),
            "fallback": native.unpatched(function),
            "shown_as": function,
        }
        return method.bind(owner, self, **defaults | self.options | options)

    def patch(self) -> None:
        for method in (*self.methods.values(), *self._unserved):
            name, function = method.name, self.functions[method.name]
            if name not in self._bindings:
                fallback = code_patch.fallback_for(function)
                self._bindings[name] = self.bind(method, self.cls, fallback=fallback)
            is_patched = native.speed_up(function, self._bindings[name], code_patch.add_prologue)
            # CPython's built-in methods are quick already.
            if not is_patched and type(function) is not MethodDescriptorType:
                reason = f"this {type(function).__name__} cannot be changed in place"
                withdrawals[f"{self.title}.{name} under install()"] = reason

    def unpatch(self) -> None:
        for name in self._bindings:
            native.restore(self.functions[name])

    def check(self, name: str) -> Verdict:
        """Return the variant of a method that equals the host's, or None if it is withdrawn."""
        if name in self.methods and self._verdicts.get(name, NOT_YET) is NOT_YET:
            self._verdicts[name] = self._find_verdict(self.methods[name])
        return self._verdicts.get(name)

    def check_every_method(self) -> None:
        def check_bases_first(name: str) -> None:
            for base in self.methods[name].builds_on:
                if base in self.methods:
                    check_bases_first(base)
            self.check(name)

        for name in self.methods:
            check_bases_first(name)

    def _find_verdict(self, method: FastMethod) -> Verdict:
        title = f"{self.title}.{method.name}"
        withdrawals.pop(title, None)  # An earlier try may have withdrawn it.
        for base in method.builds_on:
            # A base's check takes a millisecond or two, so only an untested release runs it here.
            is_due = base in self._verdicts or (base in self.methods and not self.host.is_tested)
            if is_due and type(verdict := self.check(base)) is not int:
                if f"{self.title}.{base}" in withdrawals:  # and not a layout, which is listed once
                    withdrawals[title] = f"it builds on {base}"
                return verdict
        return unless_it_fails(title, lambda: self.variant_of(method))

    # For the self-check.

    def variant_of(self, method: FastMethod) -> int | None:
        """A host first proves what the method relies on, and returns None if that is withdrawn."""
        return self_check.matching_variant(self, method)

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterable[Run]:
        raise NotImplementedError

    def fingerprint(self, value: Any) -> object:
        """Two values have equal fingerprints only if their types and bits are equal."""
        return repr(value)

    def start_at(self, method: FastMethod, block: int) -> State:
        """Return the state in which a run starts: that of the crafted block with this number."""
        raise NotImplementedError

    def call_example(self, function: Any, generator: Any, args: Any, kwargs: Any) -> Any:
        return function(generator, *args, **kwargs)

    def state_of(self, generator: Any) -> State | None:
        return self.host.state_of(generator)

    # For the profile and `--verify`, which know Python's and NumPy's values themselves.

    value_types: Container[type] = ()  # the host's own, which `fingerprint` compares

    def live_state_of(self, generator: Any) -> LiveState:
        raise NotImplementedError

    def refuse_mocks(self) -> None:
        """Raise if a mock makes it unsafe to run the host's own code."""

    def name_of(self, owner: type) -> str:
        """Return what stands before a method's name in a report."""
        return owner.__name__

    def only_moves_items(self, method: FastMethod, argument: str) -> bool:
        """Whether the method only moves that argument's items, and runs none of their code."""
        return False

    def generator_of(self, instance: Any, args: Any, kwargs: Any) -> Any:
        """Return what a call draws from."""
        return instance

    def hidden_arguments(self, instance: Any, generator: Any) -> dict[str, Any]:
        """Return what else a call uses, by name, that could have code of the program's own."""
        return {}

    def on_twin(self, method: FastMethod, instance: Any, twin: Any, args: Any, kwargs: Any) -> Any:
        """Return self, and the other arguments, with which a call is repeated on the twin."""
        return twin, args, kwargs
