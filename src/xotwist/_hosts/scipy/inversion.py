"""Draws by the inverse of a distribution function: truncnorm, and rv_discrete(values=...)."""

import functools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special
from scipy.stats import _continuous_distns as continuous
from scipy.stats import _distn_infrastructure as infrastructure

from .function import Example, FastFunction, call, guards_on, guards_on_module
from .states import is_plain_generator

if TYPE_CHECKING:
    from ..._accelerate.hosts import Host

FARTHEST_BOUND = 1e15  # for a finite bound; integers are exact up to here
FEWEST_SEARCHED = 16  # For fewer values, the pass over all outcomes costs more than it saves.

_TRUNCNORM = continuous.truncnorm_gen
_HALF_TURN = math.pi * 1j
# From SciPy 1.15, logsumexp leaves the largest term out of the sum, and takes log1p of the rest.
_USES_LOG1P = hasattr(special._logsumexp, "_logsumexp")


def _log_of_one_plus_exp(exponent: Any) -> Any:
    return np.log1p(np.exp(exponent)) if _USES_LOG1P else np.log(np.exp(exponent) + 1)


def _log_tail_mass(log_below_low: Any, log_below_high: Any) -> Any:
    """SciPy negates a term by adding pi i to its logarithm, and the last bits depend on that."""
    return _log_of_one_plus_exp(log_below_low - log_below_high + _HALF_TURN).real + log_below_high


def _log_central_mass(low: Any, high: Any) -> Any:
    return special.log1p(-special.ndtr(low) - special.ndtr(-high))


# An interval that starts at 0 or above is mirrored. The next two return the logarithms of the
# normal's mass below the interval and within it, or None if rounding leaves it no mass.


def _logs_of_interval(a: float, b: float) -> tuple[Any, Any] | None:
    low, high = (a, b) if a < 0 else (-b, -a)
    if not a < b or FARTHEST_BOUND < abs(a) < math.inf or FARTHEST_BOUND < abs(b) < math.inf:
        return None
    below = float(special.log_ndtr(low))
    if a <= 0 < b:
        within = _log_central_mass(low, high)
        return (below, within) if within > -math.inf else None
    up_to_high = float(special.log_ndtr(high))
    return (below, _log_tail_mass(below, up_to_high)) if below < up_to_high else None


def _logs_of_intervals(a: Any, b: Any) -> tuple[Any, Any] | None:
    is_kept = a < 0
    low, high = np.where(is_kept, a, -b), np.where(is_kept, b, -a)
    distances = np.abs((low, high))
    if not (low < high).all() or ((distances > FARTHEST_BOUND) & (distances < math.inf)).any():
        return None
    below, within = special.log_ndtr(low), np.empty(a.shape)
    is_central = (a <= 0) & (b > 0)
    if is_central.any():
        within[is_central] = _log_central_mass(low[is_central], high[is_central])
    if (is_tail := ~is_central).any():
        up_to_low, up_to_high = below[is_tail], special.log_ndtr(high[is_tail])
        if not (up_to_low < up_to_high).all():
            return None
        within[is_tail] = _log_tail_mass(up_to_low, up_to_high)
    return (below, within) if within.min() > -math.inf else None


def _is_bound_for(size: tuple[int, ...], bound: Any) -> bool:
    """Whether it is a float64 or an int64, or an array of those that broadcasts to the size."""
    if type(bound) is np.ndarray:
        lengths = zip(reversed(bound.shape), reversed(size), strict=False)
        if bound.ndim and (bound.ndim > len(size) or any(n not in (1, m) for n, m in lengths)):
            return False
    elif type(bound) not in (np.float64, np.int64):
        return False
    return bound.size > 0 and bound.dtype.char in "dlq"


