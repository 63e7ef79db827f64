"""The profile's share is that of programs which time themselves, or it gives no verdict."""

import re
import subprocess
import sys
import textwrap

import pytest
from helpers import IS_SANITIZED, START_METHODS, needs_fork

VERDICT = "little more"

# `mix` draws for a set part of its processor time, and returns the seconds of that.
MIX = """
import multiprocessing, os, random, subprocess, sys, threading, time
import numpy as np, xotwist as xt

def mix(part, seconds=0.2):
    rng, out, drawn = np.random.default_rng(1), np.empty(20_000), 0
    for _ in range(10):
        start = time.thread_time()
        while (now := time.thread_time()) < start + seconds / 10 * part:
            rng.standard_normal(out=out)
        drawn += now - start
        while time.thread_time() < start + seconds / 10:
            pass
    return drawn

def in_pool(method, count, part):
    with multiprocessing.get_context(method).Pool(count) as pool:
        pool.map(mix, [part] * count, 1)

def gausses(count):
    for _ in range(count):
        random.gauss()
"""


@pytest.fixture
def run(tmp_path):
    def run(program, *options, prelude=MIX):
        body = textwrap.indent(textwrap.dedent(program), "    ")
        (tmp_path / "program.py").write_text(f"{prelude}\nif __name__ == '__main__':\n{body}")
        way = ["-m", "xotwist", "run", *options] if options else []
        command = [sys.executable, *way, "program.py"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, result.stderr
        return result.stdout + result.stderr

    return run


def calls_of(method, text):
    found = re.search(rf"(?m)^{re.escape(method)} +([\d,]+)", text)
    return int(found[1].replace(",", "")) if found else 0


@needs_fork
def test_workers_side_by_side_and_in_turn(run):
    """Other programs can lower a share, so the bound falls with the part that they leave us."""
    cases = {
        "mix(0.3)": (0.2, 0.4),
        "in_pool('fork', 6, 0.15)": (0.08, 0.22),  # some worker draws in most of that time
        "in_pool('fork', 2, 1)": (0.6, 1),
        "[in_pool('fork', 1, 1) for _ in range(3)]": (0.6, 1),
    }
    if not IS_SANITIZED:  # Under the sanitizers, these loops read far below their bounds.
        cases["gausses(300_000)"] = 0.5, 1
        cases["for _ in range(500_000): random.random()"] = 0.3, 1
    shares = run(f"""
        def part_left():
            start = time.perf_counter()
            return min(mix(1, 0.03) / (time.perf_counter() - start), 1)
        mix(1, 0.01), gausses(1)
        for code, (low, high) in {cases}.items():
            for _ in range(3):
                before = part_left()
                with xt.profile() as report:
                    exec(code)
                least = low * before * part_left()
                if least <= report.share <= high:
                    break
            print(least, report.share, high)
    """)
    for code, line in zip(cases, shares.splitlines(), strict=True):
        least, share, most = map(float, line.split())
        assert least <= share <= most, code


@pytest.mark.skipif(not getattr(sys, "_is_gil_enabled", lambda: True)(), reason="there is no GIL")
def test_waiting_for_the_gil_is_not_drawing(run):
    found = run("""
        def draw():
            start = time.thread_time()
            for _ in range(10):
                rng.random(out=out)
            print(time.thread_time() - start)
        rng, out = np.random.default_rng(1), np.ones(200_000)
        rng.random(out=out)
        sys.setswitchinterval(0.05)
        with xt.profile() as report:
            (thread := threading.Thread(target=draw)).start()
            while thread.is_alive():
                pass
        print(report.rows[0].seconds, report.share * report.seconds, report.seconds)
    """)
    worked, of_row, of_run, seconds = map(float, found.split())
    assert max(of_row, of_run) < worked + (0.2 if sys.platform == "win32" else 0.001) < seconds


@pytest.mark.parametrize("method", START_METHODS)
def test_a_pool_whose_workers_are_killed(run, method):
    text = run(
        f"""
        with multiprocessing.get_context({method!r}).Pool(2) as pool:
            pool.map(gausses, [100] * 7)
            pool.apply(random.choice, [{{0: 1}}])
        """,
        "--profile",
    )
    assert calls_of("Random.gauss", text) == 700 and text.count("xotwist profile") == 1
    assert "Random.choice, 1 call: seq is a dict" in text and "Not seen" not in text


def test_a_subprocess_and_joblib(run):
    pytest.importorskip("joblib")
    text = run(
        """
        import joblib
        subprocess.run([sys.executable, "-c", "import os, random; random.gauss(); os._exit(0)"])
        joblib.Parallel(2)(joblib.delayed(gausses)(10) for _ in range(4))
        """,
        "--profile",
    )
    assert calls_of("Random.gauss", text) == 41


def test_a_block_counts_the_children_that_it_starts_and_names_the_others(run):
    text = run(f"""
        for method in {[*START_METHODS, START_METHODS[-1]]}:
            with xt.profile() as report:
                pool = multiprocessing.get_context(method).Pool(1)
                pool.map(gausses, [5])
            with xt.profile() as later:
                pool.map(gausses, [5])
            pool.terminate(), pool.join()
            calls = [row.calls for row in report.rows if "gauss" in row.method]
            print(calls, report.unseen, later.rows, later.unseen)
        with xt.profile() as report:
            subprocess.run([sys.executable, "-S", "-c", "sum(range(10**7))"])
        print(report.unseen)
    """)
    *pools, closed = text.splitlines()
    older = "['child processes that were started before the profile']"
    assert pools == [f"[5] [] [] {older}"] * (len(START_METHODS) + 1)
    assert "could not enter" in closed or sys.platform == "win32"


@needs_fork
def test_a_childs_own_profile_has_only_its_draws_and_the_parents_has_all(run):
    text = run(
        """
        gausses(1)
        if not os.fork():
            with xt.profile() as report:
                gausses(20)
            gausses(300), print(report.rows[0].calls, flush=True), os._exit(0)
        os.wait()
        """,
        "--profile",
    )
    assert text.startswith("20\n") and calls_of("Random.gauss", text) == 321


def test_the_program_imports_numpy_itself(run):
    text = run("print('numpy' in sys.modules)", "--profile", "--verify", prelude="import sys")
    assert text.startswith("False")


def test_a_program_that_draws_little_is_told_so(run):
    text = run("random.gauss(), time.sleep(0.1)", "--profile", prelude="import random, time")
    assert re.search(r"`xotwist compare`.*\nDrawing took under 1% .* after the speed-up, so", text)


@pytest.mark.parametrize("program", ["pass", "np.random.PCG64(1).random_raw(10**6)"])
def test_no_verdict_without_a_draw_that_was_seen(run, program):
    assert VERDICT not in run(program, "--profile")


@pytest.mark.parametrize("where", ["load()", "multiprocessing.Pool(1).apply(load)"])
def test_other_libraries_are_named(run, tmp_path, where):
    for name in ("jax", "tensorflow", "cupy", "torch/__init__", "torch/random"):
        (path := tmp_path / f"{name}.py").parent.mkdir(exist_ok=True)
        path.touch()
    load = "def load():\n    import jax, tensorflow, cupy, torch.random"
    text = run(f"random.gauss(), {where}", "--profile", prelude=MIX + load)
    assert re.search(r"Not seen.*\n  JAX\n  TensorFlow\n  CuPy\n  PyTorch\. .* add --torch", text)
    assert VERDICT not in text


def test_a_host_that_is_skipped(run, monkeypatch):
    monkeypatch.setenv("XOTWIST_SKIP", "numpy")
    text = run("random.gauss(), mix(1, 0.01)", "--profile")
    assert "  numpy.random, which xotwist leaves alone here\n" in text and VERDICT not in text


@needs_fork
def test_kernels_from_before_the_profile_and_in_a_child(run):
    pytest.importorskip("numba")
    text = run("""
        import numba
        def kernel():
            return np.random.random()
        with xt.profile() as report:
            kernel = numba.njit(kernel)
            kernel.compile(()), random.gauss()
            os.wait() if os.fork() else (kernel(), os._exit(0))
        print(report.unseen, *report.kernels)
        with xt.profile() as later:
            random.gauss()
        print(later.unseen, report, later, sep="\\n")
    """)
    assert text.startswith("[] kernel, in a child process: not counted\n['kernels that numba")
    assert VERDICT not in text
