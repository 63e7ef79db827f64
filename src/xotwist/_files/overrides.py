"""Refuses a generator whose numbers depend on methods of the user's, which no file holds."""

import _random
from typing import Any

from .._engines.generator_hints import Hint

SAVE_LESS = "save its bit generator alone, or use pickle"

# These start, copy or show a state, and do not decide what is drawn from it. Any other method is
# taken to decide, so that a draw which a later host adds needs no entry here.
_HARMLESS = {
    *("seed", "seed32", "seed32new", "seedfull", "goodseed", "bestseed", "_legacy_seeding"),
    *("state", "getstate", "setstate", "get_state", "set_state", "from_state", "gauss_next"),
    *("copy", "save", "savestate", "loadstate", "_benchmark"),
    *("engine", "bit_generator", "seed_seq", "_seed_seq", "lock"),
}
_SPECIAL_METHODS_THAT_DECIDE = ("__getattribute__", "__getitem__")


def refuse_overrides(generator: object, base: type, advice: str) -> None:
    """`base` and the classes that it derives from are those whose methods `load` brings back."""
    known = base.__mro__
    order = type(generator).__mro__
    additions = [(getattr(generator, "__dict__", {}), order)]
    additions += [(vars(cls), order[i + 1 :]) for i, cls in enumerate(order) if cls not in known]
    for members, behind in additions:
        for name, value in list(members.items()):
            if _overrides(name, value, [cls for cls in behind if cls in known]):
                raise TypeError(
                    f"cannot save a {type(generator).__name__}: it replaces {name}(), so what is "
                    f"loaded would draw other numbers; {advice}"
                )


def _overrides(name: str, value: Any, behind: list[type]) -> bool:
    if name in _HARMLESS or (name.startswith("__") and name not in _SPECIAL_METHODS_THAT_DECIDE):
        return False
    if not callable(value) and not hasattr(type(value), "__get__"):
        return False  # plain data, such as a number that happens to be called gamma
    owners = [cls for cls in behind if name in vars(cls) and type(vars(cls)[name]) is not Hint]
    # A host's method draws what ours does, except that CPython's built-in ones ignore our engine.
    equals = owners[:1] + [cls for cls in owners if cls is not _random.Random]
    return bool(owners) and not any(value is vars(cls)[name] for cls in equals)
