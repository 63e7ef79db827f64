"""Runs a script or a module under install(), as `python` would."""

from __future__ import annotations

import builtins
import importlib.machinery
import io
import os
import runpy
import sys
import types

from .._import_hook import call_after_import
from .._install import install

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

USAGE = """usage: python -m xotwist run script.py [arguments]
       python -m xotwist run -m module [arguments]

Runs the program with random and numpy.random made fast. No number changes."""


def main() -> None:
    arguments = sys.argv[2:]
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
        return
    if arguments[:1] and arguments[0].startswith("-m") and arguments[0] != "-m":
        arguments[:1] = "-m", arguments[0][2:]
    if not arguments or (
        arguments[0].startswith("-") and (arguments[0] != "-m" or not arguments[1:])
    ):
        _fail(USAGE)
    install()
    call_after_import("multiprocessing.process", _install_in_children)

    # It stays __main__ to the end, for threads, pickles and atexit.
    program = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(program).update(__builtins__=builtins)
    if sys.version_info < (3, 14):
        program.__annotations__ = {}
    try:
        if arguments[0] == "-m":
            sys.argv[:] = "-m", *arguments[2:]
            runpy._run_module_as_main(arguments[1])  # type: ignore[attr-defined]
        else:
            sys.argv[:] = arguments
            here = os.getcwd()
            _run_path(here if arguments[0] == "." else os.path.join(here, arguments[0]), program)
    except SystemExit:
        raise
    except BaseException:
        _hide_our_frames()
        raise


def _hide_our_frames() -> None:
    """Make the coming traceback start at the program. Python still chooses how to exit."""
    report = sys.excepthook

    def report_trimmed(kind: type[BaseException], error: BaseException, frames: Any) -> None:
        sys.excepthook = report
        while frames and frames.tb_frame.f_globals is not globals():
            frames = frames.tb_next
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        report(kind, error.with_traceback(frames), frames)

    sys.excepthook = report_trimmed


def _fail(message: str) -> None:
    print(message, file=sys.stderr)
    sys.exit(2)


def _run_path(path: str, program: types.ModuleType) -> None:
    own_entries = 0 if sys.flags.safe_path else 1  # the folder that `python -m` put first
    if _holds_modules(path):
        sys.path[:own_entries] = [path]
        runpy._run_module_as_main("__main__", alter_argv=False)  # type: ignore[attr-defined]
        return
    try:
        with io.open_code(path) as file:
            source = file.read()
    except OSError as error:
        _fail(f"{sys.executable}: can't open file {path!r}: [Errno {error.errno}] {error.strerror}")
    sys.path[:own_entries] = [os.path.dirname(os.path.realpath(path))] * own_entries
    machinery = importlib.machinery
    is_compiled = path.endswith(".pyc")
    loader = (machinery.SourcelessFileLoader if is_compiled else machinery.SourceFileLoader)(
        "__main__", path
    )
    vars(program).update(__file__=path, __cached__=None, __loader__=loader)
    code = (
        loader.get_code("__main__")
        if is_compiled
        else compile(source, path, "exec", dont_inherit=True)
    )
    exec(code, vars(program))  # type: ignore[arg-type]


def _holds_modules(path: str) -> bool:
    """Whether it is a folder or a zip file."""
    for hook in sys.path_hooks:
        try:
            hook(path)
        except ImportError:
            continue
        return True
    return False


class _InstallWhenUnpickled:
    def __reduce__(self) -> tuple[object, ...]:
        return _install_here, ()


def _install_here() -> _InstallWhenUnpickled:
    install()
    return _InstallWhenUnpickled()


def _install_in_children(module: str) -> None:
    """A forked child inherits the patches. A spawned one unpickles a copy of these settings."""
    process = sys.modules[module].current_process()
    process._config["xotwist"] = _InstallWhenUnpickled()
