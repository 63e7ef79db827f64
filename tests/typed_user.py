"""A user's script that calls every public name. test_typing.py runs it and type-checks it."""

import contextlib
import io
import random as host_random
from typing import Any, assert_type

import numpy as np
from numpy.typing import NDArray

import xotwist as xt
import xotwist.dask
from xotwist import compat, mtwist, random, stdlib

Floats = NDArray[np.float64]
Reals = NDArray[np.floating[Any]]
Int64s = NDArray[np.int64]


def engines(rng: xt.Engine) -> None:
    out: NDArray[np.float32] = np.empty(3, np.float32)
    assert_type(rng.next_u32(), int)
    assert_type(rng.next_u32(3), NDArray[np.uint32])
    assert_type(rng.next_u64(), int)
    assert_type(rng.next_u64((2, 3), workers=2), NDArray[np.uint64])
    assert_type(rng.uniform(), float)
    assert_type(rng.uniform(3, dtype="float32"), Reals)
    assert_type(rng.uniform(out=out), NDArray[np.float32])
    assert_type(rng.generator(), random.Generator)
    assert_type(rng.gaussian(), float)
    assert_type(rng.gaussian(size=3), Floats)
    assert_type(rng.complex_gaussian(variance=2), complex)
    assert_type(rng.complex_gaussian(3), NDArray[np.complex128])
    assert_type(rng.phase(), float)
    assert_type(rng.phase([3]), Floats)
    assert_type(rng.gamma(2.5), float)
    assert_type(rng.gamma(2.5, size=3), Floats)
    assert_type(rng.gamma(2.5, 2, 3), Floats)
    assert_type(rng.below(6), int)
    assert_type(rng.below(6, size=3), Int64s)
    assert_type(rng.bit(), int)
    assert_type(rng.bit(3), Int64s)
    assert_type(rng.random_raw(), int)
    rng.shuffle([1, 2])
    rng.fill_bytes(bytearray(3))
    with rng.lock:
        rng.state = rng.state
    rng.seed(rng.seed_seq)
    file = io.StringIO()
    rng.save(file)
    file.seek(0)
    assert_type(xt.load(file, expect=xt.Engine), xt.Engine)
    np.random.Generator(rng)


def states() -> None:
    rng = xt.Xoshiro256.from_state([1, 2, 3, 4])
    assert_type(rng.advance(10**30).jump().long_jump().jumped(2).copy(), xt.Xoshiro256)
    assert_type(xt.MT19937([1, 2]).spawn(2), list[xt.MT19937])
    assert_type(xt.backend(), str)
    assert_type(xt.backends(), list[str])


def saved(
    rng: np.random.BitGenerator | np.random.Generator | host_random.Random | xt.Streams,
) -> io.StringIO:
    file = io.StringIO()
    xt.save(file, rng)
    return io.StringIO(file.getvalue())


def checkpoints() -> None:
    assert_type(xt.load(saved(random.default_rng(1)), expect=random.Generator), random.Generator)
    assert_type(xt.load(saved(host_random.Random(1)), expect=stdlib.Random), stdlib.Random)
    assert_type(xt.load(saved(xt.streams(1, "", 0, [1])), expect=xt.Streams), xt.Streams)
    assert_type(xt.load(saved(random.SFC64(1)), expect=random.SFC64), random.SFC64)
    annotated: np.random.Generator = xt.load(saved(np.random.default_rng(1)))
    annotated.random()
    xt.load(saved(xt.Xoshiro256(1))).gaussian()
    xt.save(io.StringIO(), random.RandomState(1))
    xt.save(io.StringIO(), np.random)
    xt.save(io.StringIO(), xt.MT19937(1), format="libc++")
    xt.save(binary := io.BytesIO(), {"x": np.zeros(3)}, format="npz")
    assert_type(xt.load(io.BytesIO(binary.getvalue()), format="npz", expect=dict)["x"], Any)
    with contextlib.suppress(TypeError):  # strict mypy reports an `ignore` that is not needed
        xt.save(io.StringIO(), 42)  # type: ignore[arg-type]


def campaigns() -> None:
    assert_type(xt.stream(1, "ber", 3, 0), xt.Xoshiro256)
    assert_type(xt.member(7, 3), xt.Xoshiro256)
    assert_type(xt.batch_rng(42, 3), xt.Xoshiro256)
    assert_type(xt.fnv1a64(b"ber"), int)
    trials = assert_type(xt.streams(1, "ber", 3, range(4)), xt.Streams)
    assert_type(trials.uniform(), Floats)
    assert_type(trials.gaussian(2) + trials.phase(2) + trials.gamma(2, size=2), Floats)
    assert_type(trials.complex_gaussian(2), NDArray[np.complex128])
    trials.shuffle(trials.below(6, size=2) + trials.bit(2))
    trials.fill_bytes(trials.next_u32(2))
    trials.fill_bytes(trials.next_u64(2))
    chances = assert_type(trials.generator().dirichlet([1, 2, 3]), Floats)
    assert_type(trials.generator().multinomial(9, chances, size=2, workers=2), Int64s)
    assert_type(trials.generator().choice(3, p=chances), NDArray[Any])
    xotwist.dask.uniform(xt.MT19937(1), 10, chunks=5, dtype="float32")
    xotwist.dask.gaussian(xt.MT19937(1), (2, 3))
    xotwist.dask.complex_gaussian(xt.MT19937(1), 10, variance=2)


