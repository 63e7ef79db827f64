"""The names that only the pickles of earlier releases use."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Modules that are gone, and where each of their names stands now.
_MOVED = {
    "xotwist._draws": {"Draw": __name__},
    "xotwist._engine": {"Engine": "xotwist"},
    "xotwist._load": {"load": "xotwist"},
    "xotwist._mt19937": {"MT19937": "xotwist"},
    "xotwist._streams": dict.fromkeys(
        ("Streams", "batch_rng", "member", "stream", "streams"), "xotwist"
    ),
    "xotwist._xoshiro": {"Xoshiro256": "xotwist"},
    "xotwist.random._generator": {"default_rng": "xotwist.random"},
    "xotwist.random._random_state": {"RandomState": "xotwist.random"},
    "xotwist.stdlib._random": dict.fromkeys(
        ("Random", "SharedRandom"), "xotwist._hosts.stdlib.drop_in"
    ),
}


class _MovedModule(type(sys)):  # type: ignore[misc]
    """Imports nothing until a pickle asks for one of its names."""

    def __getattr__(self, name: str) -> Any:
        if not (home := _MOVED[self.__name__].get(name)):
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return getattr(__import__(home, fromlist=[name]), name)


def add_moved_modules(package: str) -> None:
    """A package calls this as it is imported, which pickle does before it looks for the module."""
    for name in _MOVED:
        if name.rpartition(".")[0] == package:
            sys.modules[name] = _MovedModule(name)


class Draw:
    """The draw of a lazy Dask array of 0.1.0."""

    def __new__(cls, dtype: Any, bits: int, fields: dict[str, float]) -> Any:
        from .dask import _Draw

        if dtype.kind == "c":
            # The square root of a square is exact, so the scale comes back to the last bit.
            return _Draw("complex_gaussian", dtype, bits, {"variance": fields["scale"] ** 2})
        return _Draw("gaussian" if bits == 128 else "uniform", dtype, bits, {})
