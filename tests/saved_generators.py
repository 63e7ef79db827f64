"""Generators of every kind that `save` takes, and what they go on to draw."""

import io
import random

import numpy as np
from helpers import TESTS

import xotwist as xt
from xotwist import mtwist, stdlib
from xotwist import random as xr

SAVED = TESTS / "saved"
ENGINES = [xt.Xoshiro256, xt.MT19937, mtwist.State]
NUMPYS = [
    np.random.MT19937,
    np.random.PCG64,
    np.random.PCG64DXSM,
    np.random.Philox,
    np.random.SFC64,
]


def _on(wrapper, cls):
    return lambda seed: wrapper(cls(seed))


def _name(cls):
    return f"numpy_{cls.__name__}" if cls in NUMPYS else cls.__name__


# Each has a file of version 2 in tests/saved, from `used(make(2026))`.
FIXTURES = {
    **{f"BitGenerator_{_name(cls)}": cls for cls in NUMPYS},
    "Generator_numpy_PCG64": xr.default_rng,
    "Generator_Xoshiro256": _on(xr.Generator, xt.Xoshiro256),
    "RandomState_seeded": xr.RandomState,
    "RandomState_numpy_SFC64": _on(xr.RandomState, np.random.SFC64),
    "Random_seeded": stdlib.Random,
    "Random_Xoshiro256": _on(stdlib.Random, xt.Xoshiro256),
    "Streams": lambda seed: xt.streams(seed, "ber", 3, range(4)),
}
MAKERS = {
    **FIXTURES,
    **{cls.__name__: cls for cls in ENGINES},
    **{f"Random_{cls.__name__}": _on(stdlib.Random, cls) for cls in ENGINES},
    **{
        f"{owner}{kind}_{_name(cls)}": _on(getattr(module, kind), cls)
        for owner, module in (("", xr), ("host_", np.random))
        for kind in ("Generator", "RandomState")
        for cls in ENGINES + NUMPYS
    },
    "host_RandomState_seeded": np.random.RandomState,
    "host_Random": random.Random,
    "Philox_by_key": lambda seed: np.random.Philox(key=seed),
}


def used(rng, count=1):
    """After an odd count, a half word and a spare Gaussian wait wherever they can."""
    future(rng, count)
    return rng


def future(rng, count=3):
    """Draw 32-bit words, Gaussians and children."""
    if isinstance(rng, xt.Streams):
        return rng.next_u32(count).tolist(), rng.gaussian(count).tolist()
    if isinstance(rng, random.Random):
        values = [(rng.getrandbits(32), rng.gauss()) for _ in range(count)]
        return values, _children(getattr(rng, "_xotwist_engine", None), count)
    if isinstance(rng, np.random.RandomState):
        values = rng.randint(2**32, size=count, dtype=np.uint32), rng.randn(count)
        return [part.tolist() for part in values], _children(rng._bit_generator, count)
    generator = np.random.default_rng(rng)
    values = generator.integers(2**32, size=count, dtype=np.uint32), generator.random(count)
    return [part.tolist() for part in values], _children(generator.bit_generator, count)


def _children(bit_generator, count):
    if bit_generator is None or bit_generator.seed_seq is None:
        return None
    return [child.random_raw(2).tolist() for child in bit_generator.spawn(count % 4)]


def text_of(rng, format="json"):
    xt.save(file := io.StringIO(), rng, format)
    return file.getvalue()


def reloaded(rng):
    return xt.load(io.StringIO(text_of(rng)))


def fixture(name):
    return (SAVED / f"v2_{name}.json").read_text()
