"""Makes distributions like one that SciPy built, without formatting and compiling again."""

from typing import Any

import numpy as np

from ..._binding.basic_types import FunctionType, MethodType
from ..._binding.layouts import MismatchError
from .function import is_scipys

IMMUTABLE = frozenset({type(None), bool, int, float, str, np.float64, np.int64})
_VECTORIZE = np.vectorize
_blank = object.__new__


def _with_holes(attributes: dict[str, Any], holes: set[str]) -> dict[str, Any]:
    """Return a copy with None in the holes, which `make` fills for each new distribution."""
    shared = {name: None if name in holes else value for name, value in attributes.items()}
    if not IMMUTABLE.issuperset(map(type, shared.values())):
        raise MismatchError("it has an attribute that cannot be shared")
    return shared


class Template:
    """It holds neither the model nor its class, and shares only what cannot be changed."""

    def __init__(self, model: Any, parameters: dict[str, Any]) -> None:
        self._texts: list[tuple[str, tuple[str, str]]] = []
        self._parsers: list[tuple[str, Any, Any]] = []
        self._vectorized: list[tuple[str, dict[str, Any], str | None, bool]] = []
        holes = {"_random_state", "_ctor_param"}
        namespace = model._parse_args.__func__.__globals__
        for name, value in vars(model).items():
            is_bound = type(value) is MethodType and value.__self__ is model
            inner = value.__func__ if is_bound else value
            if type(inner) is _VECTORIZE:
                self._vectorized.append((name, *self._parts_of(inner, model), is_bound))
            elif is_bound and namespace.get(name) is inner:
                self._parsers.append((name, inner.__code__, inner.__defaults__))
            elif name in ("__doc__", "_parse_arg_template", "shapes") and value:
                if any(value is given for given in parameters.values()):
                    continue
                # Each gets a string of its own, or two would pickle to other bytes than SciPy's.
                self._texts.append((name, (value[:1], value[1:])))
            else:
                continue
            holes.add(name)
        self._attributes = _with_holes(vars(model), holes)
        self._ctor_param = _with_holes(model._ctor_param, set())
        self._namespace = _with_holes(namespace, {*holes, "__builtins__"})
        self._namespace["__builtins__"] = namespace["__builtins__"]

    @staticmethod
    def _parts_of(vectorized: Any, model: Any) -> tuple[dict[str, Any], str | None]:
        """Return its attributes, and the name of the method that it wraps, if it wraps one."""
        wrapped = vectorized.pyfunc
        attributes = _with_holes(vars(vectorized), {"pyfunc", "_ufunc", "excluded"})
        if vectorized._ufunc == {} and vectorized.excluded == set():
            if is_scipys(wrapped):
                return attributes | {"pyfunc": wrapped}, None
            name = wrapped.__name__
            if type(wrapped) is MethodType and getattr(model, name, None) == wrapped:
                return attributes, name
        raise MismatchError("it vectorizes an unusual function")

    def make(self, cls: type, random_state: object) -> Any:
        dist: Any = _blank(cls)
        dist.__dict__ = own = self._attributes.copy()
        own["_random_state"] = random_state
        own["_ctor_param"] = self._ctor_param.copy()
        for name, pieces in self._texts:
            own[name] = "".join(pieces)
        namespace = self._namespace.copy()
        for name, code, defaults in self._parsers:
            namespace[name] = parser = FunctionType(code, namespace, None, defaults)
            own[name] = MethodType(parser, dist)
        for name, shared, method, is_bound in self._vectorized:
            vectorized = _blank(_VECTORIZE)
            vectorized.__dict__ = attributes = shared.copy()
            attributes["_ufunc"] = {}
            attributes["excluded"] = set()
            if method:
                attributes["pyfunc"] = getattr(dist, method)
            own[name] = MethodType(vectorized, dist) if is_bound else vectorized
        return dist
