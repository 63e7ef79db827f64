"""The comparisons with peers of their own. Both sides of a row allocate alike."""

from collections.abc import Iterator
from dataclasses import replace

import xotwist as xt
from xotwist._compare.generators import GENERATORS, HOSTS, INPUTS, MILLION, beside_host, by
from xotwist._compare.measure import Contender, Job

OUT = "out = np.ones(n)"
OUT32 = "out = np.ones(n, np.float32)"
ITEMS = "items = list(range(1000))"
BOX_MULLER = "np.sqrt(-2 * np.log(1 - rng.random(n))) * np.cos(2 * np.pi * rng.random(n))"
STORE_LOOP = by("plain store loop", "out.fill(0.3)")


def by_numba(statement: str) -> Contender:
    return Contender("numba", "numba_kernels", statement, needs=("numba", "numba_kernels"))


def engines() -> Iterator[Job]:
    numpy_fill = "rng.random(out=out)"
    others = ("NumPy SFC64", "NumPy MT19937", "randomgen Xoshiro256", "randomgen dSFMT")
    peers = [
        by("NumPy PCG64", numpy_fill),
        by("randompack", "rng.unif(out=out)"),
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

    peer = by("NumPy MT19937", "rng.integers(2**32, size=n, dtype=np.uint32)")
    yield Job("engines", "MT19937.next_u32", MILLION, by("MT19937", "rng.next_u32(n)"), [peer])

    peers = [
        by("NumPy RandomState", "rng.rand(n)", same_values=True),
        by("mkl_random", "rng.rand(n)"),
    ]
    yield Job("engines", "MT19937.uniform", MILLION, by("MT19937", "rng.uniform(n)"), peers)

    peers = [by("random", "rng.random()"), by("fastrand", "rng.pcg32_uniform()")]
    yield Job("engines", "one uniform()", 1, by("Xoshiro256", "rng.uniform()"), peers)

    peers = [by("NumPy PCG64", "rng.random(10)"), by("randompack", "rng.unif(10)")]
    yield Job("engines", "uniform(10)", 10, by("Xoshiro256", "rng.uniform(10)"), peers)


def monte_carlo() -> Iterator[Job]:
    group = "monte-carlo"
    peer = Contender("Box-Muller in NumPy", GENERATORS["NumPy PCG64"][0], BOX_MULLER)
    peers = [peer, by("NumPy PCG64", "rng.standard_normal(n)")]
    yield Job(group, "gaussian", MILLION, by("Xoshiro256", "rng.gaussian(n)"), peers)

    for shape in (2.5, 0.3):
        ours = by("Xoshiro256", f"rng.gamma({shape}, out=out)")
        peer = by("NumPy PCG64", f"rng.standard_gamma({shape}, out=out)")
        yield Job(group, f"gamma({shape})", MILLION, ours, [peer], OUT)

    ours = by("Xoshiro256", "xt.stream(1, 'ber', 3, 7)")
    yield Job(group, "one stream(...)", 1, ours, [by("NumPy PCG64", "np.random.default_rng(1)")])

    ours = by("Xoshiro256", "xt.streams(1, 'ber', 3, range(10**5)).uniform(16)")
    loop = "[np.random.default_rng([1, i]).random(16) for i in range(10**5)]"
    yield Job(
        group,
        "streams(...).uniform(16), per trial",
        10**5,
        ours,
        [by("NumPy PCG64", loop)],
    )


def campaigns() -> Iterator[Job]:
    """One value for each trial. The peer draws as many from one generator."""
    trials = Contender("streams", "xt.streams(1, 'ber', 3, range(n))", "")
    for call, peer in [
        ("generator().standard_normal()", by("NumPy PCG64", "rng.standard_normal(n)")),
        ("generator().poisson(rates)", by("NumPy PCG64", "rng.poisson(rates)")),
        ("generator().binomial(100, chances)", by("NumPy PCG64", "rng.binomial(100, chances)")),
        ("generator().integers(6)", by("NumPy PCG64", "rng.integers(6, size=n)")),
        ("gaussian()", by("Xoshiro256", "rng.gaussian(n)")),
        ("uniform()", by("Xoshiro256", "rng.uniform(n)")),
        ("gamma(shapes)", by("NumPy PCG64", "rng.gamma(shapes)")),
    ]:
        setup = "\n".join(f"{name} = {INPUTS[name]}" for name in ("rates", "chances", "shapes"))
        ours = replace(trials, statement=f"rng.{call}")
        yield Job("campaigns", f"trials.{call}", 20_000, ours, [peer], setup)


def stdlib() -> Iterator[Job]:
    fastrand = by("fastrand", "rng.pcg32randint(1, 100)")
    for name, call, *rivals in [
        ("random()", "random()"),
        ("randint(1, 100)", "randint(1, 100)", fastrand),
        ("choice, 1000 items", "choice(items)"),
        ("gauss(0.0, 1.0)", "gauss(0.0, 1.0)"),
        ("shuffle, 1000 items", "shuffle(items)"),
        ("sample, 100 of 1000", "sample(items, 100)"),
    ]:
        yield beside_host("stdlib", name, "stdlib", call, 1, *rivals, setup=ITEMS)

    ours, host = by("stdlib", "simulate(rng)"), by("random", "simulate(rng)", same_values=True)
    yield Job("stdlib", "agent simulation", 1, ours, [host], "from programs.agents import simulate")


def generator_on_xoshiro() -> Iterator[Job]:
    def job(
        name: str,
        statement: str,
        *rivals: Contender,
        setup: str = "",
        values: int = MILLION,
    ) -> Job:
        peers = [
            by("NumPy PCG64", statement),
            by("NumPy on our engine", statement, same_values=True),
            *rivals,
        ]
        return Job(
            "on Xoshiro256", name, values, by("default_rng(Xoshiro256)", statement), peers, setup
        )

    normal = "rng.standard_normal(out=out)"
    rivals = by("randompack", "rng.normal(out=out)"), by("NumPy SFC64", normal)
    yield job("standard_normal", normal, *rivals, setup=OUT)
    rival = by("randompack", "rng.normal(out=out)")
    yield job(
        "standard_normal, float32",
        "rng.standard_normal(dtype='f4', out=out)",
        rival,
        setup=OUT32,
    )
    rival = by("randompack", "rng.exp(out=out)")
    yield job("standard_exponential", "rng.standard_exponential(out=out)", rival, setup=OUT)
    rival = by("randompack", "rng.gamma(shape=2.5, out=out)")
    yield job("standard_gamma(2.5)", "rng.standard_gamma(2.5, out=out)", rival, setup=OUT)
    rival = by("randompack", "rng.int(0, 999, size=n, dtype=np.int64)")
    yield job("integers(0, 1000)", "rng.integers(0, 1000, n)", rival)
    yield job("bytes", "rng.bytes(n)", by("randompack", "rng.raw(n)"))
    yield job("one random()", "rng.random()", values=1)
    yield job("one integers(1, 100)", "rng.integers(1, 100)", values=1)


def random_state() -> Iterator[Job]:
    for name, statement in [
        ("randn", "rng.randn(n)"),
        ("permutation", "rng.permutation(n)"),
        ("randint(0, 1000)", "rng.randint(0, 1000, n)"),
    ]:
        peers = [
            by("NumPy RandomState", statement, same_values=True),
            by("mkl_random", statement),
        ]
        ours = by("RandomState", statement)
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


HOST_STATE = "host's state"

TIME_AN_IMPORT = """
import subprocess, sys
def seconds_to_import(module):
    program = f"from time import perf_counter as now; t = now(); import {module}; print(now() - t)"
    return subprocess.check_output([sys.executable, "-c", program])
"""


def on_host_state() -> Iterator[Job]:
    for call, *rivals in [
        ("random(n)", by_numba("rng.random(n)")),
        ("standard_normal(n)", by_numba("rng.standard_normal(n)")),
        ("integers(0, 1000, n)",),
    ]:
        name = f"default_rng(1).{call}"
        yield beside_host(HOST_STATE, name, "default_rng", call, MILLION, *rivals)

    for drop_in, call in [
        ("default_rng", "random()"),
        ("default_rng", "integers(1, 100)"),
        ("xotwist.random", "rand()"),
        ("xotwist.random", "randint(100)"),
        ("xotwist.stdlib", "betavariate(2.0, 3.0)"),
        ("xotwist.stdlib", "gammavariate(2.5, 1.0)"),
        ("xotwist.stdlib", "triangular(0.0, 3.0, 1.0)"),
        ("xotwist.stdlib", "vonmisesvariate(0.0, 2.0)"),
    ]:
        owner = "default_rng(1)" if drop_in == "default_rng" else drop_in
        yield beside_host(HOST_STATE, f"{owner}.{call}", drop_in, call, 1)

    ours = Contender("xotwist.stdlib", "None", "seconds_to_import('xotwist.stdlib')")
    peer = Contender("import numpy", "None", "seconds_to_import('numpy')")
    name, options = "import xotwist.stdlib", {"round_seconds": 0.001, "self_timed": True}
    yield Job(HOST_STATE, name, 1, ours, [peer], TIME_AN_IMPORT, **options)


def housekeeping() -> Iterator[Job]:
    """Making, seeding, copying and spawning. Each is checked by a draw from what it leaves."""

    def job(name: str, drop_in: str, ours: str, hosts: str, outcome: str) -> Job:
        host = by(HOSTS[drop_in], hosts, same_values=True)
        return Job(HOST_STATE, name, 1, by(drop_in, ours), [host], outcome=f"{outcome}.random()")

    for drop_in, kind in [
        ("default_rng", "Generator"),
        ("RandomState", "RandomState"),
        ("stdlib", "Random"),
    ]:
        ours, hosts = GENERATORS[drop_in][0], GENERATORS[HOSTS[drop_in]][0]
        yield job(f"make a {kind}", drop_in, ours, hosts, "result")
        yield job(f"copy a {kind}", drop_in, *["copy.deepcopy(rng)"] * 2, "result")
    yield job("spawn a Generator", "default_rng", *["rng.spawn(1)"] * 2, "result[0]")
    for drop_in, name in [
        ("RandomState", "a RandomState"),
        ("stdlib", "a Random"),
        ("xotwist.random", "xotwist.random"),
        ("xotwist.stdlib", "xotwist.stdlib"),
    ]:
        yield job(f"seed {name}", drop_in, *["rng.seed(7)"] * 2, "rng")


def distributions() -> Iterator[Job]:
    for call, values, *rivals in [
        ("binomial(10, 0.3, n)", MILLION),
        ("binomial(1000, 0.3, n)", MILLION),
        ("poisson(0.5, n)", MILLION),
        ("poisson(4, n)", MILLION),
        ("poisson(100, n)", MILLION, by_numba("rng.poisson(100.0, n)")),
        ("poisson(rates)", MILLION),
        ("binomial(1000, chances)", MILLION),
        ("multinomial(1000, p8)", 1),
        ("normal(means, sigmas)", MILLION),
        ("choice(1000, n, p=p1000)", MILLION),
        ("choice(5, p=p5)", 1),
    ]:
        name = f"one {call}" if values == 1 else call
        yield beside_host("distributions", name, "default_rng", call, values, *rivals)


STREAMS_IN_NUMBA = "numba trial streams"
STREAM_CALLS = [
    *("random()", "integers(0, 10)", "gamma(2.5, 2.0)", "binomial(10, 0.3)", "poisson(50.0)"),
    *("poisson(0.3)", "rayleigh(2.0)", "standard_normal(1000)[-1]", "poisson(50.0, 1000)[-1]"),
]


def in_numba() -> Iterator[Job]:
    ours, peer = by_numba("rng.walks_on_streams(n)"), by_numba("rng.walks_on_seeds(n)")
    peer = replace(peer, label="np.random.seed(i) in numba")
    yield Job("monte-carlo", "20,000 walks in numba, per walk", 20_000, ours, [peer])
    for call, numbas in [
        ("rng.standard_normal()", "standard_normal()"),
        ("engine.gaussian()", "standard_normal()"),
        *((f"rng.{call}", call) for call in STREAM_CALLS),
    ]:
        values = 1000 if "1000)" in call else 1
        calls = 100_000 // values
        ours = by_numba(f"rng.adding_up({call!r})(given, {calls})")
        peer = by_numba(f"rng.adding_up('given.{numbas}')(given, {calls})")
        ours, peer = replace(ours, label="ours"), replace(peer, label="numba's Generator")
        name, setup = call.removesuffix("[-1]"), "given = np.random.default_rng(1)"
        yield Job(STREAMS_IN_NUMBA, name, calls * values, ours, [peer], setup)


def table() -> list[Job]:
    return [
        *on_host_state(),
        *housekeeping(),
        *distributions(),
        *in_numba(),
        *engines(),
        *monte_carlo(),
        *campaigns(),
        *stdlib(),
        *generator_on_xoshiro(),
        *random_state(),
        *backends(),
    ]
