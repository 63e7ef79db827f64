"""The environments of the processes that are timed."""

import os

from .._accelerate.children import SWITCH
from .._accelerate.hosts import MODULES
from .._accelerate.install import SKIP


def for_ours() -> dict[str, str]:
    """xotwist is off until the process asks for it, whatever this one was told."""
    # With one hash seed, a set of strings has the same order in every process.
    return {"PYTHONHASHSEED": "0"} | dict(os.environ) | {SWITCH: "0"}


def for_peer() -> dict[str, str]:
    """Every host is skipped, so even the program's own install() speeds up nothing."""
    return for_ours() | {SKIP: ",".join(MODULES)}
