"""Freezing a distribution. SciPy builds a whole new one each time, and we fill in a template."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.stats import _distn_infrastructure as infrastructure

from ..._accelerate.state import State
from ..._binding import native
from ..._binding.basic_types import FunctionType, MethodType
from ..._binding.layouts import MismatchError
from ..._binding.methods import FastMethod
from ..._signals import reraise_if_from_handler
from .function import Example, FastFunction, call, is_scipys
from .templates import IMMUTABLE, Template

if TYPE_CHECKING:
    from ..._accelerate.hosts import Host

MOST_REMEMBERED = 256

_CONTINUOUS, _DISCRETE = infrastructure.rv_continuous, infrastructure.rv_discrete
_GENERIC = infrastructure.rv_generic
_FROZEN = (
    infrastructure.rv_continuous_frozen,
    infrastructure.rv_discrete_frozen,
    infrastructure.rv_frozen,
)
# What runs, or would run if a class had it, while a distribution is frozen.
_BUILDERS = frozenset(
    """__new__ __init__ __del__ __class__ __getattr__ __getattribute__ __setattr__
    _updated_ctor_param _construct_argparser _attach_methods _attach_argparser_methods
    _construct_docstrings _construct_doc _construct_default_doc _get_support""".split()  # noqa: SIM905
)
_SCIPYS_BUILDERS = [
    getattr(cls, name)
    for cls in (_GENERIC, _CONTINUOUS, _DISCRETE)
    for name in _BUILDERS & vars(cls).keys()
]
_NAMES_USED = _BUILDERS.union(
    *(function.__code__.co_names for function in _SCIPYS_BUILDERS if is_scipys(function))
)
_USUAL_SUPPORT = _GENERIC._get_support

# The keys hold a class's version tag, so they keep no class alive, and any change to it is seen.
_verdicts: dict[int, bool] = {}
_templates: dict[tuple[object, ...], tuple[dict[str, Any], Template | None]] = {}


def _remember(cache: dict[Any, Any], key: object, value: Any) -> Any:
    if len(cache) >= MOST_REMEMBERED:
        cache.clear()
    cache[key] = value
    return value


def _is_built_by_scipy_alone(cls: type) -> bool:
    """A subclass may have its own _pdf, _rvs and the like, which SciPy only looks at."""
    if type(cls) is not type or not issubclass(cls, _CONTINUOUS | _DISCRETE):
        return False
    for base in cls.__mro__[:-1]:
        for name in _NAMES_USED.intersection(vars(base)):
            value = vars(base)[name]
            if name in _BUILDERS:
                if not is_scipys(value.__func__ if type(value) is staticmethod else value):
                    return False
            elif type(value) is not FunctionType and type(value) not in IMMUTABLE:
                return False
    return True


def _template_of(model: Any, parameters: dict[str, Any]) -> Template | None:
    try:
        return Template(model, parameters)
    except MismatchError:
        return None


def _one_like(dist: Any, version: int) -> Any:
    """Return a new distribution from the same arguments, or None if they are unusual."""
    own = dist.__dict__
    if "_updated_ctor_param" in own or type(own.get("_ctor_param")) is not dict:
        return None
    parameters = dist._updated_ctor_param()
    # By address, since 0, 0.0 and -0.0 are equal. Each entry keeps those objects alive.
    key = (version, *parameters, *map(id, parameters.values()))
    known = _templates.get(key)
    if known and known[1]:
        return known[1].make(type(dist), np.random.mtrand._rand)
    if not IMMUTABLE.issuperset(map(type, parameters.values())) or parameters["seed"] is not None:
        return None
    new = type(dist)(**parameters)
    # The template is made at the second freezing, so that a single one does not pay for it.
    _remember(_templates, key, (parameters, _template_of(new, parameters) if known else None))
    return new


def _is_plain_data(value: Any) -> bool:
    cls = type(value)
    if cls in (list, tuple):
        return IMMUTABLE.issuperset(map(type, value))
    return cls in IMMUTABLE or (cls is np.ndarray and value.dtype.kind in "iuf")


def _freeze(self: Any, dist: Any = None, /, *args: Any, **kwds: Any) -> Any:
    cls, version = type(dist), native.version_of_class_of(dist)
    is_safe = _verdicts.get(version)
    if is_safe is None and version:
        is_safe = _remember(_verdicts, version, _is_built_by_scipy_alone(cls))
    if not is_safe or type(self) not in _FROZEN or "dist" in kwds:
        return NotImplemented
    try:
        if (new := _one_like(dist, version)) is None:
            return NotImplemented
        shapes = new._parse_args(*args, **kwds)[0]
        if cls._get_support is _USUAL_SUPPORT:
            low, high = new._get_support()
        elif all(map(_is_plain_data, shapes)):
            with np.errstate(all="raise"):
                low, high = new._get_support(*shapes)
        else:
            return NotImplemented
    except Exception as error:  # Nothing has changed, so SciPy can raise or warn for itself.
        reraise_if_from_handler(error)
        return NotImplemented
    self.args = args
    self.kwds = kwds
    self.dist = new
    self.a = low
    self.b = high
    return None


class _Contents(State):
    """What a frozen distribution holds. It is compared as a generator's state is after a draw."""

    def twin(self, cls: Any, old: Any = None) -> Any:
        return object.__new__(cls)

    def __str__(self) -> str:
        return str(State(repr(self.words).encode()))


