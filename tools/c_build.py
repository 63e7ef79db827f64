"""Compiles the C core without setuptools, and judges what tests/c/check_kernels.c prints."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import ROOT, run

CSRC = ROOT / "csrc"
CHECK_KERNELS = ROOT / "tests" / "c" / "check_kernels.c"
CHECK_LIBM = CHECK_KERNELS.with_name("check_libm.c")
LIBM_KERNELS = ["log", "exp", "pow", "square", "root", "log1p", "expm1", "cos", "sincos"]
BINDING = sorted(CSRC.glob("python/**/*.c"))
CORE = sorted(set(CSRC.rglob("*.c")) - set(BINDING))
# The files and folders with no part in check_kernels.c, which take half of the time.
UNCHECKED = {
    *("beta", "choice", "geometric", "hypergeometric", "inverse_transforms", "logseries"),
    *("negative_binomial", "noncentral_chisquare", "noncentral_f", "student", "fisher"),
    *("vonmises", "wald", "zipf", "table"),
    *("dirichlet", "multinomial", "multivariate_hypergeometric"),
    *("shuffle", "r_normal", "r_sample", "stdlib", "torch"),
}
CHECKED_CORE = [path for path in CORE if not {path.stem, path.parent.name} & UNCHECKED]
# What libm's functions over arrays need.
LIBM_CORE = [
    path for path in CORE if {"backends", "engines", "libm"} & set(path.relative_to(CSRC).parts)
]
FLAGS = [
    *("-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fno-strict-aliasing"),
    *("-Wall", "-Wextra", "-Werror", "-Wno-unused-parameter"),
    f"-I{CSRC}",
]
# No call may need over 32 KB of stack. This limits each frame of an optimised build, and
# check_kernels.c and tests/engines/test_stack.py measure whole calls.
FRAME_LIMIT = "-Wframe-larger-than=16384"


def compile_each(command: Sequence[object], sources: Sequence[Path], folder: Path) -> list[Path]:
    """Compile on every core, and return the objects."""
    folder.mkdir(exist_ok=True)

    def compile_one(source: Path) -> Path:
        product = folder / f"{'-'.join(source.parts[-3:])}.o"
        # clang-cl would take a path that starts with a slash for an option.
        run(*command, "-c", os.path.relpath(source, folder), "-o", product.name, cwd=folder)
        return product

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_one, sources))


def ways_in_vectors(printed: str) -> dict[str, str]:
    """Return the functions that check_libm.c ran in vectors, and whether each was fused."""
    ways = dict(line.split()[:2] for line in printed.splitlines())
    return {name: way for name, way in ways.items() if way != "libm"}


def check_digests(title: str, printed: str, expected_backends: set[str] | None = None) -> None:
    by_backend: dict[str, list[str]] = {}
    for line in printed.splitlines():
        backend, _, digest = line.partition(" ")
        by_backend.setdefault(backend, []).append(digest)
    pinned = (ROOT / "tests" / "digests.txt").read_text().splitlines()
    for backend, digests in by_backend.items():
        if digests != pinned:
            raise SystemExit(
                f"{title}: {backend} gives other digests: {set(digests) - set(pinned)}"
            )
    if not by_backend or expected_backends not in (None, set(by_backend)):
        raise SystemExit(f"{title}: ran {list(by_backend)}, but expected {expected_backends}")
    print(f"{title}: pinned digests from {', '.join(by_backend)}", flush=True)
