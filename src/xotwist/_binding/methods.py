"""Fast methods, as csrc/python/method.h describes them."""

from __future__ import annotations

from . import deep_copies, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Function = Callable[..., Any]

# The hosts' own methods, by class and name, from before install() could replace them.
_originals: dict[tuple[type, str], Function] = native.lasting.setdefault("originals", {})


class FastMethod:
    """One row of a family's table in C. csrc/distributions/distribution.h explains the fields."""

    def __init__(self, family: str, index: int, fields: tuple[Any, ...]) -> None:
        self.family, self.index = family, index
        self.name: str = fields[0]
        arguments = [
            (
                name
                + ("", "=None", f"={number}", f"={int(number)}", f"={bool(number)}", f"={text!r}")[
                    default
                ],
                passing,
            )
            for name, passing, default, number, text in fields[1]
        ]
        by = [[text for text, passing in arguments if passing == kind] for kind in range(5)]
        parts = [
            *by[1],
            *["/"] * bool(by[1]),
            *by[0],
            *["*"] * bool(by[2]),
            *by[2],
            *["*args"] * len(by[3]),
        ]
        self.signature = ", ".join(parts)
        self.additions = ", ".join(by[4]) if family == "generator" and by[4] else None
        self.doc: str | None = fields[2]
        self.examples: str = fields[3]
        self.later_variants: int = fields[4]
        self.dtype: str | None = fields[5]  # None unless it is a distribution's row
        self.limits: tuple[tuple[float, float, str | None], ...] = fields[6]
        self._reader: Function | None = None

    def arguments_by_name(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """Return a call's arguments with the defaults, or raise Python's own TypeError."""
        if not self._reader:
            reader = eval(f"lambda {self.signature}: locals()")
            reader.__qualname__ = self.name
            self._reader = reader
        return dict(self._reader(*args, **kwargs))

    def bind(
        self,
        owner: type,
        host: Function,
        *,
        doc: str | None = None,
        slot: str | None = None,
        general: Function | None = None,
        check: Callable[[], int | None] | None = None,
        is_global: bool = False,
    ) -> Any:
        """Return the method for instances of `owner`, which the caller may put on the class.

        Calls that it does not handle go to `host`, or to `general` if they use an addition. `slot`
        names the attribute that leads to the state. `check` runs at the first call.
        """
        signature = f"{self.signature}, *, {self.additions}" if general else self.signature
        text = f"{self.name}($self{', ' if signature else ''}{signature})\n--\n\n{doc or self.doc}"
        key = owner.__module__, owner.__qualname__, self.family, self.index, is_global
        return native.bind(
            key, owner, self.family, self.index, text, slot, host, general, check, is_global
        )


def family(name: str) -> list[FastMethod]:
    methods: list[FastMethod] = []
    while fields := native.describe_method(name, len(methods)):
        methods.append(FastMethod(name, len(methods), fields))
    return methods


def original(cls: type, name: str) -> Function:
    """Return the host's own method, as it was when first asked for."""
    return _originals.setdefault((cls, name), getattr(cls, name))


def _is_intact(cls: type, name: str) -> bool:
    method = getattr(cls, name, None)
    if name in ("random", "getrandbits") and hasattr(cls, "_xotwist_holder"):
        # CPython's own would miss the engine of one of our Randoms.
        return native.is_fast(method) and hasattr(method.__objclass__, "_xotwist_holder")  # type: ignore[union-attr]
    if native.is_fast(method):
        return bool(method.__name__ == name)  # type: ignore[union-attr]
    return any(method is _originals.get((base, name), cls) for base in cls.__mro__)


def _intact_hooks(cls: type, hooks: tuple[str, ...]) -> int:
    """Return a bit for each hook that `cls` leaves alone, and two more: see overrides.h."""
    built_in: Any = type(object.__setattr__)
    if not isinstance(cls.__getattribute__, built_in):
        return 0
    spare_is_kept_by = next((base for base in cls.__mro__ if "gauss_next" in vars(base)), None)
    intact = [
        *(_is_intact(cls, name) for name in hooks),
        not hasattr(cls, "_xotwist_holder"),
        isinstance(cls.__setattr__, built_in)
        and (spare_is_kept_by is None or spare_is_kept_by.__module__ == "xotwist.stdlib"),
    ]
    return sum(bit << place for place, bit in enumerate(intact))


native.examine_classes_with(_intact_hooks)
deep_copies.follow_the_hosts(_originals)
