"""The part of a profile that runs in each process. The C code counts and times the calls."""

import _thread
import os
from typing import Any

from ..._binding import ffi, lib, native
from ..._signals import reraise_if_from_handler
from ..children import PROFILES
from . import built_ins, kernels, ledger, unseen
from .ledger import Ledger
from .reasons import caller, in_words, title_of

# Titles of the entries in which a child tells of itself, its kernels and its imports.
CHILD, KERNEL, MODULE = "child", "kernel", "module"

_lock = _thread.RLock()
_ledgers: list[Ledger] = []
_inherited: list[Ledger] = []  # those of them that other processes report
_given_to_c: object = None
_reasons: dict[tuple[object, ...], tuple[bytes, ...]] = {}  # the words of each entry


def add(added: Ledger) -> None:
    with _lock:
        _count_for([*_ledgers, added])


def remove(removed: Ledger) -> None:
    with _lock:
        _count_for([each for each in _ledgers if each is not removed])


def current() -> Ledger | None:
    return next((each for each in _ledgers if not each.fields.is_over), None)


def join(names: str) -> None:
    """Count for the profiles of this child's parent."""
    known = {each.name for each in _ledgers}
    found = [ledger.find(name) for name in names.split(os.pathsep) if name not in known]
    _count_for([*_ledgers, *filter(None, found)])
    _start_as_child()


def _count_for(ledgers: list[Ledger]) -> None:
    global _given_to_c, _ledgers
    ledgers = [each for each in ledgers if not each.fields.is_over]
    array = ffi.new("xt_ledger *[]", [each.fields for each in ledgers])
    # C uses the old ones until it has the new, even if Ctrl-C comes between these lines.
    _given_to_c = _given_to_c, ledgers, array
    lib.xt_set_profile_ledgers(array, len(ledgers), os.getpid())
    _given_to_c, _ledgers = (ledgers, array), ledgers
    _reasons.clear()
    native.set_profiler(_called_by_c if ledgers else None)
    lib.xt_numba_host.counts = bool(ledgers)
    if ledgers:
        built_ins.watch()
    if names := os.pathsep.join(each.name for each in ledgers if each.name):
        os.environ[PROFILES] = names
    else:
        os.environ.pop(PROFILES, None)


def _start_as_child() -> None:
    _inherited[:] = _ledgers
    if _inherited:
        _tell_parents(CHILD, "")
        unseen.watch_imports(lambda module: _tell_parents(MODULE, module))
        kernels.watchers["profile"] = lambda name: _tell_parents(KERNEL, name)
        for name, _ in kernels.known:
            _tell_parents(KERNEL, name)


def _tell_parents(title: str, detail: str) -> None:
    for each in _inherited:
        each.count(title, detail)


def _called_by_c(tag: Any, *reason: Any) -> bytes | None:
    """Give C a method's title, or count why a call was passed on. See call/profiled_call.h."""
    if not reason:
        return ledger.encoded(title_of(tag))
    if tag.host_class:  # the rows of trials.generator() have none
        key = id(tag), *reason[:2], type(reason[-1]).__name__
        words = _reasons.get(key) or _reasons.setdefault(key, _words_for(tag, *reason))
        for each in _ledgers:
            lib.xt_count_in_ledger(each.fields, *words)
    return None


def _words_for(tag: Any, sentence: str, name: str | None, *value: object) -> tuple[bytes, ...]:
    try:
        kind = f"{name} {[type(each).__name__ for each in value]} {sentence}"
        file, line = caller()
        note = f"{line}\n{in_words(tag.host_class, sentence, name, *value)[:150]}\n{file[-240:]}"
    except Exception as error:  # as for a class that cannot be compared
        reraise_if_from_handler(error)
        kind, note = "an argument is unusual", ""
    return tuple(map(ledger.encoded, (title_of(tag), kind, note)))


def _after_fork() -> None:
    _lock._at_fork_reinit()  # type: ignore[attr-defined]
    if _ledgers:
        _count_for(_ledgers)
        _start_as_child()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
