"""How many threads a fill uses unasked, and that they disturb nobody."""

import os
import subprocess
import sys
import textwrap

import pytest
from helpers import START_METHODS, needs_fork, run_python

from xotwist._binding import lib

PROCESSORS = min(lib.xt_usable_processors(), lib.xt_cpu_quota())
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

PRELUDE = """
import os, sys, time, numpy as np, xotwist as xt, xotwist.random as xr
from xotwist._binding import lib, workers
def threads_in(fill=lambda: xr.randn(10**6)):
    lib.xt_empty_pool()
    before = lib.xt_threads_so_far().started
    fill()
    return 1 + lib.xt_threads_so_far().started - before
"""


def environment(**variables):
    settings = ("XOTWIST_WORKERS", "PYTHON_CPU_COUNT", "OMP_", "GOMP_")
    clean = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    return clean | {"OPENBLAS_NUM_THREADS": "1"} | variables


def run(code, **variables):
    return run_python(PRELUDE + textwrap.dedent(code), env=environment(**variables))


@pytest.mark.parametrize(
    ("variables", "count", "source"),
    [
        ({}, min(8, PROCESSORS), "this process" if PROCESSORS < 8 else "limit"),
        ({"XOTWIST_WORKERS": "5", "OMP_NUM_THREADS": "1"}, 5, "XOTWIST_WORKERS"),
        ({"XOTWIST_WORKERS": " 1 "}, 1, "XOTWIST_WORKERS"),
        ({"OMP_NUM_THREADS": "1,4"}, 1, "OMP_NUM_THREADS"),
        ({"OMP_NUM_THREADS": "99", "XOTWIST_WORKERS": ""}, min(8, PROCESSORS), ""),
        ({"OMP_NUM_THREADS": "many"}, min(8, PROCESSORS), ""),
    ],
)
def test_the_environment_is_read_when_it_is_first_needed(variables, count, source):
    printed = run(f"""
        xr.randn(100)
        os.environ.update({variables!r})
        print(threads_in(), workers.describe())
    """).stdout
    assert printed.startswith(f"{count} {count}, from ") and source in printed


@pytest.mark.parametrize("text", ["0", "two", "1.5", "-2", "9" * 5000])
def test_a_mistake_in_the_variable_is_named_once(text):
    result = run("print(threads_in(), threads_in(), workers.describe())", XOTWIST_WORKERS=text)
    assert result.stdout.startswith("1 1 1, from a mistake")
    assert result.stderr.count("XOTWIST_WORKERS is") == 1


def test_install_sets_the_count_for_its_length():
    run(
        """
        fill = lambda: np.random.randn(10**6)
        with xt.install(workers=3):
            with xt.install(workers=4):
                assert threads_in(fill) == 4
            xt.install()
            assert threads_in(fill) == 3 == threads_in(lambda: xt.MT19937(1).uniform(10**6))
            with xt.profile() as report:
                pass
            assert "Threads for large fills: 3, from install()" in str(report)
        assert (threads_in(fill), threads_in()) == (1, 5)
        """,
        XOTWIST_WORKERS="5",
    )


@pytest.mark.parametrize("method", START_METHODS)
@pytest.mark.parametrize(("variables", "count"), [({}, 1), ({"XOTWIST_WORKERS": "2"}, 2)])
def test_a_child_has_one_thread_unless_the_environment_says(method, variables, count, tmp_path):
    script = tmp_path / "program.py"
    script.write_text(
        PRELUDE
        + textwrap.dedent(f"""
        import multiprocessing
        at_import = threads_in()
        if __name__ == "__main__":
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                print(at_import, pool.apply(threads_in))
        """)
    )
    command = [sys.executable, "-m", "xotwist", "run", "--workers", "3", script]
    printed = subprocess.check_output(command, text=True, env=environment(**variables))
    assert printed.split() == ["3", str(count)]


def test_the_command_line():
    def xotwist(*words):
        command = [sys.executable, "-m", "xotwist", *words]
        return subprocess.run(command, capture_output=True, text=True, env=environment())

    assert xotwist("run", "--workers=3", "-c", PRELUDE + "print(threads_in())").stdout == "3\n"
    for words in (["--workers", "0", "-c", ""], ["--workers"], ["--workers", "x.py"]):
        refused = xotwist("run", *words)
        assert refused.returncode == 2 and "--workers must be" in refused.stderr
    assert f"workers: {min(8, PROCESSORS)}, from " in xotwist("info").stdout


