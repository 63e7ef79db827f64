"""rvs of the univariate distributions: the direct draws, and the lean front end for the rest."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.stats import _distn_infrastructure as infrastructure

from ..._accelerate.code_patch import private_copy
from ..._binding import native
from . import rows
from .function import Example, FastFunction, Guard, call, guards_on
from .row_checks import CHECKED_ROWS, ROW_CHECKS
from .states import GENERATOR_CLASSES

if TYPE_CHECKING:
    from ..._accelerate.hosts import Host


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


def _guards_for_examples(names: str) -> list[Guard]:
    classes = (type(rows.distribution(name)) for name in names.split())
    return [each for cls in classes for each in guards_on(cls, "_argcheck _argcheck_rvs _rvs _ppf")]


class ContinuousRvs(FastFunction):
    """The rvs of every distribution ends up here."""

    entry = "rvs"

    def __init__(self, host: "Host") -> None:
        ((cls, _, function),) = guards_on(infrastructure.rv_generic, "rvs")
        lean, guards = _lean_copy(function)
        super().__init__(host, cls, "rvs", (CHECKED_ROWS, ROW_CHECKS, lean), guards)
        self.guards += _guards_for_examples("halfnorm pareto")

    def name_of(self, owner: type) -> str:
        return "rv_continuous"

    def examples(self, is_long: bool) -> Iterator[Example]:
        halfnorm, pareto = map(rows.fresh_copy, ("halfnorm", "pareto"))
        yield "halfnorm", lambda: call(halfnorm)
        yield "pareto", lambda: call(pareto, [2, 3.5], 1, size=(3, 2))
        yield "a scale of 0", lambda: call(pareto, 2, scale=0)
        yield "an invalid shape", lambda: call(pareto, [2, -1])
        yield "an invalid scale", lambda: call(halfnorm, scale=-1)


class DiscreteRvs(FastFunction):
    entry = "discrete_rvs"

    def __init__(self, host: "Host") -> None:
        ((cls, _, function),) = guards_on(infrastructure.rv_discrete, "rvs")
        super().__init__(host, cls, "rvs", (CHECKED_ROWS, ROW_CHECKS, private_copy(function)))
        self.guards += _guards_for_examples("zipf") + guards_on(infrastructure.rv_generic, "rvs")

    def examples(self, is_long: bool) -> Iterator[Example]:
        zipf = rows.fresh_copy("zipf")
        yield "zipf", lambda: call(zipf, 2.5)


class FrozenRvs(FastFunction):
    entry = "frozen_rvs"

    def __init__(self, host: "Host") -> None:
        ((cls, _, function),) = guards_on(infrastructure.rv_frozen, "rvs")
        super().__init__(host, cls, "rvs", (CHECKED_ROWS, ROW_CHECKS, private_copy(function)))
        self.guards += _guards_for_examples("halfnorm") + guards_on(cls, "__init__")

    def examples(self, is_long: bool) -> Iterator[Example]:
        frozen = infrastructure.rv_frozen(rows.distribution("halfnorm"), 2.5, scale=3)
        yield "halfnorm", lambda: call(frozen)
        yield "a size", lambda: call(frozen, 9)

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
