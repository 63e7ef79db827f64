"""The draws of an engine. Fast methods in C stand in front of these; see _fast.py."""

from collections.abc import MutableSequence
from typing import Any, ClassVar, Self, SupportsIndex, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _arguments, _draws, _fill
from ._arguments import Size
from ._binding import ffi, native
from ._draws import Draw

Out = TypeVar("Out", bound=NDArray[Any])
Floats: TypeAlias = NDArray[np.float64]
Int64s: TypeAlias = NDArray[np.int64]


class Source(np.random.BitGenerator):
    """Something to draw from: the half of `Engine` that uses its stream."""

    __slots__ = ("_core", "_seeding")

    _core: native.Core
    _WORD_BITS: ClassVar[int]
    # A thread is worth starting only for this much of Draw.effort.
    _WORK_PER_THREAD: ClassVar[int]

    def copy(self) -> Self:
        raise NotImplementedError

    def _skip(self, draw: Draw, count: int) -> None:
        """Move past `count` values of a draw that uses a fixed number of words."""
        raise NotImplementedError

    @property
    def _c_engine(self) -> Any:
        return ffi.cast("xt_engine *", self._core._address)

    def _draw(self, draw: Draw, size: Size | None, out: Any, workers: int) -> Any:
        threads = _arguments.thread_count(workers)
        result = _arguments.output(size, out, draw.dtype)
        self._fill_array(draw, np.asarray(result), threads)
        return result.item() if size is None and out is None else result

    def _fill_array(self, draw: Draw, array: NDArray[Any], threads: int) -> None:
        threads = min(threads, array.size * draw.effort // self._WORK_PER_THREAD)
        if threads <= 1:
            with self._core:
                _fill.run([_fill.fill_array(self._c_engine, draw, array)])
            return
        start = self._reserve(draw, array.size)
        array = array.reshape(-1) if array.flags.c_contiguous else array
        parts = _fill.split(len(array), threads, multiple=8 if draw is _draws.BYTES else 1)
        row = array.size // len(array)
        _fill.run([start._fill_after(draw, part.start * row, array[part]) for part in parts])

    def _reserve(self, draw: Draw, count: int) -> Self:
        """Move past `count` values, and return a copy that will draw them."""
        with self._core:
            start = self.copy()
            self._skip(draw, count)
        return start

    def _fill_after(self, draw: Draw, skipped: int, array: NDArray[Any]) -> _fill.Job:
        engine = self.copy()
        engine._skip(draw, skipped)
        yield from _fill.fill_array(engine._c_engine, draw, array)

    @overload
    def next_u32(self, size: None = None, *, out: None = None, workers: int = 1) -> int: ...
    @overload
    def next_u32(self, size: Size, *, out: None = None, workers: int = 1) -> NDArray[np.uint32]: ...
    @overload
    def next_u32(self, size: Size | None = None, *, out: Out, workers: int = 1) -> Out: ...
    def next_u32(self, size: Size | None = None, *, out: Any = None, workers: int = 1) -> Any:
        """Draw 32-bit words.

        Xoshiro256 gives the low half of a word, and keeps the high half for the next call.
        """
        return self._draw(_draws.U32, size, out, workers)

    @overload
    def next_u64(self, size: None = None, *, out: None = None, workers: int = 1) -> int: ...
    @overload
    def next_u64(self, size: Size, *, out: None = None, workers: int = 1) -> NDArray[np.uint64]: ...
    @overload
    def next_u64(self, size: Size | None = None, *, out: Out, workers: int = 1) -> Out: ...
    def next_u64(self, size: Size | None = None, *, out: Any = None, workers: int = 1) -> Any:
        """Draw 64-bit words. MT19937 joins two of its own, the first on top."""
        return self._draw(_draws.U64, size, out, workers)

    @overload
    def uniform(
        self,
        size: None = None,
        dtype: DTypeLike | None = None,
        *,
        out: None = None,
        workers: int = 1,
    ) -> float: ...
    @overload
    def uniform(
        self, size: Size, dtype: DTypeLike | None = None, *, out: None = None, workers: int = 1
    ) -> NDArray[np.floating[Any]]: ...
    @overload
    def uniform(
        self,
        size: Size | None = None,
        dtype: DTypeLike | None = None,
        *,
        out: Out,
        workers: int = 1,
    ) -> Out: ...
    def uniform(
        self,
        size: Size | None = None,
        dtype: DTypeLike | None = None,
        *,
        out: Any = None,
        workers: int = 1,
    ) -> Any:
        """Draw uniform numbers in [0, 1).

        Like every draw, this gives one Python number, a new array of shape `size`, or the array
        `out` filled in C order. `workers` threads share a large fill (-1 for every core) and
        change no value. `dtype` is float64 or float32; by default that of `out`, else float64.
        """
        return self._draw(_draws.uniform(dtype, out), size, out, workers)

    @overload
    def gaussian(self, size: None = None, *, out: None = None, workers: int = 1) -> float: ...
    @overload
    def gaussian(self, size: Size, *, out: None = None, workers: int = 1) -> Floats: ...
    @overload
    def gaussian(self, size: Size | None = None, *, out: Out, workers: int = 1) -> Out: ...
    def gaussian(self, size: Size | None = None, *, out: Any = None, workers: int = 1) -> Any:
        """Draw standard normal numbers, by Box-Muller from exactly two uniforms each."""
        return self._draw(_draws.GAUSSIAN, size, out, workers)

    @overload
    def complex_gaussian(
        self, size: None = None, *, variance: float = 1.0, out: None = None, workers: int = 1
    ) -> complex: ...
    @overload
    def complex_gaussian(
        self, size: Size, *, variance: float = 1.0, out: None = None, workers: int = 1
    ) -> NDArray[np.complex128]: ...
    @overload
    def complex_gaussian(
        self, size: Size | None = None, *, variance: float = 1.0, out: Out, workers: int = 1
    ) -> Out: ...
    def complex_gaussian(
        self, size: Size | None = None, *, variance: float = 1.0, out: Any = None, workers: int = 1
    ) -> Any:
        """Draw circular complex normal numbers z with E|z|^2 = `variance`, from two uniforms."""
        return self._draw(_draws.complex_gaussian(variance), size, out, workers)

    @overload
    def phase(self, size: None = None, *, out: None = None, workers: int = 1) -> float: ...
    @overload
    def phase(self, size: Size, *, out: None = None, workers: int = 1) -> Floats: ...
    @overload
    def phase(self, size: Size | None = None, *, out: Out, workers: int = 1) -> Out: ...
    def phase(self, size: Size | None = None, *, out: Any = None, workers: int = 1) -> Any:
        """Draw uniform angles in [-pi, pi)."""
        return self._draw(_draws.PHASE, size, out, workers)

    @overload
    def gamma(
        self, shape: float, scale: float = 1.0, size: None = None, *, out: None = None
    ) -> float: ...
    @overload
    def gamma(self, shape: float, scale: float, size: Size, *, out: None = None) -> Floats: ...
    @overload
    def gamma(
        self, shape: float, scale: float = 1.0, *, size: Size, out: None = None
    ) -> Floats: ...
    @overload
    def gamma(
        self, shape: float, scale: float = 1.0, size: Size | None = None, *, out: Out
    ) -> Out: ...
    def gamma(
        self, shape: float, scale: float = 1.0, size: Size | None = None, *, out: Any = None
    ) -> Any:
        """Draw gamma numbers with mean `shape * scale`.

        A value uses a varying number of words, so there is no `workers`.
        """
        return self._draw(_draws.gamma(shape, scale), size, out, 1)

    @overload
    def below(
        self, n: SupportsIndex, *, size: None = None, out: None = None, workers: int = 1
    ) -> int: ...
    @overload
    def below(
        self, n: SupportsIndex, *, size: Size, out: None = None, workers: int = 1
    ) -> Int64s: ...
    @overload
    def below(
        self, n: SupportsIndex, *, size: Size | None = None, out: Out, workers: int = 1
    ) -> Out: ...
    def below(
        self, n: SupportsIndex, *, size: Size | None = None, out: Any = None, workers: int = 1
    ) -> Any:
        """Draw integers from 0 to n - 1, as floor(n * uniform), for n up to 2**32."""
        return self._draw(_draws.below(n), size, out, workers)

    @overload
    def bit(self, size: None = None, *, out: None = None, workers: int = 1) -> int: ...
    @overload
    def bit(self, size: Size, *, out: None = None, workers: int = 1) -> Int64s: ...
    @overload
    def bit(self, size: Size | None = None, *, out: Out, workers: int = 1) -> Out: ...
    def bit(self, size: Size | None = None, *, out: Any = None, workers: int = 1) -> Any:
        """Draw 0 or 1, as int64 in arrays: the top bit of next_u64."""
        return self._draw(_draws.BIT, size, out, workers)

    def shuffle(self, items: MutableSequence[Any] | NDArray[Any]) -> None:
        """Shuffle a list in place, or an array along its first axis."""
        if isinstance(items, np.ndarray):
            _arguments.writable_array(items, "items")
        if not (
            _arguments.is_sequence(items)
            if isinstance(items, np.ndarray)
            else isinstance(items, MutableSequence)
        ):
            kind = type(items).__name__
            raise TypeError(
                f"items must be a mutable sequence or an array with an axis, not {kind}"
            )
        draw = _draws.index_shuffle(len(items))
        order = np.arange(len(items), dtype=np.int64)
        self._fill_array(draw, order, 1)
        if isinstance(items, np.ndarray):
            items[...] = items[order]
        else:
            for place, item in enumerate([items[index] for index in order.tolist()]):
                items[place] = item

    def fill_bytes(self, buffer: object, *, workers: int = 1) -> None:
        """Fill a writable buffer of bytes or integers with the engine's words, little-endian.

        The rest of a last, partly used word is dropped.
        """
        threads = _arguments.thread_count(workers)
        _fill.through_bytes(
            _arguments.byte_buffer(buffer),
            lambda data: self._fill_array(_draws.BYTES, data, threads),
        )


native.set_engine_class(Source, np.random.bit_generator.SeedlessSeedSequence())
