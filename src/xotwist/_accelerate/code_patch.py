"""Speeds up a Python function in place on CPython 3.11, which ignores a function's vectorcall.

Its code gets a prologue, in which csrc/python/patch/prologue.c runs the fast method. In effect:

    if the fast method takes the call:
        return its result

The host's own body follows in the same code. So a call that is passed on has the host's one frame,
and its warnings and tracebacks name the lines that they always did.
"""

from __future__ import annotations

import sys

from .._binding import native
from .._binding.basic_types import FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

# Instructions of 3.11.
_NOP = 9
_RETURN_VALUE = 83
_LOAD_CONST = 100
_POP_JUMP_IF_FALSE = 114
_LOAD_FAST = 124
_COPY_FREE_VARS = 149
_RESUME = 151


def private_copy(function: Any, names: dict[str, Any] | None = None) -> Any:
    """Return a copy of a host's function, out of install()'s reach. It may get other globals."""
    code = getattr(native.unpatched(function), "code", function.__code__)
    twin = FunctionType(
        code, names or function.__globals__, None, function.__defaults__, function.__closure__
    )
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


def fallback_for(function: Any) -> Any:
    """Return what takes the calls that a patched function passes on."""
    may_get_prologue = sys.version_info < (3, 12) and type(function) is FunctionType
    return private_copy(function) if may_get_prologue else native.unpatched(function)


def add_prologue(code: CodeType, condition: object) -> CodeType:
    prologue = bytes(
        (
            *(_RESUME, 0),
            *(_LOAD_CONST, len(code.co_consts)),
            *(_POP_JUMP_IF_FALSE, 2),
            *(_LOAD_FAST, 0),
            *(_RETURN_VALUE, 0),
        )
    )
    body = bytearray(code.co_code)
    if body[0] == _COPY_FREE_VARS:  # A debugger needs the free variables, so this stays first.
        prologue = bytes(body[:2]) + prologue
        body[0] = _NOP
    words = len(prologue) // 2
    body[2 * body[::2].index(_RESUME)] = _NOP  # or a debugger would be told of the call twice
    return code.replace(
        co_code=prologue + body,
        co_consts=(*code.co_consts, condition),
        co_linetable=bytes((0x80 | 13 << 3, 0)) * words + code.co_linetable,  # on the first line
        co_exceptiontable=_shifted(code.co_exceptiontable, words),
    )


def _shifted(table: bytes, words: int) -> bytes:
    """An entry is a start, a length, a target and a depth, each in digits of six bits."""
    more_follows, starts_entry = 0x40, 0x80
    numbers, shifted = [0], bytearray()
    for byte in table:
        numbers[-1] = numbers[-1] << 6 | byte & 63
        if not byte & more_follows:
            numbers.append(0)
    for i in range(0, len(numbers) - 1, 4):
        start, length, target, depth = numbers[i : i + 4]
        first = len(shifted)
        for number in (start + words, length, target + words, depth):
            shifted += bytes((more_follows | number >> 6, number & 63))
        shifted[first] |= starts_entry
    return bytes(shifted)
