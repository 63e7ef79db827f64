"""SciPy's functions under install(): how they look, their first use, and the observers."""

import functools
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conditions import CONDITIONS, USE_AND_SHOW
from helpers import TESTS, needs_fork, run_python
from observations import EXACT, differences, error_of, observe

import xotwist as xt
from xotwist._accelerate import hosts
from xotwist._binding import native

stats = pytest.importorskip("scipy.stats")

CALLS = """
import contextlib, ctypes, os, sys, warnings, numpy as np
from unittest import mock
from scipy import stats
np.random.seed(1)
rng, cov, frozen = np.random.default_rng(1), np.eye(3) + 1, stats.gamma(2, scale=3)
die = stats.rv_discrete(values=([1, 2, 5], [0.2, 0.3, 0.5]))
calls = [
    (stats.norm.rvs, (1, 2, 5)), (stats.lognorm.rvs, (np.array([0.5, 1]),)),
    (stats.poisson.rvs, (400,)), (frozen.rvs, (3, rng)), (frozen.rvs, (2, np.random)),
    (stats.pareto.rvs, (2,)),
    (stats.zipf.rvs, (1.1,)), (stats.truncnorm.rvs, (-1, 2)), (die.rvs, (9,)),
    (lambda: stats.beta(2, 3).rvs(), ()), (stats.multivariate_normal.rvs, (cov[0], cov)),
    (stats.multivariate_t.rvs, (cov[0], cov, 4)), (stats.dirichlet.rvs, (cov[0],)),
    (stats.multinomial.rvs, (99, cov[0] / 4)), (stats.wishart.rvs, (5, cov)),
    (stats.invwishart.rvs, (5, cov)),
] * 3
"""


def test_install_changes_no_observation():
    functions = {
        f"{each.title}.{each.name}": each.functions[each.name]
        for each in hosts.load("scipy").functions
    }
    with xt.install():
        assert all(map(native.is_fast, functions.values()))
    owners = [stats.norm, stats.poisson, stats.gamma(2), stats.multivariate_normal]
    functions |= {type(owner).__name__: owner.rvs for owner in owners}
    observations = {name: each for name, each in EXACT.items() if name != "help"}
    observe(functions, observations)  # which fills the attributes that are made on demand
    before = observe(functions, observations)
    with xt.install():
        assert not differences(before, observe(functions, observations))


class Failing(stats.rv_continuous):
    def _rvs(self, size=None, random_state=None):
        raise KeyError


def test_tracebacks_are_scipys():
    failing = Failing()
    draws = [
        lambda: stats.gamma.rvs(-1),
        lambda: stats.gamma(-1).rvs(),
        lambda: stats.gamma(),
        lambda: stats.poisson.rvs(-1),
        lambda: stats.poisson.rvs([1, 2], size=3),
        lambda: stats.norm.rvs(random_state="1"),
        lambda: stats.norm.rvs(size=-1),
        lambda: stats.truncnorm.rvs(2, 1),
        lambda: stats.multivariate_normal.rvs([0, 0], [[1, 2], [2, 1]]),
        lambda: stats.dirichlet.rvs([-1, 1]),
        lambda: stats.wishart.rvs(3),
        lambda: stats.wishart(3, 1).rvs(1, 2, 3),
        lambda: failing().rvs(),
    ]
    expected = list(map(error_of, draws))
    with xt.install():
        assert list(map(error_of, draws)) == expected and None not in expected


