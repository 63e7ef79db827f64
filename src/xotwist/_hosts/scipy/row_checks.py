"""The self-check of each row of direct draws, which passes or is withdrawn by itself."""

import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.stats._distn_infrastructure import rv_discrete, rv_generic

from ..._accelerate.examples import between
from ..._accelerate.self_check import NOT_YET, unless_it_fails, withdrawals
from . import rows
from .function import Example, FastFunction, call

if TYPE_CHECKING:
    from ..._accelerate.hosts import Host

SWEPT_CALLS = 40

# By the distribution's class: the row once it has passed, or None once it is withdrawn.
CHECKED_ROWS: dict[type, rows.Row | None] = {}
ROW_CHECKS: dict[type, Callable[[], None]] = {}


def prepare_rows(host: "Host") -> None:
    """Note what SciPy has now, before a program can mock it."""
    for name in rows.TABLE:
        title = f"the direct draw of scipy.stats.{name}"
        if check := unless_it_fails(title, functools.partial(_RowCheck, host, name, title)):
            ROW_CHECKS[type(rows.distribution(name))] = check.run


class _RowCheck(FastFunction):
    """An rvs that has nothing but this row, and that is never patched in."""

    def __init__(self, host: "Host", name: str, title: str) -> None:
        self._name, self._title, self._row, self._tries = name, title, rows.row_of(name), 0
        self._type = type(rows.distribution(name))
        self.entry = "discrete_rvs" if self._row.is_discrete else "rvs"
        cls = rv_discrete if self._row.is_discrete else rv_generic
        super().__init__(host, cls, "rvs", ({self._type: self._row}, {}, None))
        parts = self._row.guards
        self.guards += zip(parts[::3], parts[1::3], parts[2::3], strict=True)

    def run(self) -> None:
        self._tries += 1
        if self._tries.bit_count() > 1:  # While mocks postpone it, try at calls 1, 2, 4, 8, ...
            return
        withdrawals.pop(self._title, None)
        verdict = unless_it_fails(self._title, lambda: self.variant_of(self.methods["rvs"]))
        if verdict is not NOT_YET:
            CHECKED_ROWS[self._type] = None if verdict is None else self._row

    def examples(self, is_long: bool) -> Iterator[Example]:
        return _examples_of_row(rows.fresh_copy(self._name), self._row, is_long)


def _shapes_at(row: rows.Row, shares: list[float]) -> list[Any]:
    """Return parameters that lie so far along their domains, from 0 to 1."""
    shapes: list[Any] = []
    for (low, high, is_whole), share in zip(row.domains, shares, strict=False):
        value = low if share == 0 else min(between(max(low, 1e-9), high, share), high)
        if is_whole:
            shapes.append(int(value))
        else:
            shapes.append(high if share == 1 else value)
    if row.is_ordered and shapes[0] >= shapes[1]:
        return [int(row.domains[0].low), max(shapes[0], 1)]
    return shapes


def _examples_of_row(dist: Any, row: rows.Row, is_long: bool) -> Iterator[Example]:
    placed: dict[str, Any] = {"loc": -3} if row.is_discrete else {"loc": 0.3, "scale": 1.7}
    points: list[tuple[list[float], dict[str, Any]]]
    points = [([0.6, 0.7], {"size": 40, **placed}), ([0.45, 0.9], {})]
    if is_long:
        points += [([a, b], {"size": (2, 9)}) for a in (0, 1) for b in (0, 1)]
        points += [
            ([i * 2**0.5 % 1, i * 3**0.5 % 1], {"size": 200} | placed)
            for i in range(1, SWEPT_CALLS)
        ]
    for shares, options in points:
        shapes = _shapes_at(row, shares)
        yield f"{shapes}, {options}", functools.partial(call, dist, *shapes, **options)
    arrays = map(np.array, zip(*(_shapes_at(row, shares) for shares, _ in points), strict=True))
    size = len(points) if row.is_ordered else (9, len(points))
    yield "arrays", functools.partial(call, dist, *arrays, loc=np.arange(len(points)), size=size)
