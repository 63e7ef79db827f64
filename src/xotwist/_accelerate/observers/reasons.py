"""A call in a user's words. csrc/python/call/pass_on.c has the sentences of the reasons."""

import sys
from typing import Any

from ..host_class import HostClass

_MISSING = object()


def title_of(tag: Any) -> str:
    owner = tag.host_class.name_of(tag.owner) if tag.host_class else tag.owner.__name__
    return f"{owner}.{tag.method.name}"


def caller() -> tuple[str, int]:
    """Return the file and line of the nearest code that is neither ours nor `random`'s."""
    frame = sys._getframe()
    while frame.f_back and package_of(frame) in ("xotwist", "random"):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


def package_of(frame: Any) -> str:
    return str(frame and frame.f_globals.get("__name__")).partition(".")[0]


def in_words(host: HostClass, sentence: str, name: str | None, value: object = _MISSING) -> str:
    return sentence.format(name=name, value=described(host, value))


def described(host: HostClass, value: object) -> str:
    """Put a value in words, without running any code of its own."""
    cls = type(value)
    if value is _MISSING:
        return "missing"
    if value is None or cls in (bool, float):
        return repr(value)
    if type(value) is int:
        return repr(value) if value.bit_length() <= 64 else f"a {value.bit_length()}-bit number"
    if type(value) is str and len(value) <= 20:
        return repr(value)
    if cls is type:
        return f"the class {value.__name__}"  # type: ignore[attr-defined]
    if cls.__module__ == "numpy" and cls.__name__ == "ndarray":
        return f"an array of {value.dtype} with shape {value.shape}"  # type: ignore[attr-defined]
    if cls in host.value_types:
        return f"a {cls.__name__}"
    if cls.__module__ == "numpy" and cls.__name__.startswith(("int", "uint", "float")):
        return repr(value)
    for base in cls.__mro__[1:]:
        if base in (int, float, list, tuple) or base.__name__ == "ndarray":
            return f"a subclass of {base.__name__} ({cls.__name__})"
    if cls in (list, tuple, range, bytes) and not value:
        return f"an empty {cls.__name__}"
    return f"{'an' if cls.__name__[0].lower() in 'aeio' else 'a'} {cls.__name__}"
