"""Compares a fast method with its host's at its first use, and withdraws it if they differ.

One build serves hosts that it never met, such as a later release with another algorithm. There,
speed gives way to the same values.
"""

from __future__ import annotations

from . import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from .methods import FastMethod, Function

    # Returns the arguments and keywords of a call, afresh each time: a shuffle changes its own.
    Arguments = Callable[[], tuple[tuple[Any, ...], dict[str, Any]]]

# The reason for each method or layout that was given up, by its name.
withdrawals: dict[str, str] = native.lasting.setdefault("withdrawals", {})

# Untempered words whose outputs are 0xFFFFF800, 0 and 0xFFFFFFFF. Two of the first make a uniform
# near 1 or a point in a ziggurat's tail, and two zeros a uniform of 0.
_NEAR_ONE, _ZERO, _ONES = 0x14135315, 0, 0x12DD9BB3
_RARE_RUNS = ([_NEAR_ONE] * 2, [_ZERO] * 2, [_ONES], [_NEAR_ONE] * 3, [_ZERO] * 4, [_ZERO])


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


def examples(method: FastMethod, names: dict[str, Any]) -> list[tuple[str, Arguments]]:
    """Return the text and the arguments of each example in the method's row."""
    scope = names | {"call": lambda *args, **kwargs: (args, kwargs)}
    texts = [text.strip() for text in method.examples.split(";")]
    return [(text, eval(f"lambda: call({text})", scope)) for text in texts]


class Comparison:
    """Two generators of the host's class. Subclasses say how to restart and read them."""

    ours: Any
    hosts: Any

    def restart(self) -> None:
        """Give both generators the crafted block."""
        raise NotImplementedError

    def state(self, generator: Any) -> object:
        raise NotImplementedError

    def fingerprint(self, value: Any) -> object:
        """Return what is equal for two values just when their types and bits are."""
        return repr(value)

    def verdict(
        self,
        title: str,
        method: FastMethod,
        host: Function,
        runs: Iterable[tuple[str, list[Arguments]]],
    ) -> int | None:
        """Return the variant of the method that equals the host's, or withdraw it.

        Each run is a label, and calls that are made one after another from the crafted block.
        """
        runs, reasons = list(runs), []
        for variant in range(method.later_variants + 1):
            differences = (self._difference(method, variant, host, *run) for run in runs)
            if not (reason := next(filter(None, differences), None)):
                return variant
            reasons.append(reason)
        withdrawals[title] = reasons[0]
        return None

    def _difference(
        self, method: FastMethod, variant: int, host: Function, label: str, calls: list[Arguments]
    ) -> str | None:
        self.restart()
        fast = method.family, method.index, variant, self.ours
        for arguments in calls:
            ours = self._outcome(native.try_method, fast, arguments)
            if ours is NotImplemented:
                return f"the fast path did not take {method.name}({label})"
            if ours != self._outcome(host, (self.hosts,), arguments):
                return f"{method.name}({label}) gives other values than the host's"
        if self.state(self.ours) != self.state(self.hosts):
            return f"{method.name}({label}) leaves another state than the host's"
        return None

    def _outcome(
        self, function: Function, leading: tuple[Any, ...], arguments: Arguments
    ) -> object:
        args, kwargs = arguments()
        try:
            result = function(*leading, *args, **kwargs)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            return type(error)
        # A method that returns nothing works in place.
        return (
            result
            if result is NotImplemented
            else self.fingerprint(args if result is None else result)
        )
