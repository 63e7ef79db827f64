"""The profile and `--verify`, for kernels that count and compare in C."""

import ctypes
import re
import subprocess
import sys
import time

import pytest
from conditions import UPWARD
from helpers import needs_fork
from torch_pair import calls_and_passed_on, compare, torch

import xotwist as xt
from xotwist._binding import lib, native


def run(*arguments):
    command = [sys.executable, "-m", "xotwist", "run", "--torch", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=900)


def test_the_profile_has_calls_seconds_and_reasons():
    x = torch.empty(10**6)
    with xt.install(torch=True):
        calls_and_passed_on(x[::2].normal_)  # which the next report must leave out
        with xt.profile() as report:
            start = time.perf_counter()
            x.normal_(), x.normal_(), x[::2].normal_(), x[:9].uniform_()
            seconds = time.perf_counter() - start
    normal, uniform = report.rows
    assert (normal.method, normal.calls, normal.passed_on) == ("torch.normal_", 3, 1)
    assert (uniform.method, uniform.calls, uniform.reasons) == ("torch.uniform_", 1, ())
    assert seconds / 2 < normal.seconds < seconds and report.share > 0.2
    assert "1 call: the elements of a tensor have gaps" in repr(report)
    assert "\n    inside compiled code, where the line is not known\n" in repr(report)
    assert any("randperm" in each for each in report.unseen) and "--torch" not in repr(report)


def test_an_error_of_torchs_stops_the_profiles_clock():
    with xt.install(torch=True), xt.profile() as report:
        with pytest.raises(RuntimeError, match="p_in >= 0"):
            torch.bernoulli(torch.full((9,), 2.0))
        rows = report.rows
        time.sleep(0.01)
        assert report.rows == rows
    assert [(row.calls, row.passed_on) for row in report.rows] == [(1, 1)]


def test_host_only_mode_reaches_the_kernels(monkeypatch):
    def normals():
        return torch.randn(999, generator=torch.Generator().manual_seed(1))

    expected, hook = normals(), lib.xt_torch.hooks[lib.XT_STUB_NORMAL]
    with xt.install(torch=True):
        monkeypatch.setattr(hook, "variant", hook.variant ^ 2)  # a build that we do not have
        assert torch.equal(native.call_host_only(normals), expected)
        assert not torch.equal(normals(), expected)
        assert calls_and_passed_on(lambda: native.call_host_only(normals)) == (0, 0)


@pytest.mark.skipif(not UPWARD, reason="the mode's number is not known here")
def test_another_rounding_mode_goes_to_torch():
    def work():
        set_mode = ctypes.CDLL(None).fesetround
        set_mode(UPWARD)
        try:
            return torch.randn(99)
        finally:
            set_mode(0)

    compare(work, fast=False)


@needs_fork
def test_run_verifies_each_operator_and_threads_and_children():
    child = "import torch; torch.rand(9)"
    result = run(
        *("--verify", "--profile", "-c"),
        f"""
import os, subprocess, sys, threading, torch, xotwist
def draw():
    x = torch.rand(99, generator=torch.Generator())
    torch.randn(3), torch.randn(2, 999), torch.multinomial(x, 999, True), x.bernoulli_(x)
    x.random_(), x.view(9, 11).t().random_(9), x[::2].uniform_()
    x.exponential_(), x.bernoulli_(0.5)
threads = [threading.Thread(target=lambda: [draw() for _ in range(100)]) for _ in range(3)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
if not os.fork():
    draw(), os._exit(0)
os.wait()
torch.manual_seed(1); print(torch.randn(3).tolist(), torch.rand(3).tolist())
code = "import xotwist; print(xotwist.is_installed()); {child}"
subprocess.run([sys.executable, "-c", code])
""",
    )
    torch.manual_seed(1)
    values, is_started_by_pth = result.stdout.splitlines()
    assert values == f"{torch.randn(3).tolist()} {torch.rand(3).tolist()}"
    compared = re.search(r"compared ([\d,]+) fast calls with the host's, and all", result.stderr)
    least = 301 * 9 + 2 + (is_started_by_pth == "True")
    assert least <= int(compared[1].replace(",", "")) < least + 9  # importing torch may draw too
    assert "\n0 fast calls could not be compared" in result.stderr and result.returncode == 0
    assert "torch.uniform_, 301 calls: the elements of a tensor have gaps" in result.stderr


def test_the_verification_reports_other_values_and_counts_an_error_of_torchs():
    code = """
import torch
from xotwist._binding import lib
lib.xt_torch.hooks[lib.XT_STUB_NORMAL].variant ^= 2  # a build that we do not have
torch.randn(999), torch.randn(9999)

from xotwist._hosts.torch import library, operators
parameters = operators.OPERATORS[lib.XT_STUB_RANDOM].parameters
refusing = next(library.slots_of("random_full_64_bits_range_stub", parameters))[0]
lib.xt_torch.hooks[lib.XT_STUB_RANDOM].own_kernel = refusing
for _ in range(9):  # which is more often than there are twins
    try:
        torch.zeros(9, dtype=torch.int8).random_()
    except RuntimeError:
        pass
"""
    result = run("--verify", "-c", code)
    assert result.returncode == 1 and "and 11 differed" in result.stderr
    assert re.match(
        r"xotwist differs from the host in torch\.normal_, on a tensor of 999 torch\.float32\n"
        r"  in the result at item \d+\n  xotwist:  -?\d\.\d+\n  the host: -?\d\.\d+\n"
        r"  xotwist .*, Python .*, PyTorch 2\.",
        result.stderr,
    )


def test_the_verification_reports_another_final_state_and_what_it_cannot_compare():
    """A stand-in for PyTorch's kernel draws no word. It nests calls until no twin is free."""
    code = """
import ctypes, torch
from xotwist._binding import ffi, lib
def kernel():
    torch.zeros(9).random_(1)
stand_in = ctypes.CFUNCTYPE(None)(kernel)
address = ctypes.cast(stand_in, ctypes.c_void_p).value
lib.xt_torch.hooks[lib.XT_STUB_RANDOM_FROM_TO].own_kernel = ffi.cast("void *", address)
kernel()
"""
    result = run("--verify", "-c", code)
    assert result.returncode == 1 and "and 8 differed" in result.stderr
    assert "torch.float32\n  in the final state\n  xotwist:  words " in result.stderr
    assert "1 of PyTorch's operators: too many threads drew at once" in result.stderr
