"""The compiled module, completed with the part that uses the CPython API."""

import os

from . import _native as native
from ._native import ffi, lib

__all__ = ["ffi", "fnv1a64", "lib", "native"]

if not lib.xt_register():
    raise ImportError("xotwist could not start; the cause is printed above")

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=native.after_fork)

fnv1a64 = native.fnv1a64
