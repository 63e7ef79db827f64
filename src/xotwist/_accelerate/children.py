"""Passes install() on to child processes, through the environment."""

import os
import sys

from .hosts import ON_REQUEST
from .import_hook import call_after_import
from .install import install_with

SWITCH = "XOTWIST"
TALLY_FOLDER = "XOTWIST_VERIFY"  # set by `run --verify`


def requested_hosts() -> frozenset[str]:
    """The switch is 1, or the name of a host that is not on by default."""
    return ON_REQUEST & {os.environ.get(SWITCH)}


def switch_on_children(requested: frozenset[str] = frozenset()) -> None:
    os.environ[SWITCH] = min(requested | requested_hosts(), default="1")


def switch_on_as_told() -> None:
    """Do in a child what its parent asked for."""
    install_with(requested_hosts())
    if folder := os.environ.get(TALLY_FOLDER):
        from .observers import verify

        verify.join(folder)


def reach_multiprocessing_anywhere() -> None:
    """Its children need no .pth file, which is not read after `pip install --target`.

    A forked one inherits the patches. A spawned one unpickles a copy of these settings.
    """

    def add_setting(module: str) -> None:
        sys.modules[module].current_process()._config["xotwist"] = _SwitchOnWhenUnpickled()

    call_after_import("multiprocessing.process", add_setting)


class _SwitchOnWhenUnpickled:
    def __reduce__(self) -> tuple[object, ...]:
        return _switch_on_here, ()


def _switch_on_here() -> _SwitchOnWhenUnpickled:
    switch_on_as_told()
    return _SwitchOnWhenUnpickled()
