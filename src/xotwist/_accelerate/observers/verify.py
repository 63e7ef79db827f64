"""`run --verify`: the host repeats each fast call on a copy of the state, and must agree."""

import _signal  # type: ignore[import-not-found]
import atexit
import contextlib
import functools
import math
import operator
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ... import __version__, backend
from ..._binding import ffi, lib, native
from ..._binding.basic_types import SimpleNamespace
from ..._binding.layouts import lasting_text, pointer_to
from ..._signals import reraise_if_from_handler
from ..children import TALLY_FOLDER
from ..host_class import HostClass
from ..state import State
from . import kernels, tally, values
from .reasons import caller, title_of
from .report import counted, print_last

# Any other words in a tally are the reason why a call was not compared.
COMPARED, DIFFERED, KERNEL = "compared", "differed", "kernel"
CROWDED = "PyTorch's operators: too many threads drew at once, or there was no memory for a copy"
ALWAYS_COPIED = 1000  # items of an argument that the call should only read

_folder: str | None = None
_tallies: dict[int, tally.Tally] = {}  # by process, since a forked child needs its own
_leader = 0  # the process that reports


def lead() -> None:
    """Verify this process and its children, and report when it exits."""
    import shutil  # now, since the program may have a module of that name
    import tempfile

    global _leader
    _leader, folder = os.getpid(), tempfile.mkdtemp(prefix="xotwist-")
    os.environ[TALLY_FOLDER] = folder
    join(folder)
    atexit.register(_finish, folder, shutil.rmtree)


def join(folder: str) -> None:
    global _folder
    _folder = folder
    _tallies.clear()
    with contextlib.suppress(OSError):  # the run may be over
        _give_c_a_tally(tally.Tally(folder))
    native.set_verifier(_before_call)
    kernels.watchers[:] = [functools.partial(_count, KERNEL)]


def _give_c_a_tally(counts: tally.Tally) -> None:
    """It is for C code that cannot call Python. Forked children share it."""
    pointer_to(counts)
    results = lib.xt_verification
    results.difference_path = lasting_text(counts.difference_path)
    results.releases = lasting_text(_releases({}))
    results.compared, results.differed, results.not_compared = (
        ffi.cast("size_t *", ffi.from_buffer(counts.counter_of(words)))
        for words in (COMPARED, DIFFERED, CROWDED)
    )


def _releases(of_host: dict[str, str]) -> str:
    releases = {"Python": sys.version.split()[0]} | of_host
    return f"xotwist {__version__} ({backend()}), {', '.join(map(' '.join, releases.items()))}"


def _tally() -> tally.Tally | None:
    """Return None if the run is over, as it is for a child that outlives it."""
    if os.getpid() not in _tallies and _folder and os.path.isdir(_folder):
        _tallies[os.getpid()] = tally.Tally(_folder)
    return _tallies.get(os.getpid())


@contextlib.contextmanager
def _without_our_warnings() -> Iterator[None]:
    """The program has had the call's warnings already. catch_warnings would hide those of its
    other threads too, and make it forget which ones it has shown.
    """
    filters: Any = getattr(warnings, "_get_filters", lambda: warnings.filters)()  # from 3.14
    thread = threading.get_ident()
    in_this_thread = SimpleNamespace(match=lambda module: threading.get_ident() == thread)
    ignoring = ("ignore", None, Warning, in_this_thread, 0)
    filters.insert(0, ignoring)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):  # another thread may have reset them
            filters.remove(ignoring)


class _Outcome(NamedTuple):
    result: object
    error: type | None
    arguments: list[Any]
    state: object


class _Call:
    """A call as it was before it ran."""

    def __init__(
        self,
        tag: Any,
        binding: Any,
        start: State,
        given: tuple[Any, ...],
        names: list[str],
        keywords: int,
    ) -> None:
        self.tag, self.binding, self.start = tag, binding, start
        self.host: HostClass = tag.host_class
        self.names, self.by_place = names, len(given) - keywords
        is_in_place = tag.method.name == "shuffle" or "out" in names
        self.most_copied = math.inf if is_in_place else ALWAYS_COPIED
        self.had_other_threads = native.has_other_threads()
        self.given = tuple(values.copies(given, self.most_copied))

    def repeat(self, way: Callable[..., Any], instance: Any) -> _Outcome:
        arguments = values.copies(self.given, self.most_copied)
        args = arguments[: self.by_place]
        keywords = dict(zip(self.names[self.by_place :], arguments[self.by_place :], strict=True))
        twin = self.start.twin(self.tag.owner)
        first, args, keywords = self.host.on_twin(self.tag.method, instance, twin, args, keywords)
        result, kind = None, None
        with _without_our_warnings():
            try:
                result = way(self.binding, first, *args, **keywords)
            except (ArithmeticError, LookupError, MemoryError, TypeError, ValueError) as error:
                reraise_if_from_handler(error)
                kind = type(error)
        return _Outcome(result, kind, arguments, self.host.state_of(twin))

    def difference(self, ours: _Outcome, hosts: _Outcome) -> tuple[str, str, str] | None:
        """Return what differs, and how it is on each side."""
        if ours.error is not hosts.error:
            said = (
                f"raised {each.error.__name__}"
                if each.error
                else values.shown(self.host, each.result)
                for each in (ours, hosts)
            )
            return "the outcome", next(said), next(said)
        titles = ["the result", *(f"{name}, after the call," for name in self.names)]
        pairs = zip([ours.result, *ours.arguments], [hosts.result, *hosts.arguments], strict=True)
        for title, pair in zip(titles, pairs, strict=True):
            if not values.same(self.host, *pair):
                place, *both = values.first_difference(self.host, *pair)
                return (
                    title + place,
                    values.shown(self.host, both[0]),
                    values.shown(self.host, both[1]),
                )
        if ours.state != hosts.state:
            return "the final state", str(ours.state), str(hosts.state)
        return None

    def __str__(self) -> str:
        prefixes = [""] * self.by_place + [f"{name}=" for name in self.names[self.by_place :]]
        shown = (
            prefix + values.shown(self.host, value)
            for prefix, value in zip(prefixes, self.given, strict=True)
        )
        return f"{title_of(self.tag)}({', '.join(shown)})"


