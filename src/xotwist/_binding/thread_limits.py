"""Lets threadpoolctl list and limit our threads, if the program has imported it."""

from __future__ import annotations

from sys import modules  # the real one, whatever a mock later puts in its place

from .. import _native as native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MODULE = "threadpoolctl"


class _Count(int):
    """The count that threadpoolctl reads, and hands back to restore it.

    It does so even after limiting only other libraries. As a new limit, that count would stay in
    force after install() or the processors changed. So it carries the earlier limit, if any.
    """

    limit = 0

    def __reduce__(self) -> tuple[type[int], tuple[int]]:
        return int, (int(self),)


class _Controller:
    """With threadpoolctl.LibController as a second base, this is what `register` there takes."""

    user_api = internal_api = "xotwist"
    filename_prefixes = ("_native",)
    check_symbols = ("xotwist_thread_pool",)

    def get_num_threads(self) -> int:
        count = _Count(native.default_workers()[0])
        count.limit = native.worker_settings()[1]
        return count

    def set_num_threads(self, num_threads: int) -> None:
        limit = num_threads.limit if isinstance(num_threads, _Count) else int(num_threads)
        native.limit_workers(min(max(limit, 0), 2**63 - 1))

    def get_version(self) -> str | None:
        return getattr(modules.get("xotwist"), "__version__", None)


def controllers() -> dict[type, type]:
    """Return our class, by its base. A reloaded threadpoolctl has a new base."""
    known: dict[type, type] = native.kept_across_imports.setdefault("controllers", {})
    return known


def register(module_name: str = MODULE) -> None:
    """Register once. Do nothing for a module that is absent, a mock, or of another design."""
    module = modules.get(module_name)
    names: dict[str, Any] = module.__dict__ if type(module) is type(native) else {}
    base = names.get("LibController")
    # ThreadpoolController comes late in the module, which another thread may be importing.
    if not isinstance(base, type) or "ThreadpoolController" not in names or base in controllers():
        return
    controller = type("XotwistController", (_Controller, base), {})
    fits = "register" in names and not getattr(controller, "__abstractmethods__", None)
    if controllers().setdefault(base, controller) is controller and fits:
        names["register"](controller)
