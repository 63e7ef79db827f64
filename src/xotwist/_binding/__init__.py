"""The compiled module, and the way its fast methods reach callers. Nothing here knows a host."""

import _signal  # type: ignore[import-not-found]
import os
import sys

from .. import _native as native
from .._backends import choose_backend
from .._native import ffi, lib
from . import thread_limits, workers

__all__ = ["ffi", "lib", "native", "thread_limits", "workers"]


def _let_others_run() -> None:
    """C calls this during long work. On entering it, Python runs signal handlers and threads."""


_registration = lib.xt_register(id(sys.modules))
if _registration == lib.XT_IN_ANOTHER_INTERPRETER:
    raise ImportError("xotwist runs in one interpreter of a process, and this is a second one")
if _registration != lib.XT_REGISTERED:
    raise ImportError("xotwist could not start; the cause is printed above")
native.prepare_signals(_signal.getsignal, _signal.default_int_handler, _let_others_run)
choose_backend()
workers.start()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=native.after_fork)
