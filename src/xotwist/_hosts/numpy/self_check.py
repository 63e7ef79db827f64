"""The self-check of the methods of Generator and RandomState."""

import ctypes
import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._binding import ffi, lib
from ..._binding.methods import FastMethod, family, original
from ..._binding.self_check import Comparison, crafted_block, examples, withdrawals
from .layouts import proven

if TYPE_CHECKING:
    from ..._binding.self_check import Arguments

HOSTS: dict[str, Any] = {"generator": np.random.Generator, "random_state": np.random.RandomState}
METHODS = {name: family(name) for name in HOSTS}

SINGLE_VALUES, FILL = 12, 1500  # the fill is long enough for every table to be built

# NumPy's own samplers, and the methods that give them their close cases.
EXPORTED = ("random_poisson", "random_binomial")
NEED_EXPORTED = {
    "generator": "binomial multinomial negative_binomial noncentral_chisquare noncentral_f poisson",
    "random_state": "multinomial",
}

# NumPy's classes as they are now. A later install() reaches neither side of a comparison.
_PRISTINE = {
    name: type(
        "Pristine", (host,), {method.name: original(host, method.name) for method in METHODS[name]}
    )
    for name, host in HOSTS.items()
}


@functools.cache
def _meet_numpy() -> str | None:
    """Tell the C code about this NumPy's build. Return what is missing, if anything."""
    generator = _PRISTINE["generator"]
    standard = generator(np.random.PCG64(1)).random(64)
    plain = np.array_equal(
        generator(np.random.PCG64(1)).uniform(0.3, 1.0, 64), 0.3 + (1.0 - 0.3) * standard
    )
    lib.xt_numpy.fuses = not plain
    try:
        library = ctypes.CDLL(np.random._generator.__file__)
        for name in EXPORTED:
            address = ctypes.cast(library[name], ctypes.c_void_p).value
            setattr(lib.xt_numpy, name, ffi.cast("void *", address))
    except (OSError, AttributeError) as error:
        return f"this NumPy does not export its samplers: {error}"
    return None


class _NumpyComparison(Comparison):
    def __init__(self, family_name: str) -> None:
        self.ours, self.hosts = (_PRISTINE[family_name](self._twister()) for _ in range(2))
        self.start = {"bit_generator": "MT19937", "state": {"key": crafted_block(), "pos": 0}}

    @staticmethod
    def _twister() -> Any:
        if "MT19937" in proven():
            return np.random.RandomState(0)._bit_generator
        from ..._engines.mt19937 import MT19937

        return MT19937(0)

    def restart(self) -> None:
        for generator in (self.ours, self.hosts):
            if isinstance(generator, np.random.RandomState):
                generator.set_state(self.start)
            else:
                generator.bit_generator.state = self.start

    def state(self, generator: Any) -> object:
        """The spare and a whole block of what comes next. NumPy's `state` is far slower to read."""
        is_legacy = isinstance(generator, np.random.RandomState)
        spare = generator.standard_normal() if is_legacy else None
        return spare, generator._bit_generator.random_raw(624).tobytes()

    def fingerprint(self, value: Any) -> object:
        if isinstance(value, tuple):
            return [self.fingerprint(item) for item in value]
        if isinstance(value, np.ndarray):
            return value.dtype.char, value.shape, value.strides, value.tobytes()
        return type(value), repr(value)


def _with(call: "Arguments", **more: Any) -> "Arguments":
    return lambda: (call()[0], more)


def _runs(method: FastMethod) -> Iterator[tuple[str, list["Arguments"]]]:
    """A distribution's examples are parameters, which are tried in each kind of call."""
    given = examples(method, {"np": np})
    if method.dtype is None:
        yield from ((text, [call] * 3) for text, call in given)
        return
    options: list[dict[str, str]] = [{}]
    options += [{"dtype": "f4"}] * ("dtype" in method.signature)
    options += [option | {"method": "inv"} for option in options] * ("method" in method.signature)
    columns = tuple(
        np.tile(column, 40) for column in zip(*(call()[0] for _, call in given), strict=True)
    )
    for option in options:
        for text, call in given:
            yield text, [_with(call, **option)] * SINGLE_VALUES + [_with(call, size=FILL, **option)]
        if columns:
            yield "arrays", [_with(lambda: (columns, {}), **option)]


@functools.cache
def check(method: FastMethod) -> int | None:
    host = HOSTS[method.family]
    title, missing = f"numpy.random.{host.__name__}.{method.name}", _meet_numpy()
    if host.__name__ not in proven():
        return None
    if missing and method.name in NEED_EXPORTED[method.family].split():
        withdrawals[title] = missing
        return None
    with np.errstate(all="ignore"):
        comparison = _NumpyComparison(method.family)
        return comparison.verdict(title, method, original(host, method.name), _runs(method))
