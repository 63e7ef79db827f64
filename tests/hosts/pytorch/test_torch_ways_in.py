"""Switching the hook on and off, and what `info`, the profile and the verification say of it."""

import os
import re
import subprocess
import sys

import pytest
from helpers import run_python
from torch_pair import torch

import xotwist as xt
from xotwist._binding import native
from xotwist._binding.layouts import MismatchError

IS_HOOKED = """
import torch
from xotwist._binding import native
before = native.passed_on(); torch.rand(1); print(native.passed_on() > before)
"""


def is_hooked():
    before = native.passed_on()
    torch.rand(1)
    return native.passed_on() > before


def python(*arguments, **variables):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_it_is_asked_for_separately_and_undone():
    with xt.install():
        assert not is_hooked()
        with xt.install(torch=True):
            xt.install(), xt.install(torch=True)
            assert is_hooked()
        assert not is_hooked() and xt.is_installed()
        xt.install(torch=True)
        xt.uninstall()
        assert not is_hooked() and not xt.is_installed()
    with pytest.raises(TypeError, match="True or False"):
        xt.install(torch="yes")


def test_torch_is_patched_in_silence_when_it_is_imported():
    code = "import sys, xotwist; xotwist.install(torch=True); assert 'torch' not in sys.modules\n"
    result = python("-W", "error", "-c", code + IS_HOOKED)
    assert (result.stdout, result.stderr) == ("True\n", "")


def test_run_reaches_children_and_verifies_and_profiles():
    draws = """
import torch
torch.nn.Linear(99, 99), torch.randn(2, 999), torch.randperm(99), torch.rand(9, 9).t().bernoulli_()
torch.bernoulli(torch.rand(99, generator=torch.Generator())), torch.rand(3)
"""
    code = f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {IS_HOOKED!r}])" + draws
    result = python("-m", "xotwist", "run", "--torch", "--verify", "--profile", "-c", code)
    compared = re.search(r"compared (\d+) fast calls with the host's, and all were", result.stderr)
    assert int(compared[1]) >= 8  # importing torch may draw too
    assert "torch.uniform_" in result.stderr and "fewer than 16 elements" in result.stderr
    is_started_by_pth = (
        "True" in python("-c", "import xotwist; print(xotwist.is_installed())", XOTWIST="1").stdout
    )
    assert result.stdout == f"{is_started_by_pth}\n"


def test_the_verification_reports_a_difference():
    code = """
import torch
from xotwist._hosts.torch.host import HOST
HOST.operators._verdicts["normal_"] = 2  # a build that we do not have
torch.randn(999)
"""
    result = python("-m", "xotwist", "run", "--torch", "--verify", "-c", code)
    assert result.returncode == 1
    assert "differs from the host in torch.normal_(a tensor of torch.float32" in result.stderr
    assert "in the result at item" in result.stderr


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("pass", "withdrawn: nothing"),
        ("torch.__version__ = '2.99.0'", "PyTorch 2.99.0 is newer than any"),
        ("del torch.library.get_kernel", "torch under install(): PyTorch before 2.9"),
        ("native.read_torch_generator = id", "state is not where we read it"),
        ("native.call_while_torch_is_locked = lambda *_: 0", "mutex is not where we take it"),
    ],
)
def test_info_and_a_torch_that_must_be_left_alone(change, reason):
    printed = run_python(
        f"import torch, xotwist; from xotwist._binding import native; {change}\n"
        "xotwist.install(torch=True)\n"
        f"{IS_HOOKED}\n"
        "from xotwist._command_line.commands import print_info; print_info()"
    ).stdout
    is_fast = "withdrawn" in reason or "newer" in reason
    assert printed.startswith(str(is_fast)) and reason in printed and "\ntorch: 2." in printed
    assert ("withdrawn: nothing" in printed) == is_fast


def test_a_moved_boundary_is_seen_by_the_long_check(monkeypatch):
    from xotwist._hosts.torch.host import HOST

    method = HOST.operators.methods["random_.to"]
    real = HOST.operators.functions[method.name]

    def changed(generator, tensor, end):
        return real(generator, tensor, end - (10**4 < end < 10**6))

    monkeypatch.setitem(HOST.operators.functions, method.name, changed)
    monkeypatch.setattr(HOST, "is_tested", False)
    with pytest.raises(MismatchError, match=r"sweep.* other values"):
        HOST.operators.variant_of(method)


def test_a_first_use_inside_compiled_code_and_modes():
    run_python("""
        import numpy, torch, xotwist
        from torch._dynamo.utils import counters
        from xotwist._accelerate.self_check import withdrawals
        def work(x):
            x = x + torch.randn(99, device="cpu")
            x = x + numpy.random.default_rng(1).gamma(2)  # which breaks the graph
            return x + torch.rand(99, generator=torch.default_generator, device="cpu")
        def run():
            torch.manual_seed(1), torch._dynamo.reset(), counters.clear()
            ones = torch.ones(99)
            with torch.device("meta"):
                torch.empty(99, device="cpu").exponential_()
            return torch.compile(work, backend="eager")(ones).tolist(), dict(counters["stats"])
        expected = run()
        xotwist.install(torch=True)
        assert run() == expected and not withdrawals
    """)


@pytest.mark.parametrize("first", ["ours", "theirs"])
def test_a_kernel_of_the_programs_own_wins(first):
    run_python(f"""
        import torch, xotwist
        if {first == "ours"}:
            xotwist.install(torch=True)
        library = torch.library.Library("aten", "IMPL")
        library.impl("uniform_", lambda tensor, *_, **__: tensor.fill_(7), "CPU")
        xotwist.install(torch=True)
        assert torch.rand(99)[0] == 7
        xotwist.uninstall()
        assert torch.rand(99)[0] == 7
    """)
