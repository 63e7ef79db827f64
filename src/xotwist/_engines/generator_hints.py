"""Tells whoever asks an engine for one of NumPy's draws that its `generator()` has them.

A `__getattr__` would do, but CPython then stops specialising calls of the class's real methods.
"""

from typing import Any

from .._binding import native


class Hint:
    """Like a property that raises AttributeError, but a subclass or an instance can replace it."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.__doc__ = f"Not a method of this class. Call `generator().{name}`."

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner = owner

    def __get__(self, instance: object, cls: type | None = None) -> Any:
        # A user's mixin may come after the hints, and have a method of this name.
        later = super(self._owner, cls if instance is None else instance)
        if (found := getattr(later, self._name, self)) is not self or instance is None:
            return found
        raise AttributeError(
            f"{type(instance).__name__!r} object has no attribute {self._name!r}; NumPy's draws "
            f"are methods of its generator(), as in generator().{self._name}(...)"
        )


def hints_for(*families: str) -> Any:
    """Return a base class with a hint for each method of these families."""
    hints = {name: Hint(name) for each in families for name, *_ in native.describe_family(each)}

    def without_hints(self: object) -> list[str]:
        return [name for name in object.__dir__(self) if name not in hints or hasattr(self, name)]

    return type("GeneratorHints", (), {"__slots__": (), "__dir__": without_hints, **hints})
