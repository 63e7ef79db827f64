"""xt.profile() and `run --profile`. A time is only checked against a delay within it."""

import collections
import html
import multiprocessing
import os
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
import time
import warnings
from unittest import mock

import numpy as np
import pytest
from helpers import needs_fork

import xotwist as xt
import xotwist.random as xr
import xotwist.stdlib as xs
from xotwist._binding import native


def counts(report):
    return {row.method: (row.calls, row.passed_on) for row in report.rows}


class Slow(collections.UserList):
    """A sequence for which CPython's own `choice` takes a while."""

    def __getitem__(self, index):
        end = time.thread_time() + 0.05  # While there are other threads, a sleep would not count.
        while time.thread_time() < end:
            pass
        return random.gauss()


def test_calls_reasons_and_callers():
    rng = np.random.default_rng(1)
    with xt.profile() as report:
        for _ in range(5):
            random.gauss(), xs.gauss(), np.random.rand(), xr.rand(), rng.normal(size=3)
        line = sys._getframe().f_lineno + 1
        rng.normal(np.ma.ones(2)), random.choice(collections.UserList("a"))
        rng.normal(np.ma.ones(3)), rng.normal(np.array(True))
        rng.multivariate_normal(np.zeros(2), np.ma.array(np.eye(2)))
        xt.Xoshiro256(1).uniform(out=np.empty(4)[::2]), xs.random(), random.random()
    random.gauss(), xs.gauss()
    assert counts(report) == {
        "Random.gauss": (10, 0),
        "Random.choice": (1, 1),
        "Random.random": (1, 0),
        "built-in random()": (1, 0),
        "RandomState.rand": (10, 0),
        "Generator.normal": (8, 3),
        "Generator.multivariate_normal": (1, 1),
        "Engine.uniform": (1, 0),
    }
    reasons = {row.method: row.reasons for row in report.rows}
    assert reasons["Random.choice"] == (("seq is a UserList", 1, __file__, line),)
    assert reasons["Generator.normal"] == (
        ("loc is a subclass of ndarray (MaskedArray)", 2, __file__, line),
        ("loc is an array of bool with shape ()", 1, __file__, line + 1),
    )
    assert re.search(r"\nGenerator\.normal +8 +\d\.\d{4} +3\n", str(report))


def test_it_installs_for_its_length_and_changes_no_number():
    with xt.profile():
        assert xt.is_installed()
        found = (
            random.Random(1).gauss(),
            np.random.default_rng(1).choice(collections.UserList("ab")),
        )
    assert not xt.is_installed()
    assert found == (random.Random(1).gauss(), np.random.default_rng(1).choice(["a", "b"]))
    with xt.install():
        with pytest.raises(KeyError), xt.profile() as report:
            random.gauss(), {}[0]
        assert xt.is_installed() and counts(report) == {"Random.gauss": (1, 0)}


def test_the_time_of_a_passed_on_call_is_the_hosts_with_all_that_it_calls():
    with xt.profile() as report:
        random.choice(Slow("a"))
        time.sleep(0.05)
    (row,) = report.rows
    assert row.method == "Random.choice" and 0.049 < row.seconds < report.seconds - 0.049
    assert report.share == pytest.approx(row.seconds / report.seconds, abs=0.01)