def _before_call(
    tag: Any, binding: Any, instance: Any, given: tuple[Any, ...], keywords: tuple[str, ...] | None
) -> Callable[[Any, Any], None] | None:
    if not (host := tag.host_class):
        return None  # the rows of trials.generator(), which no host can draw
    keywords = keywords or ()
    count = len(given) - len(keywords)
    by_name = dict(zip(keywords, given[count:], strict=True))
    generator = host.generator_of(instance, given[:count], by_name)
    if not _tally() or (start := host.state_of(generator)) is None:
        return None  # the second means that the call will be passed on
    by_place = [name for name, _, _ in tag.method.arguments] + ["an argument"] * len(given)
    names = [*by_place[:count], *keywords]
    hidden = host.hidden_arguments(instance, generator).items()
    for name, value in (*zip(names, given, strict=True), *hidden):
        is_moved = host.only_moves_items(tag.method, name)
        if foreign := values.foreign_part(host, value, items_are_moved=is_moved):
            words = f"{title_of(tag)}: {name} involves {foreign}, which has code of its own"
            return lambda *outcome: _count(words)
    call = _Call(tag, binding, start, given, names, len(keywords))
    return functools.partial(_after_call, call, instance, generator, given)


def _after_call(
    call: _Call,
    instance: Any,
    generator: Any,
    given: tuple[Any, ...],
    result: object,
    error: BaseException | None,
) -> None:
    title, state = title_of(call.tag), call.host.state_of(generator)
    ours = _Outcome(result, type(error) if error else None, list(given), state)
    if error and not isinstance(error, ArithmeticError | ValueError):
        _count(f"{title}: it was cut short by {type(error).__name__}")
        return
    hosts = call.repeat(native.call_host_only, instance)
    if not (difference := call.difference(ours, hosts)):
        _count(COMPARED)
    elif (
        not error
        and hosts.error in (MemoryError, OverflowError)
        and title.endswith(("bits", "bytes"))
    ):
        _count(f"{title}: the host cannot draw as many")
    elif _others_may_have_run(call) and not call.difference(
        call.repeat(operator.call, instance), hosts
    ):
        _count(f"{title}: another thread or a signal handler stepped in")
    else:
        _report_difference(call, *difference)


def _others_may_have_run(call: _Call) -> bool:
    handlers = set(map(id, filter(callable, map(_signal.getsignal, range(1, _signal.NSIG)))))
    handlers.discard(id(_signal.default_int_handler))
    return call.had_other_threads or native.has_other_threads() or bool(handlers)


def _count(words: str) -> None:
    if counts := _tally():
        counts.count(words)


def _report_difference(call: _Call, what: str, ours: str, hosts: str) -> None:
    host = call.host.host
    lines = [
        f"xotwist differs from the host in {call}",
        "  called at {}:{}".format(*caller()),
        f"  in {what.removesuffix(',')}",
        f"  xotwist:  {ours}",
        f"  the host: {hosts}",
        f"  {_releases({host.library: host.version})}",
    ]
    _count(DIFFERED)
    if counts := _tally():
        counts.keep_difference("\n".join(lines))
    # A worker that stopped could leave the program waiting for it, so only this thread does.
    if os.getpid() == _leader and threading.current_thread() is threading.main_thread():
        raise SystemExit(1)


def _finish(folder: str, remove_tree: Callable[..., None]) -> None:
    if os.getpid() != _leader:
        return
    native.set_verifier(None)
    counts, differences = tally.read(folder)
    remove_tree(folder, ignore_errors=True)
    differed, compiled = counts.pop(DIFFERED, 0), counts.pop(KERNEL, 0)
    compared = counts.pop(COMPARED, 0) + differed
    outcome = f"{differed:,} differed" if differed else "all were equal"
    lines = [
        *differences,
        f"xotwist compared {counted(compared, 'fast call')} with the host's, and {outcome}."
        if compared
        else "xotwist compared nothing with the host, so this run shows nothing about its numbers.",
        f"{counted(counts.total(), 'fast call')} could not be compared{':' if counts else '.'}",
        *(f"  {count:,} of {words}" for words, count in counts.most_common()),
    ]
    if compiled:
        lines.append(f"The draws of {counted(compiled, 'numba kernel')} could not be compared.")
    print_last("\n".join(lines))
    if differed:
        os._exit(1)  # the only way to change the status this late
