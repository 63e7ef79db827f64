"""The descriptor of numpy.random: its two classes and their self-check."""

import ctypes
import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from numpy import ndarray

from ..._binding import ffi, lib, native
from ..._binding.host import Host, HostClass
from ..._binding.methods import FastMethod
from ..._binding.self_check import Comparison, MismatchError, crafted_block, examples
from . import linear_algebra, own, shortcuts
from .layouts import proven

if TYPE_CHECKING:
    from ..._binding.self_check import Arguments, Run

SINGLE_VALUES, FILL = 12, 1500  # the fill is long enough for every table to be built

# NumPy's own samplers, and the methods that give them their close cases.
EXPORTED = ("random_poisson", "random_binomial")
NEED_EXPORTED = {
    "generator": "binomial multinomial negative_binomial noncentral_chisquare noncentral_f poisson",
    "random_state": "multinomial",
}


@functools.cache
def _meet_numpy() -> str | None:
    """Tell the C code about this NumPy's build. Return what is missing, if anything."""
    standard = own.Generator(own.PCG64(1)).random(64).tolist()
    scaled = own.Generator(own.PCG64(1)).uniform(0.3, 1.0, 64).tolist()
    lib.xt_numpy.fuses = scaled != [0.3 + (1.0 - 0.3) * u for u in standard]
    library = ctypes.CDLL(own.SAMPLERS_FILE)
    for name in EXPORTED:
        if not hasattr(library, name):
            return f"this NumPy does not export {name}"
        address = ctypes.cast(library[name], ctypes.c_void_p).value
        setattr(lib.xt_numpy, name, ffi.cast("void *", address))
    return None


def _with(call: "Arguments", **more: Any) -> "Arguments":
    return lambda: (call()[0], more)


class _NumpyComparison(Comparison):
    """NumPy's classes cannot be changed, so they have only their own functions."""

    def __init__(self, host: HostClass) -> None:
        super().__init__(host)
        self._start = {"bit_generator": "MT19937", "state": {"key": crafted_block(), "pos": 0}}

    def is_possible(self, method: FastMethod) -> bool:
        missing = _meet_numpy()
        if missing and method.name in NEED_EXPORTED[method.family].split():
            raise MismatchError(missing)
        if method.name == "multivariate_normal":
            linear_algebra.introduce()
        return self.host.cls.__name__ in proven()

    def variant_of(self, method: FastMethod) -> int | None:
        with own.errstate(all="ignore"):
            return super().variant_of(method)

    def new_generator(self) -> Any:
        if "MT19937" in proven():
            return self.host.cls(own.RandomState(0)._bit_generator)
        from ..._engines.mt19937 import MT19937

        return self.host.cls(MT19937(0))

    def restart(self, generator: Any) -> None:
        if isinstance(generator, own.RandomState):
            generator.set_state(self._start)
        else:
            generator.bit_generator.state = self._start

    def state(self, generator: Any) -> object:
        """The spare and a whole block of what comes next. NumPy's `state` is far slower to read."""
        spare = generator.standard_normal() if isinstance(generator, own.RandomState) else None
        return spare, generator._bit_generator.random_raw(624).tobytes()

    def fingerprint(self, value: Any) -> object:
        if isinstance(value, tuple):
            return [self.fingerprint(item) for item in value]
        if isinstance(value, ndarray):
            return value.dtype.char, value.shape, value.strides, value.tobytes()
        return type(value), repr(value)

    def runs(self, method: FastMethod) -> Iterator["Run"]:
        """A distribution's examples are parameters, which are tried in each kind of call."""
        given = examples(method, arange=own.arange)
        if method.dtype is None:
            yield from ((text, [call] * 3) for text, call in given)
            return
        options: list[dict[str, str]] = [{}]
        options += [{"dtype": "f4"}] * ("dtype" in method.defaults)
        options += [each | {"method": "inv"} for each in options] * ("method" in method.defaults)
        rows = [call()[0] for _, call in given]
        columns = tuple(own.array(column * 40) for column in zip(*rows, strict=True))
        for option in options:
            for text, call in given:
                singles = [_with(call, **option)] * SINGLE_VALUES
                yield text, [*singles, _with(call, size=FILL, **option)]
            if columns:
                yield "arrays", [_with(lambda: (columns, {}), **option)]


class _NumpyHost(Host):
    def patch(self) -> None:
        super().patch()
        shortcuts.switch_on()

    def unpatch(self) -> None:
        super().unpatch()
        native.install_shortcuts(False)

    def check_every_method(self) -> None:
        super().check_every_method()
        shortcuts.check()


def _describe(cls: type, family_name: str) -> HostClass:
    title = f"numpy.random.{cls.__name__}"
    return HostClass(title, cls, family_name, dict(vars(cls)), _NumpyComparison)


GENERATOR = _describe(own.Generator, "generator")
RANDOM_STATE = _describe(own.RandomState, "random_state")
HOST = _NumpyHost(GENERATOR, RANDOM_STATE)
