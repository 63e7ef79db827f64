"""Why a call was passed on, in a user's words. csrc/python/pass_on.c has the sentences."""

import contextlib
from collections.abc import Iterator

from . import native

_MISSING = object()


def in_words(sentence: str, name: str | None, value: object = _MISSING) -> str:
    return sentence.format(name=name, value=_described(value))


def _described(value: object) -> str:
    """No code of the value's own runs."""
    cls = type(value)
    if value is _MISSING:
        return "missing"
    if value is None or cls in (bool, float):
        return repr(value)
    if type(value) is int:
        return repr(value) if value.bit_length() <= 64 else f"a {value.bit_length()}-bit number"
    if type(value) is str and len(value) <= 20:
        return repr(value)
    if cls is type:
        return f"the class {value.__name__}"  # type: ignore[attr-defined]
    if cls.__module__ == "numpy" and cls.__name__ == "ndarray":
        return f"an array of {value.dtype} with shape {value.shape}"  # type: ignore[attr-defined]
    if cls.__module__ == "numpy" and cls.__name__.startswith(("int", "uint", "float")):
        return repr(value)
    for base in cls.__mro__[1:]:
        if base in (int, float, list, tuple) or base.__name__ == "ndarray":
            return f"a subclass of {base.__name__} ({cls.__name__})"
    if cls in (list, tuple, range, bytes) and not value:
        return f"an empty {cls.__name__}"
    return f"{'an' if cls.__name__[0].lower() in 'aeio' else 'a'} {cls.__name__}"


@contextlib.contextmanager
def collected() -> Iterator[list[str]]:
    """Gather the reason of each call that any thread passes on meanwhile."""
    reasons: list[str] = []
    native.listen_to_reasons(lambda *why: reasons.append(in_words(*why)))
    try:
        yield reasons
    finally:
        native.listen_to_reasons(None)
