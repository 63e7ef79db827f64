"""The descriptor of numpy.random: its two classes and their self-check."""

import ctypes
import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy
from numpy import ndarray

from ..._accelerate.examples import Example, crafted_block, examples_in
from ..._accelerate.host import Host, HostClass, release_if_newer
from ..._accelerate.self_check import Comparison, MismatchError
from ..._binding import ffi, lib, native
from ..._binding.methods import FastMethod
from . import linear_algebra, own, shortcuts
from .layouts import proven

if TYPE_CHECKING:
    from ..._accelerate.examples import Arguments
    from ..._accelerate.self_check import Run

NEWEST_TESTED = (2, 6, 0)

# The sizes of a distribution's draws from each crafted block. None is a single value. The long
# fills build every table, and the short ones take the steps that have none.
SIZES: list[list[int | None]] = [[None] * 20 + [1200], [None, 2, 12, 40, 200]]
LONG_CHECK_VALUES = 1_000_000  # shared among a method's examples
LONG_CHECK_BLOCKS = 24
SWEPT_VALUES, SWEPT_CALLS = 20_000, 300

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

    def restart(self, generator: Any, block: int) -> None:
        start = {"bit_generator": "MT19937", "state": {"key": crafted_block(block), "pos": 0}}
        if isinstance(generator, own.RandomState):
            generator.set_state(start)
        else:
            generator.bit_generator.state = start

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

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterator["Run"]:
        examples = examples_of(method, variant, is_long)
        if method.dtype is None:
            for example in examples:
                yield from _runs_of_call(example, is_long)
            return
        options: list[dict[str, str]] = [{}]
        options += [{"dtype": "f4"}] * ("dtype" in method.defaults)
        options += [each | {"method": "inv"} for each in options] * ("method" in method.defaults)
        for option in options:
            long_fill = LONG_CHECK_VALUES // len(options) // len(examples) if is_long else 0
            yield from _runs_of_distribution(examples, option, long_fill)


def examples_of(method: FastMethod, variant: int = 0, is_long: bool = False) -> list[Example]:
    """`wide` says whether counts have 64 bits, and `newest` whether the formula is the latest."""
    is_legacy = method.family == "random_state"
    examples = examples_in(
        method.examples,
        arange=own.arange,
        many=8000 if is_long else 100,
        wide=not is_legacy or ffi.sizeof("long") == 8,
        newest=not is_legacy and variant == 0,
    )
    return [example for example in examples if is_long or not example.sweeps]


def _runs_of_call(example: Example, is_long: bool) -> Iterator["Run"]:
    if example.sweeps:
        yield example.text, 0, [example.swept(point) for point in range(SWEPT_CALLS)]
    else:
        for block in range(3 if is_long else 1):
            yield example.text, block, [example.arguments] * (1 if "many" in example.text else 3)


def _runs_of_distribution(
    examples: list[Example], option: dict[str, str], long_fill: int
) -> Iterator["Run"]:
    """A distribution's examples are parameters, which are tried in each kind of call."""
    fixed = [example for example in examples if not example.sweeps]
    sizes = SIZES + ([[300]] * LONG_CHECK_BLOCKS + [[long_fill]] if long_fill else [])
    for example in fixed:
        for block, some in enumerate(sizes):
            yield example.text, block, [_with(example.arguments, size=n, **option) for n in some]
    rows = [example.arguments()[0] for example in fixed]
    if columns := tuple(own.array(column * 40) for column in zip(*rows, strict=True)):
        yield "arrays", 0, [_with(lambda: (columns, {}), **option)]
    for example in examples:
        if example.sweeps:
            yield example.text, 0, [_with(example.swept(own.arange(SWEPT_VALUES)), **option)]


def _untested_release() -> str | None:
    return release_if_newer("NumPy", numpy.__version__, NEWEST_TESTED)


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
    return HostClass(title, cls, family_name, dict(vars(cls)), _NumpyComparison, _untested_release)


GENERATOR = _describe(own.Generator, "generator")
RANDOM_STATE = _describe(own.RandomState, "random_state")
HOST = _NumpyHost(GENERATOR, RANDOM_STATE)
