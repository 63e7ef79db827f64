"""Serves a kernel's draw that C declined: a method's first, or one with unusual parameters.

Kernels in numba's disk cache name `draw` and `Refusal`. Any thread may call them.
"""

import struct
from threading import get_ident
from typing import Any

import numpy as np

from .._binding import ffi, lib
from .._engines.xoshiro256 import Xoshiro256

_refusals: dict[int, Exception] = {}  # the latest of each thread


class Refusal(Exception):
    """A kernel can raise only a fixed class. So making this one raises NumPy's error instead."""

    def __init__(self) -> None:
        raise _refusals.pop(get_ident())


def draw(request: tuple[str, str, str, int, int, int, int, int]) -> bool:
    """Take a call of xt_bare_draw. If this returns False, the kernel must raise Refusal."""
    from .._hosts.numpy import bare  # not for a kernel with only the engines' draws

    name, layout, dtype, state_at, form, parameters_at, out_at, count = request
    state = ffi.cast("xt_xoshiro *", state_at)
    parameters, out = ffi.cast("void *", parameters_at), ffi.cast("void *", out_at)
    if lib.xt_bare_draw(bare.enabled(name), state, form, parameters, out, count):
        return True
    # The kernel's engine may have no Python object, or one whose lock another thread holds.
    engine = Xoshiro256(0)
    engine._c_state[0] = state[0]
    given = struct.unpack(layout, ffi.buffer(parameters, struct.calcsize(layout)))
    options = _options(name, dtype, form)
    try:
        values = getattr(engine.generator(), name)(*given, size=count, **options)
    except (ValueError, OverflowError) as refusal:
        _refusals[get_ident()] = refusal
        return False
    np.frombuffer(ffi.buffer(out, values.nbytes), dtype)[:] = values
    state[0] = engine._c_state[0]
    return True


def _options(name: str, dtype: str, form: int) -> dict[str, Any]:
    if name == "integers":
        return {"dtype": dtype, "endpoint": True}
    options = {"dtype": dtype} if form & lib.XT_BARE_FLOAT32 else {}
    return options | {"method": "inv"} if form & lib.XT_BARE_INVERSE else options