def _truncated_normals(self: Any, /, *args: Any, size: Any = None, random_state: Any = None) -> Any:
    if type(self) is not _TRUNCNORM or type(size) is not tuple or len(args) != 2:
        return NotImplemented
    a, b = args
    if not (_is_bound_for(size, a) and _is_bound_for(size, b) and a.shape == b.shape):
        return NotImplemented
    # SciPy's terms underflow in places where ours do not.
    if not is_plain_generator(random_state) or np.geterr()["under"] != "ignore":
        return NotImplemented
    if a.ndim:
        a, b = a.astype(float, order="C"), b.astype(float, order="C")
        logs = _logs_of_intervals(a, b)
    else:
        a, b = float(a), float(b)
        logs = _logs_of_interval(a, b)
    if logs is None:
        return NotImplemented

    values = random_state.uniform(size=size)
    uniforms = values if size else float(values)
    if not (values.all() if size else uniforms):
        return self._ppf(values, *args)  # which warns of the logarithm of 0
    below, within = logs
    sign: Any
    if type(a) is not float:
        sign = np.where(a < 0, 1.0, -1.0)
        part = np.where(a < 0, np.log(uniforms), np.log1p(-uniforms)) + within
    elif a < 0:
        sign, part = 1.0, np.log(uniforms) + within
    else:
        sign, part = -1.0, np.log1p(-uniforms) + within
    larger = np.maximum(below, part) if size else max(below, part)
    total = _log_of_one_plus_exp(-abs(below - part)) + larger
    values[...] = special.ndtri_exp(total) * sign
    return values


class TruncnormDraws(FastFunction):
    """truncnorm has no _rvs of its own, so the other distributions without one come by here too."""

    def __init__(self, host: "Host") -> None:
        guards = [
            *guards_on(_TRUNCNORM, "_ppf"),
            *guards_on_module(continuous, "_log_gauss_mass _log_sum _log_diff"),
            *guards_on_module(continuous, "_norm_cdf _norm_logcdf"),
            *guards_on_module(special, "logsumexp log_ndtr ndtr ndtri_exp log1p"),
        ]
        cls = infrastructure.rv_generic
        super().__init__(host, cls, "_rvs", _truncated_normals, guards, "_ppf")

    def name_of(self, owner: type) -> str:
        return "rv_continuous"

    def examples(self, is_long: bool) -> Iterator[Example]:
        dist = object.__new__(_TRUNCNORM)
        starts = np.linspace(-6, 6, 2001 if is_long else 49)
        widths = np.resize([0.01, 1.3, math.inf, 0.4, 5], len(starts))
        bounds = [(starts, starts + widths, starts.shape), (0.5, 0.75, ())]
        if is_long:
            bounds += [(-1, 2, (9, 9)), (-math.inf, -30.0, (99,)), (0, 1e-9, ())]
        for a, b, size in bounds:
            arguments = functools.partial(call, dist, np.array(a), np.array(b), size=size)
            yield f"truncnorm, size={size}", arguments


def _listed_outcomes(self: Any, size: Any = None, random_state: Any = None) -> Any:
    """The first outcome whose cumulative chance reaches a uniform value, or else the very first."""
    if type(self) is not infrastructure.rv_sample or not is_plain_generator(random_state):
        return NotImplemented
    outcomes, chances = self.__dict__.get("xk"), self.__dict__.get("qvals")
    if type(size) is not tuple or not type(outcomes) is type(chances) is np.ndarray:
        return NotImplemented
    if chances.dtype.char != "d" or not outcomes.shape == chances.shape == (chances.size or 1,):
        return NotImplemented
    uniforms = random_state.uniform(size=size)
    if not size:
        return outcomes[(chances >= uniforms).argmax()]
    if uniforms.size < FEWEST_SEARCHED:
        return outcomes[(chances >= uniforms[..., None]).argmax(-1)]
    # A program may have changed the chances, so search their running maximum, which is sorted.
    places = np.fmax.accumulate(np.fmax(chances, -1.0)).searchsorted(uniforms)
    places[places == len(chances)] = 0
    return outcomes[places]


class ListedOutcomeDraws(FastFunction):
    def __init__(self, host: "Host") -> None:
        cls = infrastructure.rv_sample
        super().__init__(host, cls, "_rvs", _listed_outcomes, guards_on(cls, "_ppf"), "_ppf")

    def examples(self, is_long: bool) -> Iterator[Example]:
        dist = object.__new__(infrastructure.rv_sample)
        vars(dist).update(xk=np.arange(3, 8), qvals=np.array([0, 0.3, 0.3, 0.2, 0.8]))
        for size in (), (5,), (50, 40 if is_long else 2):
            yield f"size={size}", functools.partial(call, dist, size=size)


FUNCTIONS = TruncnormDraws, ListedOutcomeDraws
