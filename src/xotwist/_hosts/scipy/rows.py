"""The distributions that are drawn directly: by one call of the generator, a scale and a shift."""

from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ..._binding.layouts import MismatchError
from .function import guards_on, guards_on_helpers_of, interned, packed
from .states import GENERATOR_CLASSES


class Domain(NamedTuple):
    """The parameters that are drawn directly. SciPy's own code sees to any others.

    They are all valid, and keep every value other than 0 within 1e-200 and 1e200.
    """

    low: float
    high: float
    is_whole: bool = False


SHAPE = Domain(0.2, 1e15)  # a gamma is at least 2^-53 to the power of 1 / shape
SPREAD = Domain(1e-30, 10.0)  # a normal is within 14
CHANCE = Domain(0.0, 1.0)
SOME_CHANCE = Domain(1e-4, 1.0)  # with which a count of failures fits 32 bits
COUNT = Domain(0.0, 2.0**31 - 1, True)
INTEGER = Domain(-(2.0**31), 2.0**31 - 1, True)

# The generator's method, and its arguments. Each domain stands for the next shape parameter.
TABLE: dict[str, tuple[Any, ...]] = {
    "bernoulli": ("binomial", 1, CHANCE),
    "beta": ("beta", SHAPE, SHAPE),
    "binom": ("binomial", COUNT, CHANCE),
    "chi2": ("chisquare", SHAPE),
    "erlang": ("standard_gamma", Domain(1.0, 1e15, True)),
    "expon": ("standard_exponential",),
    "f": ("f", SHAPE, SHAPE),
    "gamma": ("standard_gamma", SHAPE),
    "geom": ("geometric", SOME_CHANCE),
    "invgauss": ("wald", Domain(1e-15, 1e15), 1.0),
    "laplace": ("laplace", 0, 1),
    "logistic": ("logistic",),
    "lognorm": ("standard_normal",),  # and then exp(s z)
    "nbinom": ("negative_binomial", Domain(0.2, 1e4), SOME_CHANCE),
    "ncx2": ("noncentral_chisquare", SHAPE, Domain(0.2, 1e9)),
    "norm": ("standard_normal",),
    "poisson": ("poisson", Domain(0.0, 1e9)),
    "randint": ("integers", INTEGER, INTEGER),
    "t": ("standard_t", SHAPE),
    "triang": ("triangular", 0, Domain(1e-30, 1.0), 1),
    "uniform": ("uniform", 0.0, 1.0),
    "wald": ("wald", 1.0, 1.0),
}
_SKIPPED = "rvs _rvs _argcheck _argcheck_rvs"


class Row(NamedTuple):
    """As csrc/python/hosts/scipy/direct_draw.h reads it."""

    guards: tuple[Any, ...]
    skipped_methods: tuple[str, ...]
    parser: tuple[object, object]  # the code and the defaults of its _parse_args_rvs
    names: tuple[str, ...]  # of that parser's arguments
    domains: tuple[Domain, ...]
    draws: tuple[object, ...]  # for each of NumPy's classes: the class, a name and that method
    arguments: tuple[object, ...]  # of that method, with an ellipsis for each shape
    then: object  # a ufunc for the product of a draw and the first shape, or None
    seeder: object  # SciPy's check_random_state
    is_discrete: bool
    is_ordered: bool  # whether the first shape must be less than the second


def distribution(name: str) -> Any:
    """Return a distribution from its defining module. A test may have mocked the usual name."""
    return vars(stats._continuous_distns).get(name) or vars(stats._discrete_distns)[name]


def fresh_copy(name: str) -> Any:
    """Return the distribution built anew, without any attributes that a program has set."""
    dist = distribution(name)
    return type(dist)(**dist._ctor_param)


def row_of(name: str) -> Row:
    dist, (method, *arguments) = distribution(name), TABLE[name]
    generic = stats._distn_infrastructure.rv_generic
    is_discrete = isinstance(dist, stats._distn_infrastructure.rv_discrete)
    domains = (SPREAD,) if name == "lognorm" else tuple(filter(_is_domain, arguments))
    parser = dist._parse_args_rvs.__func__
    names = parser.__code__.co_varnames[1 : parser.__code__.co_argcount]
    if names[len(domains) :] != (("loc", "size") if is_discrete else ("loc", "scale", "size")):
        raise MismatchError("it has other parameters")

    guards = guards_on(type(dist), _SKIPPED) + guards_on(generic, "rvs")
    if name == "bernoulli":
        guards += guards_on(type(distribution("binom")), "_rvs")
    guards += guards_on_helpers_of(*(function for _, _, function in guards))
    guards.append((vars(np.random), "RandomState", GENERATOR_CLASSES[1]))

    methods = interned("integers randint" if method == "integers" else f"{method} {method}")
    draws = [
        (cls, each, vars(cls)[each]) for cls, each in zip(GENERATOR_CLASSES, methods, strict=True)
    ]
    return Row(
        packed(guards),
        interned(_SKIPPED),
        (parser.__code__, parser.__defaults__),
        names,
        domains,
        (*draws[0], *draws[1]),
        tuple(... if _is_domain(each) else each for each in arguments),
        vars(np)["_core"].umath.exp if name == "lognorm" else None,
        generic.rvs.__globals__["check_random_state"],
        is_discrete,
        name == "randint",
    )


def _is_domain(argument: object) -> bool:
    return type(argument) is Domain
