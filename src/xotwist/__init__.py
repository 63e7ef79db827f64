"""MT19937 and xoshiro256** on vector instructions: the same numbers, faster.

Not for cryptography. `xotwist.stdlib` stands in for `random`, and `xotwist.random` for
`numpy.random`.
"""

import importlib
from typing import TYPE_CHECKING

# Dask builds a permutation with the `arange` of the package that the bit generator comes from.
from numpy import arange as arange

from ._backends import backend, backends
from ._binding import fnv1a64
from ._engines.base import Engine
from ._engines.mt19937 import MT19937
from ._engines.streams import Streams, batch_rng, member, stream, streams
from ._engines.xoshiro256 import Xoshiro256
from ._files.load import load

__version__ = "0.1.0"

__all__ = [
    "MT19937",
    "Engine",
    "Streams",
    "Xoshiro256",
    "backend",
    "backends",
    "batch_rng",
    "fnv1a64",
    "load",
    "member",
    "stream",
    "streams",
]

# Pickles name a class by its module, and must outlast a change of layout.
for _class in (Engine, MT19937, Streams, Xoshiro256):
    _class.__module__ = __name__

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("compat", "mtwist", "random", "stdlib"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