def test_all_threads_count_and_share_the_clock():
    def work():
        together.wait()
        random.choice(Slow("a"))
        for _ in range(5000):
            xs.randint(1, 6), random.sample(collections.UserList("a"), 1)

    together = threading.Barrier(4)
    with xt.profile() as report:
        threads = [threading.Thread(target=work) for _ in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
    assert counts(report) == {
        "Random.choice": (4, 4),
        "Random.randint": (20_000, 0),
        "Random.sample": (20_000, 20_000),
    }
    assert 0 < report.share <= 1


def test_profiles_may_overlap():
    first, second = xt.profile(), xt.profile()
    outer = first.__enter__()
    random.gauss()
    inner = second.__enter__()
    random.gauss(), random.choice({0: 1})
    assert counts(inner) == {"Random.gauss": (1, 0), "Random.choice": (1, 1)}
    first.__exit__(None, None, None)
    random.gauss()
    second.__exit__(None, None, None)
    assert counts(outer) == counts(inner) == {"Random.gauss": (2, 0), "Random.choice": (1, 1)}
    assert not xt.is_installed() and not native.is_fast(random.gauss)


def test_names_are_escaped_in_html():
    unusual = type("<b>&", (list,), {})
    with xt.profile() as report:
        eval(
            compile("random.choice(unusual([1]))", "<script>.py", "eval"),
            {"random": random, "unusual": unusual},
        )
    page = report._repr_html_()
    assert "<b>" not in page and "<script>" not in page
    assert "seq is a subclass of list (<b>&), first at <script>.py:1" in html.unescape(page)


def test_a_warning_and_a_traceback_stay_as_they_are():
    def complaints():
        with warnings.catch_warnings(record=True) as caught, pytest.raises(ValueError) as raised:
            warnings.simplefilter("always")
            np.random.random_integers(3)
            sys.version_info < (3, 12) and random.randrange(10.0)
            random.sample("ab", 3, counts=[1, 1])
        return [each.filename for each in caught], [(e.name, e.lineno) for e in raised.traceback]

    with xt.profile():
        found = complaints()
    assert found == complaints() and set(found[0]) == {__file__}


def test_built_in_draws_are_counted_and_look_the_same():
    rng = random.Random(1)
    by_function = {random.random: 1, rng.getrandbits: 2, print: 3}
    with xt.profile() as report:
        assert [by_function[each] for each in (random.random, rng.getrandbits, print)] == [1, 2, 3]
        by_function[rng.random] = 4
        state = rng.getstate()
        values = [rng.random() for _ in range(999)]
        rng.setstate(state), rng.seed(1), rng.randint(1, 6)
        with pytest.raises(ValueError):
            rng.getrandbits(-1)
    rng.random()
    assert by_function[rng.random] == 4 and values[0] == 0.13436424411240122
    assert counts(report) == {
        "built-in random()": (999, 0),
        "built-in getrandbits()": (1, 0),
        "Random.randint": (1, 0),
    }


def test_it_leaves_nothing_behind(tmp_path, monkeypatch):
    def settings():
        return dict(os.environ), dict(multiprocessing.current_process()._config), [*sys.meta_path]

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before = settings()
    with xt.profile():
        assert len(list(tmp_path.iterdir())) == (sys.platform != "win32")  # which needs no file
    assert settings() == before and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "value"), [("tempfile.tempdir", "missing"), ("tempfile.mkstemp", mock.Mock())]
)
def test_it_needs_no_file(monkeypatch, name, value):
    monkeypatch.setattr(name, value)
    with mock.patch("builtins.open", mock.mock_open()), xt.profile() as report:
        random.gauss()
    assert counts(report) == {"Random.gauss": (1, 0)}


def test_more_reasons_than_have_room():
    with xt.profile() as report:
        for i in range(600):
            random.choice(type(f"List{i}", (list,), {})("a"))
    passed_on = counts(report)["Random.choice"][1]
    assert counts(report) == {"Random.choice": (600, passed_on), "all others": (600 - passed_on, 0)}


def test_an_odd_argument_or_a_short_stack_breaks_nothing():
    class Incomparable(type):
        __eq__ = None

    def deepest():
        try:
            return deepest()
        except RecursionError:
            return random.choice({0: "a"})

    with xt.profile() as report:
        assert random.choice(Incomparable("Odd", (list,), {})("b")) + deepest() == "ba"
    reasons = {reason.text for reason in report.rows[0].reasons}
    assert reasons >= {"an argument is unusual", "the reason could not be found out"}


def test_a_report_pickles_within_its_block_and_after():
    with xt.profile() as report:
        random.gauss()
        early = pickle.dumps(report)
        random.gauss()
    assert counts(pickle.loads(early)) == {"Random.gauss": (1, 0)}
    assert str(pickle.loads(pickle.dumps(report))) == str(report)


def run(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize(
    "ending",
    [
        "pass",
        "random.sample('ab', 3)",
        "sys.exit(3)",
        "signal.raise_signal(signal.SIGINT)",
        "sys.stderr.close()",
        pytest.param(
            "os.wait() if os.fork() else atexit.unregister(random.gauss)", marks=needs_fork
        ),
        "random.gauss(), os._exit(3)",
    ],
)
def test_run_prints_it_once_at_any_exit(tmp_path, ending):
    (tmp_path / "program.py").write_text(
        "import atexit, os, random, signal, sys\n"
        "atexit.register(random.gauss)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a background job ignores it
        f"print(random.Random(1).gauss(), flush=True)\n{ending}"
    )
    plain = run("program.py", cwd=tmp_path)
    ours = run("-m", "xotwist", "run", "--profile", "program.py", cwd=tmp_path)
    before, table = ours.stderr.split("\nxotwist profile\n")
    assert (ours.returncode, ours.stdout, before) == (plain.returncode, plain.stdout, plain.stderr)
    assert re.search(r"Random.gauss +2 ", table) and table.splitlines()[-1].startswith(
        "Drawing took"
    )
    assert "SIGINT" not in ending or plain.returncode in (-signal.SIGINT, 0xC000013A)
