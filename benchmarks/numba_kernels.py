"""The compiled loops: fills from numba's own generator, and draws from trial streams."""

import functools
from collections.abc import Callable

import numpy as np
from numba import njit

import xotwist as xt

EDGE = 10  # a walk ends this far from its start, after 100 steps on average


@njit
def random(n: int) -> np.ndarray:
    return np.random.random(n)


@njit
def standard_normal(n: int) -> np.ndarray:
    return np.random.standard_normal(n)


@njit
def poisson(rate: float, n: int) -> np.ndarray:
    return np.random.poisson(rate, n)


@njit
def walks_on_streams(count: int) -> int:
    steps = 0
    for i in range(count):
        rng = xt.stream(1, "walk", 0, i)
        place = 0
        while abs(place) < EDGE:
            place += 1 if rng.uniform() < 0.5 else -1
            steps += 1
    return steps


@njit
def walks_on_seeds(count: int) -> int:
    steps = 0
    for i in range(count):
        np.random.seed(i)
        place = 0
        while abs(place) < EDGE:
            place += 1 if np.random.random() < 0.5 else -1
            steps += 1
    return steps


@functools.cache
def adding_up(call: str) -> Callable[[object, int], float]:
    """Return a loop of that call. It draws from `given`, or from a stream's `engine` or `rng`."""
    names = {"xt": xt, "np": np}
    exec(
        f"""def loop(given, n):
            engine = xt.stream(1, "sum", 0, 0)
            rng, total = engine.generator(), 0.0
            for _ in range(n):
                total += {call}
            return total""",
        names,
    )
    return njit(names["loop"])
