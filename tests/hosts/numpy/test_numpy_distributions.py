"""Every distribution of both classes beside NumPy's, on its fast path: values, types and state."""

import math

import numpy as np
import pytest
from distribution_cases import ANYWHERE, CASES, fast_cases, fits_long
from helpers import BIT_GENERATORS, Pair, twister_giving
from hypothesis import given, settings
from hypothesis import strategies as st

from xotwist._binding.methods import family

each_class = pytest.mark.parametrize("kind", ["Generator", "RandomState"])
each_distribution = pytest.mark.parametrize("name", CASES)
SEEDS = st.integers(0, 2**32 - 1)


def test_every_row_has_cases():
    assert set(CASES) == {method.name for method in family("generator") if method.dtype}


@each_class
@each_distribution
def test_each_regime_at_each_size(kind, name):
    for i, parameters in enumerate(fast_cases(kind, name)):
        for bit_generator in BIT_GENERATORS:
            pair = Pair(kind, lambda b=bit_generator, i=i: b(i), odd=i % 2)
            for size in (None, None, 0, 1, 2, 9, (3, 11), 130, 700, None):
                pair.fast(name, *parameters, size=size)
        pair.fast(name, *parameters, size=40_001)


@each_class
@pytest.mark.parametrize("name", ANYWHERE)
@settings(max_examples=40)
@given(data=st.data(), seed=SEEDS, bit_generator=st.sampled_from(BIT_GENERATORS))
def test_any_parameters(kind, name, data, seed, bit_generator):
    pair = Pair(kind, lambda: bit_generator(seed), odd=seed % 2)
    taken = ANYWHERE[name].filter(lambda parameters: fits_long(kind, name, parameters))
    sets = data.draw(st.lists(taken, min_size=1, max_size=3))
    for parameters in sets:
        for size in (None, seed % 50, 3000):
            pair.fast(name, *parameters, size=size)
    pair.fast(name, *zip(*sets, strict=True), size=(300, len(sets)))


@each_class
@pytest.mark.parametrize("name", [name for name in CASES if CASES[name][0]])
def test_array_parameters(kind, name):
    columns = [np.array(column) for column in zip(*fast_cases(kind, name), strict=True)]
    count = len(columns[0])
    layouts = [
        lambda column: column,
        lambda column: column.tolist(),
        lambda column: np.tile(column, 700),
        lambda column: np.repeat(column, 300)[::-1],
        lambda column: np.asfortranarray(np.tile(column, (5, 3))),
        lambda column: column.astype(column.dtype.newbyteorder()),
    ]
    for i, layout in enumerate(layouts):
        pair = Pair(kind, lambda i=i: BIT_GENERATORS[i % len(BIT_GENERATORS)](i), odd=i % 2)
        pair.fast(name, *map(layout, columns))
    pair.fast(name, *columns, size=(300, count))
    pair.fast(name, *(column[:, None] for column in columns), size=(2, count, 300))
    # Each parameter in turn is the only array.
    for parameters in fast_cases(kind, name)[1:4]:
        for i, value in enumerate(parameters):
            pair.fast(
                name, *parameters[:i], np.full((3, 1), value), *parameters[i + 1 :], size=(3, 200)
            )
        pair.fast(name, *map(np.array, ([value] for value in parameters)), size=500)
        pair.fast(name, *(np.array(value)[()] for value in parameters))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *[("binomial", (n, p)) for n in (2 * 10**7, 2**31 - 2, 2**31 - 1) for p in (1e-3, 0.5)],
        *[("poisson", (rate,)) for rate in (1e9, 2.1e9, 2.2e9)],
        *[("noncentral_chisquare", (0.5, nonc)) for nonc in (1e9, 2.2e9, 5e9)],
        *[("noncentral_f", (0.5, 7, nonc)) for nonc in (1e9, 2.2e9, 5e9)],
        *[("geometric", (p,)) for p in (2e-8, 1e-9, 1e-15)],
        *[("logseries", (1 - gap,)) for gap in (2e-8, 1e-15)],
        *[("negative_binomial", (2.5, p)) for p in (2e-6, 1e-9)],
        ("zipf", (1.01,)),
    ],
)
def test_counts_around_the_largest_long_of_32_bits(name, parameters):
    pair = Pair("RandomState", lambda: np.random.MT19937(1))
    for size in (None, 3000):
        pair.alike(name, *parameters, size=size)
    pair.alike(name, *([value] * 99 for value in parameters))


ODD_VALUES = [0, -0.0, -1, 5e-324, 1e-200, 1, 1.5, 1e19, 1e300, math.inf, -math.inf, math.nan]
ODD_VALUES += [
    True,
    None,
    "2",
    1j,
    10**400,
    np.float32(0.3),
    np.uint64(2),
    np.array(2.0),
    np.float16(1),
]


