"""Runs a program under install(), as `python` would."""

from __future__ import annotations

import builtins
import io
import os
import sys
import types
from importlib.machinery import BuiltinImporter, SourceFileLoader, SourcelessFileLoader

from _xotwist_start import extra_modules, finder_of, unhide_modules_in

from .._accelerate.children import (
    reach_multiprocessing_anywhere,
    requested_hosts,
    switch_on_children,
)
from .._accelerate.hosts import ON_REQUEST
from .._accelerate.install import install_with
from .._binding import workers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

USAGE = """usage: xotwist run [--profile] [--verify] [--workers N] [--torch] PROGRAM [arguments]

Runs the program, and its children, with random and numpy.random made fast. No number changes.
PROGRAM is a script, an installed command such as pytest, -m module, or -c code.

  --profile    at exit, print which methods drew, for how long, and what was passed on to the host
  --verify     have the host repeat each fast call, and fail if it gives anything else
  --workers N  share large fills among N threads, or -1 for every core
  --torch      also speed up PyTorch's draws on the CPU"""

_FLAGS = ("--profile", "--verify", *(f"--{name}" for name in ON_REQUEST))


def main() -> None:
    options, form, target, arguments = _read_command(sys.argv[2:])
    switch_on_children(ON_REQUEST & {name.removeprefix("--") for name in options})
    install_with(requested_hosts(), options.get("--workers"))
    reach_multiprocessing_anywhere()
    if "--verify" in options:
        from .._accelerate.observers import verify

        verify.start()
    if "--profile" in options:
        _profile_until_exit()

    # It stays __main__ to the end, for threads, pickles and atexit.
    program = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(program).update(__builtins__=builtins)
    if sys.version_info < (3, 14):
        program.__annotations__ = {}
    try:
        if form == "-m":
            sys.argv[:] = "-m", *arguments
            _run_module(target)
        elif form == "-c":
            sys.argv[:] = "-c", *arguments
            _run_code(target, program)
        else:
            sys.argv[:] = _script_or_command(target), *arguments
            _run_path(_as_python_names(sys.argv[0]), program)
    except SystemExit:
        raise
    except BaseException:
        _hide_our_frames()
        raise


def _read_command(words: list[str]) -> tuple[dict[str, Any], str, str, list[str]]:
    """Return our options, "-m" or "-c" or "" for a path, the program, and its arguments."""
    options: dict[str, Any] = {}
    while words and (words[0] in _FLAGS or words[0].partition("=")[0] == "--workers"):
        name, has_value, value = words.pop(0).partition("=")
        if name == "--workers" and words and not has_value:
            value = words.pop(0)
        options[name] = name in _FLAGS or workers.from_text(value)
        if not options[name]:
            _fail(f"--workers must be at least 1, or -1 for every core, not {value!r}")
    if words[:1] in (["-h"], ["--help"]):
        from .output import writing

        with writing():
            print(USAGE)
        sys.exit()
    first = words[0] if words else "-"
    if not first.startswith("-"):
        return options, "", first, words[1:]
    if first[:2] in ("-m", "-c") and first[2:]:
        return options, first[:2], first[2:], words[1:]
    if first not in ("-m", "-c", "--") or len(words) < 2:
        _fail(USAGE)
    return options, "" if first == "--" else first, words[1], words[2:]


def _profile_until_exit() -> None:
    from .._accelerate.observers.ending import report_at_exit
    from .._accelerate.observers.profile import profile

    def finish() -> tuple[str, bool]:
        running.__exit__(None, None, None)
        return f"\nxotwist profile\n\n{report}", False

    running = profile()
    report_at_exit(finish)
    report = running.__enter__()


def _script_or_command(name: str) -> str:
    """A name that is no file here may be a command that Python installed, such as pytest."""
    if os.path.exists(name) or os.path.dirname(name) or name.endswith(".py"):
        return name
    import shutil
    import sysconfig

    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    folders = [*(sysconfig.get_path("scripts", scheme) for scheme in schemes), *os.get_exec_path()]
    if not (path := shutil.which(name, path=os.pathsep.join(folders))):
        return name
    with open(path, "rb") as file:
        first_lines = file.readline(4096) + file.readline(4096)
    is_script = first_lines.startswith(b"#!") and b"python" in first_lines
    # On Windows a command is a launcher with a zip file at its end.
    if not is_script and not finder_of(path):
        _fail(f"{path} is not a Python program. To reach any Python that it starts, set XOTWIST=1.")
    return path


def _put_first_on_path(folder: str, *, is_program: bool = False) -> None:
    """Let the program's own modules come first, as Python would. We import nothing after this."""
    if not sys.flags.safe_path:
        sys.path.pop()  # the folder that Python added for us, which __main__.py moved there
    elif not is_program:
        return
    sys.path.insert(0, folder)
    # sys.modules is in the order in which imports ended, and Python's own start ends with `site`.
    loaded = list(sys.modules)
    extra_modules.extend(loaded[loaded.index("__main__" if sys.flags.no_site else "site") :])
    unhide_modules_in(folder)


def _run_module(name: str) -> None:
    import runpy

    _put_first_on_path(os.getcwd())
    runpy._run_module_as_main(name)  # type: ignore[attr-defined]


def _run_code(source: str, program: types.ModuleType) -> None:
    program.__loader__ = BuiltinImporter
    if sys.version_info >= (3, 14) and source[:1].isspace():
        import textwrap

        source = textwrap.dedent(source)
    code = compile(source + "\n", "<string>", "exec", dont_inherit=True)
    if sys.version_info >= (3, 13):  # whose tracebacks show the lines
        import linecache

        linecache._register_code(code, source + "\n", "<string>")  # type: ignore[attr-defined]
    _put_first_on_path("")
    exec(code, vars(program))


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


def _fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def _as_python_names(path: str) -> str:
    """Python makes a script's path absolute, but normalises it only on Windows."""
    if sys.platform == "win32" or path == ".":
        return os.path.abspath(path)
    return os.path.join(os.getcwd(), path)


def _run_path(path: str, program: types.ModuleType) -> None:
    if finder_of(path):
        import runpy

        _put_first_on_path(path, is_program=True)
        runpy._run_module_as_main("__main__", alter_argv=False)  # type: ignore[attr-defined]
        return
    try:
        with io.open_code(path) as file:
            source = file.read()
    except OSError as error:
        _fail(f"{sys.executable}: can't open file {path!r}: [Errno {error.errno}] {error.strerror}")
    _put_first_on_path(os.path.dirname(os.path.realpath(path)))
    is_compiled = path.endswith(".pyc")
    loader = (SourcelessFileLoader if is_compiled else SourceFileLoader)("__main__", path)
    vars(program).update(__file__=path, __loader__=loader)
    if sys.version_info < (3, 15):
        vars(program)["__cached__"] = None
    code = (
        loader.get_code("__main__")
        if is_compiled
        else compile(source, path, "exec", dont_inherit=True)
    )
    exec(code, vars(program))  # type: ignore[arg-type]
