"""%load_ext xotwist and %unload_ext xotwist."""

import contextlib

from .children import requested_hosts, switch_on_children_for_now
from .install import install_with

_undo = contextlib.ExitStack()


def load_ipython_extension(shell: object) -> None:
    """Switch xotwist on, here and in the processes that are started from now on."""
    _undo.enter_context(install_with(requested_hosts()))
    _undo.callback(switch_on_children_for_now())


def unload_ipython_extension(shell: object) -> None:
    """Put things back as they were before the extension was loaded."""
    _undo.close()
