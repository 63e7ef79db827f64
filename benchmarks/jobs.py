"""The table of comparisons. Both sides of a row do the same work and allocate alike."""

from collections.abc import Iterator
from typing import Any

from measure import Contender, Job

import xotwist as xt

MILLION = 10**6
OUT = "out = np.ones(n)"
OUT32 = "out = np.ones(n, np.float32)"
ITEMS = "items = list(range(1000))"
BOX_MULLER = "np.sqrt(-2 * np.log(1 - rng.random(n))) * np.cos(2 * np.pi * rng.random(n))"
RANDOMPACK_ENGINES = (
    *("x256++simd", "x256**simd", "sfc64simd", "x256++", "x256**"),
    *("x128+", "xoro++", "pcg64", "sfc64"),
)

# label: (expression, module)
GENERATORS = {
    "Xoshiro256": ("xt.Xoshiro256(1)", None),
    "MT19937": ("xt.MT19937(1)", None),
    "xotwist default_rng": ("xt.random.default_rng(1)", None),
    "xotwist RandomState": ("xt.random.RandomState(1)", None),
    "xotwist.stdlib": ("xt.stdlib.Random(1)", None),
    "random": ("random.Random(1)", None),
    "NumPy PCG64": ("np.random.default_rng(1)", None),
    "NumPy SFC64": ("np.random.Generator(np.random.SFC64(1))", None),
    "NumPy MT19937": ("np.random.Generator(np.random.MT19937(1))", None),
    "NumPy RandomState": ("np.random.RandomState(1)", None),
    "NumPy on our engine": ("np.random.Generator(xt.Xoshiro256(1))", None),
    "randomgen Xoshiro256": ("np.random.Generator(randomgen.Xoshiro256(1))", "randomgen"),
    "randomgen dSFMT": ("np.random.Generator(randomgen.DSFMT(1))", "randomgen"),
    "randompack": ("randompack.Rng('{}')", "randompack"),
    "fastrand": ("fastrand", "fastrand"),
    "mkl_random": ("mkl_random.RandomState(1, brng='SFMT19937')", "mkl_random"),
    "plain store loop": ("None", None),
}


def by(
    label: str, statement: str, must: float | None = None, goal: float | None = None, **options: Any
) -> Contender:
    make, module = GENERATORS[label]
    variants = RANDOMPACK_ENGINES if label == "randompack" else ()
    return Contender(label, make, statement, must, goal, needs=module, variants=variants, **options)


STORE_LOOP = by("plain store loop", "out.fill(0.3)")


def engines() -> Iterator[Job]:
    numpy_fill = "rng.random(out=out)"
    others = ("NumPy SFC64", "NumPy MT19937", "randomgen Xoshiro256", "randomgen dSFMT")
    peers = [
        by("NumPy PCG64", numpy_fill, 3.7, 6),
        by("randompack", "rng.unif(out=out)", 1.3, 2),
        *(by(label, numpy_fill) for label in others),
        STORE_LOOP,
    ]
    ours = by("Xoshiro256", "rng.uniform(out=out)")
    yield Job("engines", "Xoshiro256.uniform", MILLION, ours, peers, OUT)

    peers = [
        by("NumPy PCG64", "rng.random(dtype='f4', out=out)"),
        by("randompack", "rng.unif(out=out)"),
    ]
    yield Job("engines", "Xoshiro256.uniform, float32", MILLION, ours, peers, OUT32)

    peer = by("NumPy MT19937", "rng.integers(2**32, size=n, dtype=np.uint32)", 3, 5)
    yield Job("engines", "MT19937.next_u32", MILLION, by("MT19937", "rng.next_u32(n)"), [peer])

    peers = [
        by("NumPy RandomState", "rng.rand(n)", 2.1, 4, same_values=True),
        by("mkl_random", "rng.rand(n)"),
    ]
    yield Job("engines", "MT19937.uniform", MILLION, by("MT19937", "rng.uniform(n)"), peers)

    peers = [by("random", "rng.random()", 1, 1.5), by("fastrand", "rng.pcg32_uniform()")]
    yield Job("engines", "one uniform()", 1, by("Xoshiro256", "rng.uniform()"), peers)

    peers = [by("NumPy PCG64", "rng.random(10)", 1.5, 3), by("randompack", "rng.unif(10)")]
    yield Job("engines", "uniform(10)", 10, by("Xoshiro256", "rng.uniform(10)"), peers)