@functools.cache
def printed_by_children(way_in):
    """Each condition gets a forked child, since importing SciPy takes a second."""
    conditions = {name: code for name, code in CONDITIONS.items() if "room" not in name}
    result = run_python(
        f"{way_in}\nWAY = 'installed'\n{CALLS}{USE_AND_SHOW}"
        f"for name, code in {conditions!r}.items():\n"
        "    os.write(1, f'\\n{name}: '.encode())\n"
        "    if not os.fork():\n"
        "        exec(code), sys.exit()\n"
        "    assert not os.wait()[1], name",
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert not result.stderr
    return dict(line.split(": ") for line in result.stdout.strip().splitlines())


@needs_fork
def test_every_first_use():
    expected = printed_by_children("")
    assert len(set(expected["a tracer"].split())) > 40
    assert printed_by_children("import xotwist; xotwist.install()") == expected


def test_a_first_use_amid_mocks_of_scipy_calls_none_and_is_fast_later():
    run_python("""
        import xotwist as xt
        from unittest import mock
        from xotwist._accelerate.self_check import withdrawals
        xt.install()
        from scipy import stats
        generic = stats._distn_infrastructure.rv_generic
        with mock.patch.object(generic, "_argcheck", return_value=True) as mocked:
            stats.norm.rvs(), stats.norm().rvs()
        assert mocked.call_count == 2
        with mock.patch.object(stats.norm, "_rvs", return_value=4.0) as mocked:
            for _ in range(9):
                assert stats.norm.rvs() == 4 != stats.norm().rvs()
        assert mocked.call_count == 9 and not withdrawals
    """)


@pytest.mark.parametrize("skipped", ["", "scipy", "numpy"])
def test_it_is_patched_only_once_the_program_imports_it(skipped):
    program = f"""
        import sys, scipy, xotwist as xt
        from xotwist._binding import native
        xt.install()
        assert "scipy.stats" not in sys.modules
        from scipy.stats import norm
        assert native.is_fast(norm.rvs) == {skipped != "scipy"}
        assert norm.rvs(random_state=1) == 1.6243453636632417
        xt.uninstall()
        assert not native.is_fast(norm.rvs)
    """
    assert not run_python(program, env=os.environ | {"XOTWIST_SKIP": skipped}).stderr


def test_a_formula_that_moved_withdraws_only_its_row():
    run_python("""
        import xotwist as xt
        from scipy import stats
        from xotwist._accelerate.self_check import withdrawals
        def _rvs(self, size=None, random_state=None):
            return -random_state.standard_normal(size)
        type(stats.norm)._rvs.__code__ = _rvs.__code__
        xt.install()
        assert stats.norm.rvs(random_state=1) == -1.6243453636632417
        stats.expon.rvs()
        assert list(withdrawals) == ["the direct draw of scipy.stats.norm"]
    """)


def test_the_longer_self_check_passes():
    run_python("""
        from xotwist._accelerate import hosts, self_check
        host = hosts.load("scipy")
        host.is_tested = False
        host.check()
        assert not self_check.withdrawals, self_check.withdrawals
    """)


def under(option, program):
    command = [sys.executable, "-m", "xotwist", "run", option, "-c", program]
    return subprocess.run(command, capture_output=True, text=True, timeout=200)


def test_verify_compares_each_call():
    def compared(program):
        report = under("--verify", program).stderr
        assert "0 fast calls could not be compared" in report
        return int(re.search(r"compared (\d+) fast calls .* all were equal", report)[1])

    assert compared(f"{CALLS}for f, args in calls: f(*args)") - compared(CALLS) >= 48


def test_verify_catches_a_formula_that_moved_after_the_self_check():
    result = under(
        "--verify",
        "from scipy import stats\n"
        "stats.norm.rvs()\n"
        "type(stats.norm)._rvs.__code__ = type(stats.expon)._rvs.__code__\n"
        "stats.norm.rvs(3)",
    )
    assert result.returncode == 1
    assert "differs from the host in rv_continuous.rvs(3)" in result.stderr


def test_the_profile_counts_each_rvs_once_and_whole():
    class Slow(stats.rv_continuous):
        def _rvs(self, size=None, random_state=None):
            return random_state.random(size) + sum(range(10**6))

    slow, frozen = Slow(), stats.poisson(3)
    with xt.profile() as report:
        slow.rvs(), stats.norm.rvs(), stats.zipf.rvs(2), frozen.rvs(), frozen.rvs(4)
    rows = {row.method: row for row in report.rows}
    calls = {name: row.calls for name, row in rows.items()}
    assert calls == {"rv_continuous.rvs": 2, "rv_discrete.rvs": 1, "rv_frozen.rvs": 2}
    assert max(rows.values(), key=lambda row: row.seconds) is rows["rv_continuous.rvs"]


SELECTION = "rvs or frozen or Frozen or pickl or random_state or RvDiscrete or Subclassing"


def test_scipys_own_suite(tmp_path):
    folder = Path(stats.__file__).parent / "tests"
    if not folder.exists():
        pytest.skip("this SciPy comes without its tests")
    (tmp_path / "pytest.ini").write_text(f"[pytest]\npythonpath = {TESTS.as_posix()}")
    modules = ["distributions", "multivariate", "discrete_distns", "discrete_basic"]
    options = ["-q", "--tb=short", "-c", "pytest.ini", "-p", "numpy_substitution"]
    options += ["--xotwist=installed", "-m", "not slow and not xslow", "-k", SELECTION]
    command = [sys.executable, "-m", "pytest", *options]
    command += [str(folder / f"test_{module}.py") for module in modules]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 0, result.stdout[-8000:] + result.stderr[-2000:]
    assert int(re.search(r"(\d+) passed", result.stdout)[1]) > 200
