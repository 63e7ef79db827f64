"""Tells a signal handler's exception, which may be of any class, from one of our own."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType


def reraise_if_from_handler(error: BaseException) -> None:
    """Every `except` that rewords or drops an error calls this first."""
    entry = error.__traceback__
    while entry := entry and entry.tb_next:
        if _is_handler(entry.tb_frame):
            raise error


def _is_handler(frame: FrameType) -> bool:
    """A handler is given the frame that it interrupts. It may drop that, or unregister itself."""
    held = [*frame.f_locals.values()]
    held += [item for value in held if type(value) is tuple for item in value]
    handlers = map(_signal.getsignal, range(1, _signal.NSIG))
    return any(value is frame.f_back is not None for value in held) or any(
        getattr(handler, "__code__", None) is frame.f_code for handler in handlers
    )
