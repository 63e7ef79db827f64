"""The calls and the states on which the self-check compares a method with its host's.

A method's row in C holds its examples: the arguments of calls, as Python text between semicolons.
There is one for each regime of the sampler, and one on each side of every boundary between regimes.
They may use these names, beside those that their host adds:

    above(x), below(x)   the next float on either side
    sweep(low, high)     a number that changes from call to call; only the long check runs these
    many                 a count of values, which is far larger in the long check
"""

from __future__ import annotations

from math import asinh, e, inf, log, nextafter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # Returns the arguments and keywords of a call, afresh each time: a shuffle changes its own.
    Arguments = Callable[[], tuple[tuple[Any, ...], dict[str, Any]]]

_evaluate = eval  # a program may mock the built-in name later

# Roots of primes. Their multiples spread evenly over [0, 1), each independently of the others.
_STRIDES = (2**0.5, 3**0.5, 5**0.5, 7**0.5)


class Example:
    def __init__(self, text: str, names: dict[str, Any]) -> None:
        self.text, self.sweeps = text, "sweep(" in text
        scope = names | {
            "call": lambda *args, **kwargs: (args, kwargs),
            "above": lambda x: nextafter(x, inf),
            "below": lambda x: nextafter(x, -inf),
        }
        self._make = _evaluate(f"lambda sweep=None: call({text})", scope)
        self.arguments: Arguments = self._make

    def swept(self, point: Any) -> Arguments:
        """Return the call at one point of its sweeps. `point` is an integer or an array of them."""

        def arguments() -> Any:
            strides = iter(_STRIDES)
            return self._make(lambda low, high: between(low, high, point * next(strides) % 1))

        return arguments


def between(low: float, high: float, share: Any) -> Any:
    """Points lie densest about 1, and thin out over the decades. Integer bounds give integers."""
    start, end = asinh(log(low)), asinh(log(high))
    growth = e ** (start + (end - start) * share)
    value = e ** ((growth - 1 / growth) / 2)
    if type(low) is float:
        return value
    return int(value + 0.5) if type(value) is float else (value + 0.5).astype("i8")


def examples_in(texts: str, **names: Any) -> list[Example]:
    return [Example(text.strip(), names) for text in texts.split(";")]


# Each makes a few outputs of the Twister from an ordinary one. Two outputs make a uniform.
_RARE_OUTPUTS: tuple[Callable[[int], list[int]], ...] = (
    lambda word: [word | 0xFFF00000] * 3,  # high in a ziggurat's wedge
    lambda word: [word & 0xFFFFF800 | 0xFF000000] * 2,  # in the tail of any ziggurat
    lambda word: [0, 0],
    lambda word: [~(word >> word % 24 | 1 << 6) & 0xFFFFFFFF],  # near 1
    lambda word: [word & 0xFFFFF800 | 0xFF000000] * 4,
    lambda word: [word >> word % 32],  # near 0
    lambda word: [0xFFFFF800] * 3,
    lambda word: [0] * 4,
    lambda word: [0xFFFFFFFF],
    lambda word: [word | 0xE0000000, word, word >> 4 + word % 12],  # far out in a binomial's tail
    lambda word: [word | 0xF0000000, word, 0, 0],
    lambda word: [0x80000000, 0] * 2,  # the centre of the polar method's circle
    lambda word: [word & 0xFFFFF800 | 0xFF000000] * 2 + [0xFFFFFFFF],
    lambda word: [word % 2 * 0xFFFFFFFF],
)
_blocks: dict[int, list[int]] = {}


def crafted_block(number: int) -> list[int]:
    """Return one of many Twister blocks whose outputs reach the samplers' rare branches often.

    Ordinary outputs stand between the rare ones, since NumPy crashes or hangs on a few pairs of
    extreme uniforms.
    """
    if number not in _blocks:
        # Single draws see only the start of a block.
        block = list(map(untempered, _RARE_OUTPUTS[number % len(_RARE_OUTPUTS)](0x89ABCDEF)))
        state = number
        while len(block) < 624:
            for _ in range(3 + (state >> 60) % 4):
                state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
                block.append(state >> 32)
            make = _RARE_OUTPUTS[(state >> 24) % len(_RARE_OUTPUTS)]
            block += map(untempered, make(state >> 16 & 0xFFFFFFFF))
        _blocks[number] = block[:624]
    return _blocks[number]


def untempered(output: int) -> int:
    """Return the word of a Twister's block that gives this output."""
    word = output ^ output >> 18
    word ^= word << 15 & 0xEFC60000
    tempered = word
    for _ in range(4):
        word = tempered ^ word << 7 & 0x9D2C5680
    return word ^ word >> 11 ^ word >> 22
