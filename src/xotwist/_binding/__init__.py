"""The compiled module, and the way its fast methods get onto classes. Nothing here needs NumPy."""

import os

from .. import _native as native
from .._backends import choose_backend
from .._native import ffi, lib

__all__ = ["ffi", "lib", "native"]

if not lib.xt_register():
    raise ImportError("xotwist could not start; the cause is printed above")
choose_backend()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=native.after_fork)
