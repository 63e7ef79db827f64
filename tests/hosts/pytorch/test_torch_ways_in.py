"""Switching the hook on and off, and what is left alone."""

import os
import subprocess
import sys

import pytest
from helpers import run_python
from torch_pair import calls_and_passed_on, compare, torch

import xotwist as xt
from xotwist._binding import ffi, lib, native
from xotwist._binding.layouts import MismatchError
from xotwist._hosts.torch import hooks, layout, library
from xotwist._hosts.torch.host import HOST
from xotwist._hosts.torch.operators import OPERATORS

IS_HOOKED = """
import torch, xotwist
with xotwist.profile() as report:
    torch.rand(1)
print([row.passed_on for row in report.rows] == [0])
"""


def is_hooked():
    return calls_and_passed_on(lambda: torch.rand(1)) == (1, 0)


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


def test_every_kernel_is_put_back():
    with xt.install(torch=True):
        assert all(hook.slot[0] != hook.own_kernel for hook in lib.xt_torch.hooks)
    assert all(hook.slot[0] == hook.own_kernel for hook in lib.xt_torch.hooks)


def test_our_kernel_also_draws_while_no_profile_looks(monkeypatch):
    def normals():
        return torch.randn(999, generator=torch.Generator().manual_seed(1))

    expected, hook = normals(), lib.xt_torch.hooks[lib.XT_STUB_NORMAL]
    with xt.install(torch=True):
        assert torch.equal(normals(), expected)
        monkeypatch.setattr(hook, "variant", hook.variant ^ 2)  # a build that we do not have
        assert not torch.equal(normals(), expected)


def test_a_release_that_keeps_its_kernel_in_the_stub():
    hook = lib.xt_torch.hooks[lib.XT_STUB_UNIFORM]
    HOST.check()
    hook.cache[0] = hook.own_kernel
    try:
        compare(lambda: torch.rand(99))
        assert hook.cache[0] == hook.own_kernel
    finally:
        hook.cache[0] = ffi.NULL


def test_torch_is_patched_in_silence_when_it_is_imported():
    code = "import sys, xotwist; xotwist.install(torch=True); assert 'torch' not in sys.modules\n"
    command = [sys.executable, "-W", "error", "-c", code + IS_HOOKED]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("True\n", "")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("torch.__version__ = '2.99.0'", "PyTorch 2.99.0 is newer than any"),
        ("torch.__version__ = '2.8.0'", "torch under install(): PyTorch before 2.9"),
        ("torch._C.__file__ = 'gone'", "torch under install(): this build does not export _ZN2at"),
    ],
)
def test_info_and_a_torch_that_must_be_left_alone(change, reason):
    printed = run_python(
        f"import torch, xotwist; {change}\n"
        "xotwist.install(torch=True)\n"
        f"{IS_HOOKED}\n"
        "from xotwist._command_line.commands import print_info; print_info()",
        env=os.environ | {"XOTWIST_SKIP": "numpy,scipy,random"},
    ).stdout
    is_fast = "newer" in reason
    assert printed.startswith(str(is_fast)) and reason in printed and "\ntorch: 2." in printed
    assert ("withdrawn: nothing" in printed) == is_fast


def test_an_operator_that_fails_a_proof_is_left_alone_and_the_others_are_not():
    printed = run_python(
        """
        import torch, xotwist
        from xotwist._command_line.commands import print_info
        from xotwist._hosts.torch import library, operators

        rows, writable = operators.OPERATORS, library.is_writable
        rows[0] = rows[0]._replace(parameters=rows[0].parameters + "b")
        rows[5] = rows[5]._replace(stub="random_full_64_bits_range_stub")  # which it never calls
        normals = list(library.slots_of(rows[1].stub, rows[1].parameters))
        library.is_writable = lambda slot: slot not in normals and writable(slot)

        def draw():
            torch.manual_seed(1)
            x = torch.empty(99)
            return [f().tolist() for f in (x.uniform_, x.normal_, x.random_, lambda: x.random_(9))]

        expected = draw()
        with xotwist.install(torch=True), xotwist.profile() as report:
            assert draw() == expected
        assert [(row.method, row.passed_on) for row in report.rows] == [("torch.random_.from", 0)]
        print_info()
        """,
        env=os.environ | {"XOTWIST_SKIP": "numpy,scipy,random"},
    ).stdout
    assert "torch.uniform_: this build does not export uniform_stub with the signature" in printed
    assert "torch.normal_: the kernel of normal_stub is in memory that cannot be written" in printed
    assert "torch.random_: random_full_64_bits_range_stub does not call our kernel" in printed


def test_memory_that_cannot_be_written_is_known():
    code = ffi.cast("void **", lib.xt_torch.call.get_numel)
    variable = ffi.new("void **", code)
    assert not library.is_writable(code)
    assert library.is_writable(variable) and variable[0] == code


