"""A program: draws through each way of compiling that numba has, and prints exact results."""

import os
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from numba import cfunc, guvectorize, njit, prange, vectorize
from numba.experimental import jitclass


@njit
def seed(value):
    np.random.seed(value)
    random.seed(value)


@njit(parallel=True)
def walks(count, steps):
    ends = np.zeros(count)
    for i in prange(count):
        np.random.seed(i)
        for _ in range(steps):
            ends[i] += np.random.normal()
    return ends


@njit(nogil=True)
def in_thread(value):
    seed(value)
    return np.array([np.random.random() + random.random() for _ in range(50_000)])


@vectorize(["f8(f8)"])
def noisy(x):
    return x + np.random.random()


@guvectorize(["f8[:], f8[:]"], "(n)->(n)")
def noisy_rows(row, out):
    out[:] = row + np.random.standard_normal(row.size)


@cfunc("f8(f8)")
def callback(x):
    return x * np.random.random()


@jitclass([("place", numba.float64)])
class Walker:
    def __init__(self):
        self.place = np.random.uniform(0.0, 1.0)

    def step(self):
        self.place += np.random.normal()
        return self.place


@njit
def yielding(count):
    for _ in range(count):
        yield np.random.random()


@njit("f8(i8)")
def recursive(depth):
    return np.random.random() + (recursive(depth - 1) + recursive(depth - 1) if depth else 0.0)


@njit(fastmath=False)
def powers(exponent):
    return np.random.random() ** exponent + np.random.normal(0.3, 0.7) ** 2


@njit
def constant_powers(count):
    return np.array([powers(0.5) + powers(2.0) for _ in range(count)])


@njit(fastmath=True)
def exact_inside_fastmath(count):
    return np.array([0.3 * powers(0.5) + np.random.normal(0.1, 0.9) / 7 for _ in range(count)])


@njit(debug=True)
def debugged(count):
    return np.random.weibull(2.0, count)


@njit
def refused(low, high):
    first = np.random.random(30)
    try:
        np.random.randint(low, high, 100)
    except Exception:
        return first
    return -first


def in_threads():
    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(in_thread, range(6)))


def child_is_seeded_anew():
    if not hasattr(os, "fork"):
        return True
    reader, writer = os.pipe()
    if not os.fork():
        os.write(writer, noisy(np.zeros(2)).tobytes())
        os._exit(0)
    os.wait()
    return os.read(reader, 16) != noisy(np.zeros(2)).tobytes()


FEATURES = {
    "fork": child_is_seeded_anew,
    "nogil": in_threads,
    "vectorize": lambda: noisy(np.arange(1000.0)),
    "guvectorize": lambda: noisy_rows(np.ones((7, 31))),
    "cfunc": lambda: [callback.ctypes(2.0) for _ in range(700)],
    "jitclass": lambda: [walker.step() for walker in [Walker(), Walker()] * 300],
    "generator": lambda: list(yielding(700)),
    "recursion": lambda: recursive(9),
    "constant powers": lambda: constant_powers(20_000),
    "exact inside fastmath": lambda: exact_inside_fastmath(20_000),
    "debug": lambda: debugged(20_000),
    "an error": lambda: refused(5, 5),
    "parallel": lambda: walks(8, 1001),
}

for name, feature in FEATURES.items():
    seed(3)
    result = np.array(feature())
    print(name, zlib.crc32(result.tobytes()), noisy(0.0))

if accelerator := sys.modules.get("xotwist._accelerate.observers.kernels"):
    print(*(name for name, words in accelerator.known if words), sep="\n", file=sys.stderr)
