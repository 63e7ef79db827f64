"""The class behind xotwist.stdlib."""

import _random
import array
import copy
import operator
import os
import random
import sys
from typing import Any, Self

import numpy as np

from ._binding import native
from ._engines.base import Engine
from ._engines.mt19937 import MT19937, WORDS, limbs, state_dict
from ._engines.xoshiro256 import Xoshiro256
from ._fast import accelerate, withdraw_unless_equal

# The methods that CPython's other methods call through self; see csrc/python/stdlib_overrides.h.
HOOKS = ("random", "getrandbits", "_randbelow", "randrange")


class _Primitives(_random.Random):
    """Our engine in the place of CPython's built-in one.

    It stands after random.Random in the method order, so that CPython's own code for seeds of
    every type and states of every version ends up here when it calls super().
    """

    __slots__ = ()

    _xotwist_engine: Engine

    def seed(self, n: object = None, /) -> None:
        engine = self._xotwist_engine
        if n is None:
            number = int.from_bytes(os.urandom(4 * WORDS if isinstance(engine, MT19937) else 32))
        else:
            number = int.__abs__(n) if isinstance(n, int) else hash(n) % 2**sys.hash_info.width
        if isinstance(engine, MT19937):
            engine._seed_by_array(limbs(number))
        else:
            engine.seed(number)

    def getstate(self) -> tuple[int, ...]:
        state = self._xotwist_engine.state
        words = state["state"]
        if isinstance(self._xotwist_engine, MT19937):
            return (*words["key"].tolist(), words["pos"])
        return (*words["s"].tolist(), state["has_uint32"], state["uinteger"])

    def setstate(self, state: Any, /) -> None:
        engine = self._xotwist_engine
        if isinstance(engine, MT19937):
            # The idle built-in generator checks the state, so that errors are CPython's.
            super().setstate(state)
            key = np.asarray(array.array("Q", state[:WORDS])).astype(np.uint32)
            engine.state = state_dict(key, state[WORDS])
        elif len(state) == 6:
            words = {"state": {"s": state[:4]}, "has_uint32": state[4], "uinteger": state[5]}
            engine.state = engine.state | words
        else:
            raise ValueError("the state is not that of a Random on a Xoshiro256")

    def random(self) -> float:
        """Return a number in [0, 1)."""
        return self._xotwist_engine.uniform()

    def getrandbits(self, k: int, /) -> int:
        """Return an integer of k random bits."""
        k = operator.index(k)
        if not 0 <= k < 2**63:
            return super().getrandbits(k)  # for CPython's exception
        words = self._xotwist_engine.next_u32(-(-k // 32))
        words[-1:] >>= -k % 32
        return int.from_bytes(words.astype("<u4").tobytes(), "little")


class Random(random.Random, _Primitives):  # type: ignore[misc]
    """random.Random, with the same values from the same seed, and its hot methods in C.

    `Random(engine)` draws from that Xoshiro256 or MT19937 itself, not from a copy.
    """

    __module__ = "xotwist.stdlib"
    __slots__ = ("_core", "_xotwist_engine", "_xotwist_watched", "gauss_next")

    _core: native.Core
    gauss_next: float | None

    # Naming it here makes random.Random.__init_subclass__ give this class its own _randbelow.
    getrandbits = _Primitives.getrandbits

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = super().__new__(cls)
        _attach(self, native.new_engine(MT19937, True, 0))
        return self

    def __init__(self, x: int | float | str | bytes | bytearray | Engine | None = None) -> None:
        if isinstance(x, Xoshiro256 | MT19937):
            _attach(self, x)
        else:
            super().__init__(x)  # type: ignore[arg-type]

    @property
    def engine(self) -> Engine:
        """The engine drawn from. Its fills and these methods share one stream."""
        return self._xotwist_engine

    # The fast methods look into an instance's dict only once it may hold one of HOOKS.

    def __setattr__(self, name: str, value: object) -> None:
        """Set an attribute."""
        if name in HOOKS:
            object.__setattr__(self, "_xotwist_watched", True)
        super().__setattr__(name, value)

    @property
    def __dict__(self) -> dict[str, Any]:
        object.__setattr__(self, "_xotwist_watched", True)
        return super().__dict__

    @__dict__.setter
    def __dict__(self, attributes: dict[str, Any]) -> None:
        object.__setattr__(self, "_xotwist_watched", True)
        vars(random.Random)["__dict__"].__set__(self, attributes)

    def setstate(self, state: tuple[Any, ...]) -> None:
        """Restore a state from getstate(), ours or random.Random's. An error changes nothing."""
        spare = self.gauss_next
        try:
            super().setstate(state)
        except BaseException:
            self.gauss_next = spare
            raise

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_engine, (type(self), self._xotwist_engine), self.getstate()

    def __copy__(self) -> Self:
        # A shallow copy would share the engine, which a copy of a random.Random does not.
        return copy.deepcopy(self)


def _attach(generator: Random, engine: Engine) -> None:
    generator._xotwist_engine, generator._core = engine, engine._core
    generator.gauss_next = None


def _on_engine(cls: type[Random], engine: Engine) -> Random:
    """Unpickle a Random. Saved pickles name this function, as xotwist.stdlib._on_engine."""
    generator = cls()
    _attach(generator, engine)
    return generator


def _intact_hooks(cls: type[Random]) -> int:
    """Return a bit for each of HOOKS, and for the next __setattr__, that `cls` leaves alone."""
    intact = [
        getattr(cls, name) is original for name, original in zip(HOOKS, _ORIGINALS, strict=True)
    ]
    intact.append(super(Random, cls).__setattr__ is object.__setattr__)
    return sum(bit << place for place, bit in enumerate(intact))


_on_engine.__module__ = "xotwist.stdlib"

accelerate(Random, "stdlib", general=Random)
_ORIGINALS = [getattr(Random, name) for name in HOOKS]
native.set_random_class(Random, HOOKS, _intact_hooks)

_ITEMS = list(range(40))
for _calls in (
    {"randbytes": (7,), "randrange": (3, 2**40, 7), "randint": (1, 64)},
    {"choice": (_ITEMS,), "shuffle": (_ITEMS,), "sample": (_ITEMS, 9)},
    {"sample": (_ITEMS, 5), "choices": (_ITEMS, _ITEMS)},
    {"uniform": (1.5, 4), "gauss": (1.5, 3), "normalvariate": (1.5, 3), "expovariate": (3,)},
):
    withdraw_unless_equal(Random(1), random.Random(1), _calls)
