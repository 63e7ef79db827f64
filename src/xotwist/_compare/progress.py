"""A line of progress, if standard error is a terminal."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(total: int) -> Iterator[Callable[[str], None]]:
    """Give a function to call with the name of each step, as it starts."""
    width, steps = shutil.get_terminal_size().columns - 1, iter(range(1, total + 1))

    def show(text: str) -> None:
        if sys.stderr and sys.stderr.isatty():
            print(f"\r{text[:width]:{width}}\r", end="", file=sys.stderr, flush=True)

    try:
        yield lambda name: show(f"{next(steps)} of {total}: {name}")
    finally:
        show("")
