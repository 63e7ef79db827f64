"""Speeds up a Python function in place on CPython 3.11, which ignores a function's vectorcall.

Its code gets a prologue, in which csrc/python/patch/prologue.c runs the fast method. In effect:

    if the fast method takes the call:
        return its result

The host's own body follows in the same code. So a call that is passed on has the host's one frame,
and its warnings and tracebacks name the lines that they always did.
"""

from __future__ import annotations

import sys
from types import FunctionType

from .._binding import native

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
_RESUME = 151

# For each function that was ever patched, the host's code and then each of ours.
_codes: dict[Any, list[CodeType]] = native.kept_across_imports.setdefault("codes", {})


def applies_to(function: object) -> bool:
    return sys.version_info < (3, 12) and type(function) is FunctionType


def original_code(function: Any) -> CodeType:
    return _codes[function][0] if function in _codes else function.__code__


def taking_all_by_place(function: Any) -> Any:
    """Return a copy of the host's function that takes the arguments as they stand in its frame."""
    code = original_code(function)
    count = code.co_argcount + code.co_kwonlyargcount
    return FunctionType(code.replace(co_argcount=count, co_kwonlyargcount=0), function.__globals__)


def with_fast_path(function: Any, binding: native.Binding) -> CodeType:
    code = original_code(function)
    prologue = bytes(
        (
            *(_RESUME, 0),
            *(_LOAD_CONST, len(code.co_consts)),
            *(_POP_JUMP_IF_FALSE, 2),
            *(_LOAD_FAST, 0),
            *(_RETURN_VALUE, 0),
        )
    )
    body, words = bytearray(code.co_code), len(prologue) // 2
    body[2 * body[::2].index(_RESUME)] = _NOP  # or a debugger would be told of the call twice
    patched = code.replace(
        co_code=prologue + body,
        co_consts=(*code.co_consts, binding.as_prologue()),
        co_linetable=bytes((0x80 | 13 << 3, 0)) * words + code.co_linetable,  # on the first line
        co_exceptiontable=_shifted(code.co_exceptiontable, words),
    )
    _codes.setdefault(function, [code]).append(patched)
    return patched


def _shifted(table: bytes, words: int) -> bytes:
    """An entry is a start, a length, a target and a depth, each in digits of six bits."""
    more_follows, starts_entry = 0x40, 0x80
    numbers, shifted = [0], bytearray()
    for byte in table:
        numbers[-1] = numbers[-1] << 6 | byte & 63
        numbers += [] if byte & more_follows else [0]
    for i, number in enumerate(numbers[:-1]):
        high, low = divmod(number + words * (i % 2 == 0), 64)
        shifted += bytes((starts_entry * (i % 4 == 0) | more_follows | high, low))
    return bytes(shifted)


def switch(function: Any, code: CodeType) -> None:
    if any(function.__code__ is known for known in _codes[function]):  # and not a user's own
        function.__code__ = code
