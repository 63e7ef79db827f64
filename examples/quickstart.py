"""A first look at xotwist: the three ways in."""

import random
import timeit

import numpy as np

import xotwist as xt
import xotwist.random
import xotwist.stdlib

print(f"xotwist {xt.__version__} on the {xt.backend()} backend")


# 1. A program that knows nothing of xotwist.
def arrivals() -> int:
    return int(np.random.default_rng(1).poisson(100, 10**6).sum())


plain, plain_time = arrivals(), min(timeit.repeat(arrivals, number=1))
with xt.install():
    fast, fast_time = arrivals(), min(timeit.repeat(arrivals, number=1))
print(f"a million Poissons: {plain} == {fast}, {plain_time / fast_time:.1f} times as fast")

# 2. In place of random and numpy.random.
print("a die:", xotwist.stdlib.Random(1).randint(1, 6), "==", random.Random(1).randint(1, 6))
same = np.array_equal(
    xotwist.random.default_rng(1).normal(size=10**6, workers=2),
    np.random.default_rng(1).normal(size=10**6),
)
print("a million normals from two threads equal to NumPy's:", same)

# 3. The engines.
rng = xt.Xoshiro256(42)
print("one uniform:", rng.uniform())
print("three Gaussians:", rng.gaussian(3))
