"""The examples and the benchmark run, and say true things."""

import importlib
import json
import math
import multiprocessing
import os
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from helpers import ROOT


def run_script(path, *arguments, cwd=None):
    command = [sys.executable, ROOT / path, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=300)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_quickstart():
    assert "equal to NumPy's: True" in run_script("examples/quickstart.py")


@pytest.fixture
def campaign():
    return pytest.importorskip("ber_campaign")


def test_the_campaign_counts_the_same_errors_anywhere(campaign, cluster):
    serial = campaign.run_campaign(1, 12)
    assert serial != campaign.run_campaign(2, 12)
    assert campaign.run_campaign(1, 12, cluster, batch=5) == serial
    for executor in (
        ThreadPoolExecutor(3),
        ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    ):
        with executor:
            assert campaign.run_campaign(1, 12, executor, batch=7) == serial


def test_the_campaign_agrees_with_theory(campaign):
    for point, errors in campaign.run_campaign(1, 200).items():
        expected = campaign.theory(*point) * 2 * campaign.SYMBOLS * 200
        assert abs(errors - expected) < 6 * expected**0.5 + 3


def test_the_campaign_as_a_command(campaign, tmp_path):
    assert "Rayleigh  30" in run_script("examples/ber_campaign.py", "--trials", "3", cwd=tmp_path)
    assert (tmp_path / "ber.png").read_bytes().startswith(b"\x89PNG")


def test_the_first_passage_study_gives_the_same_however_it_is_run(tmp_path):
    def run(name, *options):
        common = "--walks", "400", "--checkpoint", name
        return run_script("examples/first_passage.py", *common, *options, cwd=tmp_path).splitlines()

    _, *whole = run("whole", "--drifts", "1", "3")
    refined = "--drifts", "3", "2", "1", "--shard-size", "70"
    assert run("parts", *refined, "--rounds", "2")[0].startswith("stopped")
    assert run("parts", *refined)[1::2] == whole
    for _, found, theory in (map(float, line.split()) for line in whole):
        assert found == pytest.approx(theory, rel=0.15)


@pytest.fixture
def benchmark(monkeypatch):
    """Imports a module of benchmarks/, and forgets them all afterwards."""
    pytest.importorskip("matplotlib")
    monkeypatch.setattr("os.environ", dict(os.environ))  # compare.py sets some variables
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    yield importlib.import_module
    for path in ROOT.glob("benchmarks/*.py"):
        sys.modules.pop(path.stem, None)


def compare(tmp_path, *options, status=0):
    command = [sys.executable, ROOT / "benchmarks/compare.py", "--rounds", "1", *options]
    command += ["--json", "out.json"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=300)
    assert result.returncode == status, result.stderr
    return result.stdout, json.loads((tmp_path / "out.json").read_text())


def test_the_benchmark_writes_its_summary_tables_and_charts(benchmark, tmp_path):
    rows = ["engines: MT19937.uniform", "`Generator single values: poisson(`", "sizes.*getrandbits"]
    rows += ["advance by 128 bits: Xoshiro256", "peak memory: MT"]
    options = [f"--rows={row}" for row in rows]
    printed, results = compare(tmp_path, *options, "--tables", "docs/results.md", "--charts", ".")
    first = results["rows"][0]
    numpys = first["peers"][0]
    assert numpys["ratio"] == pytest.approx(numpys["ns"] / first["ours"]["ns"])
    ratios = [row["peers"][0]["ratio"] for row in results["rows"] if "poisson" in row["name"]]
    (mean,) = results["means"]
    assert mean["mean"] == pytest.approx(math.prod(ratios) ** (1 / len(ratios)))
    assert mean["lowest"][1] == min(ratios) and mean["rows"] < mean["of"]
    assert "Geometric mean" in printed and "## " not in printed
    tables = (tmp_path / "docs/results.md").read_text(encoding="utf-8")
    assert all(words in tables for words in ("RandomState =", "by size", "advance", "poisson(100)"))
    assert {path.name for path in tmp_path.glob("*.png")} == {"speed-up.png"}
    assert tables.index("NumPy: one value from Generator") < tables.index("## Means")


