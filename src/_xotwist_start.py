"""Switches xotwist on as Python starts. xotwist.pth or xotwist.start calls `start`.

It stands outside the package, so that it can report a failure to import xotwist in one line.
"""

import _signal  # type: ignore[import-not-found]
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.abc import PathEntryFinder

# The modules that plain Python would not have loaded before the program starts.
extra_modules: list[str] = []
_has_started = False


def start() -> None:
    global _has_started
    setting = os.environ.get("XOTWIST", "")
    # Python may read a site folder twice.
    if setting in ("", "0") or _has_started or not _is_main_interpreter():
        return
    _has_started = True
    if setting in ("1", "torch"):
        _switch_on(may_wait=True)
    else:
        _complain(f"XOTWIST is {setting!r}, but must be 1 or torch, or 0 or empty for off")


def finder_of(path: str) -> "PathEntryFinder | None":
    """Return the import system's finder for a folder or a zip file, and otherwise None."""
    for hook in sys.path_hooks:
        try:
            return hook(path)  # type: ignore[return-value]
        except ImportError:
            continue
    return None


def unhide_modules_in(folder: str) -> None:
    """Forget each extra module that would hide one in the program's folder.

    Whatever has imported the standard one keeps it.
    """
    if not (finder := finder_of(folder)):
        return
    for name in extra_modules:
        if "." in name or name == "xotwist":
            continue
        loaded = getattr(sys.modules.get(name), "__spec__", None)
        # No file hides a built-in or frozen module, and a folder without __init__.py hides none.
        own = loaded and loaded.has_location and finder.find_spec(name)
        if loaded and own and own.has_location and own.origin != loaded.origin:
            for member in extra_modules:
                if member.partition(".")[0] == name:
                    sys.modules.pop(member, None)


def _is_main_interpreter() -> bool:
    """Only the main one may set a signal handler. None is refused there too, but by TypeError."""
    try:
        _signal.signal(_signal.SIGINT, None)
    except ValueError:
        return False
    except TypeError:
        pass
    return True


def _complain(words: str) -> None:
    if sys.stderr:
        print(f"xotwist is off: {words}", file=sys.stderr)


def _switch_on(*, may_wait: bool) -> None:
    before = set(sys.modules)
    try:
        from xotwist._accelerate.children import switch_on_as_told

        switch_on_as_told()
    except Exception as error:
        if may_wait and isinstance(error, ModuleNotFoundError):
            sys.meta_path.insert(0, _AfterAllSiteFolders())
        else:
            _complain(" ".join(f"{type(error).__name__}: {error}".split()))
    extra_modules.extend(sys.modules.keys() - before)
    if folder := _programs_folder():
        unhide_modules_in(folder)


def _programs_folder() -> str | None:
    """Return what Python is about to put first on the path."""
    program = sys.argv[0] if sys.argv else ""
    is_path = program not in ("", "-", "-c", "-m")
    if is_path and finder_of(program):
        return program
    if sys.flags.safe_path:
        return None
    try:
        return os.path.dirname(os.path.realpath(program)) if is_path else os.getcwd()
    except OSError:  # the current folder is gone
        return None


class _AfterAllSiteFolders:
    """Tries again once all site folders are on the path, since cffi may be in a later one.

    That is when Python looks for sitecustomize. This stays on sys.meta_path, since leaving while
    Python walks that list would skip a finder.
    """

    is_waiting = True

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "sitecustomize" and self.is_waiting:
            self.is_waiting = False
            _switch_on(may_wait=False)
