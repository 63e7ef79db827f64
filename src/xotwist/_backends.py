"""The choice of instruction set, made once at import."""

import os

from ._native import ffi, lib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _names_from(name_at: "Callable[[int], object]") -> list[str]:
    names: list[str] = []
    while name := name_at(len(names)):
        names.append(ffi.string(name).decode())
    return names


def backends() -> list[str]:
    """Return the names of the backends that this processor runs, slowest first."""
    return _names_from(lib.xt_usable_backend)


def vector_functions() -> list[str]:
    """Return the functions of the C library that arrays run in vectors, with the same bits."""
    return _names_from(lib.xt_vector_function)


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