def never_returns(kind, name, parameters):
    """Whether NumPy may loop for ever, or all but."""
    if name == "negative_binomial" or name.startswith("noncentral"):  # a rate past 2**63
        extreme = any(isinstance(x, int | float) and not 1e-19 < x < 1e19 for x in parameters)
        return extreme and kind == "RandomState" and np.lib.NumpyVersion(np.__version__) < "2.4.0"
    last = parameters[-1]
    huge = isinstance(last, float) and last > 1e3
    return (huge and name == "zipf") or (huge and (kind, name) == ("RandomState", "vonmises"))


@each_class
@pytest.mark.parametrize("name", [name for name in CASES if CASES[name][0]])
def test_odd_parameters_fare_as_in_numpy(kind, name):
    pair, usual = Pair(kind, lambda: np.random.PCG64(1)), CASES[name][2]
    for i in range(len(usual)):
        for value in ODD_VALUES:
            parameters = (*usual[:i], value, *usual[i + 1 :])
            if never_returns(kind, name, parameters):
                continue
            pair.alike(name, *parameters)
            pair.alike(name, *parameters, size=140)
            pair.alike(name, *usual[:i], [usual[i], value, usual[i]], *usual[i + 1 :])
        for shape, size in [
            (3, 4),
            (3, ()),
            ((2, 3), 3),
            (0, None),
            (0, 1),
            (1, 0),
            (3, -1),
            (3, 2.5),
        ]:
            pair.alike(name, *usual[:i], np.full(shape, usual[i]), *usual[i + 1 :], size=size)
        pair.alike(name, *usual[:i], np.ma.masked_array([usual[i]] * 2, [0, 1]), *usual[i + 1 :])
    pair.alike(name, *(np.full(2 + i, value) for i, value in enumerate(usual)))
    pair.alike_in_any_form(name, *usual[1:])
    pair.alike_in_any_form(name, *usual, 1, 2, 3, 4)


@pytest.mark.parametrize("bit_generator", BIT_GENERATORS)
def test_float32_and_inversion(bit_generator):
    pair = Pair("Generator", lambda: bit_generator(1), odd=True)
    for size in (None, 3, 30_001):
        for dtype in ("f4", "f8"):
            pair.fast("standard_exponential", size, dtype, "inv")
            for name in ("random", "standard_normal", "standard_exponential"):
                pair.fast(name, size, dtype)
        for shape in (*CASES["standard_gamma"], (2.0**-126,), (2.0**53,)):
            pair.fast("standard_gamma", *shape, size, "f4")
    pair.fast("standard_gamma", np.linspace(0, 3, 3001), dtype="f4")


# Uniforms that are chosen


def giving(uniforms):
    """A Twister whose next uniforms are these multiples of 2**-53."""
    words = [word for n in uniforms for word in (n >> 26 << 5, n % 2**26 << 6)]
    return lambda: twister_giving(words)


def boundary(outcome, low, high):
    """The least multiple of 2**-53 above `low` whose outcome is not low's."""
    at_low = outcome(low)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if outcome(middle) == at_low else (low, middle)
    return high


def first_value(kind, name, uniforms, arguments, keywords):
    if not fits_long(kind, name, arguments):
        pytest.skip("its counts overflow a long")
    numpys = getattr(np.random, kind)(giving(uniforms)())
    value = getattr(numpys, name)(*arguments, **keywords)
    return value, numpys._bit_generator.state["state"]["pos"]


def assert_alike_around(kind, name, attempts, *arguments, **keywords):
    """Each attempt comes first in a single draw and in a fill that is long enough for a table."""
    for uniforms in attempts:
        for size in (None, 4000):
            Pair(kind, giving(uniforms)).fast(name, *arguments, size=size, **keywords)


@each_class
@pytest.mark.parametrize(
    ("name", "arguments", "keywords"),
    [
        ("binomial", (10, 0.3), {}),
        ("binomial", (59, 0.5), {}),
        ("binomial", (10**11, 1e-10), {}),
        ("geometric", (0.5,), {}),
        ("geometric", (0.4,), {}),
        ("geometric", (0.05,), {}),
        ("choice", (6,), {"p": [0, 0.25, 0.1, 0, 0.65, 0]}),
        ("choice", (7,), {"p": [1 / 7 + 1e-9] * 7}),
    ],
)
def test_a_uniform_on_a_boundary_of_the_table(kind, name, arguments, keywords):
    def outcome(n):
        return first_value(kind, name, [n], arguments, keywords)

    top = 2**53 - 2**10
    edges = {boundary(outcome, int(share * top), top) for share in (0, 0.1, 0.5, 0.9, 0.999)}
    attempts = [[edge + step] for edge in edges for step in (-1, 0, 1)] + [[0]]
    assert_alike_around(kind, name, attempts, *arguments, **keywords)


