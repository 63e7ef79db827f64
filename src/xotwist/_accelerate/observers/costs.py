"""What profiling adds to a call, and what its stopwatch misses of one.

Each is about as long as a single draw, so the share of a loop of those must be corrected for them.
"""

import functools
import os
from _random import Random
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

from ..._binding import lib
from ..._binding.basic_types import MethodType
from .. import hosts
from ..children import VERIFICATION
from ..install import is_patched
from . import ledger, profiler

_CALLS, _ROUNDS = 300, 7  # The quickest round counts, since it was disturbed least.

Cost = tuple[float, float]  # as xt_cost in csrc/python/call/api.h


def of_calls() -> list[Cost]:
    """Return a cost for each xt_way, which is a way for a call to reach the stopwatch."""
    if running := profiler.current():  # Measuring again would add to its counts.
        return [(cost.added, cost.missed) for cost in running.fields.costs]
    return [] if VERIFICATION in os.environ else _measured()


@functools.cache
def _measured() -> list[Cost]:
    by_built_in = _cost_of(Random(0).random)
    host: Any = is_patched("random") and hosts.load("random")
    cls = host and host.current_class()
    if not cls or "gauss" not in cls.methods or cls.cls.random is not Random.random:  # a mock
        return [by_built_in] * lib.XT_WAYS
    # Not an engine, which would import NumPy before the program does.
    generator = cls.start_at(cls.methods["gauss"], 0).twin(cls.cls)
    by_binding = _cost_of(MethodType(cls.bind(cls.methods["gauss"], cls.cls), generator))
    return [by_binding, _cost_of(MethodType(cls.functions["gauss"], generator)), by_built_in]


def _cost_of(draw: Callable[[], object]) -> Cost:
    def empty_loop(turns: Iterable[None]) -> None:
        for _ in turns:
            pass

    def loop(turns: Iterable[None]) -> None:
        for _ in turns:
            draw()

    empty, plain = (min(_seconds_of(each) for _ in range(_ROUNDS)) for each in (empty_loop, loop))
    trial = ledger.create_unnamed()
    profiler.add(trial)
    try:
        rounds = []
        for _ in range(_ROUNDS):
            before = trial.drawing_seconds()
            rounds.append((_seconds_of(loop), (trial.drawing_seconds() - before) / _CALLS))
    finally:
        profiler.remove(trial)
    profiled, timed = min(rounds)
    return max(profiled - plain, 0.0), plain - empty - timed


def _seconds_of(loop: Callable[[Iterable[None]], None]) -> float:
    start = lib.xt_profile_clock()
    loop(repeat(None, _CALLS))
    return float(lib.xt_profile_clock() - start) / _CALLS
