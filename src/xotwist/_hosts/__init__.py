"""A folder for each host: a library whose numbers we reproduce. Its host.py has its descriptor."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._accelerate.host import Host

# By the module that a program imports.
FOLDERS = {"random": "stdlib", "numpy.random": "numpy", "torch": "torch"}
USUAL = ("random", "numpy.random")  # PyTorch is asked for separately


def load(module: str) -> Host:
    """Return the descriptor of a host. This imports the host."""
    return __import__(f"{__name__}.{FOLDERS[module]}.host", fromlist=["HOST"]).HOST  # type: ignore[no-any-return]
