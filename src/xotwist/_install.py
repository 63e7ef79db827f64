"""install() and uninstall().

The hosts' classes stay the same objects and get our methods in place of their own. So isinstance,
pickles, subclasses and the generators that already exist are all untouched.
"""

from __future__ import annotations

import _thread
import random
import sys

from ._binding import native
from ._binding.methods import original
from ._hosts.stdlib import drop_in as drop_in
from ._hosts.stdlib.self_check import METHODS, check_of
from ._import_hook import call_after_import, cancel_after_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_INHERITED = object()
_lock = _thread.RLock()

# For each name that is replaced: its class or module, the name, the host's value and ours.
_patches: list[tuple[Any, str, Any, Any]] = native.lasting.setdefault("patches", [])


class Installation:
    """What install() returns. As a context manager, it puts things back as they were before."""

    def __init__(self, was_installed: bool) -> None:
        self._was_installed = was_installed

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        if not self._was_installed:
            uninstall()


def install() -> Installation:
    """Make `random` and `numpy.random` themselves fast, for the whole process. No number changes.

    NumPy is not imported, but is patched when the program imports it. A second call does nothing.
    """
    with _lock:
        was_installed = bool(_patches)
        if not was_installed:
            _patch_stdlib()
    if not was_installed:
        call_after_import("numpy.random", _patch_numpy)
    return Installation(was_installed)


def uninstall() -> None:
    """Undo install(). Functions that were imported by name meanwhile stay fast, and correct."""
    cancel_after_import("numpy.random")
    with _lock:
        while _patches:
            owner, name, hosts, ours = _patches.pop()
            if vars(owner).get(name) is not ours:
                continue  # somebody has replaced it since
            if hosts is _INHERITED:
                delattr(owner, name)
            else:
                _assign(owner, name, hosts)


install.__module__ = uninstall.__module__ = "xotwist"  # pickles name them


def _assign(owner: Any, name: str, value: object) -> None:
    (native.set_class_attribute if isinstance(owner, type) else setattr)(owner, name, value)


def _replace(owner: Any, name: str, ours: object) -> None:
    _patches.append((owner, name, vars(owner).get(name, _INHERITED), ours))
    _assign(owner, name, ours)


def _patch(cls: type, methods: dict[str, Any], instance: object, modules: list[Any]) -> None:
    """Replace the methods of `cls`, and the modules' functions that are those of `instance`."""
    for name, method in methods.items():
        hosts: Any = original(cls, name)
        if getattr(cls, name) is hosts:  # and not a user's own replacement
            _replace(cls, name, method)
        bound = method.__get__(instance)
        for module in modules:
            function = vars(module).get(name)
            is_of_instance = getattr(function, "__self__", None) is instance
            if is_of_instance and function == hosts.__get__(instance):
                _replace(module, name, bound)


def _patch_stdlib() -> None:
    methods = {}
    for method in METHODS:
        host = original(random.Random, method.name)
        methods[method.name] = method.bind(
            random.Random, host, doc=host.__doc__, check=check_of(method)
        )
    _patch(random.Random, methods, random._inst, [random])


def _patch_numpy() -> None:
    from ._hosts.numpy.methods import bind_all

    module = sys.modules["numpy.random"]
    with _lock:
        if not _patches:
            return  # uninstalled meanwhile
        for name, method in bind_all(module.Generator, "generator").items():
            _replace(module.Generator, name, method)
        methods = bind_all(module.RandomState, "random_state")
        _patch(module.RandomState, methods, module.mtrand._rand, [module, module.mtrand])
