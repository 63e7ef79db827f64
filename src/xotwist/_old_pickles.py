"""The names that only the pickles of earlier releases use."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Modules that are gone, each with the names that pickles take from it, and where those are now.
_MOVED = {
    # 0.1.0 and 0.2.0
    "_draws": ("Draw", "._old_pickles"),
    "_engine": ("Engine", ""),
    "_load": ("load", ""),
    "_mt19937": ("MT19937", ""),
    "_streams": ("Streams batch_rng member stream streams", ""),
    "_xoshiro": ("Xoshiro256", ""),
    "stdlib._random": ("Random SharedRandom", ".stdlib._drop_in"),
    # 0.3.0
    "_hosts.numpy.generator": ("Generator", ".random"),
    "_hosts.numpy.global_generator": ("_get_state", ".random._global_generator"),
    "_hosts.numpy.random_state": ("RandomState set_state", ".random._random_state"),
    "_hosts.stdlib.drop_in": ("Random SharedRandom", ".stdlib._drop_in"),
    "_observers": ("", ""),  # only the parent of the next
    "_observers.report": ("Findings Reason Row", "._accelerate.observers.report"),
}


class _MovedModule(type(sys)):  # type: ignore[misc]
    """Imports nothing until a pickle asks for one of its names."""

    def __getattr__(self, name: str) -> Any:
        names, home = _MOVED[self.__name__.removeprefix("xotwist.")]
        if name not in names.split():
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"xotwist{home}", fromlist=[name]), name)


def add_moved_modules() -> None:
    """Pickle imports xotwist before it looks for one of these."""
    for name in _MOVED:
        sys.modules[f"xotwist.{name}"] = _MovedModule(f"xotwist.{name}")


class Draw:
    """The draw of a lazy Dask array of 0.1.0."""

    def __new__(cls, dtype: Any, bits: int, fields: dict[str, float]) -> Any:
        draw = __import__("xotwist.dask", fromlist=["_Draw"])._Draw
        if dtype.kind == "c":
            # The square root of a square is exact, so the scale comes back to the last bit.
            return draw("complex_gaussian", dtype, bits, {"variance": fields["scale"] ** 2})
        return draw("gaussian" if bits == 128 else "uniform", dtype, bits, {})
