"""Everything that competes, by its label, and the inputs that calls may name."""

import re
from dataclasses import replace
from typing import Any

from .measure import Contender, Job
from .results import ALL_CORES

MILLION = 10**6

# label: (expression, modules that it needs)
GENERATORS: dict[str, tuple[str, ...]] = {
    "Xoshiro256": ("xt.Xoshiro256(1)",),
    "MT19937": ("xt.MT19937(1)",),
    "default_rng": ("xt.random.default_rng(1)",),
    "default_rng(Xoshiro256)": ("xt.random.default_rng(xt.Xoshiro256(1))",),
    "default_rng(SFC64)": ("xt.random.default_rng(np.random.SFC64(1))",),
    "default_rng(Philox)": ("xt.random.default_rng(np.random.Philox(1))",),
    "RandomState": ("xt.random.RandomState(1)",),
    "stdlib": ("xt.stdlib.Random(1)",),
    "xotwist.random": ("seeded(xt.random)",),
    "xotwist.stdlib": ("seeded(xt.stdlib)",),
    "random": ("random.Random(1)",),
    "random module": ("seeded(random)",),
    "numpy.random": ("seeded(np.random)",),
    "NumPy PCG64": ("np.random.default_rng(1)",),
    "NumPy SFC64": ("np.random.Generator(np.random.SFC64(1))",),
    "NumPy Philox": ("np.random.Generator(np.random.Philox(1))",),
    "NumPy MT19937": ("np.random.Generator(np.random.MT19937(1))",),
    "NumPy RandomState": ("np.random.RandomState(1)",),
    "NumPy on our engine": ("np.random.Generator(xt.Xoshiro256(1))",),
    "randomgen Xoshiro256": ("np.random.Generator(randomgen.Xoshiro256(1))", "randomgen"),
    "randomgen dSFMT": ("np.random.Generator(randomgen.DSFMT(1))", "randomgen"),
    "randompack": ("randompack.Rng('{}')", "randompack"),
    "fastrand": ("fastrand", "fastrand"),
    "mkl_random": ("mkl_random.RandomState(1, brng='SFMT19937')", "mkl_random"),
    "parallel-numpy-rng": ("parallel_numpy_rng.default_rng(1)", "parallel_numpy_rng"),
    "plain store loop": ("None",),
}
RANDOMPACK_ENGINES = (
    *("x256++simd", "x256**simd", "sfc64simd", "x256++", "x256**"),
    *("x128+", "xoro++", "pcg64", "sfc64"),
)

# What each drop-in stands in for, with the same values.
HOSTS = {
    "default_rng": "NumPy PCG64",
    "default_rng(Xoshiro256)": "NumPy on our engine",
    "default_rng(SFC64)": "NumPy SFC64",
    "default_rng(Philox)": "NumPy Philox",
    "RandomState": "NumPy RandomState",
    "stdlib": "random",
    "xotwist.random": "numpy.random",
    "xotwist.stdlib": "random module",
}

DATA = "np.random.default_rng(5)"
INPUTS = {
    "means": f"{DATA}.uniform(-1, 1, n)",
    "sigmas": f"{DATA}.uniform(1, 2, n)",
    "shapes": f"{DATA}.uniform(0.5, 5, n)",
    "rates": f"{DATA}.uniform(10, 1000, n)",
    "low_rates": f"{DATA}.uniform(0, 10, n)",
    "chances": f"{DATA}.random(n)",
    "highs": f"{DATA}.integers(1, 1000, n)",
    "p5": "[0.1, 0.2, 0.3, 0.15, 0.25]",
    "p8": "np.full(8, 1 / 8)",
    "p1000": f"{DATA}.dirichlet(np.ones(1000))",
    "p100000": f"{DATA}.dirichlet(np.ones(100000))",
    "colors": "[500, 300, 150, 50]",
    "cov": "np.eye(4) + 0.5",
    "pair": "np.array([2, 3])",
    "items": "list(range(n))",
    "objects": "np.arange(n).astype(object)",
    "rows_of_10": "np.arange(n).reshape(-1, 10)",
    "rows_of_10000": "np.arange(n).reshape(-1, 10000)",
}


def by(label: str, statement: str, **options: Any) -> Contender:
    """Return the contender that runs a statement on the generator with this label."""
    make, *needs = GENERATORS[label]
    variants = RANDOMPACK_ENGINES if label == "randompack" else ()
    return Contender(label, make, statement, needs=tuple(needs), variants=variants, **options)


def beside_host(
    group: str,
    name: str,
    drop_in: str,
    call: str,
    values: int,
    *rivals: Contender,
    **options: Any,
) -> Job:
    """Return the job of one method call, on a drop-in and on its host."""
    statement = f"rng.{call}"
    inputs = [word for word in re.findall(r"\w+", call) if word in INPUTS]
    shuffled = inputs[0] if inputs and call.startswith("shuffle") else "result"
    defaults: dict[str, Any] = {
        "setup": "\n".join(f"{word} = {INPUTS[word]}" for word in inputs),
        # The next draw shows whether the final states agree too.
        "outcome": f"{shuffled}, rng.random()",
        "checked_calls": 100 if values == 1 else 1,
    }
    host = by(HOSTS[drop_in], statement, same_values=True)
    return Job(group, name, values, by(drop_in, statement), [host, *rivals], **defaults | options)


def also_on_all_cores(job: Job) -> Job:
    shared = replace(job.ours, label=ALL_CORES, threads=None, same_values=True)
    return replace(job, peers=[*job.peers, shared])
