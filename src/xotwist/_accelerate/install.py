"""install() and uninstall().

Every function, class and module attribute of a host stays the object that it was. Only what its
functions run is changed.
"""

from __future__ import annotations

import _thread

from .. import _hosts
from .._binding import native
from .._binding import workers as _workers
from .import_hook import call_after_import, cancel_after_import
from .self_check import unless_it_fails

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .host import Host

_lock = _thread.RLock()

# While installed, each host's module has an entry: the host once it is patched, and None before.
_installed: dict[str, Host | None] = native.kept_across_imports.setdefault("installed", {})


class Installation:
    """What install() returns. As a context manager, it puts things back as they were before."""

    def __init__(self, added: list[str], workers: int | None) -> None:
        self._added, self._workers = added, workers

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        _remove(list(_installed) if _hosts.USUAL[0] in self._added else self._added)
        _workers.choose(self._workers)


def install(workers: int | None = None, torch: bool = False) -> Installation:
    """Make `random` and `numpy.random` themselves fast, for the whole process. No number changes.

    With `torch=True` it also speeds up PyTorch's draws on the CPU. Neither NumPy nor PyTorch is
    imported here. Each is patched when the program imports it.

    `workers` sets how many threads share a large fill in this process, or -1 for every core. A
    later call can set it or add PyTorch, and otherwise does nothing.
    """
    workers = _workers.checked(workers)
    if not isinstance(torch, bool):
        raise TypeError(f"torch must be True or False, not {type(torch).__name__}")
    with _lock:
        added = [
            name for name in (_hosts.FOLDERS if torch else _hosts.USUAL) if name not in _installed
        ]
        installation = Installation(added, _workers.chosen())
        if workers:
            _workers.choose(workers)
        _installed.update(dict.fromkeys(added))
    try:
        for module in added:
            call_after_import(module, _patch)
    except BaseException:
        installation.__exit__()
        raise
    return installation


def uninstall() -> None:
    """Undo install(): every function runs the host's own code again."""
    with _lock:
        _remove(list(_installed))
        _workers.choose(None)


def _remove(modules: list[str]) -> None:
    with _lock:
        for module in modules:
            cancel_after_import(module)
            if host := _installed.pop(module, None):
                host.unpatch()


def is_installed() -> bool:
    """Return whether install() is in force."""
    return bool(_installed)


install.__module__ = uninstall.__module__ = is_installed.__module__ = "xotwist"  # pickles name them


def load_host(module: str) -> Host | None:
    """Return None if it must be left alone. The module may be the program's own, by that name."""
    return unless_it_fails(f"{module} under install()", lambda: _hosts.load(module))


def _patch(module: str) -> None:
    # This must not fail the program's import.
    host = load_host(module)
    with _lock:
        if host and module in _installed:
            _installed[module] = host
            unless_it_fails(f"{module} under install()", host.patch)
