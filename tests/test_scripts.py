"""The examples and the benchmark run, and say true things."""

import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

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


def test_the_benchmark_reports_ratios_and_missing_peers(tmp_path):
    for module in ("cpuinfo", "tqdm", "matplotlib"):
        pytest.importorskip(module)
    rows = r"MT19937\.uniform$|agent|advance|passed-on.*choice|sizes.*getrandbits|memory MT"
    options = ["--rows", rows, "--rounds", "1", "--json", "out.json", "--charts", "."]
    printed = run_script("benchmarks/compare.py", *options, cwd=tmp_path)
    results = json.loads((tmp_path / "out.json").read_text())
    first = results["rows"][0]
    numpys, mkl = first["peers"]
    assert numpys["ratio"] == pytest.approx(numpys["ns"] / first["ours"]["ns"])
    assert mkl["missing"] == (results["machine"]["versions"]["mkl_random"] == "missing")
    assert all(words in printed for words in ("RandomState =", "by size", "advance", "peak memory"))
    assert (tmp_path / "speed-up.png").exists()
