"""Moments and Kolmogorov-Smirnov tests against SciPy. Seeds are fixed, so nothing is flaky."""

import math

import numpy as np
import pytest
from scipy import stats

COUNT = 200_000
SMALLEST_P = 1e-4


def assert_follows(sample, distribution):
    mean, variance, kurtosis = distribution.stats("mvk")
    assert abs(sample.mean() - mean) < 5 * math.sqrt(variance / len(sample))
    assert abs(sample.var() - variance) < 5 * variance * math.sqrt((kurtosis + 2) / len(sample))
    assert stats.kstest(sample, distribution.cdf).pvalue > SMALLEST_P


def test_uniform_and_phase(cls):
    assert_follows(cls(1).uniform(COUNT), stats.uniform())
    assert_follows(cls(2).uniform(COUNT, "float32").astype(float), stats.uniform())
    assert_follows(cls(3).phase(COUNT), stats.uniform(-math.pi, math.tau))


def test_gaussian(cls):
    assert_follows(cls(4).gaussian(COUNT), stats.norm())


def test_complex_gaussian(cls):
    z = cls(5).complex_gaussian(COUNT, variance=8)
    assert_follows(z.real, stats.norm(scale=2))
    assert_follows(z.imag, stats.norm(scale=2))
    assert_follows(abs(z) ** 2, stats.expon(scale=8))
    assert stats.pearsonr(z.real, z.imag).pvalue > SMALLEST_P


@pytest.mark.parametrize("shape", [0.01, 0.1, 0.5, 0.999, 1, 1.001, 2.5, 50, 1e3, 1e6])
def test_gamma(cls, shape):
    assert_follows(cls(6).gamma(shape, 3, COUNT), stats.gamma(shape, scale=3))


@pytest.mark.parametrize(
    ("shape", "value"), [(5e-324, 0), (1e-300, 0), (1e300, 1e300), (1e308, 1e308)]
)
def test_extreme_gamma_shapes(cls, backend, shape, value):
    assert cls(7).gamma(shape) == value
    assert np.all(cls(7).gamma(shape, size=1000) == value)


def test_integers_are_even(cls):
    assert stats.chisquare(np.bincount(cls(8).below(37, size=COUNT))).pvalue > SMALLEST_P
    assert stats.chisquare(np.bincount(cls(9).bit(COUNT))).pvalue > SMALLEST_P