def test_the_benchmark_takes_a_users_call_and_generators(benchmark, tmp_path):
    (tmp_path / "mine.py").write_text("from numpy.random import default_rng as make")
    (tmp_path / "damaged.py").write_text("import a_library_that_is_gone")
    generators = [f"--generator={module}.make(1)" for module in ("mine", "damaged", "absent")]
    printed, results = compare(tmp_path, "--call", "gamma(7, 2)", *generators)
    (row,) = results["rows"]
    assert [peer.get("problem") for peer in row["peers"]] == [None, None, "broken", "missing"]
    assert "damaged.make(1) is broken: ModuleNotFoundError" in printed


def test_the_benchmark_times_only_programs_that_print_the_same(benchmark, tmp_path):
    scripts = {
        "unseeded.py": "import random; print(random.random())",
        "silent.py": "pass",
        "aware.py": "import sys; print('same'); print('xotwist' in sys.modules)",
        "idle.py": "import sys; assert sys.argv[1:] == ['-n', 'a b']; print(1)",
        "failing.py": "1 / 0",
    }
    for name, source in scripts.items():
        (tmp_path / name).write_text(source)
    options = [f"--program={name}" + " -n 'a b'" * (name == "idle.py") for name in scripts]
    printed, results = compare(tmp_path, *options, status=1)
    assert "`yours: unseeded.py` cannot be compared, since two plain runs differ" in printed
    assert "`yours: silent.py` cannot be compared, since it prints nothing" in printed
    assert re.search("aware.py` gives other values than python: .*line 2.*False.*True", printed)
    assert re.search("python is broken: .*ZeroDivisionError", printed)
    assert printed.count("gives other values") == 1
    (idle,) = (row for row in results["rows"] if "ratio" in row["peers"][0])
    assert idle["name"] == "idle.py -n a b"


def test_the_stopwatch_leaves_out_the_imports(benchmark, tmp_path):
    (tmp_path / "slow_to_import.py").write_text("import time; time.sleep(1)")
    (tmp_path / "slow.py").write_text("import slow_to_import, time; time.sleep(0.2); print(1)")
    programs = benchmark("whole_programs")
    program = programs.Program("libraries", tmp_path / "slow.py")
    way = programs.programs.plainly("", [programs.stopwatch.__file__, "0", *program.command])
    with programs.programs.Comparison(way) as comparison:
        comparison.run(way)
    assert 0.199 < programs.seconds_of(*way.runs, program) < way.runs[0].seconds - 0.999


def test_a_share_counts_the_stacks_that_draw(benchmark):
    script = "after_its_imports (stopwatch.py:25);<module> (it.py:1)"
    stacks = [
        f"{script};normal (numpy/random/_generator.so);exp (libm.so.6) 10",
        f"{script};Random.choice (random.py:374) 20",
        f"{script};rv_generic.rvs (scipy/stats/_distn_infrastructure.py:1) 5",
        f"{script};graph (networkx/generators/random.py:3);my_random (it.py:2) 40",
        f"{script};_load (<frozen importlib._bootstrap>:1);<module> (numpy/random/__init__.py:1) 5",
        f"{script};0xffff8b364090 (?) 20",
        "Random.seed (random.py:1) 1000",
    ]
    assert benchmark("shares").shares_in(stacks) == (0.35, 0.55)
    assert benchmark("shares").shares_in(stacks[:1]) == (None, None)


@pytest.mark.parametrize(
    ("work", "is_drawing"),
    [("rng.gamma(2, size=10**5)", True), ("random.shuffle(items)", True), ("np.exp(items)", False)],
)
def test_the_sampler_tells_drawing_from_other_work(benchmark, tmp_path, work, is_drawing):
    shares = benchmark("shares")
    (tmp_path / "idle.py").write_text("import time; time.sleep(0.7)")
    if shares.measure([str(tmp_path / "idle.py")], 0)[0] is None:
        pytest.skip("py-spy cannot sample this Python")
    source = "import random, numpy as np; rng, items = np.random.default_rng(1), [1] * 10**4\n"
    (tmp_path / "it.py").write_text(f"{source}for _ in range(30): {work}")
    share, _ = shares.measure([str(tmp_path / "it.py")], 0.8)
    assert share > 0.7 if is_drawing else share < 0.3


