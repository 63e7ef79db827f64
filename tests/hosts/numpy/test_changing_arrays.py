"""Another thread may change an array after we have checked it. That must not crash or hang us."""

import sysconfig
import textwrap

import pytest
from helpers import run_python

pytestmark = pytest.mark.skipif(
    bool(sysconfig.get_config_var("Py_GIL_DISABLED")), reason="only the GIL orders the two threads"
)

# The other thread holds the generator's lock, and gets the GIL only once the call waits for that.
# So the change always comes between the check and the draw.
PRELUDE = """
import faulthandler, sys, threading
import numpy as np
import xotwist as xt
from xotwist._binding import native
from xotwist._binding.methods import family

sys.setswitchinterval(1000)
BAD = {"f": [np.nan, -1.0, np.inf, -np.inf, 1e300, 0.0], "i": [-1, 0, 2**62, -(2**63), 2**63 - 1]}

def spoil_each(lock, draw, *arguments, **keywords):
    draw(*arguments, **keywords)  # its first use runs the self-check
    for array in (each for each in arguments if isinstance(each, np.ndarray)):
        memory = array if array.base is None else array.base
        good = memory.copy()
        for bad in BAD[array.dtype.kind]:
            if bad > 1e9 and draw.__name__ in ("vonmises", "zipf"):
                continue  # RandomState takes these, and then rejects until Ctrl-C
            held, go = threading.Event(), threading.Event()

            def spoil():
                with lock:
                    held.set()
                    go.wait()
                    memory[...] = bad

            thread = threading.Thread(target=spoil)
            thread.start()
            held.wait()
            before = native.passed_on()
            faulthandler.dump_traceback_later(60, exit=True)
            go.set()
            draw(*arguments, **keywords)
            assert native.passed_on() == before and memory.tobytes() != good.tobytes(), draw
            thread.join()
            memory[...] = good

def parameters(method, count):
    values = {"binomial": (900, 0.3), "hypergeometric": (40, 50, 30), "triangular": (1.0, 2.0, 3.0),
              "uniform": (1.0, 2.0), "zipf": (2.0,)}.get(method.name, (0.7,) * len(method.limits))
    return [np.full(count, value) for value in values]

def with_parameters(name):
    return [method for method in family(name) if method.dtype and method.limits]
"""

each_class = pytest.mark.parametrize("kind", ["Generator", "RandomState"])


def run(code: str, kind: str = "Generator") -> None:
    start = f"rng = xt.random.{kind}(bits := np.random.PCG64(1))"
    run_python("\n".join([PRELUDE, start, textwrap.dedent(code)]))


@each_class
def test_array_parameters(kind: str) -> None:
    code = """
        for method in with_parameters("generator"):
            draw = getattr(rng, method.name)
            spoil_each(bits.lock, draw, *parameters(method, 400))
            spoil_each(bits.lock, draw, *parameters(method, 1), size=900)
        integers = getattr(rng, "integers", None) or rng.randint
        for dtype in "?", "i1", "u2", "i4", "i8":
            for count in 1, 400:
                spoil_each(bits.lock, integers, np.full(count, 1), np.full(count, 2), 400, dtype)
    """
    run(code, kind)


@each_class
def test_weights(kind: str) -> None:
    code = """
        for size in None, 900:
            spoil_each(bits.lock, rng.dirichlet, np.full(4, 0.25), size)
            spoil_each(bits.lock, rng.multinomial, 900, np.full(4, 0.25), size)
            spoil_each(bits.lock, rng.choice, 4, size, True, np.full(4, 0.25))
        spoil_each(bits.lock, rng.choice, 100, 90, False, np.full(100, 0.01))
    """
    run(code, kind)


def test_rows_of_generator() -> None:
    run("""
        spoil_each(bits.lock, rng.multinomial, np.full(90, 900), np.full((90, 4), 0.25))
        spoil_each(bits.lock, rng.multinomial, np.full(90, 900), np.full(4, 0.25))
        spoil_each(bits.lock, rng.multinomial, np.array(900), np.full(4, 0.25), 900)
        for method in "count", "marginals":
            spoil_each(bits.lock, rng.multivariate_hypergeometric, np.full(4, 20), 30, 900, method)
    """)


def test_parameters_for_each_trial() -> None:
    run("""
        trials = xt.streams(1, "a", 0, range(400))
        lock, rng = trials._rows[0], trials.generator()
        for size in None, 40:
            for method in with_parameters("trials_generator"):
                spoil_each(lock, getattr(rng, method.name), *parameters(method, 400), size=size)
            spoil_each(lock, rng.integers, np.full(400, 1), np.full(400, 9), size, "i1")
            spoil_each(lock, trials.gamma, np.full(400, 2.5), np.full(400, 2.5), size=size)
            spoil_each(lock, trials.below, np.full(400, 9), size=size)
        # NumPy lets go of the GIL while it copies a longer array.
        trials = trials[:20]
        lock, rng = trials._rows[0], trials.generator()
        for p in np.full(4, 0.25), np.full((20, 4), 0.25), np.full((20, 20), 0.05):
            for size in None, 5, 200:
                spoil_each(lock, rng.choice, p.shape[-1], size, True, p)
            spoil_each(lock, rng.choice, p.shape[-1], 3, False, p)
            spoil_each(lock, rng.multinomial, np.full(20, 900), p)
            spoil_each(lock, rng.dirichlet, p)
    """)
