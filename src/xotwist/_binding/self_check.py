"""Compares a fast method with its host's at its first use, and withdraws it if they differ.

One build serves hosts that it never met, such as a later release with another algorithm. There,
speed gives way to the same values.
"""

from __future__ import annotations

from .._signals import reraise_if_from_handler
from . import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    from .host import HostClass
    from .methods import FastMethod, Function

    T = TypeVar("T")
    # Returns the arguments and keywords of a call, afresh each time: a shuffle changes its own.
    Arguments = Callable[[], tuple[tuple[Any, ...], dict[str, Any]]]
    # A label, and calls that are made one after another from the crafted block.
    Run = tuple[str, list[Arguments]]

# The reason for each method or layout that was given up, by its name.
withdrawals: dict[str, str] = native.kept_across_imports.setdefault("withdrawals", {})

# Untempered words whose outputs are 0xFFFFF800, 0 and 0xFFFFFFFF. Two of the first make a uniform
# near 1 or a point in a ziggurat's tail, and two zeros a uniform of 0.
_NEAR_ONE, _ZERO, _ONES = 0x14135315, 0, 0x12DD9BB3
_RARE_RUNS = ([_NEAR_ONE] * 2, [_ZERO] * 2, [_ONES], [_NEAR_ONE] * 3, [_ZERO] * 4, [_ZERO])


class MismatchError(Exception):
    """The host is not as a fast method needs it. The text says how."""


def unless_it_fails(title: str, work: Callable[[], T]) -> T | None:
    """Return what `work` does in host-only mode. If it fails, withdraw `title` and return None.

    An exception that was sent to this thread, as by a signal handler, is no failure. It reaches the
    program, as does a lack of stack or memory, and nothing is withdrawn.
    """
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


def crafted_block() -> list[int]:
    """Return a Twister's block whose outputs reach the samplers' rare branches early and often."""
    block: list[int] = []
    word = 1
    for run in _RARE_RUNS * 17:
        for _ in range(3 + len(block) % 4):
            word = (word * 6364136223846793005 + 1442695040888963407) % 2**64
            block.append(word >> 32)
        block += run
    return block[:624]


def examples(method: FastMethod, **names: Any) -> list[tuple[str, Arguments]]:
    """Return the text and the arguments of each example in the method's row."""
    scope = names | {"call": lambda *args, **kwargs: (args, kwargs)}
    texts = [text.strip() for text in method.examples.split(";")]
    return [(text, eval(f"lambda: call({text})", scope)) for text in texts]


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

    def restart(self, generator: Any) -> None:
        """Give it the crafted block."""
        raise NotImplementedError

    def state(self, generator: Any) -> object:
        raise NotImplementedError

    def runs(self, method: FastMethod) -> Iterable[Run]:
        raise NotImplementedError

    def fingerprint(self, value: Any) -> object:
        """Return what is equal for two values just when their types and bits are."""
        return repr(value)

    def variant_of(self, method: FastMethod) -> int | None:
        """Return the variant of the method that equals the host's, or raise MismatchError."""
        if not self.is_possible(method):
            return None
        generators = self.new_generator(), self.new_generator()
        runs, reasons = list(self.runs(method)), []
        for variant in range(method.later_variants + 1):
            fast = method.bind(type(generators[0]), variant=variant)
            differences = (self._difference(method.name, fast, generators, *run) for run in runs)
            if not (reason := next(filter(None, differences), None)):
                return variant
            reasons.append(reason)
        raise MismatchError(reasons[0])

    def _difference(
        self, name: str, fast: Function, pair: tuple[Any, Any], label: str, calls: list[Arguments]
    ) -> str | None:
        ours, hosts = pair
        self.restart(ours)
        self.restart(hosts)
        for arguments in calls:
            found = self._outcome(fast, ours, arguments)
            if found is fast:
                return f"the fast path did not take {name}({label})"
            expected = self._outcome(self.host.functions[name], hosts, arguments)
            errors = [error for error in (found, expected) if isinstance(error, Exception)]
            if errors and type(found) is not type(expected):
                raise errors[0]
            if not errors and found != expected:
                return f"{name}({label}) gives other values than the host's"
        if self.state(ours) != self.state(hosts):
            return f"{name}({label}) leaves another state than the host's"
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
