"""Runs a script with a stopwatch around each draw, and prints their seconds on a last line.

It sees the functions of `random` and `numpy.random`, and the methods of what `default_rng` returns.
"""

import random
import runpy
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np


class Stopwatch:
    def __init__(self) -> None:
        self.seconds, self.calls, self.running = 0.0, 0, False

    def around(self, draw: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*args: Any, **kwargs: Any) -> Any:
            if self.running:  # one draw calls another
                return draw(*args, **kwargs)
            self.running = True
            start = perf_counter()
            try:
                return draw(*args, **kwargs)
            finally:
                self.seconds += perf_counter() - start
                self.calls += 1
                self.running = False

        return timed


def stopwatch_error(calls: int = 1000, tries: int = 30) -> float:
    """The seconds that the stopwatch adds to a draw, from one that is also timed without it."""
    draw = random.Random().random
    stopwatches = [Stopwatch() for _ in range(tries)]
    for stopwatch in stopwatches:
        timeit.timeit(stopwatch.around(draw), number=calls)
    bare = min(timeit.repeat(draw, number=calls, repeat=tries))
    return (min(stopwatch.seconds for stopwatch in stopwatches) - bare) / calls


def main() -> None:
    stopwatch = Stopwatch()
    for module in (random, np.random):
        for name in module.__all__:
            function = getattr(module, name)
            if isinstance(
                getattr(function, "__self__", None), random.Random | np.random.RandomState
            ):
                setattr(module, name, stopwatch.around(function))
    methods = {
        name: stopwatch.around(method)
        for name, method in vars(np.random.Generator).items()
        if callable(method) and not name.startswith("_")
    }
    timed_generator = type("Generator", (np.random.Generator,), methods)
    default_rng = np.random.default_rng
    np.random.default_rng = lambda seed=None: timed_generator(default_rng(seed).bit_generator)

    del sys.argv[0]
    sys.path[0] = str(Path(sys.argv[0]).parent)
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    finally:
        print(f"\n{max(stopwatch.seconds - stopwatch.calls * stopwatch_error(), 0)}")


if __name__ == "__main__":
    main()