@on_linux
def test_only_the_processors_that_may_be_used_count():
    run("""
        every = os.sched_getaffinity(0)
        not_ours = set(os.listdir("/proc/self/task")) - {str(os.getpid())}  # qemu has one
        draw = xr.default_rng(1).random
        all_cores = lambda: draw(10**7, workers=-1)
        assert threads_in(all_cores) == min(len(every), lib.xt_cpu_quota())
        os.sched_setaffinity(0, {min(every)})
        assert threads_in(all_cores) == threads_in() == 1
        os.sched_setaffinity(0, every)
        draw(10**6, workers=2)
        os.sched_setaffinity(0, {min(every)})
        draw(10**6, workers=2)
        time.sleep(0.1)
        ours = set(os.listdir("/proc/self/task")) - not_ours
        assert len(ours) > 1
        for thread in ours:
            assert os.sched_getaffinity(int(thread)) == {min(every)}
    """)


@on_linux
def test_no_thread_exists_until_it_pays_and_an_idle_one_sleeps():
    run(
        """
        import signal
        threads = lambda: set(os.listdir("/proc/self/task"))
        before = threads()
        xr.randn(1000), xr.rand(10_000)
        assert threads() == before
        xr.randn(10**6), xr.randn(10**6)
        (helper,) = threads() - before
        path = f"/proc/self/task/{helper}/status"
        status = lambda: dict(line.split(":", 1) for line in open(path))
        time.sleep(0.2)
        asleep = status()
        time.sleep(0.2)
        assert "sleeping" in asleep["State"]
        assert status()["voluntary_ctxt_switches"] == asleep["voluntary_ctxt_switches"]
        assert int(asleep["SigBlk"], 16) >> (signal.SIGINT - 1) & 1
        """,
        XOTWIST_WORKERS="2",
    )


@on_linux
def test_the_pool_backs_off_while_its_threads_only_take_turns():
    run(
        """
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        for _ in range(400):
            xr.randn(200_000)
        assert 0 < lib.xt_threads_so_far().shared_fills < 200
        """,
        XOTWIST_WORKERS="2",
    )


@needs_fork
def test_a_fork_meets_no_thread_of_ours_and_both_sides_go_on():
    result = run(
        """
        import warnings
        warnings.simplefilter("always")
        expected = np.random.RandomState(1).randn(10**6)
        for _ in range(20):
            assert np.array_equal(xr.RandomState(1).randn(10**6), expected)
            if (child := os.fork()) == 0:
                os._exit(not np.array_equal(xr.RandomState(1).randn(10**6), expected))
            assert os.waitpid(child, 0)[1] == 0
        """,
        XOTWIST_WORKERS="3",
    )
    assert result.stderr == ""


def test_exit_in_the_middle_of_a_shared_fill():
    result = run(
        """
        import threading
        def fill():
            while True:
                xr.randn(10**7)
        threading.Thread(target=fill, daemon=True).start()
        time.sleep(0.2)
        """,
        XOTWIST_WORKERS="3",
    )
    assert result.stderr == ""


def test_callers_that_find_the_pool_in_use_go_on_alone():
    run(
        """
        from concurrent.futures import ThreadPoolExecutor
        def is_right(seed):
            ours, numpys = (m.RandomState(seed).gamma(3, size=100_001) for m in (xr, np.random))
            return np.array_equal(ours, numpys)
        assert all(ThreadPoolExecutor(4).map(is_right, range(100)))
        """,
        XOTWIST_WORKERS="3",
    )


def test_helpers_take_on_the_callers_floating_point_mode():
    pytest.importorskip("torch")
    run("""
        import torch
        def gammas(count):
            return xr.default_rng(1).standard_gamma(0.002, 10**6, workers=count).tobytes()
        usual = gammas(2)
        if torch.set_flush_denormal(True):
            assert gammas(2) == gammas(1) != usual
    """)
