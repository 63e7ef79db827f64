"""numba's kernels under install(), beside numba alone."""

from collections.abc import Iterator
from pathlib import Path

from xotwist._compare import served
from xotwist._compare.generators import MILLION
from xotwist._compare.measure import Job

GROUP = "numba"
NUMPY, STDLIB, ARRAYS = "numba np.random", "numba random", "numba arrays"
KERNELS, FASTMATH, COMPILING = "numba kernels", "numba fastmath kernels", "numba compiling"
MEANS = (NUMPY, STDLIB, ARRAYS, KERNELS, FASTMATH, COMPILING)
DRAWS = 200_000

HOST = served.NUMBA.with_names(f"""
import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})
import numba_programs

def program(name, fastmath=False):
    options = dict(parallel="prange" in name, fastmath=fastmath)
    kernel = numba.njit(getattr(numba_programs, name), **options)
    return lambda n, rng: kernel(n)

kept_program = functools.cache(program)
""")

OF_NUMPY = """
random() uniform(1.0,3.0) randint(1000) normal() normal(1.0,2.0) lognormal(0.0,0.5) exponential(2.0)
gamma(2.5,2.0) beta(2.5,4.0) chisquare(3.0) noncentral_chisquare(3.0,2.0) f(5.0,7.0) standard_t(5.0)
standard_cauchy() laplace(0.0,1.0) logistic(0.0,1.0) gumbel(0.0,1.0) pareto(2.5) power(2.5)
weibull(1.5) rayleigh(2.0) triangular(0.0,1.0,3.0) vonmises(0.0,2.0) wald(1.0,2.0) poisson(4.0)
poisson(50.0) binomial(20,0.3) binomial(1000,0.3) geometric(0.2) negative_binomial(5,0.4)
hypergeometric(30,20,8) logseries(0.6) zipf(2.5)
"""
OF_STDLIB = """
random() uniform(1.0,3.0) randint(1,6) randrange(1000) getrandbits(20) gauss(1.0,2.0)
normalvariate(1.0,2.0) lognormvariate(0.0,0.5) expovariate(2.0) gammavariate(2.5,2.0)
betavariate(2.5,4.0) paretovariate(2.5) weibullvariate(1.0,1.5) triangular(0.0,3.0,1.0)
vonmisesvariate(0.0,2.0)
"""
OF_ARRAYS = """
np.random.random(n) np.random.standard_normal(n) np.random.randint(0,1000,n)
rng.random(n) rng.standard_normal(n) rng.integers(0,1000,n)
"""
PROGRAMS = ["pi", "ising", "gillespie", "price_path", "bootstrap", "walk_in_prange"]


def single(group: str, call: str) -> Job:
    call = call.replace(",", ", ")
    return served.numba_job(group, call, DRAWS, f"adding_up({call!r})", HOST)


def array(call: str) -> Job:
    call = call.replace(",", ", ")
    return served.numba_job(ARRAYS, call, MILLION, f"compiled('return {call}')", HOST)


def program(group: str, name: str) -> Job:
    kernel = f"kept_program({name!r}, {group == FASTMATH})"
    return served.numba_job(group, name, MILLION, kernel, HOST)


def table() -> Iterator[Job]:
    yield from (single(NUMPY, f"np.random.{call}") for call in OF_NUMPY.split())
    yield from (single(STDLIB, f"random.{call}") for call in OF_STDLIB.split())
    for call in ("rng.integers(0,1000)", "rng.random()", "rng.standard_normal()"):
        yield single(GROUP, call)
    yield program(GROUP, "walk_of_any_length_in_prange")
    yield from map(array, OF_ARRAYS.split())
    yield from (program(KERNELS, name) for name in PROGRAMS)
    for name in PROGRAMS:
        yield served.job(
            HOST, COMPILING, name, 1, "work(10_000, rng)", 1, f"work = program({name!r})"
        )
    # These come last, since numba compiles its normals as the first kernel that needs them asks.
    yield from (program(FASTMATH, name) for name in PROGRAMS)
