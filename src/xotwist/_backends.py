"""The choice of instruction set, made once at import."""

import os

from ._native import ffi, lib


def backends() -> list[str]:
    """Return the names of the backends that this processor runs, slowest first."""
    names: list[str] = []
    while name := lib.xt_usable_backend(len(names)):
        names.append(ffi.string(name).decode())
    return names


def backend() -> str:
    """Return the name of the backend in use: the fastest, or the one in XOTWIST_BACKEND."""
    return str(ffi.string(lib.xt_current_backend()).decode())


def choose_backend() -> None:
    chosen = os.environ.get("XOTWIST_BACKEND") or backends()[-1]
    if lib.xt_current_backend() and backend() == chosen:
        return  # by an earlier import, whose threads may be drawing
    if not lib.xt_use_backend(os.fsencode(chosen)):
        raise ValueError(
            f"XOTWIST_BACKEND is {chosen!r}, but this processor runs only {', '.join(backends())}"
        )
