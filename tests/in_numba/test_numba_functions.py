"""The drop-ins' functions and Generators in numba, with and without install()."""

import random

import numpy as np
import pytest
from helpers import run_python

import xotwist.random
import xotwist.stdlib

numba = pytest.importorskip("numba")


@pytest.mark.parametrize(("ours", "host"), [(xotwist.random, np.random), (xotwist.stdlib, random)])
def test_each_function_has_its_hosts_implementations(ours, host):
    from numba.core.registry import cpu_target

    cpu_target.target_context.refresh()
    context, compilable = cpu_target.typing_context, 0
    for name in host.__all__:
        if hosts := context._lookup_global(getattr(host, name)):
            assert context.resolve_value_type(getattr(ours, name)).templates == hosts.templates
            compilable += 1
        elif not isinstance(getattr(host, name), type):
            with pytest.raises(ValueError):
                context.resolve_value_type(getattr(ours, name))
    assert compilable >= 17


def test_they_draw_from_numbas_own_generator():
    def kernel(arrays, scalars):
        def draws():
            arrays.seed(3)
            scalars.seed(4)
            return arrays.normal(1.0, 2.0), arrays.ranf(), scalars.randint(1, 9), scalars.random()

        return numba.njit(draws)

    before = random.getstate(), np.random.get_state()[1].tolist()
    assert kernel(xotwist.random, xotwist.stdlib)() == kernel(np.random, random)()
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_other_generators_methods_still_do_not_compile():
    def kernel(method):
        return numba.njit(lambda: method())

    for method in (xotwist.stdlib.Random(1).random, xotwist.random.RandomState(1).rand):
        with pytest.raises(numba.TypingError):
            kernel(method)()


def test_an_array_of_draws_is_made_in_parallel_as_numpys_is():
    run_python("""
        import numba, xotwist.random

        kernel = numba.njit(lambda: xotwist.random.random(100), parallel=True)
        assert len(set(kernel())) == 100
        assert kernel.get_metadata(())["parfor_diagnostics"].initial_parfors
    """)


def test_inner_functions_compile():
    def outer():
        def inner():
            return xotwist.random.uniform(2.0, 2.0)

        return inner()

    assert numba.njit(outer)() == 2


def test_a_generator_passes_in_and_out():
    kernel = numba.njit(lambda rng: (rng.random(), rng))
    ours, numpys = xotwist.random.default_rng(1), np.random.default_rng(1)
    assert kernel(ours) == (numpys.random(), ours)
    assert ours.bit_generator.state == numpys.bit_generator.state


STEPS = """
    import random, sys
    import xotwist as xt

    names, generators = [], []

    def take_names():
        import numpy as np
        from numpy.random import rand, random_sample
        from random import random as uniform, uniform as between

        if (rand, random_sample, uniform, between) not in names:
            names.append((rand, random_sample, uniform, between))
        generators.append(np.random.default_rng(7))

    def kernel_of(rand, random_sample, uniform, between):
        # numba's rand calls np.random.random by name, so it meets whatever that is now.
        return lambda: (rand(), random_sample(), uniform(), between(0.0, 1.0))

    def compile_and_check():
        import numba, numpy as np

        @numba.njit
        def seed():
            np.random.seed(7)
            random.seed(7)
            return np.random.random(), random.random()

        first, *later = np.random.RandomState(7).random_sample(3)
        take_names()
        for taken in names:
            assert seed() == (first, first)
            assert numba.njit(kernel_of(*taken))() == (*later, *later)
        from_generator = numba.njit(lambda rng: rng.random())
        while generators:
            assert from_generator(generators.pop()) == np.random.default_rng(7).random()

    for step in sys.argv[1].split():
        if step == "numba":
            import numba
        else:
            {"install": xt.install, "uninstall": xt.uninstall, "names": take_names,
             "compile": compile_and_check}[step]()
    assert len(names) == 1, "install() leaves each name the object that it was"
"""


@pytest.mark.parametrize(
    "steps",
    [
        "install numba compile uninstall compile install compile",
        "names numba install compile uninstall compile",
        "compile install compile uninstall compile",
        "install names numba uninstall compile",
    ],
)
def test_any_order(steps):
    run_python(STEPS, steps)


def test_overloads_from_before_and_after_install_are_joined():
    run_python("""
        import random, numba, xotwist
        from numba.extending import overload

        numba.njit(lambda: 0)()
        xotwist.install()

        @overload(random.uniform)
        def of_text(a, b):
            if a == numba.types.unicode_type:
                return lambda a, b: 5.0

        assert numba.njit(lambda: random.uniform("a", "b") + random.uniform(2.0, 2.0))() == 7
    """)


def test_neither_side_loads_what_it_does_not_use():
    run_python("""
        import sys, xotwist

        xotwist.install()
        assert not {"numba", "numpy"} & set(sys.modules)
    """)
    run_python("""
        import random, sys, warnings, numba, numpy as np

        warnings.simplefilter("error")
        before = random.random, np.random.random, list(sys.meta_path)
        numba.njit(lambda rng: random.random() + np.random.random())(np.random.PCG64(1))
        assert (random.random, np.random.random, sys.meta_path) == before
        assert "xotwist._numba" in sys.modules, "install xotwist again, for its entry point"
        for heavy in ("_numba.engines", "_engines", "random", "stdlib"):
            assert f"xotwist.{heavy}" not in sys.modules
    """)
