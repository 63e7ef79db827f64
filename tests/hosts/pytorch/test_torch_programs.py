"""PyTorch's own machinery works above the hook, and gets the same numbers."""

import collections
import threading

import pytest
from helpers import needs_fork
from torch_pair import bits_of, compare, torch

import xotwist as xt

nn, functional = torch.nn, torch.nn.functional


@pytest.mark.parametrize(
    "work",
    [
        lambda: torch.rand(9, 99),
        lambda: torch.randn_like(torch.empty(999)),
        lambda: torch.randint(1000, (999,)),
        lambda: torch.normal(1.0, 2.0, (999,)),
        lambda: torch.bernoulli(torch.rand(999)),
        lambda: torch.multinomial(torch.rand(9, 99), 1),
        lambda: torch.distributions.Categorical(torch.rand(9)).sample((99,)),
        lambda: list(torch.utils.data.WeightedRandomSampler([1, 2, 3], 999)),
        lambda: torch.randn(99, dtype=torch.complex64),
        lambda: functional.dropout(torch.ones(999), 0.1),
        lambda: nn.init.kaiming_uniform_(torch.empty(40, 40)),
        lambda: nn.init.trunc_normal_(torch.empty(40, 40)),
        lambda: list(nn.TransformerEncoderLayer(32, 2, 64).parameters()),
        lambda: torch.distributions.Normal(0.0, 1.0).rsample((999,)),
    ],
)
def test_what_is_built_on_the_operators(work):
    compare(work)


def test_a_training_step_with_checkpointing():
    from torch.utils.checkpoint import checkpoint

    def work():
        model = nn.Sequential(nn.Linear(32, 32), nn.Dropout(0.3), nn.Linear(32, 16))
        checkpoint(model, torch.randn(8, 32), use_reentrant=False).square().sum().backward()
        return [each.grad for each in model.parameters()]

    compare(work)


def test_autograd_sees_the_change_in_place():
    def stale():
        x = torch.ones(99, requires_grad=True).exp()
        total = (x * x).sum()
        x.detach().uniform_()
        total.backward()

    assert "modified by an inplace" in compare(stale, may_raise=True)[1]
    assert (
        "leaf Variable"
        in compare(lambda: torch.ones(99, requires_grad=True).normal_(), fast=None, may_raise=True)[
            1
        ]
    )
    compare(lambda: torch.empty(99).uniform_().normal_()._version)
    compare(torch.inference_mode()(lambda: torch.rand(99)))


@pytest.mark.parametrize("randomness", ["same", "different", "error"])
def test_vmap(randomness):
    noisy = torch.vmap(lambda x: functional.dropout(x + torch.randn(99)), randomness=randomness)
    is_refused = randomness == "error"
    compare(
        lambda: noisy(torch.ones(4, 99)), fast=None if is_refused else True, may_raise=is_refused
    )


def noisy(x):
    return torch.nn.functional.dropout(x + torch.randn(99) + torch.rand_like(x), 0.5, True)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("way", ["script", "trace", "eager", "aot_eager"])
def test_jit_and_compile(way):
    x = torch.ones(99)
    if way in ("script", "trace") and not hasattr(torch.jit, way):
        pytest.skip("this PyTorch no longer has it")
    with xt.install(torch=True):
        if way == "script":
            compiled = torch.jit.script(noisy)
        elif way == "trace":
            compiled = torch.jit.trace(noisy, x, check_trace=False)
        else:
            compiled = torch.compile(noisy, backend=way, fullgraph=True)
        compiled(x), compiled(x)
    compare(lambda: compiled(x))


def test_tensors_without_data_draw_nothing():
    from torch._subclasses import FakeTensorMode

    def work():
        with FakeTensorMode():
            shape = torch.randn(9, 99).uniform_().shape
        with torch.device("meta"):
            return shape, nn.Linear(99, 99).weight, torch.randperm(99)

    compare(work, fast=None)


def test_a_dispatch_mode_sees_the_same_operators():
    from torch.utils._python_dispatch import TorchDispatchMode

    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            self.seen.append(str(operator))
            return operator(*args, **kwargs)

    def work():
        Recorder.seen = []
        with Recorder():
            return noisy(torch.ones(99)), torch.empty(99).exponential_(), Recorder.seen

    compare(work)


def test_a_function_mode_and_the_profiler_see_the_same_calls():
    class Recorder(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            self.seen.append(function.__name__)
            return function(*args, **kwargs or {})

    def work():
        Recorder.seen = []
        with torch.autograd.profiler.profile() as profile, Recorder():
            result = noisy(torch.ones(99)), torch.bernoulli(torch.rand(99))
            torch.multinomial(result[1], 5, True)
        others = [event.name for event in profile.function_events if not is_in_a_kernel(event)]
        return result, Recorder.seen, others

    def is_in_a_kernel(event):
        """PyTorch's own kernels of these two make a scratch tensor, and ours do not."""
        drawing = event.cpu_parent and event.cpu_parent.name
        return (drawing, event.name) in scratch

    scratch = ("aten::bernoulli_", "aten::to"), ("aten::multinomial", "aten::empty")
    assert "aten::normal_" in compare(work)[2]


class Noise(torch.utils.data.Dataset):
    def __len__(self):
        return 40

    def __getitem__(self, index):
        with xt.profile() if xt.is_installed() else xt.install() as report:
            values = index + torch.randn(20_000)[::999]
        if report:  # which may also have the draws of the loader's other thread
            rows = [row for row in report.rows if row.method == "torch.normal_"]
            assert [(row.calls, row.passed_on) for row in rows] == [(1, 0)]
        return values


@needs_fork
def test_a_loader_with_forked_workers():
    def work():
        options = {"shuffle": True, "num_workers": 1, "multiprocessing_context": "fork"}
        torch.randn(10**6)  # which leaves the pool's threads running
        return list(torch.utils.data.DataLoader(Noise(), 8, **options))

    compare(work, fast=None)


def test_threads_that_mix_our_draws_with_torchs_share_no_word():
    def draw(size, times, into):
        step = 2 if size < 10 else 1  # gaps are left to PyTorch
        into += [
            torch.empty(size * step, dtype=torch.int32)[::step].random_() for _ in range(times)
        ]

    plan, drawn = [(7, 4000), (100, 4000), (40_000, 30), (9, 4000)], []
    torch.manual_seed(1)
    expected = torch.empty(sum(a * b for a, b in plan), dtype=torch.int32).random_()
    final = bits_of(torch.get_rng_state())
    torch.manual_seed(1)
    with xt.install(torch=True):
        threads = [threading.Thread(target=draw, args=(*each, drawn)) for each in plan]
        collections.deque(map(threading.Thread.start, threads))
        collections.deque(map(threading.Thread.join, threads))
    assert torch.equal(torch.cat(drawn).sort().values, expected.sort().values)
    assert bits_of(torch.get_rng_state()) == final
