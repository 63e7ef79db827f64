"""xotwist compare without a program, and the measuring behind it."""

import json
import os
import sys
from dataclasses import replace

import numpy as np
import pytest
from helpers import run_python

import xotwist as xt
from xotwist._binding import native
from xotwist._compare import generators, machine, measure, served, usual

OPTIONAL = ["scipy", "numba", "torch", "randompack", "randomgen", "fastrand", "mkl_random"]
OPTIONAL += ["parallel_numpy_rng", "tqdm", "cpuinfo", "matplotlib"]
WITH_NUMPY_ALONE = f"""
import sys
sys.modules.update(dict.fromkeys({OPTIONAL}))
import xotwist.__main__, xotwist._command_line.compare_calls as calls
calls.ROUNDS = 1
"""


@pytest.fixture
def compare(tmp_path):
    def compare(*options, setup="", **keywords):
        code = f"{WITH_NUMPY_ALONE}\n{setup}\nxotwist.__main__.main()"
        options = "compare", "--json", "out.json", *options
        result = run_python(code, *options, check=False, cwd=tmp_path, **keywords)
        assert result.stderr == ""
        rows = json.loads((tmp_path / "out.json").read_text())["rows"]
        return result.returncode, result.stdout, rows

    return compare


def test_the_usual_calls_need_only_numpy(compare):
    status, printed, rows = compare()
    assert status == 0 and "did not run" not in printed
    hardware, versions, *_ = printed.splitlines()
    assert hardware.endswith(f"backend {xt.backend()}.") and f"numpy {np.__version__}" in versions
    groups = ["random", "NumPy's Generator", "NumPy's RandomState", "engines"]
    assert list(dict.fromkeys(row["group"] for row in rows)) == groups
    for row in rows:
        host = row["peers"][0]
        assert host["ratio"] == pytest.approx(host["ns"] / row["ours"]["ns"])
        assert host["same_values"] or row["name"].startswith("Xoshiro256")
        assert f"`{row['name']}`" in printed and not row["ours"]["passed_on"]


@pytest.mark.parametrize("host", ["SciPy", "numba", "PyTorch"])
def test_the_rows_of_the_other_hosts_run(host):
    jobs = [job for job in usual.table() if job.group == host]
    if not measure.is_available(jobs[0].ours):
        pytest.skip(f"needs {host}")
    assert all("ratio" in measure.time_job(job, 1)["peers"][0] for job in jobs)


def test_every_installed_peer_runs():
    for job in usual.table():
        for peer in job.peers:
            if not job.self_timed and peer.needs and measure.is_available(peer):
                runner = measure.Runner(job, peer, [*peer.variants, ""][0])
                assert np.size(eval(peer.statement, runner.names)) == job.values
    measure.apply_settings()


def test_a_users_calls_and_generators(compare, tmp_path):
    (tmp_path / "mine.py").write_text("from numpy.random import default_rng as make")
    calls = ["--call=rng.gamma(7, 2, n)", "--call=shuffle([1, 2])", "--call=normal(size=1 | 2)"]
    status, printed, rows = compare(*calls, "--generator=mine.make(1)")
    assert status == 0 and [row["values"] for row in rows] == [10**6, 1, 1]
    assert all(row["peers"][-1]["label"] == "mine.make(1)" for row in rows)
    assert all("ratio" in peer for row in rows for peer in row["peers"])
    assert "All cores" in printed and r"1 \| 2" in printed


def test_a_time_is_for_each_value_only_if_the_call_gives_n_of_them(compare):
    values = {"integers(n)": 1, "random(n // 100)": 1, "random((2, n // 2))": 10**6}
    status, _, rows = compare(*(f"--call={call}" for call in values))
    assert status == 0 and {row["name"]: row["values"] for row in rows} == values


def test_generators_as_results_and_names_that_an_expression_binds(compare):
    generator = "--generator=[(lambda s: np.random.default_rng(s))(i) for i in [1]][0]"
    status, printed, (row,) = compare("--call=spawn(2)", generator)
    assert status == 0 and all("ratio" in peer for peer in row["peers"]), printed


def test_a_generator_alone_joins_the_calls_of_default_rng(compare):
    setup = "calls.usual.OF_GENERATOR = {}"  # which take long
    _, _, rows = compare("--generator=np.random.default_rng(2)", setup=setup)
    assert [row["name"] for row in rows] == [*usual.GENERATOR_SINGLES, "Xoshiro256.uniform(n)"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--call=gama(2)"], "no attribute 'gama'"),
        (["--call=normal(0, -1)"], "normal(0, -1)` fails on NumPy PCG64 too: ValueError"),
        (["--call=normal(np.random.rand(n))"], "since NumPy PCG64 differs from itself"),
        (["--call=random()", "--generator=gone.make(1)"], "gone.make(1) is missing"),
    ],
)
def test_a_users_slip_is_not_our_failure(compare, options, words):
    status, printed, _ = compare(*options)
    assert status == 2 and words in printed and "Failures" not in printed


