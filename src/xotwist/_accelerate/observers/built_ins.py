"""CPython's built-in random() and getrandbits(), which are patched only for an observer."""

from _random import Random

from ..._binding import native
from ..install import skipped


def watch() -> None:
    """This lasts as long as some observer is on."""
    if "random" not in skipped():
        native.watch_built_in_draws(Random)
