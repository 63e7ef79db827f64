"""Generator's methods as compiled code calls them, through csrc/bare/api.h."""

from typing import Any

from ..._binding import lib
from .host import GENERATOR


def enabled(name: str) -> Any:
    """Return the xt_bare_method. It draws from now on, if it passes the self-check."""
    method = lib.xt_bare_method_named(name.encode())
    if type(variant := GENERATOR.check(name)) is int:
        lib.xt_enable_bare_method(method, variant)
    return method