@pytest.mark.parametrize("call", ["random()", "spawn(1)"])
def test_other_values_are_a_failure_and_get_no_ratio(compare, call):
    setup = "xotwist._compare.generators.GENERATORS['default_rng'] = 'xt.random.default_rng(2)',"
    status, printed, (row,) = compare(f"--call={call}", setup=setup)
    assert status == 1 and "gives other values than NumPy PCG64" in printed
    assert "ratio" not in row["peers"][0]


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("rng.random(n)", None),
        ("np.nextafter(rng.random(n), 1)", "OTHER VALUES"),
        ("rng.random(n + 1)[:n].copy()", "OTHER VALUES"),
    ],
)
def test_the_check_sees_one_wrong_bit_and_a_wrong_final_state(statement, problem):
    right = generators.beside_host("", "", "default_rng", "random(n)", 5, round_seconds=1e-4)
    job = replace(right, ours=generators.by("default_rng", statement))
    assert measure.time_job(job, 1)["peers"][0].get("problem") == problem


def test_no_peer_is_sped_up_even_under_the_switch(compare, tmp_path):
    (tmp_path / "probe.py").write_text(
        "import random as stdlib, numpy as np, xotwist\n"
        "def random():\n"
        "    methods = np.random.Generator.normal, np.random.SeedSequence.generate_state\n"
        "    assert not any(map(xotwist._native.is_fast, [*methods, stdlib.Random.gauss]))\n"
    )
    options = "--call=random()", "--generator=probe.random() or probe"
    setup = "xotwist.install()"  # as XOTWIST=1 does
    status, printed, _ = compare(*options, setup=setup, env=os.environ | {"XOTWIST": "1"})
    assert status == 0, printed


def test_a_busy_machine_is_named(compare):
    for spread in (0.1, 0.3):
        setup = f"xotwist._compare.measure.statistics_of = lambda *_: dict(ns=1, spread={spread})"
        assert ("busy machine" in compare("--call=random()", setup=setup)[1]) == (spread > 0.2)


def test_timing_leaves_the_process_as_it_was():
    measure.time_job(generators.beside_host("", "", "default_rng", "random()", 1), 1)
    assert native.is_fast(np.random.SeedSequence.generate_state) and not native.worker_settings()[0]


def test_a_served_peer_has_no_xotwist_and_its_errors_are_reported(monkeypatch):
    monkeypatch.setenv("XOTWIST", "1")
    host = served.Host("host", "sys", "print('noise')\nif IS_OURS: import xotwist", "", "result")

    def peer_of(call, host=host):
        return measure.time_job(served.job(host, "", "", 1, call, 1), 1)["peers"][0]

    assert peer_of("'xotwist' in sys.modules")["problem"] == "OTHER VALUES"
    assert "ZeroDivisionError" in peer_of("1 / IS_OURS")["reason"]
    assert "ratio" in peer_of("1")
    for start, words in [("import gone", "No module named"), ("sys.exit(3)", "status 3")]:
        assert all(words in peer_of("1", replace(host, start=start))["reason"] for _ in range(2))


@pytest.mark.skipif(sys.platform == "win32", reason="it reads the registry")
@pytest.mark.parametrize(
    ("printed", "name"),
    [
        (b"Model name:  Intel(R) Xeon(R)  CPU\nBIOS Model name:  pc\n", "Intel(R) Xeon(R) CPU"),
        (b"  Model name:  Cortex-A55\n  Model name:  Cortex-A76\n", "Cortex-A55 and Cortex-A76"),
        (b"machdep.cpu.brand_string: Apple M2 Pro\n", "Apple M2 Pro"),
        (b"", "unnamed processor"),
    ],
)
def test_the_processor_is_named(monkeypatch, printed, name):
    finished = machine.subprocess.CompletedProcess([], 0, printed)
    monkeypatch.setattr(machine.subprocess, "run", lambda *words, **options: finished)
    assert machine.describe()["processor"].startswith(f"{name} (")


def test_nothing_else_imports_the_measuring():
    code = (
        "import sys, xotwist.random; print([name for name in sys.modules if '._compare' in name])"
    )
    result = run_python("import xotwist.__main__ as command; command.main()", "run", "-c", code)
    assert result.stdout == "[]\n"
