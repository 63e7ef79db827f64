"""Every first use gives the host's result, amid what programs and their tests do to Python."""

import functools
import textwrap

import pytest
from conditions import CONDITIONS, UPWARD, USE_AND_SHOW
from helpers import TESTS, run_python

WAYS_IN = {
    "host": "import random, numpy.random as npr",
    "installed": "import xotwist; xotwist.install(); import random, numpy.random as npr",
    "swapped": "import xotwist.stdlib as random, xotwist.random as npr",
}

# `use` calls each method, and makes each kind of generator. Until then none is checked.
USES = """
import contextlib, ctypes, os, sys, warnings, numpy as np
from unittest import mock
from distribution_cases import CASES
ARGUMENTS = {name: cases[0] for name, cases in CASES.items()} | {
    "choice": (9,), "permutation": (9,), "bytes": (9,), "dirichlet": ([1, 2],),
    "multinomial": (9, [0.5, 0.5]), "multivariate_normal": ([0, 0], [[2, 1], [1, 2]]),
}
RANDOM = {
    "random": (), "getrandbits": (99,), "randbytes": (9,), "randrange": (9,), "randint": (1, 9),
    "choice": ("abc",), "choices": ("abc",), "sample": ("abc", 2), "uniform": (1, 2),
    "triangular": (), "gauss": (), "normalvariate": (), "lognormvariate": (0, 1),
    "expovariate": (2,), "paretovariate": (2,), "weibullvariate": (1, 2),
    "vonmisesvariate": (1, 2), "gammavariate": (2, 1), "betavariate": (2, 3),
}
random.seed(1), npr.seed(1)
Random, default_rng, RandomState = random.Random, npr.default_rng, npr.RandomState
calls = [(getattr(random, name), arguments) for name, arguments in RANDOM.items()]
calls += [(getattr(npr, name), arguments) for name, arguments in ARGUMENTS.items()]
calls += [(npr.get_state, ()), (npr.randn, (200_000,)), (npr.randint, (9,))]
calls += [
    (lambda name, *arguments: getattr(default_rng(1), name)(*arguments), (name, *arguments))
    for name, arguments in ARGUMENTS.items()
]
calls += [(lambda: default_rng(1).spawn(1)[0].integers(9), ()), (lambda: RandomState(1).rand(), ())]
"""


@functools.cache
def printed(way, condition):
    program = f"{WAYS_IN[way]}\nWAY = {way!r}\n{USES}{USE_AND_SHOW}{condition}"
    result = run_python(program, cwd=TESTS)
    assert not result.stderr
    return result.stdout.split()


@pytest.mark.parametrize("way", ["installed", "swapped"])
@pytest.mark.parametrize("condition", CONDITIONS.values(), ids=CONDITIONS)
def test_every_first_use(way, condition):
    assert printed(way, condition) == printed("host", condition)
    assert len(set(printed("host", condition))) > 70


@pytest.mark.parametrize(
    "name", [name for name in CONDITIONS if "exit" not in name and "round" not in name]
)
def test_all_is_fast_afterwards(name):
    later = """
        for _ in range(40):
            use()
        from xotwist._binding import native
        before = native.passed_on()
        use()
        assert native.passed_on() == before
    """
    assert printed("installed", f"{CONDITIONS[name]}\n{textwrap.dedent(later)}")


@pytest.mark.parametrize("name", ["empty", "zeros", "arange", "asarray"])
def test_single_values_while_numpy_makes_mocks_for_arrays(name):
    run_python(f"""
        import numpy as np, xotwist as xt
        from unittest import mock
        from xotwist._binding import native
        rng, twin = np.random.default_rng(1), np.random.default_rng(1)
        expected = twin.random(), twin.random()
        xt.install()
        with mock.patch("numpy.{name}") as mocked:
            assert rng.random() == expected[0]
        assert rng.random() == expected[1] and native.passed_on() == 1 and not mocked.called
    """)


@pytest.mark.parametrize("way", ["installed", "swapped"])
@pytest.mark.parametrize("keeps_module", [False, True])
def test_a_destructor_that_runs_after_the_modules_are_emptied(way, keeps_module):
    def outcomes(way):
        return run_python(f"""
            {WAYS_IN[way]}
            import os, sys
            random.seed(1), npr.seed(1)
            class Last:
                calls = [
                    (random.random,), (random.getrandbits, 70), (random.Random(1).random,),
                    (npr.rand,),
                    *([] if {keeps_module} else [(random.gauss,), (random.randint, 1, 9)]),
                ]
                def __del__(self, write=os.write):
                    for function, *arguments in self.calls:
                        write(1, b"%r " % function(*arguments))
            sys.last = Last()
            if not {keeps_module}:
                del random, npr
                globals().pop("xotwist", None)
        """)

    expected = outcomes("host").stdout.split()
    assert outcomes(way).stdout.split() == expected and len(expected) == (4 if keeps_module else 6)


@pytest.mark.parametrize("when", ["before", "after"])
def test_gevent(when):
    pytest.importorskip("gevent")
    run_python(f"""
        import random, numpy as np, numpy.random, xotwist as xt
        from xotwist._accelerate.self_check import withdrawals
        from xotwist._binding import native
        def draws():
            np.random.seed(1), random.seed(1)
            legacy = np.random.RandomState(1)
            legacy.set_state(legacy.get_state())
            rng = np.random.default_rng(1)
            return np.random.rand(), rng.normal(), legacy.randn(), random.gauss()
        expected = draws()
        xt.install()
        assert {when == "before"} or draws() == expected
        from gevent import monkey
        monkey.patch_all()
        assert draws() == expected and native.passed_on() == 0 and not withdrawals
    """)


@pytest.mark.skipif("rounding up" not in CONDITIONS, reason="the modes' numbers are not known")
def test_the_engines_ignore_the_rounding_mode():
    run_python(f"""
        import ctypes, xotwist as xt
        def draws():
            return xt.Xoshiro256(1).gaussian(99).tobytes(), xt.MT19937(1).gamma(2.5)
        expected, libc = draws(), ctypes.CDLL(None)
        libc.fesetround({UPWARD})
        assert draws() == expected and libc.fegetround() == {UPWARD}
    """)
