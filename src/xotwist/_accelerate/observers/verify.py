"""`run --verify`: the host repeats each fast call on a copy of the state, and must agree."""

import os
import sys
from _thread import get_ident
from collections import Counter
from collections.abc import Callable
from functools import partial
from os import getpid
from sys import _getframe
from typing import Any, TypeVar

from ... import __version__, backend
from ..._binding import lib, native
from ..._binding.layouts import lasting_text, pointer_to
from ..._signals import reraise_if_from_handler
from ..children import VERIFICATION
from . import built_ins, kernels, ledger, values
from .comparison import Comparison, Difference
from .interference import Use
from .ledger import Ledger
from .reasons import caller, title_of
from .report import counted

T = TypeVar("T")
# Functions that take snapshots, and one to call at the end. See csrc/python/call/verified_call.h.
Plan = tuple[tuple[Callable[[], object], ...], Callable[..., None]]

# Titles in the ledger. Any other is a method's, with the reason why a call was not compared.
EQUAL, DIFFERED, KERNEL = "equal", "differed", "kernel"

_ledger: Ledger
_main_thread: tuple[int, int] | None = None  # of the program's first process, as (pid, thread)
_RELEASES = f"xotwist {__version__} ({backend()}), Python {sys.version.split()[0]}"


def start() -> None:
    """Verify this process and its children, and report when it exits."""
    from .ending import report_at_exit

    global _main_thread
    _main_thread = getpid(), get_ident()
    _count_in(ledger.create())
    os.environ[VERIFICATION] = _ledger.name
    report_at_exit(_report)


def join(name: str) -> None:
    """Verify this child process, and count in its parent's ledger."""
    if found := ledger.find(name):
        _count_in(found)


def _count_in(shared: Ledger) -> None:
    global _ledger
    _ledger = shared
    pointer_to(shared)  # which keeps it alive for C
    lib.xt_verification.ledger = shared.fields
    lib.xt_verification.releases = lasting_text(_RELEASES)
    native.set_verifier(_before_call)
    built_ins.watch()
    kernels.watchers["verify"] = lambda name: shared.count(KERNEL)


def _before_call(
    instance: Any,
    tag: Any = None,
    binding: Any = None,
    given: tuple[Any, ...] | None = None,
    keywords: tuple[str, ...] | None = None,
) -> Plan | None:
    if _ledger.fields.is_over:  # this child has outlived the run
        native.set_verifier(None)
        return None
    frame = _getframe().f_back
    if not tag or not tag.host_class:  # an engine, its trials, or a built-in method
        if given is not None:
            return None
        return _only_watching(Use([instance], frame))
    found = _unless_it_fails(partial(_plan, instance, tag, binding, given, keywords or (), frame))
    if type(found) is str:
        return (), partial(_after_uncompared_call, tag, found, None)
    return found  # type: ignore[return-value]


def _only_watching(use: Use) -> Plan:
    return (), lambda *outcome: use.end()


def _plan(
    instance: Any,
    tag: Any,
    binding: Any,
    given: tuple[Any, ...] | None,
    keywords: tuple[str, ...],
    frame: Any,
) -> Plan | str:
    """Return the reason if the call cannot be compared."""
    host = tag.host_class
    if given is None:
        owner = host.live_state_of(host.generator_of(instance, (), {})).owner
        return _only_watching(Use([owner], frame))
    by_place = len(given) - len(keywords)
    by_name = dict(zip(keywords, given[by_place:], strict=True))
    generator = host.generator_of(instance, given[:by_place], by_name)
    known = [name for name, _, _ in tag.method.arguments] + ["an argument"] * len(given)
    names = [*known[:by_place], *keywords]
    hidden = host.hidden_arguments(instance, generator).items()
    for name, value in (*zip(names, given, strict=True), *hidden):
        is_moved = host.only_moves_items(tag.method, name)
        if foreign := values.foreign_part(host, value, items_are_moved=is_moved):
            words = f"{name} involves {foreign}, which has code of its own"
            use = Use([host.live_state_of(generator).owner], frame)
            return (), partial(_after_uncompared_call, tag, words, use)
    call = Comparison(tag, binding, instance, generator, given, names, by_place, frame)
    if call.start is None:
        return (), partial(_after_uncompared_call, tag, "its generator is unusual", call.use)
    return call.takers, partial(_after_call, tag, call)


def _after_uncompared_call(tag: Any, why: str, use: Use | None, *outcome: Any) -> None:
    if use:
        use.end()
    if outcome:
        _ledger.count(title_of(tag), why)


def _after_call(tag: Any, call: Comparison, *outcome: Any) -> None:
    if not outcome:
        call.use.end()
        return
    verdict = _unless_it_fails(partial(call.verdict, *outcome))
    if verdict is None:
        _ledger.count(EQUAL)
    elif type(verdict) is Difference:
        _ledger.count(DIFFERED)
        _unless_it_fails(partial(_keep_difference, call, verdict))
        # A worker that stopped could leave the program waiting for it, so only this thread does.
        if (getpid(), get_ident()) == _main_thread:
            raise SystemExit(1)
    else:
        _ledger.count(title_of(tag), str(verdict))


def _unless_it_fails(work: Callable[[], T]) -> T | str:
    """Our code runs amid the program's mocks and threads. If it fails, return that in words.

    Try twice: a real failure repeats, and an asynchronous exception does not.
    """
    errors: list[Exception] = []
    outcome: T | str = ""
    while len(errors) < 2:
        try:
            outcome = work()
            break
        except Exception as error:
            reraise_if_from_handler(error)
            errors.append(error)
            outcome = f"the comparison raised {type(error).__name__}"
    # Other threads can make our code raise these just once.
    transient = IndexError, MemoryError, RuntimeError
    if errors and type(errors[0]) not in (*map(type, errors[1:]), *transient):
        raise errors[0]
    return outcome


def _keep_difference(call: Comparison, difference: Difference) -> None:
    host = call.host.host
    of_host = "" if host.library == "Python" else f", {host.library} {host.version}"
    lines = [
        f"xotwist differs from the host in {call}",
        "  called at {}:{}".format(*caller()),
        f"  in {difference.what}",
        f"  xotwist:  {difference.ours}",
        f"  the host: {difference.hosts}",
        f"  {_RELEASES}{of_host}",
    ]
    _ledger.keep_difference("\n".join(lines))


def _report() -> tuple[str, bool]:
    native.set_verifier(None)
    _ledger.close()
    counts: Counter[str] = Counter()
    for entry in _ledger.entries():
        counts[": ".join(filter(None, (entry.title, entry.detail)))] += entry.calls
    # A full ledger may have kept the first difference without counting it.
    differed = max(counts.pop(DIFFERED, 0), _ledger.fields.has_difference)
    compiled = counts.pop(KERNEL, 0)
    compared = counts.pop(EQUAL, 0) + differed
    outcome = f"{differed:,} differed" if differed else "all were equal"
    lines = [
        *filter(None, [_ledger.difference()]),
        f"xotwist compared {counted(compared, 'fast call')} with the host's, and {outcome}."
        if compared
        else "xotwist compared nothing with the host, so this run shows nothing about its numbers.",
        f"{counted(counts.total(), 'fast call')} could not be compared{':' if counts else '.'}",
        *(f"  {count:,} of {words}" for words, count in counts.most_common()),
    ]
    if compiled:
        lines.append(f"The draws of {counted(compiled, 'numba kernel')} could not be compared.")
    return "\n".join(lines), bool(differed)