def monte_carlo() -> Iterator[Job]:
    group = "monte-carlo"
    peer = Contender("Box-Muller in NumPy", GENERATORS["NumPy PCG64"][0], BOX_MULLER, 3.3, 6)
    peers = [peer, by("NumPy PCG64", "rng.standard_normal(n)")]
    yield Job(group, "gaussian", MILLION, by("Xoshiro256", "rng.gaussian(n)"), peers)

    for shape in (2.5, 0.3):
        ours = by("Xoshiro256", f"rng.gamma({shape}, out=out)")
        peer = by("NumPy PCG64", f"rng.standard_gamma({shape}, out=out)")
        yield Job(group, f"gamma({shape})", MILLION, ours, [peer], OUT)

    ours = by("Xoshiro256", "rng.uniform(out=out, workers=2)")
    peer = Contender("ours on one thread", ours.make, "rng.uniform(out=out)", 1.7, 2, True)
    yield Job(group, "uniform, 3e7 values, workers=2", 30 * MILLION, ours, [peer], OUT)

    ours = by("Xoshiro256", "xt.stream(1, 'ber', 3, 7)")
    yield Job(
        group, "one stream(...)", 1, ours, [by("NumPy PCG64", "np.random.default_rng(1)", 4, 10)]
    )

    ours = by("Xoshiro256", "xt.streams(1, 'ber', 3, range(10**5)).uniform(16)")
    loop = "[np.random.default_rng([1, i]).random(16) for i in range(10**5)]"
    yield Job(
        group,
        "streams(...).uniform(16), per trial",
        10**5,
        ours,
        [by("NumPy PCG64", loop, 100, 400)],
    )


def stdlib() -> Iterator[Job]:
    for name, statement, must, goal, rivals in [
        ("random()", "rng.random()", 1, 1.5, []),
        (
            "randint(1, 100)",
            "rng.randint(1, 100)",
            5,
            10,
            [by("fastrand", "rng.pcg32randint(1, 100)")],
        ),
        ("choice, 1000 items", "rng.choice(items)", 5, 10, []),
        ("gauss(0.0, 1.0)", "rng.gauss(0.0, 1.0)", 5, 10, []),
        ("shuffle, 1000 items", "rng.shuffle(items)", 10, 25, []),
        ("sample, 100 of 1000", "rng.sample(items, 100)", 5, 15, []),
        ("agent simulation", "simulate(rng)", None, None, []),
    ]:
        peers = [by("random", statement, must, goal, same_values=True), *rivals]
        setup = f"{ITEMS}; from agents import simulate"
        yield Job("stdlib", name, 1, by("xotwist.stdlib", statement), peers, setup)


def generator() -> Iterator[Job]:
    def job(
        name: str,
        statement: str,
        targets: tuple[float, ...],
        *rivals: Contender,
        setup: str = "",
        values: int = MILLION,
    ) -> Job:
        peers = [
            by("NumPy PCG64", statement, *targets),
            by("NumPy on our engine", statement, same_values=True),
            *rivals,
        ]
        return Job("generator", name, values, by("xotwist default_rng", statement), peers, setup)

    normal = "rng.standard_normal(out=out)"
    rivals = by("randompack", "rng.normal(out=out)", 1.1, 2), by("NumPy SFC64", normal)
    yield job("standard_normal", normal, (2.2, 4), *rivals, setup=OUT)
    rival = by("randompack", "rng.normal(out=out)")
    yield job(
        "standard_normal, float32",
        "rng.standard_normal(dtype='f4', out=out)",
        (),
        rival,
        setup=OUT32,
    )
    rival = by("randompack", "rng.exp(out=out)")
    yield job("standard_exponential", "rng.standard_exponential(out=out)", (), rival, setup=OUT)
    rival = by("randompack", "rng.gamma(shape=2.5, out=out)")
    yield job("standard_gamma(2.5)", "rng.standard_gamma(2.5, out=out)", (), rival, setup=OUT)
    rival = by("randompack", "rng.int(0, 999, size=n, dtype=np.int64)")
    yield job("integers(0, 1000)", "rng.integers(0, 1000, n)", (1.7, 4), rival)
    yield job("bytes", "rng.bytes(n)", (), by("randompack", "rng.raw(n)"))
    yield job("one random()", "rng.random()", (3, 10), values=1)
    yield job("one integers(1, 100)", "rng.integers(1, 100)", (3, 10), values=1)


def random_state() -> Iterator[Job]:
    for name, statement, *targets in [
        ("randn", "rng.randn(n)", 2, 3),
        ("permutation", "rng.permutation(n)", 2.4, 4),
        ("randint(0, 1000)", "rng.randint(0, 1000, n)"),
    ]:
        peers = [
            by("NumPy RandomState", statement, *targets, same_values=True),
            by("mkl_random", statement),
        ]
        ours = by("xotwist RandomState", statement)
        yield Job("random-state", f"RandomState.{name}", MILLION, ours, peers)


def backends() -> Iterator[Job]:
    for label, name, setup in [
        ("Xoshiro256", "uniform", OUT),
        ("Xoshiro256", "gaussian", OUT),
        ("MT19937", "next_u32", "out = np.ones(n, np.uint32)"),
        ("MT19937", "uniform", OUT),
    ]:
        ours = by(label, f"rng.{name}(out=out)")
        peers = [
            Contender(
                f"ours, {backend}", ours.make, ours.statement, same_values=True, backend=backend
            )
            for backend in xt.backends()
            if backend != ours.backend
        ]
        yield Job("backends", f"{label}.{name} by backend", MILLION, ours, peers, setup)


def table() -> list[Job]:
    return [*engines(), *monte_carlo(), *stdlib(), *generator(), *random_state(), *backends()]
