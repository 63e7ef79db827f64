"""numba's kernels under install(), beside numba alone."""

from collections.abc import Iterator
from pathlib import Path

import served
from measure import Job

GROUP = "numba"
HOST = served.Host("numba", "numba", __name__)
NUMPY, STDLIB, ARRAYS = "numba np.random", "numba random", "numba arrays"
KERNELS, FASTMATH, COMPILING = "numba kernels", "numba fastmath kernels", "numba compiling"
# The must and the goal of each mean.
MEANS = {
    NUMPY: (1.7, 3),
    STDLIB: (2, 3),
    ARRAYS: (1.8, 3),
    KERNELS: (2.3, 4),
    FASTMATH: (1.25, 2),
    COMPILING: (1 / 1.1, 1),
}
LOWEST = 0.95  # of any row that draws
DRAWS = 200_000

SERVER = f"""
import os; os.environ["NUMBA_NUM_THREADS"] = "1"
import functools, gc, json, pickle, random, sys, time, zlib, numba, numpy as np
sys.path.insert(0, {str(Path(__file__).parent)!r})
import numba_programs
if sys.argv[1] == "ours":
    import xotwist
    xotwist.install(workers=1)

def compiled(kind, text):
    if kind == "call":
        loop = f" s = 0.0\\n for _ in range(n): s += {{text}}\\n return s"
        exec(f"def kernel(n, rng):\\n{{loop}}", globals())
    elif kind == "array":
        exec(f"def kernel(n, rng): return {{text}}", globals())
    else:
        options = dict(parallel="prange" in text, fastmath=kind == "fastmath")
        program = numba.njit(getattr(numba_programs, text), **options)
        return lambda n, rng: program(n)
    return numba.njit(kernel)

kept = functools.cache(compiled)
seed = numba.njit(lambda: (np.random.seed(1), random.seed(1), 0)[2])
gc.disable()  # as timeit does
for line in sys.stdin:
    kind, text, n = json.loads(line)
    work = (compiled if kind == "compiling" else kept)(kind, text)
    if kind != "compiling":
        work(n, np.random.default_rng(1))
    seed()
    rng = np.random.default_rng(1)
    start = time.perf_counter()
    result = work(n, rng)
    seconds = time.perf_counter() - start
    print(zlib.crc32(pickle.dumps([result, rng.random()])), seconds, flush=True)
    gc.collect(0)
"""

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
TARGETS = {
    "np.random.random()": (2.8, 4),
    "np.random.normal()": (2.8, 5),
    "rng.integers(0, 1000)": (10, 18),
}


def job(group: str, kind: str, text: str, count: int = DRAWS) -> Job:
    text = text.replace(",", ", ")
    if kind == "compiling":
        return served.job(HOST, group, text, 1, (kind, text, count))
    return served.job(HOST, group, text, count, (kind, text, count), *TARGETS.get(text, [LOWEST]))


def table() -> Iterator[Job]:
    yield from (job(NUMPY, "call", f"np.random.{call}") for call in OF_NUMPY.split())
    yield from (job(STDLIB, "call", f"random.{call}") for call in OF_STDLIB.split())
    for call in ("rng.integers(0,1000)", "rng.random()", "rng.standard_normal()"):
        yield job(GROUP, "call", call)
    yield job(GROUP, "program", "walk_of_any_length_in_prange", 10**6)
    yield from (job(ARRAYS, "array", call, 10**6) for call in OF_ARRAYS.split())
    yield from (job(KERNELS, "program", name, 10**6) for name in PROGRAMS)
    yield from (job(COMPILING, "compiling", name, 10_000) for name in PROGRAMS)
    # These come last, since numba compiles its normals as the first kernel that needs them asks.
    yield from (job(FASTMATH, "fastmath", name, 10**6) for name in PROGRAMS)
