"""The samplers that work in passes, lanes and tables, where their guesses and margins end."""

import numpy as np
import pytest
from distribution_cases import fits_long, spread
from helpers import BIT_GENERATORS, Pair
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from test_numpy_distributions import SEEDS, boundary, first_value, giving

each_class = pytest.mark.parametrize("kind", ["Generator", "RandomState"])
quickly = settings(max_examples=40, phases=[Phase.generate])
ENGINES = st.sampled_from(BIT_GENERATORS)
LAST, HALF = 2**53 - 1, 2**52


@each_class
@pytest.mark.parametrize(
    ("n", "p"), [(1, 0.5), (20, 0.3), (20, 0.93), (60, 0.5), (10**4, 0.003), (2**30, 2.7e-8)]
)
def test_binomials_in_lanes_at_each_sum(kind, n, p):
    def count(uniform):
        return first_value(kind, "binomial", [uniform], (n, p), {})

    uniforms, at = [], 0
    while count(at) != count(LAST - 2**35):
        at = boundary(count, at, LAST - 2**35)
        uniforms += [at - 1, at, max(at - 2**30, 0), min(at + 2**30, LAST - 2**35)]
    Pair(kind, giving(uniforms)).fast("binomial", n, np.full(len(uniforms) + 16, p))


@each_class
@pytest.mark.parametrize("place", [0, 7, 39])
@pytest.mark.parametrize("others", [0.01, 0.3], ids=["inverted", "by BTPE"])
def test_an_inversion_that_draws_again(kind, place, others):
    assert first_value(kind, "binomial", [LAST], (1000, 0.001), {})[1] == 4  # two uniforms
    chances = np.full(40, others)
    chances[place] = 0.001
    earlier = [HALF // 2] * place * (1 if others < 0.03 else 2)
    Pair(kind, giving([*earlier, LAST])).fast("binomial", 1000, chances)


@each_class
def test_binomials_with_more_rejections_than_room(kind):
    # Each of these attempts lies at the top of a parallelogram's outer corner.
    rejected = [int(0.41 * 2**53), LAST - 2**40]
    assert first_value(kind, "binomial", rejected, (61, 0.5), {})[1] > 4
    Pair(kind, giving(rejected * 156)).fast("binomial", 61, np.full(600, 0.5))


@each_class
@quickly
@given(SEEDS, ENGINES, spread(1, 1e12), spread(1e-12, 1), st.integers(1, 700), st.floats(0, 1))
def test_binomials_of_any_mixture(kind, seed, bit_generator, most, least, count, zeros):
    data = np.random.default_rng(seed)
    most = most if fits_long(kind, "binomial", (most, 0.5)) else 1e7
    trials = (most ** data.random(count)).astype(int) * (data.random(count) > zeros**3)
    chances = least ** data.random(count) * (data.random(count) > zeros**3)
    chances = np.where(data.random(count) < 0.3, 1 - chances, chances)
    pair = Pair(kind, lambda: bit_generator(seed), odd=seed % 2)
    for parameters in [(trials, chances), (int(most), chances), (trials, least)]:
        pair.fast("binomial", *parameters)


@each_class
def test_binomials_in_lanes_with_more_trials_than_32_bits(kind):
    if fits_long(kind, "binomial", (2**39, 1e-11)):
        pair = Pair(kind, lambda: np.random.PCG64(1))
        for others in (1 - 1e-11, 0.5):
            pair.fast("binomial", 2**39, np.tile([1e-11, others], 3000))


@each_class
@quickly
@given(SEEDS, ENGINES, spread(1, 3000), st.integers(2, 66), st.sampled_from([31, 32, 499, 4000]))
def test_multinomials_by_guides(kind, seed, bit_generator, n, width, rows):
    pvals = np.random.default_rng(seed).dirichlet(
        np.ones(width if seed % 3 == 0 else 2 + width % 7)
    )
    Pair(kind, lambda: bit_generator(seed), odd=seed % 2).fast("multinomial", int(n), pvals, rows)


@each_class
@quickly
@given(SEEDS, ENGINES, st.lists(spread(1.3, 3) | spread(1.3, 1e14), min_size=2, max_size=33))
def test_gammas_in_passes(kind, seed, bit_generator, shapes):
    pair = Pair(kind, lambda: bit_generator(seed), odd=seed % 2)
    for size in (48, 49 + seed % 600, 20_000):
        pair.fast("standard_gamma", shapes[0], size)
        pair.fast("beta", *shapes[:2], size)
        pair.fast("f", 2 * shapes[1], 2 * shapes[0], size)
        pair.fast("dirichlet", shapes, size // len(shapes))
        pair.fast("wald", *shapes[:2], size)


@pytest.mark.parametrize("shape", [1.01, 1.3, 2.5, 40, 3999, 4001, 1e6])
def test_the_quick_test_of_float32_gammas(shape):
    Pair("Generator", lambda: np.random.PCG64(1)).fast("standard_gamma", shape, 10**6, "f4")


@each_class
@pytest.mark.parametrize("place", [0, 1, 31])
def test_a_logseries_attempt_that_is_rejected(kind, place):
    Pair(kind, giving([LAST] * place + [0, HALF])).fast("logseries", 0.6, 32)
