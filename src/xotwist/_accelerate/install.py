"""install() and uninstall().

Every function, class and module attribute of a host stays the object that it was. Only what its
functions run is changed.
"""

from __future__ import annotations

import _thread
import os
import sys

from .._binding import native, thread_limits
from .._binding import workers as _workers
from . import hosts
from .import_hook import call_after_import, cancel_after_import
from .self_check import unless_it_fails

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .hosts import Host

SKIP = "XOTWIST_SKIP"

_lock = _thread.RLock()

# The installed hosts by name. Each lists what was patched, as its module may be imported again.
_installed: dict[str, list[Host]] = native.kept_across_imports.setdefault("installed", {})
_unknown_names: set[str] = set()  # in XOTWIST_SKIP, which were reported already


class Installation:
    """What install() returns. As a context manager, it puts things back as they were before."""

    def __init__(self, added: list[str], workers: int | None) -> None:
        self._added, self._workers = added, workers

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        was_first = set(self._added) >= hosts.USUAL
        _remove(list(_installed) if was_first else self._added)
        _workers.choose(self._workers)


def install(workers: int | None = None, torch: bool = False) -> Installation:
    """Make `random` and `numpy.random` themselves fast, for the whole process. No number changes.

    With `torch=True` it also speeds up PyTorch's draws on the CPU. Neither NumPy nor PyTorch is
    imported here. Each is patched when the program imports it. The hosts that the environment
    variable XOTWIST_SKIP names are left alone.

    `workers` sets how many threads share a large fill in this process, or -1 for every core. A
    later call can set it or add PyTorch, and otherwise does nothing.
    """
    workers = _workers.checked(workers)
    if not isinstance(torch, bool):
        raise TypeError(f"torch must be True or False, not {type(torch).__name__}")
    return install_with(["torch"] if torch else [], workers)


def install_with(requested: Iterable[str], workers: int | None = None) -> Installation:
    """Install the usual hosts and those that are requested."""
    wanted, left_alone = hosts.USUAL.union(requested), skipped()
    with _lock:
        added = [name for name in hosts.MODULES if name in wanted and name not in _installed]
        installation = Installation(added, _workers.chosen())
        if workers:
            _workers.choose(workers)
        _installed.update({name: [] for name in added})
    try:
        call_after_import(thread_limits.MODULE, thread_limits.register)
        for name in added:
            if name not in left_alone:
                call_after_import(hosts.MODULES[name], _patch)
    except BaseException:
        installation.__exit__()
        raise
    return installation


def skipped() -> set[str]:
    """Return the hosts that XOTWIST_SKIP names, and tell the user of any other name."""
    setting = os.environ.get(SKIP)
    names = set(setting.lower().replace(",", " ").split()) if type(setting) is str else set()
    unknown = names - hosts.MODULES.keys() - _unknown_names
    _unknown_names.update(unknown)
    if unknown and sys.stderr:
        shown = ", ".join(repr(name[:40]) for name in sorted(unknown))
        known = ", ".join(hosts.MODULES)
        print(f"xotwist ignores {shown} in {SKIP}: the hosts are {known}", file=sys.stderr)
    return names & hosts.MODULES.keys()


def uninstall() -> None:
    """Undo install(): the hosts' functions run their own code again."""
    with _lock:
        _remove(list(_installed))
        _workers.choose(None)


def _remove(names: list[str]) -> None:
    with _lock:
        for name in names:
            cancel_after_import(hosts.MODULES[name])
            for host in _installed.pop(name, ()):
                host.unpatch()
        if not _installed:
            cancel_after_import(thread_limits.MODULE)


def is_installed() -> bool:
    """Return whether install() is in force."""
    return bool(_installed)


def is_requested(name: str) -> bool:
    return name in _installed


def is_patched(name: str) -> bool:
    return bool(_installed.get(name))


install.__module__ = uninstall.__module__ = is_installed.__module__ = "xotwist"  # pickles name them


def _patch(module: str) -> None:
    # This must not fail the program's import.
    name = next(name for name, each in hosts.MODULES.items() if each == module)
    host = hosts.load(name)
    with _lock:
        if host and name in _installed:
            if host not in _installed[name]:
                _installed[name].append(host)
            unless_it_fails(hosts.title_of(name), host.patch)