def other_programs() -> None:
    emulation = assert_type(compat.like("lua", [1, 2]), compat.Emulation)
    assert_type(emulation.uniform(), float)
    assert_type(emulation.uniform(3), Floats)
    assert_type(emulation.engine, xt.Engine)

    assert_type(mtwist.default_state, mtwist.State)
    mtwist.seed()
    mtwist.goodseed()
    mtwist.bestseed()
    mtwist.seed32(1)
    mtwist.seed32new(1)
    mtwist.seedfull(range(624))
    mtwist.refresh()
    assert_type(mtwist.lrand() + mtwist.llrand(), int)
    assert_type(mtwist.drand() + mtwist.ldrand(), float)
    mtwist.setstate(mtwist.getstate())
    file = io.StringIO()
    mtwist.savestate(file)
    mtwist.loadstate(io.StringIO(file.getvalue()))
    assert_type(xt.load(io.StringIO(file.getvalue()), format="mtwist"), xt.MT19937)


def standard_library() -> None:
    assert_type(stdlib.Random(xt.Xoshiro256(1)).engine, xt.Engine)
    assert_type(stdlib.Random("seed").random() + stdlib.SystemRandom().random(), float)
    stdlib.seed(1)
    stdlib.setstate(stdlib.getstate())
    stdlib.shuffle([1, 2])
    assert_type(stdlib.randint(1, 6) + stdlib.randrange(6) + stdlib.getrandbits(3), int)
    assert_type(stdlib.randbytes(3), bytes)
    assert_type(stdlib.choice(["a"]), str)
    assert_type(stdlib.choices(["a"], k=2) + stdlib.sample(["a"], 1), list[str])
    assert_type(stdlib.random() + stdlib.expovariate(1) + stdlib.paretovariate(1), float)
    for draw in (stdlib.uniform, stdlib.gauss, stdlib.normalvariate, stdlib.lognormvariate):
        assert_type(draw(1, 2), float)
    assert_type(stdlib.triangular(1, 2) + stdlib.vonmisesvariate(1, 2), float)
    assert_type(stdlib.betavariate(1, 2) + stdlib.gammavariate(1, 2), float)
    assert_type(stdlib.weibullvariate(1, 2), float)


def numpy_generator() -> None:
    rng = assert_type(random.default_rng(random.SeedSequence(1)).spawn(1)[0], random.Generator)
    out: Floats = np.empty(3)
    assert_type(rng.random() + rng.uniform(1, 2) + rng.normal() + rng.standard_normal(), float)
    assert_type(rng.exponential(2) + rng.gamma(2, dtype="float32"), float)
    assert_type(rng.random(3, workers=2), Floats)
    assert_type(rng.uniform(1, 2, 3), Floats)
    assert_type(rng.normal(size=3), Floats)
    assert_type(rng.poisson([1, 2], (3, 2), workers=2), NDArray[np.int64])
    assert_type(rng.binomial(5, 0.5), int)
    singles: NDArray[np.float32] = rng.normal(size=3, dtype=np.float32)
    assert_type(rng.gamma(2, out=out), Floats)
    out = rng.normal(singles, [1, 2, 3])
    assert_type(rng.integers(6), np.int64)
    assert_type(rng.integers(1, 6, 3), NDArray[np.int64])


def numpy_module() -> None:
    random.set_bit_generator(random.get_bit_generator())
    random.seed(1)
    random.set_state(random.get_state())
    assert_type(random.RandomState(1).rand() + random.rand() + random.randn(), float)
    assert_type(random.random() + random.random_sample() + random.ranf() + random.sample(), float)
    assert_type(random.randn(3), Floats)
    assert_type(random.randint(6), int)
    assert_type(random.bytes(3), bytes)
    random.shuffle(random.permutation(3))
    random.choice(3), random.uniform(), random.normal(), random.exponential(), random.gamma(2)
    random.beta(1, 2), random.binomial(3, 0.5), random.chisquare(2), random.dirichlet([1, 2])
    random.f(1, 2), random.geometric(0.5), random.gumbel(), random.hypergeometric(2, 2, 1)
    random.laplace(), random.logistic(), random.lognormal(), random.logseries(0.5)
    random.multinomial(2, [0.5, 0.5]), random.multivariate_normal([0], [[1]])
    random.negative_binomial(2, 0.5), random.noncentral_chisquare(2, 1), random.zipf(2)
    random.noncentral_f(2, 2, 1), random.pareto(2), random.poisson(), random.power(2)
    random.rayleigh(), random.standard_cauchy(), random.standard_exponential(), random.weibull(1)
    random.standard_gamma(2), random.standard_normal(), random.standard_t(2), random.wald(1, 1)
    random.triangular(0, 1, 2), random.vonmises(0, 1), random.random_integers(3)


if __name__ == "__main__":
    engines(xt.Xoshiro256(1))
    engines(xt.MT19937())
    states()
    checkpoints()
    campaigns()
    other_programs()
    standard_library()
    numpy_generator()
    numpy_module()
