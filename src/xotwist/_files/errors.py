"""Rewords our own errors, and never those of a signal handler, which may be of any class."""

import contextlib
import sys
import traceback
from collections.abc import Iterator

_CALLED_BY_US = {"xotwist", "numpy", *sys.stdlib_module_names}


def raise_if_foreign(error: BaseException) -> None:
    """Raise `error` as it is if it came through the program's own code, as a handler's does.

    Every `except` in this package that rewords or drops an error calls this first.
    """
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _CALLED_BY_US:
            raise error


@contextlib.contextmanager
def prefixed(words: str) -> Iterator[None]:
    """Put words before the message of a ValueError."""
    try:
        yield
    except ValueError as error:
        raise_if_foreign(error)
        is_encoding = isinstance(error, UnicodeDecodeError)
        cause = "not UTF-8 or ASCII text; save it as UTF-8" if is_encoding else error
        raise ValueError(f"{words}: {cause}") from None
