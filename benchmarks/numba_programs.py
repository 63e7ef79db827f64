"""Monte Carlo kernels as tutorials write them. numba_host.py compiles them."""

import math

import numpy as np
from numba import prange


def pi(n: int) -> float:
    inside = 0
    for _ in range(n):
        x, y = np.random.random(), np.random.random()
        if x * x + y * y < 1:
            inside += 1
    return 4 * inside / n


def ising(n: int) -> int:
    side, beta = 32, 0.4
    spins = np.ones((side, side), np.int64)
    for _ in range(n):
        i, j = np.random.randint(side), np.random.randint(side)
        around = spins[(i + 1) % side, j] + spins[i - 1, j] + spins[i, (j + 1) % side]
        cost = 2 * spins[i, j] * (around + spins[i, j - 1])
        if cost <= 0 or np.random.random() < math.exp(-beta * cost):
            spins[i, j] = -spins[i, j]
    return spins.sum()


def gillespie(n: int) -> float:
    time, molecules = 0.0, 100
    for _ in range(n):
        birth, death = 10.0, 0.1 * molecules
        time += np.random.exponential(1 / (birth + death))
        molecules += 1 if np.random.random() * (birth + death) < birth else -1
    return time


def price_path(n: int) -> float:
    payoff, steps = 0.0, 250
    for _ in range(n // steps):
        price = 100.0
        for _ in range(steps):
            price *= math.exp(0.0001 + 0.01 * np.random.normal())
        payoff += max(price - 100, 0)
    return payoff


def bootstrap(n: int) -> float:
    data = np.linspace(0, 1, 500)
    means = np.empty(n // data.size)
    for i in range(means.size):
        means[i] = data[np.random.randint(0, data.size, data.size)].mean()
    return means.std()


def walk_in_prange(n: int) -> float:
    """Its inner loop has a constant length, and there numba inlines the draw by itself."""
    ends = np.empty(n // 10_000)
    for i in prange(ends.size):
        np.random.seed(i)
        place = 0.0
        for _ in range(10_000):
            place += np.random.normal()
        ends[i] = place
    return ends.sum()


def walk_of_any_length_in_prange(n: int) -> float:
    ends = np.empty(100)
    for i in prange(ends.size):
        np.random.seed(i)
        place = 0.0
        for _ in range(n // ends.size):
            place += np.random.normal()
        ends[i] = place
    return ends.sum()
