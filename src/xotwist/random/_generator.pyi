# mypy: disable-error-code="override, overload-overlap"
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._arguments import Size

_Out = TypeVar("_Out", bound=NDArray[Any])
_Real: TypeAlias = float | np.floating[Any] | np.integer[Any]
_Whole: TypeAlias = int | np.integer[Any]
_Reals: TypeAlias = NDArray[np.floating[Any]]

class Generator(np.random.Generator):
    __slots__ = ("_core",)
    def __init__(self, bit_generator: np.random.BitGenerator) -> None: ...
    def spawn(self, n_children: int) -> list[Generator]: ...
    @overload
    def random(
        self, size: None = None, dtype: DTypeLike = ..., out: None = None, *, workers: int = 1
    ) -> float: ...
    @overload
    def random(
        self, size: Size, dtype: DTypeLike = ..., out: None = None, *, workers: int = 1
    ) -> _Reals: ...
    @overload
    def random(
        self, size: Size | None = None, dtype: DTypeLike = ..., *, out: _Out, workers: int = 1
    ) -> _Out: ...
    @overload
    def random(
        self, size: Size | None, dtype: DTypeLike, out: _Out, *, workers: int = 1
    ) -> _Out: ...
    @overload
    def uniform(
        self,
        low: _Real = 0.0,
        high: _Real = 1.0,
        size: None = None,
        *,
        dtype: DTypeLike = ...,
        out: None = None,
        workers: int = 1,
    ) -> float: ...
    @overload
    def uniform(
        self,
        low: ArrayLike = 0.0,
        high: ArrayLike = 1.0,
        size: Size | None = None,
        *,
        dtype: DTypeLike = ...,
        out: _Out,
        workers: int = 1,
    ) -> _Out: ...
    @overload
    def uniform(
        self,
        low: ArrayLike = 0.0,
        high: ArrayLike = 1.0,
        *,
        size: Size,
        dtype: DTypeLike = ...,
        out: None = None,
        workers: int = 1,
    ) -> _Reals: ...
    @overload
    def uniform(
        self,
        low: ArrayLike,
        high: ArrayLike,
        size: Size,
        *,
        dtype: DTypeLike = ...,
        out: None = None,
        workers: int = 1,
    ) -> _Reals: ...
    @overload
    def uniform(
        self,
        low: ArrayLike = 0.0,
        high: ArrayLike = 1.0,
        size: None = None,
        *,
        dtype: DTypeLike = ...,
        out: None = None,
        workers: int = 1,
    ) -> _Reals: ...
    @overload
    def normal(
        self,
        loc: _Real = 0.0,
        scale: _Real = 1.0,
        size: None = None,
        *,
        dtype: DTypeLike = ...,
        out: None = None,
    ) -> float: ...
    @overload
    def normal(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Size | None = None,
        *,
        dtype: DTypeLike = ...,
        out: _Out,
    ) -> _Out: ...
    @overload
    def normal(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        *,
        size: Size,
        dtype: DTypeLike = ...,
        out: None = None,
    ) -> _Reals: ...
    @overload
    def normal(
        self,
        loc: ArrayLike,
        scale: ArrayLike,
        size: Size,
        *,
        dtype: DTypeLike = ...,
        out: None = None,
    ) -> _Reals: ...
    @overload
    def normal(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: None = None,
        *,
        dtype: DTypeLike = ...,
        out: None = None,
    ) -> _Reals: ...
    @overload
    def exponential(
        self, scale: _Real = 1.0, size: None = None, *, dtype: DTypeLike = ..., out: None = None
    ) -> float: ...
    @overload
    def exponential(
        self, scale: ArrayLike = 1.0, size: Size | None = None, *, dtype: DTypeLike = ..., out: _Out
    ) -> _Out: ...
    @overload
    def exponential(
        self, scale: ArrayLike = 1.0, *, size: Size, dtype: DTypeLike = ..., out: None = None
    ) -> _Reals: ...
    @overload
    def exponential(
        self, scale: ArrayLike, size: Size, *, dtype: DTypeLike = ..., out: None = None
    ) -> _Reals: ...
    @overload
    def exponential(
        self, scale: ArrayLike = 1.0, size: None = None, *, dtype: DTypeLike = ..., out: None = None
    ) -> _Reals: ...
    @overload
    def gamma(
        self,
        shape: _Real,
        scale: _Real = 1.0,
        size: None = None,
        *,
        dtype: DTypeLike = ...,
        out: None = None,
    ) -> float: ...
    @overload
    def gamma(
        self,
        shape: ArrayLike,
        scale: ArrayLike = 1.0,
        size: Size | None = None,
        *,
        dtype: DTypeLike = ...,
        out: _Out,
    ) -> _Out: ...
    @overload
    def gamma(
        self,
        shape: ArrayLike,
        scale: ArrayLike = 1.0,
        *,
        size: Size,
        dtype: DTypeLike = ...,
        out: None = None,
    ) -> _Reals: ...
    @overload
    def gamma(
        self,
        shape: ArrayLike,
        scale: ArrayLike,
        size: Size,
        *,
        dtype: DTypeLike = ...,
        out: None = None,
    ) -> _Reals: ...
    @overload
    def gamma(
        self,
        shape: ArrayLike,
        scale: ArrayLike = 1.0,
        size: None = None,
        *,
        dtype: DTypeLike = ...,
        out: None = None,
    ) -> _Reals: ...
    @overload
    def integers(
        self, low: _Whole, high: _Whole | None = None, size: None = None, *, endpoint: bool = False
    ) -> np.int64: ...
    @overload
    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Size | None = None,
        dtype: DTypeLike = ...,
        endpoint: bool = False,
        *,
        out: _Out,
    ) -> _Out: ...
    @overload
    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        *,
        size: Size,
        dtype: DTypeLike = ...,
        endpoint: bool = False,
    ) -> NDArray[Any]: ...
    @overload
    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None,
        size: Size,
        dtype: DTypeLike = ...,
        endpoint: bool = False,
    ) -> NDArray[Any]: ...
    @overload
    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: None = None,
        dtype: DTypeLike = ...,
        endpoint: bool = False,
        *,
        out: None = None,
    ) -> Any: ...

def default_rng(seed: Any = None) -> Generator: ...
