"""rvs of the multivariate distributions, frozen or not. multivariate_draws.py has the formulas."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import scipy.linalg
from numpy import geterr, ndarray
from scipy._lib._util import check_random_state
from scipy.stats import _covariance, _multivariate

from ..._binding.layouts import MismatchError
from ..._binding.methods import FastMethod
from . import multivariate_draws as draws
from .function import (
    Example,
    FastFunction,
    Guard,
    call,
    guards_on,
    guards_on_helpers_of,
    guards_on_module,
)
from .states import GENERATOR_CLASSES, NUMPY, is_plain_generator

if TYPE_CHECKING:
    from ..._accelerate.hosts import Host

MOST_DRAWS = 2**20  # beyond which SciPy's checks cost nothing to speak of
MOST_AXES = 8
USUAL_ATTRIBUTES = frozenset(("_random_state", "__doc__"))

_GLOBALS = vars(_multivariate)
_Generator, _RandomState = GENERATOR_CLASSES
_ERROR_SETTINGS: Any = getattr(np._core.umath, "_extobj_contextvar", None)  # type: ignore[attr-defined]


@functools.lru_cache(maxsize=8)
def _ignores_underflow(settings: object) -> bool:
    """geterr is slow. NumPy makes a new `settings` at each change, so it serves as the key."""
    return geterr()["under"] == "ignore"


def _is_plain_size(size: Any) -> bool:
    lengths = size if type(size) is tuple else (size,)
    count = 1
    for length in lengths:
        if type(length) not in draws.WHOLE_TYPES or length <= 0:
            return False
        count *= int(length)
    return 0 < len(lengths) <= MOST_AXES and count <= MOST_DRAWS


def _generator_for(dist: Any, cls: type, size: Any, given: Any) -> Any:
    """Return what the call draws from, or None if anything but its parameters is unusual."""
    if not (
        type(dist) is cls
        and USUAL_ATTRIBUTES.issuperset(own := dist.__dict__)
        and (size is None or (type(size) is int and 0 < size <= MOST_DRAWS) or _is_plain_size(size))
        and _ignores_underflow(_ERROR_SETTINGS.get())
    ):
        return None
    rng = own.get("_random_state") if given is None else given
    if type(rng) is _Generator or type(rng) is _RandomState:
        return rng
    if given is np.random or (type(given) in draws.WHOLE_TYPES and 0 <= given < 2**32):
        rng = check_random_state(given)
    return rng if is_plain_generator(rng) else None


def _covariance_of(dimensions: int) -> Any:
    places = np.arange(dimensions)
    return 1.7 / (1 + abs(places - places[:, None])) + np.diag(places / 3)


class _Rvs(FastFunction):
    """A subclass stands for one distribution, and has the payloads of both its classes."""

    family: ClassVar[str]
    skipped: ClassVar[str]  # the methods of the unfrozen class that we do not call
    rvs: Any
    is_frozen: ClassVar[bool] = False
    uses_normal: ClassVar[bool] = False  # whether it relies on our form of NumPy's

    def __init__(self, host: "Host") -> None:
        if _ERROR_SETTINGS is None:
            raise MismatchError("this NumPy keeps its error settings elsewhere")
        self.general, self.frozen = (_GLOBALS[f"{self.family}_{end}"] for end in ("gen", "frozen"))
        guards = guards_on(self.general, f"rvs _get_random_state {self.skipped}")
        guards += guards_on_helpers_of(*(function for _, _, function in guards))
        guards += [(vars(np.random), "RandomState", _RandomState), *self.more_guards()]
        if self.is_frozen:
            super().__init__(host, self.frozen, "rvs", self.frozen_rvs, guards)
        else:
            super().__init__(host, self.general, "rvs", self.rvs, guards, "_process_parameters")

    def more_guards(self) -> list[Guard]:
        return []

    def frozen_rvs(self, frozen: Any, /, size: Any = 1, random_state: Any = None) -> Any:
        if type(frozen) is not self.frozen:
            return NotImplemented
        dist = frozen.__dict__.get("_dist")
        rng = _generator_for(dist, self.general, size, random_state)
        return NotImplemented if rng is None else self.draw_frozen(rng, size, frozen)

    def draw_frozen(self, rng: Any, size: Any, frozen: Any) -> Any:
        raise NotImplementedError

    def parameters(self, dimensions: int) -> tuple[Any, ...]:
        """Return valid ones, for the self-check."""
        raise NotImplementedError

    def examples(self, is_long: bool) -> Iterator[Example]:
        cases: list[tuple[int, dict[str, Any]]] = [(3, {}), (4, {"size": (2, 3)})]
        if is_long:
            cases += [(n, {"size": size}) for n in (2, 5, 9, 17, 32) for size in (1, 7, (3, 1))]
        dist = self.general()
        for dimensions, options in cases:
            parameters = self.parameters(dimensions)
            args = [self.frozen(*parameters)] if self.is_frozen else [dist, *parameters]
            yield f"{dimensions} dimensions, {options}", functools.partial(call, *args, **options)

    def variant_of(self, method: FastMethod) -> int | None:
        for host_class in (NUMPY.generator, NUMPY.random_state) if self.uses_normal else ():
            verdict = host_class.check("multivariate_normal")
            if verdict is None:
                raise MismatchError("it builds on NumPy's multivariate_normal")
            if type(verdict) is not int:
                raise RuntimeError("NumPy's multivariate_normal could not be checked")
        return super().variant_of(method)

    def name_of(self, owner: type) -> str:
        return f"frozen {self.family}" if self.is_frozen else self.family


class NormalRvs(_Rvs):
    """SciPy finds the eigenvalues only to check the covariance. We check it by NumPy's factor."""

    family, uses_normal = "multivariate_normal", True
    skipped = "_process_parameters _process_parameters_psd _process_parameters_Covariance"

    def more_guards(self) -> list[Guard]:
        return [
            *guards_on_module(scipy.linalg, "eigh"),
            (_GLOBALS, "_PSD", _GLOBALS["_PSD"]),
            *guards_on(_GLOBALS["_PSD"], "__init__"),
            (_covariance.CovViaPSD, "covariance", _covariance.CovViaPSD.covariance),
        ]

    def rvs(
        self, dist: Any, /, mean: Any = None, cov: Any = 1, size: Any = 1, random_state: Any = None
    ) -> Any:
        rng = _generator_for(dist, self.general, size, random_state)
        return NotImplemented if rng is None else draws.normal(rng, size, mean, cov)

    def draw_frozen(self, rng: Any, size: Any, frozen: Any) -> Any:
        mean, held = frozen.__dict__.get("mean"), frozen.__dict__.get("cov_object")
        if type(held) is not _covariance.CovViaPSD:
            return NotImplemented
        cov = held.__dict__.get("_covariance")
        if type(mean) is type(cov) is ndarray and cov.shape == mean.shape * 2 == held.shape:
            return draws.normal(rng, size, mean, cov)
        return NotImplemented

    def parameters(self, dimensions: int) -> tuple[Any, ...]:
        return np.arange(dimensions) / 3 - 1, _covariance_of(dimensions)


