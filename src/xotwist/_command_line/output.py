"""Ends a command plainly if its standard output cannot be written."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


@contextmanager
def writing() -> Iterator[None]:
    """A closed pipe or Ctrl-C ends the command silently. Other failures print one line."""
    if sys.stdout is None:
        sys.exit("xotwist: cannot write: standard output is closed")
    try:
        try:
            yield
        except SystemExit:  # as after --help
            sys.stdout.flush()
            raise
        sys.stdout.flush()
    except KeyboardInterrupt:
        _exit_without_flushing(130)
    except BrokenPipeError:
        _exit_without_flushing(0)
    except OSError as error:
        _exit_without_flushing(f"xotwist: cannot write: {error.strerror}")


def _exit_without_flushing(status: int | str) -> NoReturn:
    # Python would try the unwritten bytes again at exit, and complain.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
