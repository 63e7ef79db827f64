"""The hosts by name, and all that install(), `info` and `--verify` know of one."""

from __future__ import annotations

from .self_check import unless_it_fails

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from .state import State

    class Host(Protocol):
        library: str  # as its makers write its name
        version: str
        is_tested: bool  # False for a release that is newer than any that our tests ran on

        def patch(self) -> None:
            """Make its own functions fast, in place. This follows each import of its module."""

        def unpatch(self) -> None: ...

        def check(self) -> None:
            """Run every self-check now, and withdraw what fails."""

        def state_of(self, generator: Any) -> State | None:
            """Return a copy of the state, or None if the generator is of no known kind."""


# The module whose import brings each host into a program, and its folder in _hosts.
MODULES = {
    "random": "random",
    "numpy": "numpy.random",
    "scipy": "scipy.stats",
    "numba": "numba",
    "torch": "torch",
}
_FOLDERS = {"random": "stdlib"}
ON_REQUEST = frozenset({"torch"})
USUAL = MODULES.keys() - ON_REQUEST


def load(name: str) -> Host | None:
    """Import a host. None means to leave it alone: the module may be the program's own."""
    path = f"xotwist._hosts.{_FOLDERS.get(name, name)}.host"
    return unless_it_fails(title_of(name), lambda: __import__(path, fromlist=["HOST"]).HOST) or None


def title_of(name: str) -> str:
    return f"{MODULES[name]} under install()"


def is_at_most(version: str, newest_tested: tuple[int, ...]) -> bool:
    numbers = "".join(each if each.isdigit() else " " for each in version).split()
    return tuple(map(int, numbers[:3])) <= newest_tested
