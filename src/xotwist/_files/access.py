"""Reading and writing a path or an open text file."""

import contextlib
import errno
import io
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from typing import IO, Any, TypeAlias

File: TypeAlias = str | os.PathLike[str] | IO[str]

_MOST_LINKS = 64  # more than Linux, macOS or Windows will follow
_DESCRIPTOR = re.compile(r"(?:/dev|/proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d+)")


def is_path(file: object) -> bool:
    return isinstance(file, str | bytes | os.PathLike)


def _check_open_file(file: object, method: str) -> None:
    if isinstance(file, io.RawIOBase | io.BufferedIOBase):
        raise TypeError("file must be open in text mode, not binary")
    if not hasattr(file, method):
        raise TypeError(f"file must be a path or an open text file, not {type(file).__name__}")


@contextlib.contextmanager
def reading(file: Any) -> Iterator[IO[str]]:
    """Open `file` if it is a path. A ValueError inside the block gets the file's name."""
    with contextlib.ExitStack() as stack:
        if is_path(file):
            file = stack.enter_context(open(file, encoding="utf-8"))
        _check_open_file(file, "read")
        name = getattr(file, "name", "the open file")
        try:
            yield file
        except UnicodeDecodeError:
            raise ValueError(f"{name}: not UTF-8 or ASCII text; save it as UTF-8") from None
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None


def write(file: Any, text: str) -> None:
    with writing(file) as opened:
        opened.write(text)


@contextlib.contextmanager
def writing(file: Any) -> Iterator[IO[str]]:
    """Open `file` if it is a path. A regular file is replaced only if the block succeeds."""
    if not is_path(file):
        _check_open_file(file, "write")
        yield file
        return
    try:
        with _open_path(os.fsdecode(file)) as opened:
            yield opened
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(file)) from None


def is_known_empty(file: Any) -> bool:
    """Whether nothing comes before the next write to an open file.

    A position of 0 does not show it: gzip in append mode and a shell's >> both start there.
    """
    try:
        if file.tell() != 0:
            return False
        if isinstance(getattr(file, "buffer", file), io.StringIO | io.BytesIO):
            return True
        status = os.fstat(file.fileno())
    except (AttributeError, OSError):
        return False
    return stat.S_ISREG(status.st_mode) and status.st_size == 0


def _open_path(path: str) -> contextlib.AbstractContextManager[IO[str]]:
    # Links are followed here, one by one. realpath would turn /dev/stdout into the file behind it,
    # and would tidy "name/" and "absent/../name" into a file that the user did not name.
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        descriptor = _DESCRIPTOR.fullmatch(os.path.join(os.path.realpath(folder), name))
        if descriptor and mode is not None:
            ours = descriptor["process"] in (None, str(os.getpid()))
            return _open_descriptor(int(descriptor["number"])) if ours else _open_text(path, "a")
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    if mode is None or stat.S_ISREG(mode):
        return _replacing(path, exists=mode is not None)
    return _open_text(path, "w")  # a pipe or a device must not be replaced


def _open_text(file: str | int, mode: str) -> IO[str]:
    return open(file, mode, encoding="utf-8", newline="", closefd=isinstance(file, str))


def _open_descriptor(number: int) -> IO[str]:
    printed = {1: sys.__stdout__, 2: sys.__stderr__}.get(number)
    if printed is not None and not printed.closed:
        printed.flush()  # what the program has printed comes first
    return _open_text(number, "a")


@contextlib.contextmanager
def _replacing(path: str, *, exists: bool) -> Iterator[IO[str]]:
    """Write beside `path` and rename, so that a crash leaves the old file or the new one."""
    if exists and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    folder = os.path.dirname(path)
    temporary = os.path.join(folder, f".xotwist-{secrets.token_hex(8)}.tmp")
    try:
        with _blaming(folder):
            new = _open_text(temporary, "x")
        with new:
            if exists:
                shutil.copymode(path, temporary)
            yield new
            new.flush()
            os.fsync(new.fileno())
        with _blaming(folder):
            os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        raise


@contextlib.contextmanager
def _blaming(folder: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        need = f"saving makes and renames a file in the folder '{os.path.realpath(folder)}'"
        raise OSError(error.errno, f"{error.strerror} ({need})") from None
