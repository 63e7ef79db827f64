"""Binds the fast methods of Generator and RandomState."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from ..._binding.methods import FastMethod, original
from .self_check import HOSTS, METHODS, check

ADDITIONS = {
    "dtype": "dtype : float64 or float32\n    The precision of the draw, its scale and its shift.",
    "out": "out : ndarray\n    A contiguous array of the result's dtype, to fill and return.",
    "workers": "workers : int\n    Threads for a large fill, or -1 for all. No value changes.",
}


def bind_all(
    owner: type, family: str, *, general: Callable[..., Any] | None = None, is_global: bool = False
) -> dict[str, Any]:
    """Return the family's methods for `owner`, which is NumPy's class or a subclass.

    With `general` they have our additions. It takes the method and the arguments of a call that
    uses one and is passed on. Other calls go to the method that `owner` has now.
    """
    bound = {}
    for method in METHODS[family]:
        host = original(HOSTS[family], method.name)
        adds = general and method.additions
        bound[method.name] = method.bind(
            owner,
            host if owner in HOSTS.values() else vars(owner).get(method.name, host),
            doc=_help(method, host.__doc__ or "") if adds else host.__doc__,
            general=functools.partial(general, method) if general and adds else None,
            check=functools.partial(check, method),
            is_global=is_global,
        )
    return bound


def _help(method: FastMethod, numpys: str) -> str:
    added = [text for name, text in ADDITIONS.items() if f"{name}=" in (method.additions or "")]
    return "\n".join([inspect.cleandoc(numpys), "", "Added by xotwist", "-" * 16, *added])
