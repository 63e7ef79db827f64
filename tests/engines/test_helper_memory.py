"""A helper takes at most 4 MB of address space. Were it to call malloc, glibc would add 64 MB."""

import os
import sys

import pytest
from helpers import IS_SANITIZED, TESTS, run_python

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or IS_SANITIZED or "QEMU_CPU" in os.environ,
    reason="needs /proc, and an address space that no sanitizer or emulator has added to",
)

PRELUDE = f"""
import resource, sys, numpy as np, xotwist as xt, xotwist.random as xr
from xotwist._binding import lib, workers
sys.path.insert(0, {str(TESTS)!r})
MB = 2**20
def address_space():
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[0]) * resource.getpagesize()
"""


def test_no_kind_of_fill_gives_a_helper_an_arena():
    run_python(
        PRELUDE
        + """
from distribution_cases import CASES, fast_cases
from helpers import DRAWS

def draw_everything():
    def draw(method, *arguments, **keywords):
        lib.xt_forget_busy_cores()
        method(*arguments, **keywords)

    trials = xt.streams(1, "a", 0, range(16))
    for kind in ("Generator", "RandomState"):
        generator = getattr(xr, kind)(np.random.PCG64(1))
        for name in CASES:
            for parameters in fast_cases(kind, name)[::2]:
                draw(getattr(generator, name), *parameters, size=50_000)
                draw(getattr(generator, name), *(np.full(10_000, p) for p in parameters))
        draw(generator.multinomial, 1000, [0.1, 0.2, 0.3, 0.4], 100_000)
        draw(generator.dirichlet, [0.5, 2, 3], 100_000)
    draw(xr.default_rng(1).multivariate_hypergeometric, [500, 300, 200], 100, 100_000)
    for name, *parameters in [("poisson", 400.0), ("binomial", 20, 0.3), ("zipf", 2.0)]:
        draw(getattr(trials.generator(), name), *(np.full(16, p) for p in parameters), 20_000)
    for engines_draw in DRAWS.values():
        draw(engines_draw, xt.MT19937(1), 200_000)
        draw(engines_draw, trials, 20_000)

workers.choose(1)
draw_everything()
before = address_space()
workers.choose(3)
draw_everything()
assert lib.xt_threads_so_far().started == 2
assert address_space() - before <= 3 * 4 * MB, (address_space() - before) / MB
"""
    )


@pytest.mark.parametrize("count", [2, 8])
def test_a_job_fits_under_a_limit_on_address_space(count):
    run_python(
        PRELUDE
        + f"""
generator, out = xr.default_rng(1), np.empty(2_000_000)
generator.standard_normal(10)
limit = address_space() + 200 * MB + {count} * 4 * MB
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
for _ in range(5):
    generator.standard_normal(out=out, workers={count})
assert lib.xt_threads_so_far().started == {count} - 1
np.empty(200 * MB, np.uint8)
"""
    )


def test_the_caller_draws_alone_where_no_helper_fits():
    run_python(
        PRELUDE
        + """
generator, out = xr.default_rng(1), np.empty(1_000_000)
expected = xr.default_rng(1).standard_normal(len(out), workers=1)
_, hard = resource.getrlimit(resource.RLIMIT_AS)
resource.setrlimit(resource.RLIMIT_AS, (address_space() + MB // 2, hard))
generator.standard_normal(out=out, workers=4)
resource.setrlimit(resource.RLIMIT_AS, (hard, hard))
assert np.array_equal(out, expected) and not lib.xt_threads_so_far().started
"""
    )
