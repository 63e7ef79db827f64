"""PyTorch under install(torch=True), beside PyTorch alone."""

import dataclasses
from collections.abc import Iterator

from xotwist._binding import lib
from xotwist._compare import served
from xotwist._compare.generators import MILLION
from xotwist._compare.measure import Job

GROUP = "pytorch"
SWITCH_ON = "if IS_OURS: xotwist.install(torch=True)"  # again, after a small job

HOST = served.TORCH.with_names("""
from torch import nn

def transformer():  # 110 million parameters, the size of BERT
    layers = (nn.TransformerEncoderLayer(768, 12, 3072) for _ in range(12))
    return nn.Sequential(nn.Embedding(30522, 768), *layers)[-1].linear2.weight

def option_price():  # of an Asian call, from 20,000 paths of 50 steps
    paths = torch.randn(20_000, 50).mul_(0.028).add_(0.0006).cumsum_(1).exp_()
    return paths.mean(1).sub_(1).clamp_(min=0).mean()

def augmented_batch():  # as a loader crops, flips and brightens each image
    def augmented(image):
        top, left = torch.randint(9, (1,)).item(), torch.randint(9, (1,)).item()
        image = image[:, top : top + 32, left : left + 32]
        image = image.flip(-1) if torch.rand(1) < 0.5 else image
        return image * torch.empty(1).uniform_(0.8, 1.2).item()
    return torch.stack([augmented(image) for image in images])

def training_step():
    layer.zero_grad()
    layer(batch).square().mean().backward()
    return layer.linear1.weight.grad

torch.manual_seed(1)
n = 10**6
x, half, ones = torch.empty(n), torch.empty(n, dtype=torch.bfloat16), torch.ones(n)
chances, batch = torch.rand(n), torch.randn(16, 128, 128)
few, few_chances, with_gaps = torch.empty(4), torch.rand(4), torch.empty(8)[::2]
images = torch.rand(64, 3, 40, 40)
layer = nn.TransformerEncoderLayer(128, 4, 512, batch_first=True)
""")

TINY = [
    "torch.rand(1)",
    "torch.randn(4)",
    "torch.randint(10, (1,))",
    "few.exponential_()",
    "few.bernoulli_(0.3)",
    "torch.bernoulli(few_chances)",
    "torch.multinomial(few_chances, 2, True)",
    "with_gaps.uniform_()",  # which is passed on
]

# The call, its values, and how many calls a round has.
ROWS = [
    ("x.uniform_()", MILLION, 5),
    ("x.normal_()", MILLION, 5),
    ("half.normal_()", MILLION, 5),
    ("x.exponential_()", MILLION, 3),
    ("x.bernoulli_(chances)", MILLION, 5),
    ("nn.functional.dropout(ones, 0.1)", MILLION, 5),
    ("torch.randint(1000, (n,))", MILLION, 5),
    ("torch.multinomial(chances[:10], 10**5, True)", 10**5, 10),
    ("torch.multinomial(chances[:1000], 10**5, True)", 10**5, 5),
    ("torch.multinomial(chances[:50_000], 4, True)", 1, 50),
    ("torch.randn(n, dtype=torch.float64)", MILLION, 3),
    ("transformer()", 1, 1),
    ("option_price()", 1, 3),
    ("training_step()", 1, 1),
]
SMALL = [
    ("torch.rand(100)", 1, 2000),
    ("torch.rand(1000)", 1, 2000),
    ("torch.randn(1000)", 1, 1000),
    *((call, 1, 3000) for call in TINY),
    ("augmented_batch()", 1, 5),
]
ON_ALL_CORES = [("x.normal_()", MILLION, 20), ("transformer()", 1, 1)]


def job(threads: int, call: str, values: int, calls: int) -> Job:
    name = f"{call}, on all cores" if threads > 1 else call
    setup = f"{SWITCH_ON}\ntorch.set_num_threads({threads})"
    return served.job(HOST, GROUP, name, values, call, calls, setup)


def small_job(call: str, values: int, calls: int) -> Job:
    """Both sides share a process, since such a call's time differs by 15% from one to the next."""
    apart = job(1, call, values, calls)
    switched_off = served.side(HOST, True, "xotwist.uninstall()", call, calls).make
    return dataclasses.replace(apart, peers=[dataclasses.replace(*apart.peers, make=switched_off)])


def table() -> Iterator[Job]:
    yield from (job(1, *row) for row in ROWS)
    yield from (small_job(*row) for row in SMALL)
    yield from (job(max(lib.xt_usable_processors(), 2), *row) for row in ON_ALL_CORES)
