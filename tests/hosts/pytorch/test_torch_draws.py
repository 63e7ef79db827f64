"""Each operator gives PyTorch's values, final state, errors and warnings."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from torch_pair import (
    COMMON,
    FLOATS,
    HAS_OLD_HALVES,
    UNSIGNED,
    bits_of,
    calls_and_passed_on,
    compare,
    torch,
)

import xotwist as xt
from xotwist._binding import lib

SIZES = [1, 2, 3, 7, 15, 16, 17, 31, 32, 623, 624, 625, 1025, 7681, 100_003]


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
    "tiny": (True, lambda x: x[0, 0, 0]),
    "without axes": (True, lambda x: x[0, 0, 0, 1]),
    "empty": (None, lambda x: x[:0]),
    "complex": (None, lambda x: x.to(torch.complex64)),
    "negated": (None, lambda x: x._neg_view()),
    "a parameter": (True, lambda x: torch.nn.Parameter(x, requires_grad=False)),
    "a subclass": (True, lambda x: x.as_subclass(Subclass)),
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


def test_what_has_no_kernel_of_ours_draws_between_those_that_do():
    def work():
        others = torch.randperm(999), torch.empty(9, dtype=torch.int64).random_(-(2**63), None)
        return torch.rand(9), others, torch.poisson(torch.rand(99)), torch.randn(99)

    compare(work)


def weights_of(shape, dtype, power=1, seed=0):
    """A third of them are 0, but never the middle one of a row."""
    weights = np.random.default_rng(seed).uniform(-0.5, 1, shape).clip(0) ** power
    weights[..., shape[-1] // 2] += 1e-3
    return torch.from_numpy(weights).to(dtype)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize(
    "shape", [(1,), (2,), (10,), (1000,), (300_000,), (3, 77), (1, 5)], ids=str
)
def test_multinomial(dtype, shape):
    weights = weights_of(shape, dtype)
    compare(lambda: [torch.multinomial(weights, n, True) for n in (2, 127, 128, 257, 40_003)])


def test_multinomial_in_threads_and_on_every_backend(small_pieces, backend):
    weights, shared = weights_of((2, 500), torch.float32), lib.xt_threads_so_far().shared_fills
    with xt.install(workers=2):
        lib.xt_forget_busy_cores()
        compare(lambda: torch.multinomial(weights, 50_003, True))
    assert lib.xt_threads_so_far().shared_fills > shared or torch.get_num_threads() == 1


@pytest.mark.parametrize("samples", [8, 300])
def test_a_uniform_that_is_on_a_border_of_a_multinomial(samples):
    """The uniforms are 0, 1/4, 1/2 and 3/4, and then the next doubles above them."""
    words = np.array([[quarter << 19, last] for last in (0, 1) for quarter in range(4)], np.uint32)

    def work():
        state = torch.get_rng_state()
        fields = state.numpy()[: 24 + 8 * 624].view(np.uint64)
        fields[1:3], fields[4:20] = (624 | 1 << 32, 1), untempered(words.ravel())
        torch.set_rng_state(state)
        return torch.multinomial(torch.tensor([0.0, 1, 0, 1, 2, 0]), samples, True)[:8].tolist()

    assert len(set(compare(work))) == 4


@given(
    st.sampled_from(FLOATS),
    st.tuples(st.integers(1, 3), st.integers(1, 3000)),
    st.integers(1, 60),
    st.integers(2, 5000),
    st.integers(0, 2**32),
)
def test_any_weights(dtype, shape, power, samples, seed):
    weights = weights_of(shape, dtype, power, seed)
    compare(lambda: torch.multinomial(weights, samples, True), seed=seed)


@given(st.lists(st.tuples(st.sampled_from(CASES), st.integers(1, 40)), min_size=1, max_size=30))
def test_any_mix_of_tiny_draws(calls):
    compare(lambda: [DRAWS[name][1](torch.empty(n, dtype=dtype)) for (name, dtype), n in calls])


@pytest.mark.parametrize(
    "call",
    [
        "x.uniform_(2, 1)",
        "x.uniform_(0, math.inf)",
        "x.uniform_(-3e38, 3e38)",
        "x.uniform_(0, 3e38)",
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
        "x.bernoulli_(torch.ones(1, 99))",
        "x.to(torch.float8_e5m2).normal_()",
        "torch.multinomial(x, 5, True)",
        "torch.multinomial(x - 1, 5, True)",
        "torch.multinomial(x + math.inf, 5, True)",
        "torch.multinomial(x.half() + math.nan, 5, True)",
        "torch.multinomial(x + 3e38, 5, True)",
        "torch.multinomial(x + 1e-44, 5, True)",
        "torch.multinomial(torch.stack([x + 1, x]), 5, True)",
        "torch.multinomial(torch.tensor([-0.0, 1]), 5, True)",
        "torch.multinomial((x + 1)[::2], 5, True)",
        "torch.multinomial((x + 1).view(9, 11).t(), 5, True)",
        "torch.multinomial(x + 1, 50, True, out=x.long()[::2])",
        "torch.multinomial((y := x.double() + 1), 99, True, out=y.view(torch.int64))",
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
    compare(lambda: [torch.randn(n) for n in (3, 99, 1, 1, 700, 2)])
    compare(lambda: [torch.randn(3), torch.zeros(10)[::2].normal_(), torch.randn(1)], fast=False)


def with_spare(spare):
    """Give the default generator a spare normal, and leave it otherwise as new."""
    state = torch.get_rng_state()
    state[5024:5032].view(torch.float64)[0], state[5040] = spare, 1
    torch.set_rng_state(state)


def test_a_spare_alone_moves_no_cursor():
    assert compare(lambda: (with_spare(0.5), torch.randn(1).item())) == [None, 0.5]
    compare(lambda: (with_spare(math.nan), torch.randn(1, dtype=torch.bfloat16)), fast=False)


def test_many_single_normals():
    """Two ways to a sine differ in about one value of a thousand."""
    out = torch.empty(4000, 15, dtype=torch.float64)
    compare(lambda: torch.stack([row.normal_(0.3, 1.7) for row in out]))


def test_a_tensor_whose_storage_was_freed():
    def work():
        view = torch.zeros(99)[1:]
        view.untyped_storage().resize_(0)
        view.normal_()

    assert "not allocated" in compare(work, fast=False, may_raise=True).message


@pytest.mark.skipif(HAS_OLD_HALVES, reason="it exports no way to read a tensor without writing")
def test_chances_that_are_a_lazy_clone_stay_one():
    def work():
        p = torch.linspace(0, 1, 99)._lazy_clone()
        return torch.bernoulli(p), torch.multinomial(p, 9, True), torch._C._is_cow_tensor(p)

    assert compare(work)[2]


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
            found = []
            counts = calls_and_passed_on(lambda: found.append(normals_from(*pair)))  # noqa: B023
        is_same = bits_of(found[0]) == expected
        assert is_same and counts == (len(words) // 304, 0)
