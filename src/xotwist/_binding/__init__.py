"""The compiled module, completed with the part that uses the CPython API."""

import ctypes
import os
import sys

from .. import _native as native
from .._native import ffi, lib

__all__ = ["ffi", "fnv1a64", "lib", "native"]

if not lib.xt_register():
    raise ImportError("xotwist could not start; the cause is printed above")


def _address(function: str) -> int:
    return ctypes.cast(ctypes.pythonapi[function], ctypes.c_void_p).value or 0


# See csrc/python/cpython.h.
_FROM_BYTES = (
    "PyLong_FromUnsignedNativeBytes" if sys.version_info >= (3, 13) else "_PyLong_FromByteArray"
)
native.link_cpython(_address("PyObject_Vectorcall"), _address(_FROM_BYTES))

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=native.after_fork)

fnv1a64 = native.fnv1a64
