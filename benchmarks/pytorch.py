"""PyTorch under install(torch=True), beside PyTorch alone."""

from collections.abc import Iterator

import served
from generators import MILLION
from measure import Job

from xotwist._binding import lib

GROUP = "pytorch"
HOST = served.Host("PyTorch", "torch", __name__)

SERVER = """
import gc, json, sys, time, zlib, torch
from torch import nn
if sys.argv[1] == "ours":
    import xotwist
    xotwist.install(torch=True)

def transformer():  # 110 million parameters, the size of BERT
    layers = (nn.TransformerEncoderLayer(768, 12, 3072) for _ in range(12))
    return nn.Sequential(nn.Embedding(30522, 768), *layers)[-1].linear2.weight

def option_price():  # of an Asian call, from 20,000 paths of 50 steps
    paths = torch.randn(20_000, 50).mul_(0.028).add_(0.0006).cumsum_(1).exp_()
    return paths.mean(1).sub_(1).clamp_(min=0).mean()

def training_step():
    layer.zero_grad()
    layer(batch).square().mean().backward()
    return layer.linear1.weight.grad

torch.manual_seed(1)
n = 10**6
x, half, ones = torch.empty(n), torch.empty(n, dtype=torch.bfloat16), torch.ones(n)
chances, batch = torch.rand(n), torch.randn(16, 128, 128)
layer = nn.TransformerEncoderLayer(128, 4, 512, batch_first=True)
gc.disable()  # as timeit does; one full collection of PyTorch's objects takes 45 ms
for line in sys.stdin:
    call, threads, calls = json.loads(line)
    torch.set_num_threads(threads), torch.manual_seed(1)
    work, start = eval(f"lambda: {call}"), time.perf_counter()
    for _ in range(calls):
        result = work()
    seconds = (time.perf_counter() - start) / calls
    found = torch.cat([result.detach().flatten().view(torch.uint8), torch.get_rng_state()])
    print(zlib.crc32(found.numpy()), seconds, flush=True)
"""

# The call, its values, how many calls a round has, and the must and the goal.
ROWS = [
    ("x.uniform_()", MILLION, 5, 3, 5),
    ("x.normal_()", MILLION, 5, 2.5, 4),
    ("half.normal_()", MILLION, 5, 2.2, 4),
    ("x.exponential_()", MILLION, 3),
    ("x.bernoulli_(chances)", MILLION, 5),
    ("nn.functional.dropout(ones, 0.1)", MILLION, 5, 2.3, 4),
    ("torch.randint(1000, (n,))", MILLION, 5, 3, 5),
    ("torch.randperm(n)", MILLION, 3, 1.8, 5),
    ("torch.randn(n, dtype=torch.float64)", MILLION, 3),
    ("torch.randn(1000)", 1, 1000),
    ("torch.randn(4)", 1, 1000),
    ("transformer()", 1, 1, 2.5, 5),
    ("option_price()", 1, 3),
    ("training_step()", 1, 1),
]
ON_ALL_CORES = [("x.normal_()", MILLION, 20), ("transformer()", 1, 1)]


def job(threads: int, call: str, values: int, calls: int, *targets: float) -> Job:
    name = call + ", on all cores" * (threads > 1)
    return served.job(HOST, GROUP, name, values, (call, threads, calls), *targets)


def table() -> Iterator[Job]:
    yield from (job(1, *row) for row in ROWS)
    yield from (job(max(lib.xt_usable_processors(), 2), *row) for row in ON_ALL_CORES)
