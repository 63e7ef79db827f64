"""R's `set.seed`, and its `.Random.seed`: a code for the kinds, a position, then 624 words."""

from typing import Any

from .. import _arguments
from .._engines.mt19937 import MT19937, WORDS

LARGEST_INTEGER = 2**31 - 1  # R reads -2**31 as NA

_DEFAULT_CODE = 10403
_ROUNDING_CODE = 403  # the default before R 3.6, which had no sample.kind
# RNGkind's arguments, with their names in the order of their codes. Each has two decimal digits.
_KINDS = {
    "kind": (
        "Wichmann-Hill",
        "Marsaglia-Multicarry",
        "Super-Duper",
        "Mersenne-Twister",
        "Knuth-TAOCP",
        "user-supplied",
        "Knuth-TAOCP-2002",
        "L'Ecuyer-CMRG",
    ),
    "normal.kind": (
        "Buggy Kinderman-Ramage",
        "Ahrens-Dieter",
        "Box-Muller",
        "user-supplied",
        "Inversion",
        "Kinderman-Ramage",
    ),
    "sample.kind": ("Rounding", "Rejection"),
}


def engine(seed: Any) -> MT19937:
    items = seed if _arguments.is_sequence(seed) else [seed]
    if len(items) == 0:
        raise ValueError("seed must be one integer or a whole .Random.seed, not empty")
    return _from_integer(items[0]) if len(items) == 1 else _from_random_seed(items)


def sample_rounds(seed: Any) -> bool:
    """Whether a seed that `engine` has accepted is a .Random.seed with sample.kind "Rounding"."""
    return _arguments.is_sequence(seed) and len(seed) > 1 and int(seed[0]) == _ROUNDING_CODE


def _from_integer(seed: Any) -> MT19937:
    sequence = [_arguments.integer(seed, "seed", -LARGEST_INTEGER, LARGEST_INTEGER)]
    for _ in range(51 + WORDS):
        sequence.append((69069 * sequence[-1] + 1) % 2**32)
    return MT19937.from_state(sequence[52:])


def _from_random_seed(items: Any) -> MT19937:
    _check_kinds(_arguments.integer(items[0], "the first number of a .Random.seed", None))
    if len(items) != WORDS + 2:
        raise ValueError(f"a .Random.seed must hold {WORDS + 2} integers, not {len(items)}")
    position = _arguments.integer(items[1], "the position in a .Random.seed", 0, WORDS)
    key = [
        _arguments.integer(items[i], f"number {i + 1} of the .Random.seed", -(2**31), 2**32 - 1)
        % 2**32
        for i in range(2, len(items))
    ]
    return MT19937.from_state(key, position or WORDS)  # R takes position 0 as a used-up block


def _check_kinds(code: int) -> None:
    if code in (_DEFAULT_CODE, _ROUNDING_CODE):
        return
    kinds, defaults = _decode(code), _decode(_DEFAULT_CODE)
    others = [
        f'{what} "{kinds[what]}"'
        for what in ("kind", "normal.kind")
        if kinds[what] != defaults[what]
    ]
    raise ValueError(
        f"this .Random.seed has {' and '.join(others)}, but only R's default kinds are "
        f"reproduced: {defaults['kind']} and {defaults['normal.kind']}, with either sample.kind"
    )


def _decode(code: int) -> dict[str, str]:
    indices = dict(zip(_KINDS, (code % 100, code // 100 % 100, code // 10000), strict=True))
    if not all(0 <= index < len(_KINDS[what]) for what, index in indices.items()):
        raise ValueError(
            "seed must be one integer or a whole .Random.seed, which begins with a code for its "
            f"kinds such as {_DEFAULT_CODE}"
        )
    return {what: _KINDS[what][index] for what, index in indices.items()}
