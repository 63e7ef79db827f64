"""Calls a function after each import of a module, without importing it."""

from __future__ import annotations

import sys
from _thread import get_ident

from .._binding import native
from .._binding.basic_types import MethodType, SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


class _Finder:
    def __init__(self) -> None:
        self.callbacks: dict[str, Callable[[str], object]] = {}
        self._searches: set[tuple[int, str]] = set()  # under way; another finder may call ours

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.callbacks or (search := (get_ident(), name)) in self._searches:
            return None
        finders = list(sys.meta_path)
        later = finders[finders.index(self) + 1 :] if self in finders else []
        try:
            self._searches.add(search)
            for finder in later:
                if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                    if hasattr(spec.loader, "exec_module"):
                        spec.loader = _calling_back(spec.loader)
                    return spec
            return None
        finally:
            self._searches.discard(search)


_finder: _Finder = native.kept_across_imports.setdefault("finder", _Finder())


def _calling_back(loader: Any) -> Any:
    """Return a loader of the same class, which stands in until the module starts to run."""
    try:
        twin = object.__new__(type(loader))
        vars(twin).update(vars(loader))
    except TypeError:  # it is a class itself, or written in C
        twin = SimpleNamespace(create_module=loader.create_module)
    twin.exec_module = MethodType(_exec_module, loader)
    return twin


def _exec_module(loader: Any, module: ModuleType) -> None:
    name = module.__name__
    if module.__spec__:
        module.__loader__ = module.__spec__.loader = loader
    loader.exec_module(module)
    if sys.modules.get(name) is module and (callback := _finder.callbacks.get(name)):
        # The import system would do this next, and the callback may look for the module there.
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], child, module)
        callback(name)


def call_after_import(name: str, callback: Callable[[str], object]) -> None:
    """If the module is there already, it is called at once too. A module has one callback."""
    _finder.callbacks[name] = callback
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
    if sys.modules.get(name):
        callback(name)


def cancel_after_import(name: str) -> None:
    _finder.callbacks.pop(name, None)
    if not _finder.callbacks and _finder in sys.meta_path:
        # A new list, since a thread that is walking the old one would skip a finder.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not _finder]