class StudentRvs(_Rvs):
    family, skipped, uses_normal = "multivariate_t", "_process_parameters", True

    def rvs(
        self,
        dist: Any,
        /,
        loc: Any = None,
        shape: Any = 1,
        df: Any = 1,
        size: Any = 1,
        random_state: Any = None,
    ) -> Any:
        rng = _generator_for(dist, self.general, size, random_state)
        return NotImplemented if rng is None else draws.student(rng, size, loc, shape, df)

    def draw_frozen(self, rng: Any, size: Any, frozen: Any) -> Any:
        held = frozen.__dict__
        if "loc" not in held:
            return NotImplemented
        return draws.student(rng, size, held["loc"], held.get("shape"), held.get("df"))

    def parameters(self, dimensions: int) -> tuple[Any, ...]:
        return np.arange(dimensions) / 3 - 1, _covariance_of(dimensions), 4.7


class DirichletRvs(_Rvs):
    family, skipped = "dirichlet", ""

    def rvs(self, dist: Any, /, alpha: Any, size: Any = 1, random_state: Any = None) -> Any:
        rng = _generator_for(dist, self.general, size, random_state)
        return NotImplemented if rng is None else draws.dirichlet(rng, size, alpha)

    def draw_frozen(self, rng: Any, size: Any, frozen: Any) -> Any:
        return draws.dirichlet(rng, size, frozen.__dict__.get("alpha"))

    def parameters(self, dimensions: int) -> tuple[Any, ...]:
        return (np.arange(dimensions) + 0.3,)


class MultinomialRvs(_Rvs):
    """A frozen one checks nothing, so SciPy's own rvs is as quick as ours could be."""

    family, skipped = "multinomial", "_process_parameters"

    def rvs(self, dist: Any, /, n: Any, p: Any, size: Any = None, random_state: Any = None) -> Any:
        rng = _generator_for(dist, self.general, size, random_state)
        return NotImplemented if rng is None else draws.multinomial(rng, size, n, p)

    def parameters(self, dimensions: int) -> tuple[Any, ...]:
        return 70, [*(0.5 / (dimensions - 1),) * (dimensions - 1), 0.5]


class WishartRvs(_Rvs):
    family, skipped = "wishart", "_process_size _process_parameters _rvs _standard_rvs"
    from_root = staticmethod(draws.wishart)

    def more_guards(self) -> list[Guard]:
        return guards_on_module(scipy.linalg, "cholesky")

    def rvs(
        self, dist: Any, /, df: Any, scale: Any, size: Any = 1, random_state: Any = None
    ) -> Any:
        rng = _generator_for(dist, self.general, size, random_state)
        if rng is None:
            return NotImplemented
        return draws.from_scale(rng, size, df, scale, self.from_root)

    def draw_frozen(self, rng: Any, size: Any, frozen: Any) -> Any:
        held = frozen.__dict__
        if not draws.is_plain_root(held.get("C"), held.get("dim")):
            return NotImplemented
        return self.from_root(rng, size, held.get("df"), held["C"])

    def parameters(self, dimensions: int) -> tuple[Any, ...]:
        return dimensions + 0.7, _covariance_of(dimensions)


class InverseWishartRvs(WishartRvs):
    family, skipped = "invwishart", "_process_size _process_parameters _rvs _inv_standard_rvs"
    from_root = staticmethod(draws.inverse_wishart)


def _frozen(rvs: type[_Rvs]) -> Any:
    return type(f"Frozen{rvs.__name__}", (rvs,), {"is_frozen": True})


_ALSO_FROZEN = NormalRvs, StudentRvs, DirichletRvs, WishartRvs, InverseWishartRvs
FUNCTIONS = (MultinomialRvs, *_ALSO_FROZEN, *map(_frozen, _ALSO_FROZEN))
