"""One fast call, which the host repeats on copies of the state and the arguments."""

import contextlib
import warnings
from _thread import get_ident
from collections.abc import Callable, Iterator, Sequence
from operator import call
from typing import Any, NamedTuple

from ..._binding import native
from ..._binding.basic_types import SimpleNamespace
from ..._signals import reraise_if_from_handler
from ..host_class import HostClass
from . import snapshots, values
from .interference import StateWatch, Use, happens_soon, others_may_run
from .reasons import title_of

# Picking from a large population is far quicker than copying it, so those copies have a budget of
# items. Each call adds ALWAYS_COPIED to it.
_PICKING = ("choice", "choices", "sample")
_FIRST_BUDGET, ALWAYS_COPIED = 30_000_000, 1000
_budget = _FIRST_BUDGET

_RETRIES = 3  # Another thread may change an argument that was too large to copy during any try.
_warnings = vars(warnings)  # it has _get_filters from 3.14


class Difference(NamedTuple):
    what: str
    ours: str
    hosts: str


class _Outcome(NamedTuple):
    result: object
    error: BaseException | None
    arguments: list[Any]
    state: object


class Comparison:
    """Make it before the call. `names` go with `given`, whose first `by_place` are positional."""

    def __init__(
        self,
        tag: Any,
        binding: Any,
        instance: Any,
        generator: Any,
        given: tuple[Any, ...],
        names: list[str],
        by_place: int,
        caller: Any,
    ) -> None:
        self._tag, self._binding, self._instance = tag, binding, instance
        self._generator, self._given, self._names = generator, given, names
        self._by_place = by_place
        self.host: HostClass = tag.host_class

        in_place = "x" if tag.method.name == "shuffle" else "out"
        written = [value for name, value in zip(names, given, strict=True) if name == in_place]
        self._written = {id(value) for value in written if value is not None}
        self._lacks_a_copy = False
        self._parts = [part for part in snapshots.parts_of(given) if self._is_copied(part)]

        live = self.host.live_state_of(generator)
        self.use = Use([live.owner, *(each for each in written if each is not None)], caller)
        self._watch = StateWatch(live)
        self.start = self.host.state_of(generator)
        self.takers = (*self._watch.takers, *(part.take for part in self._parts))

    def _is_written(self, part: snapshots.Part) -> bool:
        return not self._written.isdisjoint(map(id, part.values))

    def _is_copied(self, part: snapshots.Part) -> bool:
        global _budget
        if part.size <= ALWAYS_COPIED or self._is_written(part):
            return True
        if not others_may_run():
            return False
        if self._tag.method.name in _PICKING:
            _budget += ALWAYS_COPIED
            if part.size > _budget:
                self._lacks_a_copy = True
                return False
            _budget -= part.size
        return True

    def verdict(
        self, before: Sequence[Any], after: Sequence[Any], result: object, error: Any
    ) -> Difference | str | None:
        """Return None if all is equal, or why the call cannot be compared, or what differs."""
        ours = self._our_outcome(after[StateWatch.SNAPSHOTS :], result, error)
        self._before = before[StateWatch.SNAPSHOTS :]
        cut_short = f"it was cut short by {type(error).__name__}"
        if error is not None and not _may_repeat(error):
            return cut_short
        self.host.refuse_mocks()
        hosts = self._repeat(native.call_host_only)
        if self._are_equal(ours, hosts):
            return None
        if type(hosts.error) is OverflowError and self._tag.method.name.endswith(("bits", "bytes")):
            return "the host cannot draw as many"
        if self._differ_again(hosts):
            return self._difference(ours, hosts)
        if error is not None and (error.__traceback__ or isinstance(error, Warning)):
            return cut_short  # by Python code, such as a signal handler's
        if self.use.was_shared or self._watch.was_disturbed(before, after):
            return "another thread or a signal handler stepped in"
        if self._were_arguments_changed(after[StateWatch.SNAPSHOTS :]):
            return "another thread or a signal handler changed an argument"
        if self._lacks_a_copy:
            return "another thread may have changed a population that was too large to copy"
        if happens_soon(self._is_still_changing):  # such a change may be undone within the call
            return "another thread is changing the generator or an argument"
        return self._difference(ours, hosts)

    def _our_outcome(self, after: Sequence[Any], result: object, error: Any) -> _Outcome:
        state = self.host.state_of(self._generator)
        self._watch.end()
        self.use.end()
        *arguments, result = snapshots.with_copies((*self._given, result), self._parts, after)
        return _Outcome(result, error, arguments, state)

    def _repeat(self, way: Callable[..., Any]) -> _Outcome:
        arguments = snapshots.with_copies(self._given, self._parts, self._before)
        args, named = arguments[: self._by_place], arguments[self._by_place :]
        keywords = dict(zip(self._names[self._by_place :], named, strict=True))
        twin = self.start.twin(self._tag.owner)
        first, args, keywords = self.host.on_twin(
            self._tag.method, self._instance, twin, args, keywords
        )
        result, error = None, None
        with _without_our_warnings():
            try:
                result = way(self._binding, first, *args, **keywords)
            except Exception as raised:
                reraise_if_from_handler(raised)
                if not _may_repeat(raised):
                    raise
                error = raised.with_traceback(None)
        return _Outcome(result, error, arguments, self.host.state_of(twin))

    def _differ_again(self, hosts: _Outcome) -> bool:
        """Whether the two sides differ again, on copies that nobody else can reach."""
        for _ in range(_RETRIES):
            again = self._repeat(native.call_host_only)
            if (
                hosts.error
                and type(again.error) is not type(hosts.error)
                and not self._lacks_a_copy
            ):
                raise hosts.error  # It did not repeat, so it was an asynchronous exception.
            if self._are_equal(self._repeat(call), again):
                return False
        return True

    def _were_arguments_changed(self, after: Sequence[Any]) -> bool:
        return others_may_run() and not all(
            self._is_written(part) or values.same(self.host, *map(part.copies_from, both))
            for part, *both in zip(self._parts, self._before, after, strict=True)
        )

    def _is_still_changing(self) -> bool:
        now = [part.take() for part in self._parts]
        return self._watch.has_moved_since() or self._were_arguments_changed(now)

    def _are_equal(self, ours: _Outcome, hosts: _Outcome) -> bool:
        return (
            type(ours.error) is type(hosts.error)
            and values.same(self.host, ours.result, hosts.result)
            and values.same(self.host, ours.arguments, hosts.arguments)
            and ours.state == hosts.state
        )

    def _difference(self, ours: _Outcome, hosts: _Outcome) -> Difference:
        if type(ours.error) is not type(hosts.error):
            said = (
                self._shown(each.result)
                if each.error is None
                else f"raised {type(each.error).__name__}"
                for each in (ours, hosts)
            )
            return Difference("the outcome", *said)
        titles = ["the result", *(f"{name}, after the call," for name in self._names)]
        pairs = zip([ours.result, *ours.arguments], [hosts.result, *hosts.arguments], strict=True)
        for title, pair in zip(titles, pairs, strict=True):
            if not values.same(self.host, *pair):
                place, *both = values.first_difference(self.host, *pair)
                return Difference((title + place).removesuffix(","), *map(self._shown, both))
        return Difference("the final state", str(ours.state), str(hosts.state))

    def _shown(self, value: object) -> str:
        try:
            return values.shown(self.host, value)
        except (AttributeError, TypeError, ValueError) as error:  # its class may be anything
            reraise_if_from_handler(error)
            return "an object"

    def __str__(self) -> str:
        prefixes = [""] * self._by_place + [f"{name}=" for name in self._names[self._by_place :]]
        arguments = snapshots.with_copies(self._given, self._parts, self._before)
        shown = map(str.__add__, prefixes, map(self._shown, arguments))
        return f"{title_of(self._tag)}({', '.join(shown)})"


def _may_repeat(error: BaseException) -> bool:
    return isinstance(error, Exception) and not isinstance(error, MemoryError | RecursionError)


@contextlib.contextmanager
def _without_our_warnings() -> Iterator[None]:
    """The program has had the call's warnings already. catch_warnings would hide those of its
    other threads too, and make it forget which ones it has shown.
    """
    filters = _warnings["_get_filters"]() if "_get_filters" in _warnings else _warnings["filters"]
    threads = [get_ident()]
    in_this_thread = SimpleNamespace(match=lambda module: get_ident() in threads)
    ignoring = ("ignore", None, Warning, in_this_thread, 0)
    try:
        filters.insert(0, ignoring)
        yield
    finally:
        threads.clear()  # another thread may have copied the filters
        with contextlib.suppress(ValueError):  # or reset them
            filters.remove(ignoring)