def test_a_function_that_answers_otherwise_is_seen_by_the_watch(monkeypatch):
    HOST.check()
    hook, args = hooks.Hook(0, OPERATORS[0]), (torch.empty(99),)
    assert hook._is_called_through_slot(args)
    monkeypatch.setattr(lib.xt_torch.call, "get_numel", lib.xt_torch.call.get_dim)
    assert not hook._is_called_through_slot(args)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        ("read_torch_generator", "state is not where"),
        ("call_while_torch_is_locked", "mutex is not"),
    ],
)
def test_a_generator_with_another_layout(function, reason, monkeypatch):
    monkeypatch.setattr(native, function, lambda *_: ())
    with pytest.raises(MismatchError, match=reason):
        layout.prove()


def test_the_mutex_is_proved_whatever_its_bytes_are(monkeypatch):
    """Apple's mutex differs from a new one once it has been locked."""

    def used_generator():
        generator = torch.Generator()
        mutex = ffi.buffer(ffi.cast("char *", generator._cdata + 16), 40)
        before = mutex[:]
        native.call_while_torch_is_locked(generator._cdata, int)
        assert mutex[:] != before
        return generator

    monkeypatch.setattr(layout, "Generator", used_generator)
    layout.prove()
    compare(lambda: torch.rand(99))


@pytest.mark.parametrize(("name", "bit"), [("uniform_", 1), ("normal_", 4)])
def test_the_self_check_tells_fused_from_unfused(name, bit):
    from xotwist._accelerate.self_check import _Pair

    operators = HOST.operators
    hook, variant = operators.hooks[name], operators.check(name) ^ bit
    pair, fast = _Pair(operators, hook), hook.bind(torch.Generator, variant=variant)
    faults = [pair.difference(fast, *run) for run in operators.runs(hook, variant, False)]
    assert any("other values" in str(fault) for fault in faults)


def test_a_moved_boundary_is_seen_by_the_long_check(monkeypatch):
    method = HOST.operators.methods["random_.from"]
    real = HOST.operators.functions[method.name]

    def changed(generator, tensor, *bounds):
        if len(bounds) == 1 and 10**4 < bounds[0] < 10**8:
            bounds = (bounds[0] - 1,)
        return real(generator, tensor, *bounds)

    monkeypatch.setitem(HOST.operators.functions, method.name, changed)
    assert HOST.operators.variant_of(method) == 0
    monkeypatch.setattr(HOST, "is_tested", False)
    with pytest.raises(MismatchError, match=r"sweep.* other values"):
        HOST.operators.variant_of(method)


def test_the_long_check_goes_unnoticed():
    """A thread of OpenMP's would hang a child that is forked later."""
    run_python("""
        import os, torch, xotwist
        from torch.utils._python_dispatch import TorchDispatchMode
        from xotwist._accelerate.self_check import withdrawals

        class Strict(torch.overrides.TorchFunctionMode):
            __torch_function__ = None

        class StrictBelow(TorchDispatchMode):
            def __torch_dispatch__(self, *args, **kwargs):
                raise AssertionError

        def threads():
            return os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task"))

        def switch_on(x):
            with torch.device("meta"), Strict(), StrictBelow():
                xotwist.install(torch=True)
            return x

        torch.__version__ = "2.99.0"
        x, state = torch.ones(2), torch.get_rng_state()
        with torch.autograd.profiler.profile() as profile:
            before = threads()
            torch.vmap(switch_on)(x)
            assert threads() == before
        assert not {"aten::uniform_", "aten::empty"} & {e.name for e in profile.function_events}
        assert torch.equal(state, torch.get_rng_state())
        assert "torch.uniform_" not in withdrawals and "torch under install()" not in withdrawals
    """)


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


def test_the_first_override_of_a_program_gets_the_same_warning():
    code = """
        import sys, torch, warnings, xotwist
        xotwist.install(torch=sys.argv[1] == "on")
        library = torch.library.Library("aten", "IMPL")
        with warnings.catch_warnings(record=True) as caught:
            library.impl("uniform_", lambda tensor, *_, **__: tensor.fill_(7), "CPU")
        print([str(each.message) for each in caught], torch.rand(2))
        xotwist.uninstall()
        print(torch.rand(2))
    """
    found, expected = (run_python(code, switch).stdout for switch in ("on", "off"))
    assert found == expected and found.count("[7., 7.]") == 2


@pytest.mark.filterwarnings("ignore")
def test_a_kernel_of_the_programs_own_that_comes_and_goes():
    kernels = torch.library.Library("aten", "IMPL")
    kernels.impl("uniform_", lambda tensor, *_, **__: tensor.fill_(7), "CPU")
    with xt.install(torch=True):
        assert torch.rand(99)[0] == 7
        kernels._destroy()
        assert is_hooked() and torch.zeros(99)[::2].uniform_().max() < 1


@pytest.mark.filterwarnings("ignore")
def test_a_kernel_of_the_programs_own_that_wraps_the_one_before():
    def doubled(keys, *args, **kwargs):
        return inner.call_boxed(keys, *args, **kwargs).mul_(2)

    kernels = torch.library.Library("aten", "IMPL")
    with xt.install(torch=True):
        inner = torch.library.get_kernel("aten::uniform_", "CPU")
        kernels.impl("uniform_", doubled, "CPU", with_keyset=True)
    try:
        assert compare(lambda: torch.rand(99).max().item()) > 1
    finally:
        kernels._destroy()
