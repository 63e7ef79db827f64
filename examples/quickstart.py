"""A first look at xotwist: the three ways in."""

import random
import timeit

import numpy as np

import xotwist as xt
import xotwist.random
import xotwist.stdlib

print(f"xotwist {xt.__version__} on the {xt.backend()} backend")

# 1. The engines: single values, new arrays, or your own array.
rng = xt.Xoshiro256(42)
print("one uniform:", rng.uniform())
print("three Gaussians:", rng.gaussian(3))

array, numpys = np.empty(10**6), np.random.default_rng(42)
ours = min(timeit.repeat(lambda: rng.uniform(out=array), number=5))
theirs = min(timeit.repeat(lambda: numpys.random(out=array), number=5))
print(f"a million uniforms: {theirs / ours:.1f} times as fast as NumPy's default_rng")

# 2. In place of the standard library's random.
print("a die:", xotwist.stdlib.Random(1).randint(1, 6), "==", random.Random(1).randint(1, 6))

# 3. In place of numpy.random.
same = np.array_equal(
    xotwist.random.default_rng(1).normal(size=10**6), np.random.default_rng(1).normal(size=10**6)
)
print("a million normals equal to NumPy's:", same)
