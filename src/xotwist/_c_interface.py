"""Python's side of include/xotwist.h."""

import os

from ._binding import native


def get_include() -> str:
    """Return the folder of `xotwist.h`, for the include path of a C, C++ or Cython extension."""
    return os.path.join(os.path.dirname(__file__), "include")


def _c_table() -> object:
    """Serve xotwist_import. Built extensions ask the package for this name."""
    from ._hosts.numpy import bare

    for name in native.numpys_c_draws():  # now, since a draw has no GIL with which to check itself
        bare.enabled(name)
    return native.c_table()
