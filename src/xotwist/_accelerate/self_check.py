"""Compares a fast method with its host's at its first use, and withdraws it if they differ.

One build serves hosts that it never met, such as a later release with another algorithm. There,
speed gives way to the same values. The check takes a few milliseconds. On a release that is newer
than any that we tested it is a long one, of about a tenth of a second.
"""

from __future__ import annotations

import sys

from .._binding import native
from .._signals import reraise_if_from_handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    from .._binding.methods import FastMethod, Function
    from .examples import Arguments
    from .host import HostClass

    T = TypeVar("T")
    # A label, the number of a crafted block, and calls that are made one after another from it.
    Run = tuple[str, int, list[Arguments]]

# The reason for each method or layout that was given up, by its name.
withdrawals: dict[str, str] = native.kept_across_imports.setdefault("withdrawals", {})


class MismatchError(Exception):
    """The host is not as a fast method needs it. The text says how."""


def unless_it_fails(title: str, work: Callable[[], T]) -> T | None:
    """Return what `work` does in host-only mode. If it fails, withdraw `title` and return None.

    An exception that was sent to this thread, as by a signal handler, is no failure. It reaches the
    program, as does a lack of stack or memory, and nothing is withdrawn.
    """
    # Inside torch.compile, every function that runs is traced unless it is marked.
    if keep_from_tracing := getattr(sys.modules.get("torch._dynamo"), "disable", None):
        work = keep_from_tracing(work)
    errors: list[Exception] = []
    for _ in range(2):  # a failure comes again, which tells it from most that was sent
        try:
            result = native.call_host_only(work)
        except MismatchError as mismatch:
            withdrawals[title] = str(mismatch)
            result = None
        except Exception as error:
            reraise_if_from_handler(error)
            if isinstance(error, RecursionError | MemoryError):
                raise
            errors.append(error)
            continue
        if errors:
            raise errors[0]
        return result
    if type(errors[0]) is not type(errors[1]):
        raise errors[0]
    withdrawals[title] = f"it raised {errors[0]!r}"
    return None


class Comparison:
    """Runs a fast method and the host's on two generators. Each host says how."""

    def __init__(self, host: HostClass) -> None:
        self.host = host

    def is_possible(self, method: FastMethod) -> bool:
        """Prove what the method relies on. What fails is withdrawn under a name of its own."""
        raise NotImplementedError

    def new_generator(self) -> Any:
        """Return one whose class has only the host's own functions, whatever is mocked."""
        raise NotImplementedError

    def restart(self, generator: Any, block: int) -> None:
        """Give it the crafted block of that number."""
        raise NotImplementedError

    def state(self, generator: Any) -> object:
        raise NotImplementedError

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterable[Run]:
        raise NotImplementedError

    def fingerprint(self, value: Any) -> object:
        """Return what is equal for two values just when their types and bits are."""
        return repr(value)

    def variant_of(self, method: FastMethod) -> int | None:
        """Return the variant of the method that equals the host's, or raise MismatchError."""
        if not self.is_possible(method):
            return None
        pair = self.new_generator(), self.new_generator()
        is_long = self.host.untested_release() is not None
        faults = []
        for variant in range(method.later_variants + 1):
            fast = method.bind(type(pair[0]), variant=variant)
            for run in self.runs(method, variant, is_long):
                if fault := self._difference(method.name, fast, pair, *run):
                    break
            else:
                return variant
            # An error that does not come again was sent to this thread, and is no verdict.
            if repr(self._difference(method.name, fast, pair, *run)) != repr(fault):
                raise fault
            faults.append(fault)
        raise faults[0]

    def _difference(
        self,
        name: str,
        fast: Function,
        pair: tuple[Any, Any],
        label: str,
        block: int,
        calls: list[Arguments],
    ) -> Exception | None:
        ours, hosts = pair
        self.restart(ours, block)
        self.restart(hosts, block)
        for arguments in calls:
            found = self._outcome(fast, ours, arguments)
            if found is fast:
                return MismatchError(f"the fast path did not take {name}({label})")
            expected = self._outcome(self.host.functions[name], hosts, arguments)
            errors = [error for error in (found, expected) if isinstance(error, Exception)]
            if errors and type(found) is not type(expected):
                return errors[0]
            if not errors and found != expected:
                return MismatchError(f"{name}({label}) gives other values than the host's")
        if self.state(ours) != self.state(hosts):
            return MismatchError(f"{name}({label}) leaves another state than the host's")
        return None

    def _outcome(self, function: Function, generator: Any, arguments: Arguments) -> object:
        args, kwargs = arguments()
        try:
            result = function(generator, *args, **kwargs)
        except (ArithmeticError, ValueError) as error:  # as from the logarithm of a crafted 0
            reraise_if_from_handler(error)
            return error
        if result is function:
            return result
        return self.fingerprint(args if result is None else result)  # None means in place
