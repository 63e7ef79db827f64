"""What `Streams.generator` returns: the draws of NumPy's Generator, with a row for each trial."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _arguments
from .._binding import ffi, native, workers
from .._binding.methods import FastMethod, family
from .._engines.unusual_calls import is_one_for_each_trial
from .._engines.xoshiro256 import Xoshiro256
from .._hosts.numpy.host import GENERATOR
from ._generator import Generator

if TYPE_CHECKING:
    from .._engines.draws import TrialsGeneratorDraws
    from .._engines.streams import Streams
else:
    TrialsGeneratorDraws = object

_OPTIONS = ("dtype", "method", "endpoint")


class TrialsGenerator(TrialsGeneratorDraws):
    """The univariate draws of NumPy's Generator, and `integers`, for many trials at once.

    Row i of a draw is what `xotwist.random.Generator` gives on trial i's engine, and the draw moves
    the trials' streams on. A parameter is one number, or an array with one for each trial. The
    result has the shape `(trials, *size)`.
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


def _row_by_row(method: FastMethod, generator: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Serve an unusual call by Generator itself. The streams move only if every row succeeds."""
    workers.checked(kwargs.pop("workers", None))
    additions = {name: kwargs.pop(name) for name in method.additions if name in kwargs}
    given = method.arguments_by_name(args, kwargs) | additions
    size, out = given.pop("size"), given.pop("out", None)
    lock, states = generator._rows
    columns = {
        name: np.asarray(value)
        for name, value in given.items()
        if name not in _OPTIONS and is_one_for_each_trial(value, name, len(states))
    }
    if size is None and out is not None:
        size = _arguments.writable_array(out, "out").shape[1:]
    shape = () if size is None else _arguments.shape(size)
    engine = Xoshiro256(0)
    draw = getattr(Generator(engine), method.name)
    state = np.frombuffer(ffi.buffer(engine._c_state), states.dtype)
    # An empty draw says which dtype the result has.
    empty = {name: column[:0] for name, column in columns.items()}
    dtype = draw(**given | empty, size=0).dtype
    result = _arguments.output(shape, out, dtype, len(states))
    values = np.empty(result.shape, dtype)
    with lock:
        moved = states.copy()
        for i in range(len(states)):
            state[0] = moved[i]
            values[i] = draw(
                **given | {name: each[i] for name, each in columns.items()}, size=shape
            )
            moved[i] = state[0]
        result[...], states[:] = values, moved
    return result


def _bind(method: FastMethod) -> native.Binding:
    def unusual(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return _row_by_row(method, self, *args, **kwargs)

    unusual.__name__, unusual.__qualname__ = method.name, f"TrialsGenerator.{method.name}"
    unusual.__doc__ = f"Draw as `numpy.random.Generator.{method.name}` does, a row for each trial."
    unusual.__signature__ = method.signature()  # type: ignore[attr-defined]
    return method.bind(
        TrialsGenerator,
        slot="_rows",
        check=lambda: GENERATOR.check(method.name),  # its verdict and its variant hold here too
        fallback=unusual,
        fallback_with_additions=unusual,
        shown_as=unusual,
    )


for _method in family("trials_generator"):
    setattr(TrialsGenerator, _method.name, _bind(_method))