@each_class
@pytest.mark.parametrize("arguments", [(10, 0.3), (59, 0.5), (3000, 0.01), (10**9, 1e-9)])
def test_the_largest_uniforms_restart_an_inversion(kind, arguments):
    assert_alike_around(kind, "binomial", [[2**53 - gap] for gap in (1, 2, 99, 10**7)], *arguments)


@each_class
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *[("poisson", (rate,)) for rate in (10, 100.5, 1e5, 1e15)],
        *[("binomial", given) for given in ((61, 0.5), (500, 0.5), (1000, 0.7), (10**9, 0.3))],
        ("hypergeometric", (500, 300, 100)),
        ("zipf", (2,)),
    ],
)
def test_an_attempt_on_the_edge_of_acceptance(kind, name, arguments):
    # The first uniform picks the value, except in the hypergeometric's ratio.
    def in_order(fixed, varied):
        return [varied, fixed] if name == "hypergeometric" else [fixed, varied]

    def is_accepted(fixed, varied):
        return first_value(kind, name, in_order(fixed, varied), arguments, {})[1] == 4

    attempts = []
    for share in (0.003, 0.02, 0.06, 0.3, 0.55, 0.7, 0.8, 0.87, 0.91, 0.94, 0.97, 0.99, 0.998):
        fixed = int(share * 2**53)
        low = next((n << 47 for n in (1, 8, 32) if is_accepted(fixed, n << 47)), 1)
        edge = boundary(lambda varied, fixed=fixed: is_accepted(fixed, varied), low, 2**53 - 1)
        attempts += [
            in_order(fixed, min(edge + step, 2**53 - 1))
            for step in (-(2**30), -1, 0)
            if edge + step >= 0
        ]
    assert_alike_around(kind, name, attempts, *arguments)


@each_class
@pytest.mark.parametrize(
    ("name", "arguments", "turns"),
    [
        *[("standard_gamma", (a,), (1 - a, 1 - a / math.e)) for a in (1e-4, 0.3, 0.97)],
        ("standard_t", (1.5,), ()),
        ("negative_binomial", (0.5, 0.3), ()),
        ("beta", (0.5, 0.2), ()),
        ("vonmises", (0, 2), (0.5678,)),
        ("vonmises", (0, 9e5), (0.5,)),
        ("zipf", (1.3,), ()),
    ],
)
def test_an_attempt_on_a_tabulated_border(kind, name, arguments, turns):
    """At the ends of the table's cells, and where its curve turns."""
    before = [2**51, 2**51 + 2**49] * (name == "standard_t" and kind == "RandomState")
    before += [2**51] * (name == "standard_t" and kind == "Generator")
    cells = [*range(0, 128, 9), 126, 127]
    firsts = [end for cell in cells for end in (cell << 46, (cell + 1 << 46) - 1)]
    attempts = []
    for first in (*firsts, *(int(turn * 2**53) for turn in turns)):

        def outcome(second, first=first):
            return first_value(kind, name, [*before, first, second], arguments, {})[1]

        edge = boundary(outcome, 0, 2**53 - 1)
        attempts += [[*before, first, second] for second in (edge - 1, edge)]
    assert_alike_around(kind, name, attempts, *arguments)


@each_class
@pytest.mark.parametrize(
    ("name", "arguments", "before"),
    [
        ("zipf", (1.3,), []),
        *[("logseries", (0.9,), [int(v * 2**53)]) for v in (0.1, 0.5, 0.8)],
        *[("negative_binomial", (0.5, 0.3), [u << 46, 2**53 - 2**40]) for u in (1, 50, 110)],
        ("negative_binomial", (5, 0.7), [2**51, 2**51 + 2**49, 2**45]),
    ],
)
def test_a_uniform_at_which_an_estimated_count_changes(kind, name, arguments, before):
    def outcome(n):
        return first_value(kind, name, [*before, n, 1, 1], arguments, {})[0]

    top = 2**53 - 2**40
    edges = {boundary(outcome, int(share * top), top) for share in (0, 0.2, 0.4, 0.6, 0.8)}
    attempts = [[*before, edge + step, 1, 1] for edge in edges for step in (-1, 0)]
    assert_alike_around(kind, name, attempts, *arguments)


@each_class
@each_distribution
def test_uniforms_of_zero_and_nearly_one(kind, name):
    nearly_one = 2**53 - 2**12
    for parameters in fast_cases(kind, name)[1::3] or CASES[name]:
        attempts = [[0], [0, 0, 0], [nearly_one, 0], [0, nearly_one], [nearly_one] * 3]
        for uniforms in attempts:
            for size in (None, 600):
                Pair(kind, giving(uniforms)).fast(name, *parameters, size=size)
