"""RandomState's binomial and multinomial share a P(0), which NumPy 2.4 rounds in two ways."""

import numpy as np
import pytest
from distribution_cases import HAS_NARROW_LONG
from helpers import fingerprint
from hypothesis import example, given, settings
from hypothesis import strategies as st

import xotwist.random as xr
from xotwist._binding import native

# With so many trials the two differ by a thousandth, so a few thousand values show it.
N, P = 2**40, 3e-12
CALLS = [
    ("binomial", N, P),
    ("binomial", N, P, 30_000),
    ("binomial", N, P, 0),
    ("binomial", N, 0.3),
    ("binomial", 9, 0),
    ("binomial", [N] * 30_000, P),
    ("binomial", [N] * 700 + [9], P),
    ("binomial", [9] + [N] * 30_000, P),
    ("multinomial", N, [P, 1 - P]),
    ("multinomial", N, [P, 1 - P], 30_000),
    ("multinomial", N, [0, P, 1 - P], 700),
    ("multinomial", N, [P, 0.5, 0.5 - P], 3),
    ("multinomial", 0, [P, 1 - P]),
    ("seed", 2),
]


@pytest.mark.skipif(HAS_NARROW_LONG, reason="NumPy refuses so many trials")
@settings(max_examples=200)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from(CALLS)), min_size=2, max_size=5))
@example(
    [
        (True, ("multinomial", 10**12, [1e-11, 1 - 1e-11])),
        (True, ("binomial", 10**12, 1e-11, 2 * 10**6)),
    ]
)
@example(
    [
        (True, ("binomial", 10**12, 1e-11)),
        (True, ("multinomial", 10**12, [1e-11, 1 - 1e-11], 10**6)),
    ]
)
@example([(True, ("binomial", N, P)), (True, ("multinomial", N, [P, 0.5, 0.5 - P], 1000))] * 200)
def test_any_order_from_either_side(script):
    mixed, alone = xr.RandomState(1), np.random.RandomState(1)
    before = native.passed_on()
    for is_ours, (name, *arguments) in script:
        found = getattr(xr.RandomState if is_ours else np.random.RandomState, name)(
            mixed, *arguments
        )
        assert np.array_equal(found, getattr(alone, name)(*arguments))
    assert fingerprint(mixed.get_state()) == fingerprint(alone.get_state())
    assert native.passed_on() == before
