"""Reading and writing a path or an open file."""

import contextlib
import errno
import io
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterator
from typing import IO, Any

from .._signals import reraise_if_from_handler

ZIP_START = b"PK\x03\x04"

_MOST_LINKS = 64  # more than Linux, macOS or Windows will follow
_DESCRIPTORS = re.compile(r"(?:/dev|/proc/(?P<process>\d+)(?:/task/\d+)?)/fd")
_NOT_TEXT_BUT_ZIP = "not text but a zip archive; for an .npz file, pass format='npz'"


@contextlib.contextmanager
def prefixed(words: str) -> Iterator[None]:
    """Put words before the message of a ValueError."""
    try:
        yield
    except ValueError as error:
        reraise_if_from_handler(error)
        cause: object = error
        if isinstance(error, UnicodeDecodeError):
            is_zip = error.object.startswith(ZIP_START)
            cause = _NOT_TEXT_BUT_ZIP if is_zip else "not UTF-8 or ASCII text; save it as UTF-8"
        raise ValueError(f"{words}: {cause}") from None


def is_path(file: object) -> bool:
    return isinstance(file, str | bytes | os.PathLike)


def _check_open_file(file: object, method: str, binary: bool) -> None:
    if binary and isinstance(file, io.TextIOBase):
        raise TypeError("for format='npz', file must be open in binary mode, not text")
    if not binary and isinstance(file, io.RawIOBase | io.BufferedIOBase):
        raise TypeError("file must be open in text mode, not binary, unless format='npz'")
    if not hasattr(file, method):
        mode = "binary" if binary else "text"
        raise TypeError(f"file must be a path or an open {mode} file, not {type(file).__name__}")


@contextlib.contextmanager
def reading(file: Any, *, binary: bool = False) -> Iterator[IO[Any]]:
    """Open `file` if it is a path. A ValueError inside the block gets the file's name."""
    with contextlib.ExitStack() as stack:
        if is_path(file):
            mode, encoding = ("rb", None) if binary else ("r", "utf-8")
            file = stack.enter_context(open(file, mode, encoding=encoding))
        _check_open_file(file, "read", binary)
        with prefixed(getattr(file, "name", "the open file")):
            yield file


@contextlib.contextmanager
def writing(file: Any, *, binary: bool = False) -> Iterator[IO[Any]]:
    """Open `file` if it is a path. A regular file is replaced only if the block succeeds."""
    if not is_path(file):
        _check_open_file(file, "write", binary)
        yield file
        return
    try:
        with _open_path(os.fsdecode(file), binary) as opened:
            yield opened
    except OSError as error:
        reraise_if_from_handler(error)
        raise OSError(error.errno, error.strerror, os.fspath(file)) from None


def _unbuffered(file: Any) -> Any:
    buffer = getattr(file, "buffer", file)
    return getattr(buffer, "raw", buffer)


def _is_in_memory(file: Any) -> bool:
    return isinstance(_unbuffered(file), io.StringIO | io.BytesIO)


def _is_plain(file: Any) -> bool:
    """Whether it is in memory or a regular file, with nothing such as gzip in between."""
    if isinstance(raw := _unbuffered(file), io.FileIO):
        return stat.S_ISREG(os.fstat(raw.fileno()).st_mode)
    return _is_in_memory(file)


def position(file: IO[Any]) -> int | None:
    """Return the position in a plain file. Others cannot go back to one, or only slowly."""
    try:
        return file.tell() if _is_plain(file) else None
    except OSError as error:  # as after next(file)
        reraise_if_from_handler(error)
        return None


def is_known_empty(file: IO[str]) -> bool:
    """Whether nothing comes before the next write. A shell's >> also starts at position 0."""
    if position(file) != 0:
        return False
    return _is_in_memory(file) or os.fstat(file.fileno()).st_size == 0


def can_rewrite(file: IO[bytes]) -> bool:
    """Whether a write goes where `seek` says. After a shell's >>, `mode` does not tell."""
    if position(file) is None or "a" in getattr(file, "mode", ""):
        return False
    if sys.platform != "win32" and not _is_in_memory(file):
        import fcntl

        return not fcntl.fcntl(file, fcntl.F_GETFL) & os.O_APPEND
    return True


def _mode(path: str, *, follow_symlinks: bool = True) -> int | None:
    try:
        return os.stat(path, follow_symlinks=follow_symlinks).st_mode
    except FileNotFoundError as error:
        reraise_if_from_handler(error)
        return None


def _open_path(path: str, binary: bool) -> contextlib.AbstractContextManager[IO[Any]]:
    # Links are followed here, one by one. realpath would turn /dev/stdout into the file behind it,
    # and would tidy "name/" and "absent/../name" into a file that the user did not name.
    # os.path.islink, and realpath unless it is strict, would swallow a signal handler's error.
    mode = _mode(path)
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        may_be_descriptor = os.name == "posix" and mode is not None and name.isdigit()
        real_folder = os.path.realpath(folder, strict=True) if may_be_descriptor else ""
        if descriptors := _DESCRIPTORS.fullmatch(real_folder):
            ours = descriptors["process"] in (None, str(os.getpid()))
            return _open_descriptor(int(name), binary) if ours else _open(path, "a", binary)
        if not stat.S_ISLNK(_mode(path, follow_symlinks=False) or 0):
            break
        path = os.path.join(folder, os.readlink(path))
    if mode is None or stat.S_ISREG(mode):
        return _replacing(path, mode, binary)
    return _open(path, "w", binary)  # a pipe or a device must not be replaced


def _open(file: str | int, mode: str, binary: bool) -> IO[Any]:
    if binary:
        return open(file, f"{mode}b", closefd=isinstance(file, str))
    return open(file, mode, encoding="utf-8", newline="", closefd=isinstance(file, str))


def _open_descriptor(number: int, binary: bool) -> IO[Any]:
    printed = {1: sys.__stdout__, 2: sys.__stderr__}.get(number)
    if printed is not None and not printed.closed:
        printed.flush()  # what the program has printed comes first
    return _open(number, "a", binary)


@contextlib.contextmanager
def _replacing(path: str, old_mode: int | None, binary: bool) -> Iterator[IO[Any]]:
    """Write beside `path` and rename, so that a crash leaves the old file or the new one."""
    if old_mode is not None and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    folder = os.path.dirname(path)
    temporary = os.path.join(folder, f".xotwist-{secrets.token_hex(8)}.tmp")
    try:
        with _naming_folder_in_errors(folder):
            new = _open(temporary, "x", binary)
        with new:
            if old_mode is not None:
                os.chmod(temporary, stat.S_IMODE(old_mode))
            yield new
            new.flush()
            os.fsync(new.fileno())
        with _naming_folder_in_errors(folder):
            os.replace(temporary, path)
    except BaseException:
        try:
            os.remove(temporary)
        except OSError as error:
            reraise_if_from_handler(error)
        raise


@contextlib.contextmanager
def _naming_folder_in_errors(folder: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reraise_if_from_handler(error)
        need = f"saving makes and renames a file in the folder '{folder or os.getcwd()}'"
        raise OSError(error.errno, f"{error.strerror} ({need})") from None
