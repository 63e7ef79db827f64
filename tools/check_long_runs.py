"""Compares long runs of the installed xotwist with NumPy's, in values and in final state.

Each regime of poisson and binomial gets 10^8 values, and so do arrays of their parameters. Each
regime of the other distributions gets 10^7. Arguments name the distributions to run.
"""

import argparse
import runpy
import secrets
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from typing import Any

import numpy as np
from support import ROOT

import xotwist.random
from xotwist._binding import native

PIECE = 10**6


def spread(data: np.random.Generator, low: float, high: float) -> Any:
    return low * (high / low) ** data.random(PIECE)


ARRAYS = {
    "rates": lambda data: (spread(data, 0.1, 3e4),),
    "huge rates": lambda data: (spread(data, 1e4, 1e13),),
    "trials": lambda data: (spread(data, 10, 1e5).astype(int), data.random(PIECE)),
    "many trials": lambda data: (spread(data, 1e3, 1e12).astype(int), spread(data, 1e-9, 1)),
}
CASES = runpy.run_path(str(ROOT / "tests" / "distribution_cases.py"))["CASES"]
CASES["poisson"] += ["rates", "huge rates"]
CASES["binomial"] += ["trials", "many trials"]


def fault(seed: int, kind: str, name: str, case: Any) -> str | None:
    make = np.random.MT19937 if kind == "RandomState" else np.random.PCG64
    ours, theirs = (getattr(module, kind)(make(seed)) for module in (xotwist.random, np.random))
    parameters = ARRAYS[case](np.random.default_rng([seed, 1])) if case in ARRAYS else case
    passed_on = native.passed_on()
    for piece in range(100 if name in ("poisson", "binomial") else 10):
        values = [getattr(rng, name)(*parameters, size=PIECE).tobytes() for rng in (ours, theirs)]
        if values[0] != values[1]:
            return f"piece {piece} differs"
    if native.passed_on() != passed_on or not native.is_fast(getattr(ours, name)):
        return "the fast path did not run"
    after = [(rng.bytes(12), rng.standard_normal()) for rng in (ours, theirs)]
    return None if after[0] == after[1] else "the final state differs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(CASES))
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="fresh by default")
    arguments = parser.parse_args()
    runs = [
        (kind, name, case)
        for name in arguments.names
        for kind, case in product(("Generator", "RandomState"), CASES[name])
    ]
    print(f"NumPy {np.__version__}, seeds from {arguments.seed}", flush=True)
    with ProcessPoolExecutor() as pool:
        faults = [pool.submit(fault, arguments.seed + i, *run) for i, run in enumerate(runs)]
        failed = [
            f"{run}: {found.result()}"
            for run, found in zip(runs, faults, strict=True)
            if found.result()
        ]
    print(*failed, f"{len(runs) - len(failed)} of {len(runs)} runs equal NumPy's", sep="\n")
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
