"""Kernels that numba caches on disk. It prints their values, and last how many it compiled."""

from typing import Any

import numba
import numpy as np

import xotwist as xt
import xotwist.random
import xotwist.stdlib


@numba.njit(cache=True)
def engines(trial: int) -> Any:
    stream = xt.stream(1, "wälk", 2, trial)
    return stream, xt.batch_rng(1, trial), xt.member(1, trial), xt.Xoshiro256(trial)


@numba.njit(cache=True)
def draws(rng: Any) -> Any:
    whole = rng.next_u32(), rng.next_u64(), rng.bit(), rng.below(1000)
    real = rng.uniform(), rng.uniform(dtype=np.float32), rng.phase(), rng.gaussian()
    return whole, real, rng.gamma(0.5, 2.0), rng.complex_gaussian(variance=0.3)


@numba.njit(cache=True)
def same_engine(rng: Any) -> Any:
    rng.next_u32()
    return rng


@numba.njit(cache=True, parallel=True)
def campaign(count: int) -> Any:
    values = np.empty(count)
    for trial in numba.prange(count):
        values[trial] = xt.stream(1, "walk", 0, trial).gaussian()
    return values


@numba.njit(cache=True)
def module_functions(seed: int) -> Any:
    xotwist.random.seed(seed)
    xotwist.stdlib.seed(seed)
    numpys = xotwist.random.random(), xotwist.random.normal(1.0, 2.0), xotwist.random.randint(9)
    return numpys, xotwist.stdlib.random(), xotwist.stdlib.gauss(0, 1), xotwist.stdlib.randint(1, 6)


@numba.njit(cache=True)
def from_a_generator(rng: Any) -> Any:
    return rng.normal(1.0, 2.0), rng.integers(0, 9)


for engine in (*engines(3), xt.Xoshiro256(4)):
    print(type(engine).__name__, draws(engine), same_engine(engine) is engine, engine.next_u64())
print(campaign(5).tolist(), module_functions(1), from_a_generator(xotwist.random.default_rng(1)))
kernels = engines, draws, same_engine, campaign, module_functions, from_a_generator
print(sum(bool(kernel.stats.cache_misses) for kernel in kernels))
