"""Looks into the memory of objects, to find the layouts that the C code is told of."""

from __future__ import annotations

import sys

from . import ffi, lib, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WORD = 8  # bytes of a pointer


class MismatchError(Exception):
    """An object or a host is not as our code needs it. The text says how."""


def address_in(pointer: Any) -> int:
    """Return the number that a cffi pointer holds."""
    return int(ffi.cast("uintptr_t", pointer))


def address_of(name: str) -> int:
    """Return where a function or a variable of the C code lies."""
    return address_in(ffi.addressof(lib, name))


def memory_of(instance: object) -> Any:
    return ffi.buffer(ffi.cast("char *", id(instance)), type(instance).__basicsize__)


def fields_of(instance: object) -> Any:
    """Return its memory without the reference count."""
    return memoryview(memory_of(instance))[object.__basicsize__ :]


def offset_of(instance: object, content: bytes, name: str) -> int:
    memory = bytes(memory_of(instance))
    offsets = [i for i in range(0, len(memory), WORD) if memory.startswith(content, i)]
    if len(offsets) != 1:
        raise MismatchError(f"{name} is in {len(offsets)} places")
    return offsets[0]


def offset_of_field(instance: object, value: object, name: str) -> int:
    return offset_of(instance, id(value).to_bytes(WORD, sys.byteorder), name)


def pointer_to(value: object) -> Any:
    """Return its address, for a struct of the C code's. The object is then never freed."""
    native.kept_across_imports.setdefault("pointed to", {})[id(value)] = value
    return ffi.cast("void *", id(value))


def lasting_text(text: str) -> Any:
    """Return a C string that is never freed."""
    characters = ffi.new("char[]", text.encode(sys.getfilesystemencoding(), "surrogateescape"))
    pointer_to(characters)
    return characters
