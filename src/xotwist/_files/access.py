"""Reading and writing a path or an open text file."""

import contextlib
import errno
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from typing import IO, Any, TypeAlias

File: TypeAlias = str | os.PathLike[str] | IO[str]

MOST_CHARACTERS = 2**20  # of one saved state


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
    if not is_path(file):
        _check_open_file(file, "write")
        file.write(text)
    elif os.path.exists(file) and not os.path.isfile(file):
        with open(file, "wb") as device:  # a pipe or a device must not be replaced
            device.write(text.encode())
    else:
        try:
            _replace(os.path.realpath(os.fsdecode(file)), text.encode())
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(file)) from None


def _replace(path: str, data: bytes) -> None:
    """Write beside `path` and rename, so that a crash leaves the old file or the new one."""
    exists = os.path.exists(path)
    if exists and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = os.path.join(os.path.dirname(path), f".xotwist-{secrets.token_hex(8)}.tmp")
    try:
        with open(temporary, "xb") as new:
            if exists:
                shutil.copymode(path, temporary)
            new.write(data)
            new.flush()
            os.fsync(new.fileno())
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(temporary)
