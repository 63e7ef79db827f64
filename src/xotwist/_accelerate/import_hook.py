"""Calls a function with a module's name once that is imported, without importing it."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


class _Loader:
    """Stands in for a module's loader until the module starts to run."""

    def __init__(self, loader: Any, finder: _Finder) -> None:
        self._loader, self._finder = loader, finder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = module.__spec__.loader = self._loader  # type: ignore[union-attr]
        self._loader.exec_module(module)
        if self._finder in sys.meta_path:
            sys.meta_path.remove(self._finder)
            # The import system would do this next, and the callback may look for the module there.
            parent, _, child = module.__name__.rpartition(".")
            if parent:
                setattr(sys.modules[parent], child, module)
            self._finder.callback(module.__name__)


class _Finder:
    def __init__(self, name: str, callback: Callable[[str], None]) -> None:
        self.awaited, self.callback = name, callback

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != self.awaited:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :] if self in sys.meta_path else []
        for finder in later:
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                spec.loader = _Loader(spec.loader, self)  # type: ignore[assignment]
                return spec
        return None


def call_after_import(name: str, callback: Callable[[str], None]) -> None:
    if sys.modules.get(name):
        callback(name)
    else:
        sys.meta_path.insert(0, _Finder(name, callback))


def cancel_after_import(name: str) -> None:
    for finder in list(sys.meta_path):
        if getattr(finder, "awaited", None) == name:
            sys.meta_path.remove(finder)
