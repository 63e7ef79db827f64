"""A program: compiles numba's draws, and prints a checksum of the values and state of each.

Its arguments are "exact" or "fastmath", and then any text that the draws must have in them.
"""

import ast
import pickle
import random
import re
import sys
import zlib

import numba
import numpy as np
from numba import _helperlib

# Exponents of 2, 1/2 and 1 are there since LLVM has its own ways to those powers.
OF_BOTH = """
random() standard_normal() standard_exponential() standard_cauchy() uniform(-1.5,3.0) uniform(2,7)
normal(1.5,0.3) normal(1,2) exponential(2.5) lognormal(0.5,0.25) gamma(0.5,2.0) gamma(1.0,2.0)
gamma(2.5,2.0) standard_gamma(0.5) beta(0.5,0.5) beta(2.5,4.0) chisquare(1.0) f(5.0,7.0)
noncentral_chisquare(3.0,2.0) standard_t(5.0) laplace(0.5,2.0) logistic(0.5,2.0) pareto(2.0)
pareto(0.5) power(2.0) weibull(2.0) weibull(0.5) rayleigh(2.0) triangular(0.0,1.0,3.0)
wald(1.0,2.0) poisson(4.0) poisson(10.0) poisson(50.0) binomial(20,0.3) binomial(1000,0.3)
geometric(0.2) negative_binomial(5,0.4) logseries(0.6) zipf(2.0) zipf(3.0)
"""
OF_NUMPY = "randint(-3,1000) randint(0,1099511627777) gumbel(0.5,2.0) vonmises(0.5,2.0)"
OF_NUMPY += " hypergeometric(30,20,8)"
OF_GENERATOR = "integers(-3,1000) integers(0,1099511627777) noncentral_f(5.0,7.0,2.0)"
OF_STDLIB = """
random() uniform(-1.5,3.0) randint(1,6) randrange(3,1000,7) getrandbits(40) gauss(1.5,0.3)
normalvariate(1.5,0.3) lognormvariate(0.5,0.25) expovariate(2.5) gammavariate(0.5,2.0)
gammavariate(2.5,2.0) betavariate(0.5,4.0) paretovariate(2.0) weibullvariate(1.5,2.0)
weibullvariate(1.5,0.5) triangular(0.0,3.0,1.0) vonmisesvariate(0.5,2.0)
"""
# These have no form with a size, or numba's does not compile.
WITHOUT_SIZE = ("np.random.negative_binomial",)
WHOLE_ARRAYS = [
    "np.random.rand(n, 3)",
    "np.random.randn(3, n)",
    "np.random.ranf(n) + np.random.sample(n) + np.random.random_sample((1, n))",
    "np.random.choice(np.arange(9.0), n)",
    "np.random.choice(n, 30, replace=False)",
    "np.random.permutation(n)",
    "np.random.multinomial(50, np.array([0.2, 0.3, 0.5]), n)",
    "np.random.dirichlet(np.array([0.5, 2.0, 3.0]), n)",
    "shuffled(np.arange(n))",
    "rng.permutation(n)",
    "rng.normal(size=n) + rng.uniform(size=n) + rng.exponential(size=n) + rng.random(())",
    "rng.uniform(np.float32(0.1), np.float32(n), n)",
    "np.random.normal(np.int8(-3), np.uint8(200), n)",
    "np.random.randint(np.int32(-5), np.int32(n), n) + np.random.randint(np.int8(-5), n, (n,))",
    "rng.integers(-5, 99, n, np.int8) + rng.integers(0, n, n, np.uint32, True)",
    "rng.random(n, np.float32) + rng.standard_normal(n, np.float32)",
    "rng.standard_gamma(0.5, n, np.float32) + rng.standard_exponential(n, np.float32, 'inv')",
]
COUNT = 3001  # odd, so that a spare normal is left


@numba.njit
def seed():
    np.random.seed(5)
    random.seed(6)
    return np.random.randint(2), random.getrandbits(1)  # now doubles straddle the blocks


@numba.extending.register_jitable
def shuffled(items):
    np.random.shuffle(items)
    random.shuffle(items)
    return items


def kernels():
    """Yield the name, the body and the parameters of each kernel."""
    calls = [f"np.random.{call}" for call in (OF_BOTH + OF_NUMPY).split()]
    calls += [f"rng.{call}" for call in (OF_BOTH + OF_GENERATOR).split()]
    for call in calls + [f"random.{call}" for call in OF_STDLIB.split()]:
        function, constants = re.fullmatch(r"(.*)\((.*)\)", call).groups()
        values = ast.literal_eval(f"[{constants}]")
        variables = ",".join(f"p[{i}]" for i in range(len(values)))
        results = []
        for given in dict.fromkeys([constants, variables]):
            results.append(f"np.array([{function}({given}) for _ in range(n)])")
            if not call.startswith(("random.", *WITHOUT_SIZE)):
                results.append(f"{function}({given}{',' * bool(given)} n)")
        yield call, ", ".join(results), tuple(values)
    yield from ((call, call, ()) for call in WHOLE_ARRAYS)


def state(rng):
    twisters = _helperlib.rnd_get_np_state_ptr(), _helperlib.rnd_get_py_state_ptr()
    return [*map(_helperlib.rnd_get_state, twisters), str(rng.bit_generator.state)]


def main(mode, *wanted):
    jit = numba.njit(fastmath=mode == "fastmath")
    spares = jit(lambda: (np.random.normal(), random.gauss(0.0, 1.0)))
    for name, body, parameters in kernels():
        if wanted and not any(text in name for text in wanted):
            continue
        if name == "rng.binomial(1000,0.3)" and numba.version_info.short == (0, 60):
            continue  # there it never returns, even without xotwist
        kernel, rng = jit(eval(f"lambda n, p, rng: ({body},)")), np.random.default_rng(7)
        seed()
        try:
            arrays = kernel(COUNT, parameters, rng)
        except numba.TypingError:
            print(name, "is not supported")
            continue
        outcome = [(each.dtype.str, each.shape, each.tobytes()) for each in arrays]
        print(name, zlib.crc32(pickle.dumps([outcome, state(rng), spares()])))
        if "xotwist.words" in kernel.inspect_llvm(kernel.signatures[0]):
            print(name, "is ours", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