def test_the_benchmark_has_a_row_for_every_distribution(benchmark):
    jobs = list(benchmark("interface").table())
    others = {"bit_generator", "spawn", "seed", "get_state", "set_state", "bytes"}
    aliases = {"rand", "randn", "random_sample", "random_integers", "tomaxint"}
    for kind in ("Generator", "RandomState"):
        methods = {name for name in dir(getattr(np.random, kind)) if name[0] != "_"}
        timed = {job.name.partition("(")[0] for job in jobs if job.group == f"{kind} arrays"}
        assert timed == methods - others - aliases


def test_the_benchmark_reports_one_core_and_all_cores_apart(benchmark, tmp_path):
    printed, results = compare(tmp_path, "--rows=Generator arrays: standard_normal()")
    (row,), (mean,) = results["rows"], results["means"]
    host, shared = row["peers"]
    assert mean["mean"] == pytest.approx(host["ns"] / row["ours"]["ns"])
    assert mean["on all cores"] == pytest.approx(host["ns"] / shared["ns"])
    assert "All cores" in printed


def test_the_benchmark_selects_each_row_by_its_printed_name(benchmark):
    titles = set(run_script("benchmarks/compare.py", "--list").splitlines())
    matching = benchmark("compare").matching
    assert len(titles) > 400 and all(title in matching(title, titles) for title in titles)
    with pytest.raises(SystemExit, match="matches nothing"):
        matching("poisson(7", titles)


def row(group, ratio, ns=1, **more):
    more |= {"ours": {"ns": ns, "spread": 0}, "peers": [{"label": "host", "ratio": ratio}]}
    return {"group": group, "name": "row", "values": 10**6, **more}


def test_the_mean_over_libraries_takes_every_program(benchmark):
    programs = [row("libraries", r, share=s) for r, s in [(1, 0.01), (2, None), (32, 0.9)]]
    (mean,) = benchmark("summaries").means(programs, {"libraries": 3})
    assert (mean["mean"], mean["rows"]) == (pytest.approx(4), 3)


def test_the_benchmark_takes_the_median_of_saved_runs(benchmark, tmp_path):
    _, run = compare(tmp_path, "--rows=Generator arrays: standard_normal()", "--rows=bits: Xo")
    (row,), (check,) = run["rows"], run["limits"]
    host, shared = row["peers"]
    for name, ns, ratio, on_all_cores in [("a", 1, 9, 10), ("b", 2, 2, 40), ("c", 7, 3, 5)]:
        row["ours"]["ns"], host["ratio"], shared["ratio"] = ns, ratio, ratio / on_all_cores
        check.update(value=ns, measured=f"{ns} s")
        (tmp_path / name).write_text(json.dumps(run))
    printed, results = compare(tmp_path, "--median", "a", "b", "c", "--charts", ".")
    (mean,) = results["means"]
    assert (mean["mean"], mean["on all cores"]) == pytest.approx((3, 10))
    assert results["rows"][0]["ours"]["ns"] == 2 and results["limits"][0]["measured"] == "2 s"
    assert "median of 3 runs" in printed and (tmp_path / "speed-up.png").exists()

    host["problem"] = "OTHER VALUES"
    del host["ratio"]
    (tmp_path / "c").write_text(json.dumps(run))
    printed, results = compare(tmp_path, "--median", "a", "b", "c", status=1)
    assert "gives other values" in printed and not results["means"]
    with pytest.raises(SystemExit, match="not from one machine"):
        benchmark("medians").of([run, run | {"machine": {}}])


def test_the_benchmark_names_what_is_slower_than_in_another_run(benchmark):
    summaries = benchmark("summaries")
    before, *after = (row("a", 1, ns=ns) for ns in (10, 11.9, 12.1))
    checks = summaries.beside(after, {"rows": [before]})
    assert list(summaries.slowdowns({"limits": checks})) == ["`a: row` takes 1.21 times as long"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs the resource module")
def test_the_memory_check_sees_a_temporary_array(benchmark):
    peak_memory = benchmark("limits").peak_memory
    assert peak_memory("NumPy PCG64", "random(n)", 1)[0] < 10**6
    assert peak_memory("NumPy PCG64", "random(n).sum(where=np.ones(n, bool))", 1)[0] > 10**6


def test_the_benchmarks_programs_are_unaware_of_xotwist():
    sources = [path.read_text() for path in ROOT.glob("benchmarks/*/*.py")]
    assert sources and not any("xotwist" in source for source in sources)
