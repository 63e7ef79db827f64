"""Passes install() on to child processes, through the environment."""

from __future__ import annotations

import os
import sys

from .hosts import ON_REQUEST
from .import_hook import call_after_import, cancel_after_import
from .install import install_with, is_requested

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SWITCH = "XOTWIST"
# These name the ledgers in which a child counts.
VERIFICATION, PROFILES = "XOTWIST_VERIFY", "XOTWIST_PROFILE"
_PROCESS = "multiprocessing.process"

_reaches_multiprocessing = False


def requested_hosts() -> frozenset[str]:
    """The switch is 1, or the name of a host that is not on by default."""
    return ON_REQUEST & {os.environ.get(SWITCH)}


def switch_on_children(requested: frozenset[str] = frozenset()) -> None:
    # The variable holds one name, and so far only one host is on request.
    os.environ[SWITCH] = min(requested | requested_hosts(), default="1")


def switch_on_children_for_now() -> Callable[[], None]:
    """Have children install the hosts that this process has. Returns a function that undoes it."""
    setting, did_reach = os.environ.get(SWITCH), _reaches_multiprocessing

    def undo() -> None:
        if setting is None:
            os.environ.pop(SWITCH, None)
        else:
            os.environ[SWITCH] = setting
        if not did_reach:
            _leave_multiprocessing()

    switch_on_children(frozenset(filter(is_requested, ON_REQUEST)))
    reach_multiprocessing_anywhere()
    return undo


def switch_on_as_told(profiles: str | None = None) -> None:
    """Do in a child what its parent asked for."""
    install_with(requested_hosts())
    if name := os.environ.get(VERIFICATION):
        from .observers import verify

        verify.join(name)
    if names := profiles or os.environ.get(PROFILES):
        from .observers import profiler

        profiler.join(names)


def reach_multiprocessing_anywhere() -> None:
    """Reach multiprocessing's children without the .pth file, unread after `pip install --target`.

    A forked child inherits the patches. A spawned one unpickles its parent's `_config`.
    """
    global _reaches_multiprocessing

    def add_setting(module: str) -> None:
        sys.modules[module].current_process()._config["xotwist"] = _SwitchOnWhenUnpickled()

    _reaches_multiprocessing = True
    call_after_import(_PROCESS, add_setting)


def _leave_multiprocessing() -> None:
    global _reaches_multiprocessing
    _reaches_multiprocessing = False
    cancel_after_import(_PROCESS)
    if module := sys.modules.get(_PROCESS):
        module.current_process()._config.pop("xotwist", None)


class _SwitchOnWhenUnpickled:
    def __reduce__(self) -> tuple[object, ...]:
        # A fork server keeps the environment that it started with.
        return _switch_on_here, (os.environ.get(PROFILES),)


def _switch_on_here(profiles: str | None) -> _SwitchOnWhenUnpickled:
    global _reaches_multiprocessing
    switch_on_as_told(profiles)
    _reaches_multiprocessing = True
    return _SwitchOnWhenUnpickled()
