"""Keeps our kernels apart from numba's own in its disk cache, which other Pythons may share."""

import functools
from typing import Any

from llvmlite.binding import parse_bitcode
from numba.core.caching import IndexDataCacheFile

from ... import __version__
from ..._accelerate.self_check import unless_it_fails
from . import steps
from .code import TALLY, Code, draws

_numbas_load, _numbas_save = IndexDataCacheFile.load, IndexDataCacheFile.save


def patch() -> None:
    IndexDataCacheFile.load = _load


def unpatch() -> None:
    IndexDataCacheFile.load = _numbas_load


def keep_ours_apart() -> None:
    """This is never undone, since one of our kernels may be saved after uninstall()."""
    IndexDataCacheFile.save = _save


def _our_key(key: object) -> object:
    return key, f"xotwist {__version__}"


def _code_in(entry: Any) -> tuple[bytes, bytes]:
    """Return its machine code and its bitcode. Both are empty for another target, such as CUDA."""
    match entry:  # that of a library, or that of a function, which starts with its library's
        case (str(), "object", (code, bitcode)) | ((str(), "object", (code, bitcode)), *_):
            return code, bitcode
    return b"", b""


def _save(self: Any, key: object, entry: Any) -> None:
    _numbas_save(self, _our_key(key) if TALLY.encode() in _code_in(entry)[0] else key, entry)


def _load(self: Any, key: object) -> Any:
    numbas = _numbas_load(self, key)
    if not unless_it_fails(steps.INLINING.title, functools.partial(_wants_ours, numbas)):
        return numbas
    return _numbas_load(self, _our_key(key))


def _wants_ours(numbas: Any) -> bool:
    """Whether to use our entry, or compile one, rather than numba's own entry or None.

    numba's is read even if ours exists. It may have fastmath, and then only it has numba's values.
    """
    if numbas is not None:
        machine_code, bitcode = _code_in(numbas)
        if not draws(machine_code.decode("latin-1")):
            return False
        code = Code(parse_bitcode(bitcode))
        return code.is_kernel(is_for_linking=True) and code.can_be_accelerated()
    return steps.HELPERS.is_usable() and steps.INLINING.is_usable()
