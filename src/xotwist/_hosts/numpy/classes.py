"""The self-check of NumPy's classes."""

import functools
from collections.abc import Iterator
from ctypes import CDLL, c_void_p, cast
from typing import TYPE_CHECKING, Any

from numpy import ndarray

from ..._accelerate.examples import Example, examples_in
from ..._accelerate.host_class import HostClass
from ..._accelerate.state import LiveState, State
from ..._binding import ffi, lib
from ..._binding.layouts import MismatchError
from ..._binding.methods import FastMethod, family
from . import linear_algebra, own
from .layouts import proven
from .states import crafted_state, live_state_of

if TYPE_CHECKING:
    from ..._accelerate.examples import Arguments
    from ..._accelerate.hosts import Host
    from ..._accelerate.self_check import Run

# The sizes of a distribution's draws from each crafted block. None is a single value. The long
# fills build every table, and the short ones take the steps that have none.
SIZES: list[list[int | None]] = [[None] * 20 + [1200], [None, 2, 12, 40, 200]]
LONG_CHECK_VALUES = 1_000_000  # shared among a method's examples
LONG_CHECK_BLOCKS = 24
SWEPT_VALUES, SWEPT_CALLS = 20_000, 300

# Samplers that NumPy exports, and the methods that call them when a case is too close to decide.
EXPORTED = ("random_poisson", "random_binomial")
NEED_EXPORTED = {
    "generator": "binomial multinomial negative_binomial noncentral_chisquare noncentral_f poisson",
    "random_state": "multinomial",
}


@functools.cache
def _find_whether_it_fuses() -> None:
    standard = own.Generator(own.PCG64(1)).random(64).tolist()
    scaled = own.Generator(own.PCG64(1)).uniform(0.3, 1.0, 64).tolist()
    lib.xt_numpy.fuses = scaled != [0.3 + (1.0 - 0.3) * u for u in standard]


@functools.cache
def _find_exported() -> None:
    library = CDLL(own.SAMPLERS_FILE)
    for name in EXPORTED:
        address = cast(library[name], c_void_p).value if hasattr(library, name) else None
        if type(address) is not int:
            raise MismatchError(f"this NumPy does not export {name}")
        setattr(lib.xt_numpy, name, ffi.cast("void *", address))


def _with(call: "Arguments", **more: Any) -> "Arguments":
    return lambda: (call()[0], more)


def _as_arrays(rows: list[tuple[Any, ...]]) -> "Arguments":
    columns = tuple(own.array(column * 40) for column in zip(*rows, strict=True))
    return lambda: (columns, {})


class NumpyClass(HostClass):
    """NumPy's classes cannot be changed, so they have only their own functions."""

    def __init__(self, host: "Host", cls: type, family_name: str) -> None:
        super().__init__(
            host, f"numpy.random.{cls.__name__}", cls, family(family_name), dict(vars(cls))
        )

    def is_proven(self, method: FastMethod) -> bool:
        """Prove what the method relies on. A layout is withdrawn under a name of its own."""
        raise NotImplementedError

    def variant_of(self, method: FastMethod) -> int | None:
        self.refuse_mocks()
        with own.errstate(all="ignore"):
            return super().variant_of(method) if self.is_proven(method) else None

    def refuse_mocks(self) -> None:
        own.refuse_mocked_arrays()

    def live_state_of(self, generator: Any) -> LiveState:
        return live_state_of(generator)

    def fingerprint(self, value: Any) -> object:
        if isinstance(value, tuple):
            return [self.fingerprint(item) for item in value]
        if isinstance(value, dict):
            return [(key, self.fingerprint(item)) for key, item in value.items()]
        if isinstance(value, ndarray):
            return value.dtype.char, value.shape, value.strides, value.tobytes()
        return type(value), repr(value)


class DrawingClass(NumpyClass):
    """Generator or RandomState."""

    def is_proven(self, method: FastMethod) -> bool:
        _find_whether_it_fuses()
        if method.name in NEED_EXPORTED[method.family].split():
            _find_exported()
        if method.name == "multivariate_normal":
            linear_algebra.hand_to_c()
        return self.cls.__name__ in proven()

    def start_at(self, method: FastMethod, block: int) -> State:
        return crafted_state(block)

    def runs(self, method: FastMethod, variant: int, is_long: bool) -> Iterator["Run"]:
        examples = examples_of(method, variant, is_long)
        if method.dtype is None:
            for example in examples:
                yield from _runs_of_call(example, is_long)
            return
        options: list[dict[str, str]] = [{}]
        if "dtype" in method.defaults:
            options.append({"dtype": "f4"})
        if "method" in method.defaults:
            options += [each | {"method": "inv"} for each in options]
        for option in options:
            long_fill = LONG_CHECK_VALUES // len(options) // len(examples) if is_long else 0
            yield from _runs_of_distribution(examples, option, long_fill)

    def only_moves_items(self, method: FastMethod, argument: str) -> bool:
        return method.name == "shuffle" and argument == "x"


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
    if rows[0]:
        # One extreme parameter, or a crafted word, can send a whole array down a slower path. So
        # the first call uses up the crafted block, and the next two leave out the later examples.
        parts = (rows[: 1 + (len(rows) - 1) * thirds // 3] for thirds in (3, 2, 1))
        yield "arrays", 0, [_with(_as_arrays(part), **option) for part in parts]
    for example in examples:
        if example.sweeps:
            yield example.text, 0, [_with(example.swept(own.arange(SWEPT_VALUES)), **option)]
