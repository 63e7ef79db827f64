"""install() and uninstall().

Every function, class and module attribute of a host stays the object that it was. Only what its
functions run is changed.
"""

from __future__ import annotations

import _thread

from . import _hosts
from ._binding import native
from ._binding import workers as _workers
from ._binding.self_check import unless_it_fails
from ._import_hook import call_after_import, cancel_after_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._binding.host import Host

_lock = _thread.RLock()

# While installed, each host's module has an entry: the host once it is patched, and None before.
_installed: dict[str, Host | None] = native.kept_across_imports.setdefault("installed", {})


class Installation:
    """What install() returns. As a context manager, it puts things back as they were before."""

    def __init__(self, was_installed: bool, workers: int | None) -> None:
        self._was_installed, self._workers = was_installed, workers

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        if not self._was_installed:
            uninstall()
        _workers.choose(self._workers)


def install(workers: int | None = None) -> Installation:
    """Make `random` and `numpy.random` themselves fast, for the whole process. No number changes.

    NumPy is not imported, but is patched when the program imports it.

    `workers` sets how many threads share a large fill in this process, or -1 for every core. A
    second call can set it, and otherwise does nothing.
    """
    workers = _workers.checked(workers)
    with _lock:
        earlier_workers = _workers.chosen()
        if workers:
            _workers.choose(workers)
        was_installed = is_installed()
        if not was_installed:
            _installed.update(dict.fromkeys(_hosts.FOLDERS))
    try:
        for module in () if was_installed else _hosts.FOLDERS:
            call_after_import(module, _patch)
    except BaseException:
        uninstall()
        raise
    return Installation(was_installed, earlier_workers)


def uninstall() -> None:
    """Undo install(): every function runs the host's own code again."""
    with _lock:
        for module, host in list(_installed.items()):
            cancel_after_import(module)
            if host:
                host.unpatch()
        _installed.clear()
        _workers.choose(None)


def is_installed() -> bool:
    """Return whether install() is in force."""
    return bool(_installed)


install.__module__ = uninstall.__module__ = is_installed.__module__ = "xotwist"  # pickles name them


def _patch(module: str) -> None:
    # This must not fail the program's import. The module may be its own, under the host's name.
    host = unless_it_fails(f"{module} under install()", lambda: _hosts.load(module))
    with _lock:
        if host and module in _installed:
            _installed[module] = host
            host.patch()
