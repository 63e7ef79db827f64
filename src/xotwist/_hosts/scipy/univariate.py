"""rvs of the univariate distributions: the direct draws, and the lean front end for the rest."""

import copy
import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.stats import _distn_infrastructure as infrastructure

from ..._accelerate.code_patch import private_copy
from ..._accelerate.examples import between
from ..._accelerate.self_check import NOT_YET, matching_variant, unless_it_fails
from ..._binding import native
from ..._binding.methods import FastMethod
from . import rows
from .function import Example, FastFunction, Guard, call, guards_on
from .states import GENERATOR_CLASSES

if TYPE_CHECKING:
    from ..._accelerate.hosts import Host

SWEPT_CALLS = 40

# The rows that passed their self-check, by the distribution's class.
_checked_rows: dict[type, rows.Row] = {}
_row_verdicts: dict[str, object] = {}


def _lean_copy(function: Any) -> tuple[Any, list[Guard]]:
    """Return SciPy's own code with quicker helpers, and guards for the names that it has copied."""
    names, numpy = function.__globals__, type(np)("numpy")
    vars(numpy).update(all=native.lean_all(np.all), __getattr__=functools.partial(getattr, np))
    quicker = {
        "np": numpy,
        "logical_and": native.lean_logical_and(names["logical_and"]),
        "check_random_state": native.lean_check_random_state(
            names["check_random_state"], *GENERATOR_CLASSES
        ),
    }
    guards = [(names, name, names[name]) for name in function.__code__.co_names if name in names]
    guards += [(vars(np), "all", np.all), (vars(np.random), "RandomState", GENERATOR_CLASSES[1])]
    return private_copy(function, names | quicker), guards


class _Rvs(FastFunction):
    """Each row is checked, and withdrawn, by itself."""

    is_discrete = False

    def __init__(self, host: "Host", cls: type, otherwise: Any, guards: list[Guard]) -> None:
        super().__init__(host, cls, "rvs", (_checked_rows, otherwise), guards)

    def variant_of(self, method: FastMethod) -> int | None:
        variant = super().variant_of(method)
        for name in rows.TABLE:
            is_discrete = isinstance(rows.distribution(name), infrastructure.rv_discrete)
            if is_discrete == self.is_discrete:
                self.check_row(name)
        return variant

    def check_row(self, name: str) -> None:
        if _row_verdicts.get(name, NOT_YET) is NOT_YET:
            work = functools.partial(self._compare_row, name)
            _row_verdicts[name] = unless_it_fails(f"the direct draw of scipy.stats.{name}", work)

    def _compare_row(self, name: str) -> bool:
        dist, row = rows.distribution(name), rows.row_of(name)
        alone = copy.copy(self)
        alone.options = {"data": ((), (), ({type(dist): row}, None))}
        alone.examples = functools.partial(_examples_of_row, dist, row)  # type: ignore[method-assign]
        with np.errstate(all="ignore"):
            matching_variant(alone, self.methods["rvs"])
        _checked_rows[type(dist)] = row
        return True


def _shapes_at(row: rows.Row, shares: list[float]) -> list[Any]:
    """Return parameters that lie so far along their domains, from 0 to 1."""
    shapes: list[Any] = []
    for (low, high, is_whole), share in zip(row.domains, shares, strict=False):
        value = low if share == 0 else min(between(max(low, 1e-9), high, share), high)
        shapes.append(int(value) if is_whole else high if share == 1 else value)
    return (
        [min(shapes) - (shapes[0] > 0), max(shapes) + (shapes[0] <= 0)]
        if row.is_ordered
        else shapes
    )


def _examples_of_row(dist: Any, row: rows.Row, is_long: bool) -> Iterator[Example]:
    placed = {"loc": -3} if row.is_discrete else {"loc": 0.3, "scale": 1.7}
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


class ContinuousRvs(_Rvs):
    """The rvs of every distribution ends up here."""

    entry = "rvs"

    def __init__(self, host: "Host") -> None:
        ((_, _, function),) = guards_on(infrastructure.rv_generic, "rvs")
        super().__init__(host, infrastructure.rv_generic, *_lean_copy(function))

    def name_of(self, owner: type) -> str:
        return "rv_continuous"

    def examples(self, is_long: bool) -> Iterator[Example]:
        halfnorm, pareto = map(rows.distribution, ("halfnorm", "pareto"))
        yield "halfnorm", lambda: call(halfnorm)
        yield "pareto", lambda: call(pareto, [2, 3.5], 1, size=(3, 2))
        yield "a scale of 0", lambda: call(pareto, 2, scale=0)
        yield "an invalid shape", lambda: call(pareto, [2, -1])
        yield "an invalid scale", lambda: call(halfnorm, scale=-1)


class DiscreteRvs(_Rvs):
    entry = "discrete_rvs"
    is_discrete = True

    def __init__(self, host: "Host") -> None:
        ((cls, _, function),) = guards_on(infrastructure.rv_discrete, "rvs")
        super().__init__(host, cls, private_copy(function), [])

    def examples(self, is_long: bool) -> Iterator[Example]:
        yield "zipf", lambda: call(rows.distribution("zipf"), 2.5)


class FrozenRvs(FastFunction):
    entry = "frozen_rvs"

    def __init__(self, host: "Host") -> None:
        ((cls, _, function),) = guards_on(infrastructure.rv_frozen, "rvs")
        super().__init__(host, cls, "rvs", (_checked_rows, private_copy(function)))

    def variant_of(self, method: FastMethod) -> int | None:
        """It takes the rows that the other two have checked."""
        for function in self.host.functions:  # type: ignore[attr-defined]
            if isinstance(function, _Rvs) and function.check("rvs") is NOT_YET:
                raise RuntimeError("the rows could not be checked")
        return super().variant_of(method)

    def examples(self, is_long: bool) -> Iterator[Example]:
        gamma, poisson = (
            rows.distribution("gamma")(2.5, scale=3),
            rows.distribution("poisson")(4, 1),
        )
        yield "gamma", lambda: call(gamma)
        yield "poisson", lambda: call(poisson, 9)
        yield "no size", lambda: call(gamma, size=())

    def hidden_arguments(self, instance: Any, generator: Any) -> dict[str, Any]:
        held = getattr(instance, "__dict__", {})
        parameters = {"a parameter": [held.get("args"), held.get("kwds")]}
        return super().hidden_arguments(held.get("dist"), generator) | parameters


class ArgcheckRvs(FastFunction):
    entry = "argcheck_rvs"
    draws = False

    def __init__(self, host: "Host") -> None:
        super().__init__(host, infrastructure.rv_generic, "_argcheck_rvs", None)

    def examples(self, is_long: bool) -> Iterator[Example]:
        dist, grid = rows.distribution("norm"), np.arange(6, dtype="f4").reshape(2, 3)
        yield "numbers", lambda: call(dist, 2, np.float32(0.5), 1.5, size=None)
        yield "a size", lambda: call(dist, np.array(2), 1, size=(4, np.int64(1)))
        yield "a list", lambda: call(dist, [1, 2.5], 0, 1, size=None)
        yield "arrays", lambda: call(dist, grid, grid, 1.5, size=(4, 2, 3))

    def fingerprint(self, value: Any) -> object:
        flags = value.flags.num if isinstance(value, np.ndarray) else None
        return super().fingerprint(value), flags


FUNCTIONS = ContinuousRvs, DiscreteRvs, FrozenRvs, ArgcheckRvs
