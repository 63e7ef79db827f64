"""Gives kernels our forms of numba's C functions that find and refresh a thread's Twister.

Only the addresses change, so this also serves kernels whose code must stay as it is.
"""

from llvmlite.binding import add_symbol, address_of_symbol
from numba import _helperlib

from ..._binding import ffi, lib
from ..._binding.layouts import MismatchError, address_in, address_of
from .code import OPAQUE_POW

_OURS = {
    "get_np_random_state": "xt_numba_np_twister",
    "get_py_random_state": "xt_numba_py_twister",
    "rnd_shuffle": "xt_numba_twist",
}
_ONLY_IN_OUR_CODE = ("xt_numba_counted_twist", "xt_numba_uniform_across_blocks", "xt_numba_fill")


def use_ours() -> None:
    """Call this before each link, since numba's first compilation puts its own addresses back."""
    for name, ours in _OURS.items():
        add_symbol(f"numba_{name}", address_of(ours))


def use_numbas() -> None:
    for name, ours in _OURS.items():
        if address_of_symbol(f"numba_{name}") == address_of(ours):
            add_symbol(f"numba_{name}", _helperlib.c_helpers[name])


def prove_layout() -> bool:
    """Run numba's C on a Twister of our own, and get ready for `use_ours`."""
    room = ffi.new("xt_numba_twister[4]")  # the middle two are slack, in case numba's has grown
    numbas, ours = room + 0, room + 3
    numbas.has_spare, numbas.spare = 1, 1.0
    _helperlib.rnd_seed(address_in(numbas), 5489)
    fields = numbas.used, numbas.block[0], numbas.has_spare, numbas.spare, numbas.is_seeded
    ours[0] = numbas[0]
    _helperlib.rnd_shuffle(address_in(numbas))
    lib.xt_numba_twist(ours)
    if fields != (624, 5489, 0, 0.0, 1) or list(ours.block) != list(numbas.block):
        raise MismatchError("numba's Twister is laid out in another way")
    for kind in ("np", "py"):
        look_up = ffi.cast("void *", _helperlib.c_helpers[f"get_{kind}_random_state"])
        setattr(lib.xt_numba_host, f"find_{kind}_twister", look_up)
    for name in (*_OURS.values(), *_ONLY_IN_OUR_CODE):
        add_symbol(name, address_of(name))
    add_symbol(OPAQUE_POW, address_of_symbol("pow"))
    return True
