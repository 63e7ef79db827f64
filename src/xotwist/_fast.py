"""Puts C methods in front of a class's own. See csrc/python/method.h for how they pass calls on."""

import copy
import pickle
import sys
from collections.abc import Callable, Mapping
from typing import Any

from ._binding import native

_general_methods: dict[tuple[type, str], Callable[..., object]] = {}


def accelerate(cls: type, family: str, *, general: type, host: type | None = None) -> None:
    """Give `cls` a family of fast methods, which take their documentation from `general`.

    Calls that they do not handle go to `general`, or straight to `host` if they have no
    keyword-only argument. CPython calls a C method fastest on the very class that it was made
    for, which is why a subclass of ours gets its own.
    """
    for index, (name, signature) in enumerate(native.list_methods(family)):
        method = _general_methods[cls, name] = getattr(general, name)
        keywords, positional = _parameters(signature)
        doc = f"{name}($self, {signature})\n--\n\n{method.__doc__}"
        hosts_method = getattr(host or general, name)
        fast = native.make_method(
            cls, family, index, keywords, positional, method, hosts_method, doc
        )
        setattr(cls, name, fast)


def _parameters(signature: str) -> tuple[tuple[str | None, ...], int]:
    """Return each parameter's keyword, if it has one, and how many may be positional."""
    names = [part.partition("=")[0] for part in signature.split(", ") if part]
    if names == ["*args"]:
        return (None,) * 6, 6
    if names[-1:] == ["/"]:
        return (None,) * (len(names) - 1), len(names) - 1
    positional = names.index("*") if "*" in names else len(names)
    return tuple(sys.intern(name) for name in names if name != "*"), positional


def withdraw_unless_equal(
    ours: object, hosts: object, calls: Mapping[str, tuple[Any, ...]]
) -> bool:
    """Take these fast methods off the class of `ours` if any disagrees with the host's.

    One build serves hosts that it never met: a later release with another algorithm, or one whose
    compiler fused multiplications and additions. There, speed gives way to the same values.
    Returns whether they agreed.
    """
    equal = _outcomes(ours, calls) == _outcomes(hosts, calls)
    if not equal:
        for name in calls:
            setattr(type(ours), name, _general_methods[type(ours), name])
    return equal


def _outcomes(generator: object, calls: Mapping[str, tuple[Any, ...]]) -> bytes:
    outcomes = []
    for name, given in calls.items():
        arguments = [copy.copy(argument) for argument in given]  # shuffle changes its own
        outcomes.append((getattr(generator, name)(*arguments), arguments))
    return pickle.dumps(outcomes)
