"""Each operator gives PyTorch's values, final state, errors and warnings."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from torch_pair import COMMON, FLOATS, UNSIGNED, bits_of, compare, torch

import xotwist as xt
from xotwist._binding import lib, native

SIZES = [16, 17, 31, 32, 623, 624, 625, 1025, 7681, 100_003]


def chances_like(tensor, dtype):
    return torch.linspace(0, 1, tensor.numel()).to(dtype).reshape(tensor.shape)


DRAWS = {
    "uniform": (FLOATS, lambda x, **g: x.uniform_(**g)),
    "scaled uniform": (FLOATS, lambda x, **g: x.uniform_(-0.37, 1.93, **g)),
    "normal": (FLOATS, lambda x, **g: x.normal_(**g)),
    "scaled normal": (FLOATS, lambda x, **g: x.normal_(0.3, 0.02, **g)),
    "exponential": (FLOATS, lambda x, **g: x.exponential_(2.3, **g)),
    "bernoulli": (COMMON, lambda x, **g: x.bernoulli_(0.3, **g)),
    **{
        f"bernoulli of {p}": (COMMON, lambda x, p=p, **g: x.bernoulli_(chances_like(x, p), **g))
        for p in FLOATS
    },
    "random": (COMMON, lambda x, **g: x.random_(**g)),
    "random to": (COMMON + UNSIGNED, lambda x, **g: x.random_(2, **g)),
    "random between": (COMMON[:4] + COMMON[5:] + UNSIGNED, lambda x, **g: x.random_(3, 120, **g)),
    "random from": (COMMON, lambda x, **g: x.random_(0, None, **g)),
}
CASES = [(name, dtype) for name, (dtypes, _) in DRAWS.items() for dtype in dtypes]


@pytest.mark.parametrize(("name", "dtype"), CASES, ids=str)
def test_every_size_and_dtype(name, dtype):
    compare(lambda: [DRAWS[name][1](torch.empty(size, dtype=dtype)) for size in SIZES])


@pytest.mark.parametrize("name", DRAWS)
def test_a_given_generator_on_every_backend(name, backend):
    def work():
        generator = torch.Generator().manual_seed(5)
        values = [DRAWS[name][1](torch.empty(999, dtype=d), generator=generator) for d in FLOATS]
        return values, generator.get_state()

    compare(work)


@pytest.mark.parametrize("name", DRAWS)
@pytest.mark.parametrize("workers", [2, 3, 8])
def test_any_number_of_threads(name, workers, small_pieces):
    threads, shared = torch.get_num_threads(), lib.xt_threads_so_far().shared_fills
    torch.set_num_threads(workers)
    try:
        with xt.install(workers=workers):
            for dtype in FLOATS:
                lib.xt_forget_busy_cores()
                compare(lambda d=dtype: DRAWS[name][1](torch.empty(50_003, dtype=d)))
    finally:
        torch.set_num_threads(threads)
    assert lib.xt_threads_so_far().shared_fills > shared


def test_no_more_threads_than_torch_has():
    threads, shared = torch.get_num_threads(), lib.xt_threads_so_far().shared_fills
    torch.set_num_threads(1)
    try:
        with xt.install(workers=4):
            compare(lambda: torch.randn(10**6))
    finally:
        torch.set_num_threads(threads)
    assert lib.xt_threads_so_far().shared_fills == shared


LAYOUTS = {
    "transposed": (True, lambda x: x.permute(3, 1, 0, 2)),
    "channels last": (True, lambda x: x.contiguous(memory_format=torch.channels_last)),
    "with an offset": (True, lambda x: x[1:].unsqueeze(2)),
    "with gaps": (False, lambda x: x[..., ::2]),
    "expanded": (False, lambda x: x[:1].expand(x.shape)),
    "overlapping": (False, lambda x: x.as_strided((6, 6), (2, 1))),
    "tiny": (False, lambda x: x[0, 0, 0]),
    "empty": (False, lambda x: x[:0]),
    "complex": (False, lambda x: x.to(torch.complex64)),
    "negated": (None, lambda x: x._neg_view()),
    "a parameter": (True, lambda x: torch.nn.Parameter(x, requires_grad=False)),
    "a subclass": (False, lambda x: x.as_subclass(Subclass)),
}


class Subclass(torch.Tensor):
    pass


@pytest.mark.parametrize("name", DRAWS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout(name, layout):
    fast, view = LAYOUTS[layout]

    def work():
        whole = torch.zeros(3, 4, 5, 6)
        return DRAWS[name][1](view(whole)), whole

    needs_order = "normal" in name or "bernoulli of" in name
    fast = False if needs_order and layout in ("transposed", "channels last") else fast
    compare(work, fast=fast, may_raise=layout in ("complex", "expanded"))


@pytest.mark.parametrize("n", [16, 17, 1024, 1025, 100_003])
@pytest.mark.parametrize("dtype", [torch.int64, torch.int32])
def test_randperm(n, dtype):
    compare(lambda: torch.randperm(n, dtype=dtype))
    compare(lambda: torch.randperm(n, dtype=dtype, generator=torch.Generator().manual_seed(n)))


@pytest.mark.large
def test_the_longest_randperm_that_we_take():
    compare(lambda: torch.randperm(2**27, dtype=torch.int32)[::999].clone())


@pytest.mark.parametrize(
    "call",
    [
        "x.uniform_(2, 1)",
        "x.uniform_(0, math.inf)",
        "x.uniform_(-3e38, 3e38)",
        "x.half().uniform_(0, 1e5)",
        "x.long().uniform_()",
        "x.normal_(0, -1)",
        "x.normal_(math.nan, 1)",
        "x.long().normal_()",
        "x.exponential_(0)",
        "x.exponential_(math.inf)",
        "x.bernoulli_(1.5)",
        "x.bernoulli_(torch.linspace(0, 1.1, 99))",
        "x.bernoulli_(torch.full((99,), math.nan))",
        "x.bernoulli_(torch.ones(99, dtype=torch.int32))",
        "x.bernoulli_(torch.tensor([0.5]))",
        "x.bernoulli_(torch.ones(9, 11))",
        "x[1:].bernoulli_(x[:-1].fill_(0.5))",
        "x.to(torch.uint16).bernoulli_(0.5)",
        "x.random_(5, 5)",
        "x.random_(2**25)",
        "x.char().random_(300)",
        "x.bool().random_(0, 3)",
        "x.long().random_(-2**63, None)",
        "torch.randperm(0)",
        "torch.randperm(99, dtype=torch.float32)",
        "torch.randperm(99, out=x.long()[:50])",
        "torch.randperm(99, out=x.long().view(9, 11))",
        "torch.randperm(49, out=x.long()[1::2])",
    ],
)
def test_what_is_bad_or_unusual_goes_to_torch(call):
    compare(
        lambda: eval(call, {"x": torch.zeros(99), "torch": torch, "math": math}),
        fast=False,
        may_raise=True,
    )


def test_chances_may_be_drawn_in_place():
    compare(lambda: (x := torch.linspace(0, 1, 9999)).bernoulli_(x))


REALS = st.floats(-4, 4) | st.floats(width=32) | st.floats()
WHOLES = (
    st.integers(-300, 3000)
    | st.integers(-(2**63), 2**63 - 1)
    | st.sampled_from([2**24, 2**28, 2**53])
)


@given(
    st.sampled_from(FLOATS),
    st.sampled_from([("uniform_", 2), ("normal_", 2), ("exponential_", 1), ("bernoulli_", 1)]),
    st.tuples(REALS, REALS),
    st.integers(0, 3000),
    st.integers(0, 2**32),
)
def test_any_real_parameters(dtype, method, parameters, size, seed):
    name, count = method
    draw = getattr(torch.Tensor, name)
    compare(
        lambda: draw(torch.zeros(size, dtype=dtype), *parameters[:count]),
        fast=None,
        seed=seed,
        may_raise=True,
    )


@given(st.sampled_from(COMMON + UNSIGNED), WHOLES, WHOLES | st.none(), st.integers(0, 2**32))
def test_any_range_of_integers(dtype, low, end, seed):
    compare(
        lambda: torch.zeros(200, dtype=dtype).random_(low, end),
        fast=None,
        seed=seed,
        may_raise=True,
    )


def test_a_waiting_normal_and_torchs_own_draws_come_between():
    compare(lambda: [torch.randn(n) for n in (3, 99, 1, 1, 700, 2)], fast=False)


def test_a_state_whose_cursors_disagree_goes_to_torch():
    def work():
        state = torch.get_rng_state()
        state[8:12].view(torch.int32)[0], state[16] = 100, 7
        torch.set_rng_state(state)
        return torch.rand(999)

    compare(work, fast=False)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_millions_of_exponentials_round_as_torchs_do(dtype):
    compare(lambda: [torch.empty(2 * 10**6, dtype=dtype).exponential_(r) for r in (1, 1e5)])


def test_denormals_are_flushed_as_torch_flushes_them():
    torch.set_flush_denormal(True)
    try:
        compare(lambda: [torch.empty(9999).normal_(0, 1e-38), torch.empty(9999).uniform_(0, 1e-37)])
    finally:
        torch.set_flush_denormal(False)


def untempered(words):
    words = words ^ words >> 18
    tempered = words = words ^ words << 15 & 0xEFC60000
    for _ in range(4):
        words = tempered ^ words << 7 & 0x9D2C5680
    return words ^ words >> 11 ^ words >> 22


def normals_from(radii, angles):
    """Return the cosine and the sine parts for these words, 304 pairs to a state."""
    pairs = np.stack(np.broadcast_arrays(radii, angles)).astype(np.uint32)
    blocks = untempered(pairs.reshape(2, -1, 38, 8).transpose(1, 2, 0, 3).reshape(-1, 608))
    generator, out = torch.Generator(), torch.empty(blocks.shape)
    state = generator.get_state()
    fields = state.numpy()[: 24 + 8 * 624].view(np.uint64)
    fields[1:3] = 624 | 1 << 32, 1
    for block, row in zip(blocks, out, strict=True):
        fields[4 : 4 + 608] = block
        row.normal_(generator=generator.set_state(state))
    return out.view(-1, 2, 8).transpose(0, 1).flatten(1)


def test_all_sixteen_million_radii_and_angles():
    """Each is paired with a partner whose factor is exactly 1, so that no error is rounded away."""
    near = round((1 - math.exp(-0.5)) * 2**24) + np.arange(-152, 152)
    radius_of_one = near[normals_from(near, 0)[0].numpy() == 1][0]
    words = np.arange(-(-(2**24) // 304) * 304, dtype=np.uint32)
    for pair in ((words, 0), (radius_of_one, words)):
        expected = bits_of(normals_from(*pair))
        with xt.install(torch=True):
            before = native.passed_on()
            is_same = bits_of(normals_from(*pair)) == expected
        assert is_same and native.passed_on() == before
