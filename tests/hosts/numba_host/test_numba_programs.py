"""Whole programs under xotwist, beside the same in a process without it."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from helpers import run_python

pytest.importorskip("numba")

HERE = Path(__file__).parent
# Every draw takes several minutes to compile. tools/check_numbas.py sets this.
IS_LONG = bool(os.environ.get("XOTWIST_EVERY_NUMBA_DRAW"))
SOME_DRAWS = {
    "exact": [
        ".random(",
        "normal(1.5",
        "uniform(-",
        "np.random.weibull(2",
        "(-3,1000)",
        "rng.expo",
    ],
    "fastmath": ["random.normal(1.5", "random.random("],
}


def run(*arguments, xotwist, **environment):
    environment = os.environ | {"XOTWIST": str(int(xotwist))} | environment
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-6000:]
    return result


def run_both(*arguments, **environment):
    plain, ours = (run(*arguments, xotwist=each, **environment) for each in (False, True))
    assert ours.stdout.splitlines() == plain.stdout.splitlines()
    return ours


@pytest.mark.parametrize("mode", ["exact", "fastmath"])
def test_draws_have_numbas_values_and_leave_its_state(mode):
    wanted = [] if IS_LONG else SOME_DRAWS[mode]
    ours = run_both(HERE / "numba_draws.py", mode, *wanted)
    compiled = re.findall(r"(?m)^(.*) \d+$", ours.stdout)
    assert len(compiled) >= (110 if IS_LONG else len(wanted))
    if mode == "exact":
        assert re.findall(r"(.*) is ours", ours.stderr) == compiled


def test_each_way_of_compiling_keeps_its_numbers():
    counted = set(run_both(HERE / "numba_features.py").stderr.splitlines())
    assert counted >= {"noisy", "noisy_rows", "callback", "Walker.step", "yielding", "walks"}
    assert counted >= {"in_thread", "constant_powers"}
    assert not counted & {"exact_inside_fastmath", "debugged", "method", "ufunc_wrapper"}


CACHED = """
    import sys, numba, numpy as np

    @numba.njit(cache=True)
    def step(rng):
        return np.random.normal(0.5, 2.0, 50).sum() + np.random.weibull(1.5) + rng.integers(0, 9)

    @numba.njit(cache=True)
    def walk(rng):
        np.random.seed(1)
        return step(rng) + step(rng) + np.random.random()

    @numba.njit(cache=True, fastmath=True)
    def loose():
        return 0.1 * np.random.random() + 0.3

    @numba.njit(cache=True)
    def still(x):
        return x + 1

    @numba.njit(cache=True)
    def counted():
        return np.random.random()

    rng = np.random.default_rng(2)
    print(walk(rng), step(rng), loose(), still(1), counted(), numba.njit(lambda g: step(g))(rng))
    hits = [each.__name__ for each in (walk, loose, still) if each.stats.cache_hits]
    known = getattr(sys.modules.get("xotwist._accelerate.observers.kernels"), "known", [])
    print(*hits, "|", *(name for name, words in known if words), file=sys.stderr)
"""


@pytest.mark.parametrize("order", ["plain ours ours plain", "ours plain ours"])
def test_a_cache_is_shared_with_a_python_without_xotwist(tmp_path, order):
    (script := tmp_path / "cached.py").write_text(textwrap.dedent(CACHED))
    printed, earlier = set(), set()
    for side in order.split():
        result = run(script, xotwist=side == "ours")
        printed.add(result.stdout)
        hits, _, rest = result.stderr.partition("|")
        shared = ["loose", "still"] if earlier else []
        assert hits.split() == (["walk", *shared] if side in earlier else shared)
        assert rest.split() == (["counted"] if side == "ours" else [])
        earlier.add(side)
    assert len(printed) == 1


def test_a_kernel_cached_after_uninstall_needs_nothing_of_ours(tmp_path):
    (script := tmp_path / "later.py").write_text(
        textwrap.dedent("""
            import sys, numba, numpy as np
            helper = numba.njit(lambda: np.random.random(40)[-1] + np.random.weibull(1.5))
            if sys.argv[1] == "first":
                import xotwist
                with xotwist.install():
                    helper()

            @numba.njit(cache=True)
            def kernel():
                np.random.seed(1)
                return helper()

            print(kernel(), len(kernel.stats.cache_hits))
        """)
    )
    first, second = (run(script, turn, xotwist=False).stdout.split() for turn in ("first", "then"))
    assert (first, second) == ([first[0], "0"], [first[0], "1"])


def test_a_step_is_withdrawn_on_source_that_we_do_not_know():
    result = run_python("""
        import sys, numba, numpy as np, xotwist
        from xotwist._command_line.commands import print_info
        from xotwist._hosts.numba import steps

        sys.modules["torch"] = sys.modules["scipy"] = None
        installed = steps._installed_source
        changed = lambda path: installed(path).replace("const_int(5))", "const_int(4))")
        steps.Step.checksum.__defaults__ = (changed,)
        xotwist.install()
        kernel = numba.njit(lambda: (np.random.seed(1), np.random.random(30))[1])
        assert (kernel() == np.random.RandomState(1).random(30)).all()
        code = kernel.inspect_llvm(())
        assert "xotwist.words" in code and "across_blocks(ptr" not in code.partition("declare")[0]
        print_info()
    """)
    assert re.findall(r"  (.*) in numba: xotwist does not know the source", result.stdout) == [
        "arrays of np.random",
        "a uniform from two words at once",
    ]


PROFILED = """
    import numba, numpy as np

    @numba.njit
    def draw():
        return np.random.random()

    @numba.njit
    def counted(n):
        np.random.seed(1)
        return sum([draw() for _ in range(n)]) + np.random.random(n).sum()

    @numba.njit
    def with_generator(rng):
        return rng.random()

    counted(156_000), with_generator(np.random.default_rng(1))
"""


def test_the_profile_lists_kernels_and_verify_owns_up_to_them(tmp_path):
    (script := tmp_path / "program.py").write_text(textwrap.dedent(PROFILED))
    report = run("-m", "xotwist", "run", "--profile", "--verify", script, xotwist=False).stderr
    assert "  counted: about 624,000 words\n  with_generator: not counted\n\n" in report
    assert "The drawing that was timed took" in report
    assert "little more" not in report and "No draw was seen" not in report
    assert "The draws of 3 numba kernels could not be compared." in report


def test_numbas_own_suites():
    module = "numba.tests.test_random"
    tests = [module, "numba.tests.test_np_randomgen"]
    if not IS_LONG:
        tests = [
            *(
                f"{module}.{name}"
                for name in ("TestInternals", "TestThreads.test_py_thread_safety")
            ),
            *(f"{module}.TestRandomArrays.test_numpy_{name}" for name in ("randint", "normal")),
            f"{module}.TestRandom.test_numpy_random",
            f"{tests[1]}.TestRandomGenerators.test_integers_cases",
            f"{tests[1]}.TestGeneratorCaching",
        ]
    result = run("-m", "unittest", *tests, xotwist=True)
    assert int(re.search(r"Ran (\d+) tests", result.stderr)[1]) >= (150 if IS_LONG else 10)
