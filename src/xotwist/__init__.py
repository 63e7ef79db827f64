"""Fast, reproducible random numbers: the same numbers, faster.

Not for cryptography. `xotwist.stdlib` stands in for `random`, `xotwist.random` for `numpy.random`,
and `xotwist.install()` speeds up those two modules themselves.
"""

from . import _binding as _binding  # it reports a bad XOTWIST_BACKEND at once
from . import _old_pickles

TYPE_CHECKING = False  # importing typing would double the time to import xotwist.stdlib
if TYPE_CHECKING:
    from numpy import arange as arange

    from ._accelerate.install import install, is_installed, uninstall
    from ._accelerate.observers.profile import Report, profile
    from ._backends import backend, backends
    from ._c_interface import get_include
    from ._engines.base import Engine
    from ._engines.mt19937 import MT19937
    from ._engines.streams import Streams, batch_rng, fnv1a64, member, stream, streams
    from ._engines.xoshiro256 import Xoshiro256
    from ._files.load import load
    from ._files.save import save
    from .random._trials_generator import TrialsGenerator

__version__ = "0.4.0"

__all__ = [
    "MT19937",
    "Engine",
    "Report",
    "Streams",
    "TrialsGenerator",
    "Xoshiro256",
    "backend",
    "backends",
    "batch_rng",
    "fnv1a64",
    "get_include",
    "install",
    "is_installed",
    "load",
    "member",
    "profile",
    "save",
    "stream",
    "streams",
    "uninstall",
]

# Each name is imported at its first use, since most need NumPy and `xotwist.stdlib` does not.
_HOMES = {
    "._backends": ("backend", "backends"),
    "._c_interface": ("get_include", "_c_table"),
    "._engines.base": ("Engine",),
    "._engines.mt19937": ("MT19937",),
    "._engines.streams": ("Streams", "batch_rng", "fnv1a64", "member", "stream", "streams"),
    ".random._trials_generator": ("TrialsGenerator",),
    "._engines.xoshiro256": ("Xoshiro256",),
    "._files.load": ("load",),
    "._files.save": ("save",),
    "._accelerate.install": ("install", "is_installed", "uninstall"),
    "._accelerate.notebook": ("load_ipython_extension", "unload_ipython_extension"),
    "._accelerate.observers.profile": ("Report", "profile"),
    # Dask builds a permutation with the `arange` of the package that the bit generator comes from.
    "numpy": ("arange",),
}

_old_pickles.add_moved_modules()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        import importlib

        _binding.thread_limits.register()  # the program may have imported threadpoolctl since
        if name in ("compat", "mtwist", "random", "stdlib"):
            return importlib.import_module(f".{name}", __name__)
        for home, names in _HOMES.items():
            if name in names:
                value = globals()[name] = getattr(importlib.import_module(home, __name__), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
