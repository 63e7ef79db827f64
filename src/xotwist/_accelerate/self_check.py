"""Compares a fast method with its host's at its first use, and withdraws it if they differ.

One build serves hosts that it never met, such as a later release with another algorithm. There,
the same values matter more than speed. The check takes a few milliseconds. On a release that is
newer than any that we tested it is a long one, of about a tenth of a second.
"""

from __future__ import annotations

from .._binding import native
from .._binding.layouts import MismatchError
from .._signals import reraise_if_from_handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Final, Literal, TypeVar

    from .._binding.methods import FastMethod, Function
    from .examples import Arguments
    from .host_class import HostClass

    T = TypeVar("T")
    # A label, the number of a crafted block, and calls that are made one after another from it.
    Run = tuple[str, int, list[Arguments]]
    # The variant that equals the host's, None for a method that is withdrawn, or NOT_YET.
    Verdict = int | Literal[False] | None

# Our own code failed, as it may amid a program's mocks. A later try may do better.
NOT_YET: Final = False

# The reason for each method or layout that was given up, by its name.
withdrawals: dict[str, str] = native.kept_across_imports.setdefault("withdrawals", {})


def unless_it_fails(title: str, work: Callable[[], T]) -> T | Literal[False] | None:
    """Return what `work` does in host-only mode, or withdraw `title`.

    The result is then None for a MismatchError, and NOT_YET for any other error. An asynchronous
    exception, such as a signal handler's, is no failure, and reaches the program.
    """
    errors: list[Exception] = []
    for _ in range(2):  # Try twice: a real failure repeats, and an asynchronous exception does not.
        try:
            result = native.call_host_only(work)
        except MismatchError as mismatch:
            withdrawals[title] = str(mismatch)
            result = None
        except Exception as error:
            reraise_if_from_handler(error)
            errors.append(error)
            continue
        if errors:
            raise errors[0]
        return result
    if type(errors[0]) is not type(errors[1]):
        raise errors[0]
    withdrawals[title] = f"it raised {errors[0]!r}"
    return NOT_YET


def matching_variant(host_class: HostClass, method: FastMethod) -> int:
    """Return the variant of the method that equals the host's, or raise MismatchError."""
    faults = []
    pair = _Pair(host_class, method)
    for variant in range(method.later_variants + 1):
        fast = method.bind(host_class.checked_class, variant=variant, **host_class.options)
        agreed = 0
        for run in host_class.runs(method, variant, not host_class.host.is_tested):
            if fault := pair.difference(fast, *run):
                break
            agreed += len(run[2])
        else:
            if not agreed:
                raise RuntimeError("no call was compared")
            return variant
        # An error that does not repeat was an asynchronous exception, and says nothing of us.
        if repr(pair.difference(fast, *run)) != repr(fault):
            raise fault
        faults.append(fault)
    raise faults[0]


class _Pair:
    """Runs a fast method and the host's on two generators."""

    def __init__(self, host_class: HostClass, method: FastMethod) -> None:
        self._host_class, self._method = host_class, method
        self._hosts_function = native.unpatched(host_class.functions[method.name])
        self._generators = [None, None]

    def difference(
        self, fast: Function, label: str, block: int, calls: list[Arguments]
    ) -> Exception | None:
        host_class, call = self._host_class, f"{self._method.name}({label})"
        start = host_class.start_at(self._method, block)
        self._generators = [start.twin(host_class.checked_class, old) for old in self._generators]
        ours, hosts = self._generators
        for arguments in calls:
            found = self._outcome(fast, ours, arguments)
            if found is fast:
                return MismatchError(f"the fast path did not take {call}")
            expected = self._outcome(self._hosts_function, hosts, arguments)
            errors = [error for error in (found, expected) if isinstance(error, Exception)]
            if errors and type(found) is not type(expected):
                return errors[0]
            if not errors and found != expected:
                return MismatchError(f"{call} gives other values than the host's")
        if host_class.state_of(ours) != host_class.state_of(hosts):
            return MismatchError(f"{call} leaves another state than the host's")
        return None

    def _outcome(self, function: Function, generator: Any, arguments: Arguments) -> object:
        args, kwargs = arguments()
        try:
            result = self._host_class.call_example(function, generator, args, kwargs)
        except (ArithmeticError, ValueError) as error:  # as from the logarithm of a crafted 0
            reraise_if_from_handler(error)
            return error
        if result is function:
            return result
        # None means in place.
        return self._host_class.fingerprint(args if result is None else result)
