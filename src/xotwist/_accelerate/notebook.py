"""%load_ext xotwist and %unload_ext xotwist."""

import contextlib
import os

from .children import SWITCH, requested_hosts, switch_on_children
from .install import install_with

_undo = contextlib.ExitStack()


def load_ipython_extension(shell: object) -> None:
    """Switch xotwist on, here and in the processes that are started from now on."""
    _undo.enter_context(install_with(requested_hosts()))
    _undo.callback(_put_back, os.environ.get(SWITCH))
    switch_on_children()


def unload_ipython_extension(shell: object) -> None:
    """Put things back as they were before the extension was loaded."""
    _undo.close()


def _put_back(setting: str | None) -> None:
    if setting is None:
        os.environ.pop(SWITCH, None)
    else:
        os.environ[SWITCH] = setting
