"""What `Streams.generator` returns: the draws of NumPy's Generator, with a row for each trial."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .. import _arguments
from .._binding import ffi, native, workers
from .._binding.methods import FastMethod, family
from .._engines.unusual_calls import is_one_for_each_trial
from .._engines.xoshiro256 import Xoshiro256
from .._hosts.numpy.host import GENERATOR
from .._signals import reraise_if_from_handler
from ._generator import Generator

if TYPE_CHECKING:
    from .._engines.draws import TrialsGeneratorDraws
    from .._engines.streams import Streams
else:
    TrialsGeneratorDraws = object

_OPTIONS = ("dtype", "method", "endpoint")
_VECTORS = {"choice": "p", "multinomial": "pvals", "dirichlet": "alpha"}


class TrialsGenerator(TrialsGeneratorDraws):
    """For many trials: NumPy's univariate draws, integers, choice, multinomial and dirichlet.

    Row i of a draw is what `xotwist.random.Generator` gives on trial i's engine, and the draw moves
    the trials' streams on. A parameter is one number, or an array with one for each trial. A
    vector is shared, or has a row for each trial. The result has the trials on its first axis.
    """

    __module__ = "xotwist"
    __slots__ = ("_rows", "_streams")

    def __init__(self, streams: "Streams") -> None:
        self._streams, self._rows = streams, streams._rows

    @property
    def streams(self) -> "Streams":
        """The streams that it draws from."""
        return self._streams

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._streams,)

    def __repr__(self) -> str:
        return f"<TrialsGenerator on {self._streams!r}>"


def _serve(method: FastMethod, generator: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Serve an unusual call, or raise its error."""
    threads = workers.checked(kwargs.pop("workers", None))
    additions = {name: kwargs.pop(name) for name in method.additions if name in kwargs}
    given = method.arguments_by_name(args, kwargs) | additions
    if method.name != "choice" or np.ndim(given["a"]) == 0:
        return _row_by_row(method.name, generator.streams, given)
    # The items may be of any dtype and shape, so the trials draw their indices.
    items = np.asarray(given["a"])
    axis = normalize_axis_index(given["axis"], items.ndim)
    items = np.moveaxis(items, axis, 0)
    indices = generator.choice(**given | {"a": len(items), "axis": 0}, workers=threads)
    size_axes = range(1, indices.ndim)
    return np.moveaxis(items.take(indices, 0), size_axes, [axis + each for each in size_axes])


def _row_by_row(name: str, streams: "Streams", given: dict[str, Any]) -> Any:
    """Draw by Generator itself. The streams move only if every row succeeds."""
    size, out = given.pop("size"), given.pop("out", None)
    lock, states = streams._rows
    columns = {
        key: np.asarray(value)
        for key, value in given.items()
        if _is_for_each_trial(name, key, value, len(states))
    }
    if size is None and out is not None:
        size = _arguments.writable_array(out, "out").shape[1:]
    shape = () if size is None else _arguments.shape(size)
    engine = Xoshiro256(0)
    draw = getattr(Generator(engine), name)
    state = np.frombuffer(ffi.buffer(engine._c_state), states.dtype)
    # An empty draw checks what the trials share, and has the result's dtype and its last axis.
    empty = draw(**given | {key: _for_empty_draw(each) for key, each in columns.items()}, size=0)
    result = _arguments.output(shape + empty.shape[1:], out, empty.dtype, len(states))
    values = np.empty(result.shape, empty.dtype)
    with lock:
        moved = states.copy()
        for i in range(len(states)):
            state[0] = moved[i]
            try:
                values[i] = draw(
                    **given | {key: each[i] for key, each in columns.items()}, size=shape
                )
            except (ValueError, TypeError, ArithmeticError) as error:
                reraise_if_from_handler(error)
                if columns:
                    trial = "" if streams.trials is None else f"trial {streams.trials[i]}, in "
                    error.args = (f"{error} (for {trial}row {i})",)
                raise
            moved[i] = state[0]
        result[...], states[:] = values, moved
    return result


def _is_for_each_trial(method: str, name: str, value: Any, rows: int) -> bool:
    if name != _VECTORS.get(method):
        may_vary = method != "choice" and name not in _OPTIONS
        return may_vary and is_one_for_each_trial(value, name, rows)
    shape = np.shape(value)
    if shape[:-1] not in ((), (rows,)):
        raise ValueError(
            f"{name} must be one vector, or have a row for each of {rows} trials, not shape {shape}"
        )
    return len(shape) == 2


def _for_empty_draw(column: Any) -> Any:
    """Return a parameter for an empty draw: no numbers, or a vector that every draw accepts."""
    return column[:0] if column.ndim == 1 else np.ones(column.shape[1]) / column.shape[1]


def _bind(method: FastMethod) -> native.Binding:
    def unusual(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return _serve(method, self, *args, **kwargs)

    unusual.__name__, unusual.__qualname__ = method.name, f"TrialsGenerator.{method.name}"
    unusual.__doc__ = f"Draw as `numpy.random.Generator.{method.name}` does, a row for each trial."
    if method.name in _VECTORS:
        unusual.__doc__ += f"\n\n{method.doc}"
    unusual.__signature__ = method.signature()  # type: ignore[attr-defined]
    return method.bind(
        TrialsGenerator,
        slot="_rows",
        check=lambda: GENERATOR.check(method.name),  # its verdict and its variant hold here too
        fallback=unusual,
        fallback_with_additions=unusual,
        shown_as=unusual,
    )


for _method in family("trials_generator") + family("trials_vectors"):
    setattr(TrialsGenerator, _method.name, _bind(_method))