class Freezing(FastFunction):
    draws = False

    def __init__(self, host: "Host") -> None:
        guards = [
            (function.__globals__, name, function.__globals__[name])
            for function in _SCIPYS_BUILDERS
            for name in function.__code__.co_names
            if name in function.__globals__ and not name.startswith("__")
        ]
        guards.append((np.vectorize, "__init__", np.vectorize.__init__))
        super().__init__(host, infrastructure.rv_frozen, "__init__", _freeze, guards)

    def examples(self, is_long: bool) -> Iterator[Example]:
        # Not SciPy's own instances, which a program may have changed.
        calls = {
            "continuous": call(_CONTINUOUS(a=0.0, name="gamma", shapes="a"), 2.5, scale=3),
            "discrete": call(_DISCRETE(b=9, shapes="n, p"), 5, p=0.5),
        }
        if is_long:
            calls["no shapes"] = call(_CONTINUOUS(momtype=0, longname="A long"))
        for label, (args, kwargs) in calls.items():
            for _ in range(2):  # The third time uses the template.
                _one_like(args[0], native.version_of_class_of(args[0]))
            yield label, functools.partial(call, *args, **kwargs)

    def start_at(self, method: FastMethod, block: int) -> State:
        return _Contents(None)

    def call_example(self, function: Any, generator: Any, args: Any, kwargs: Any) -> Any:
        return function(generator, *args, **kwargs)

    def generator_of(self, instance: Any, args: Any, kwargs: Any) -> Any:
        return instance

    def hidden_arguments(self, instance: Any, generator: Any) -> dict[str, Any]:
        return {}

    def on_twin(self, method: FastMethod, instance: Any, twin: Any, args: Any, kwargs: Any) -> Any:
        return twin, args, kwargs

    def state_of(self, generator: Any) -> State | None:
        if type(generator) not in _FROZEN:
            return None
        held = vars(generator)
        names = [name for name in held if name in ("args", "kwds", "dist", "a", "b")]
        dist = held.get("dist")
        return _Contents([(name, self._described(held[name], dist)) for name in names])

    def _described(self, value: Any, dist: Any) -> object:
        """Return what is equal for the same part of two distributions that were built alike."""
        cls = type(value)
        if cls is MethodType:
            parts = [value.__self__ is dist, value.__func__]
        elif cls is FunctionType:
            code = value.__code__
            return value.__qualname__, code, value.__defaults__, [*value.__globals__]
        elif cls is np.vectorize or (value is dist and isinstance(dist, _GENERIC)):
            parts = [vars(value)]
        elif cls in (dict, list, tuple, set):
            parts = [*(value.items() if cls is dict else value)]
        elif cls is np.ndarray:  # --verify repeats the call on a copy, which has other strides
            return value.dtype, value.shape, value.tobytes()
        else:
            return cls, repr(value) if cls in IMMUTABLE else value is np.random.mtrand._rand
        return cls, [self._described(part, dist) for part in parts]


FUNCTIONS = (Freezing,)
