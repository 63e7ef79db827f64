"""Records tests/vectors/r.json from Debian's R. It does not use xotwist."""

import hashlib
import json
import struct
from typing import Any

from support import ROOT, apt_install, output

LARGEST = 2**31 - 1
PRELUDE = r"""
show <- function(x) cat(if (is.double(x)) sprintf("%a", x) else ifelse(is.na(x), "-2147483648", x),
                        "\n")
"""
# Both sides of: one word or two an attempt, a power of two, and the conditions of useHash.
POPULATIONS = [
    1,
    2,
    3,
    10,
    2**15,
    2**15 + 1,
    2**16,
    2**16 + 1,
    10**7,
    10**7 + 1,
    2**30 + 1,
    LARGEST,
]
SAMPLES = [
    *[(n, min(n, 5000), replace) for n in POPULATIONS for replace in (False, True)],
    (0, 0, False),
    (5, 0, True),
    (LARGEST, 0, False),
    (6, 100_000, True),
    (70_000, 70_000, False),
    (10**7 + 1, 5 * 10**6, False),
    (10**7 + 2, 5 * 10**6 + 1, False),
    (10**7 + 1, 5 * 10**6 + 1, False),
    (LARGEST, 10**6, False),
]
MIXED = [("uniform", 3), ("normal", 5), ("sample", 10, 3), ("normal", 1), ("sample", 10**8, 4)]
CALLS = {"uniform": "runif", "normal": "rnorm", "sample": "sample"}
ROUNDING = 'suppressWarnings(RNGkind(sample.kind = "Rounding")); '
KINDS = {
    "kind": [
        "Wichmann-Hill",
        "Marsaglia-Multicarry",
        "Super-Duper",
        "Knuth-TAOCP",
        "Knuth-TAOCP-2002",
        "L'Ecuyer-CMRG",
    ],
    "normal.kind": ["Buggy Kinderman-Ramage", "Ahrens-Dieter", "Box-Muller", "Kinderman-Ramage"],
    "sample.kind": ["Rounding"],
}


def r(setup: str, *expressions: str) -> list[list[Any]]:
    """Return each expression's integers, or its doubles in hexadecimal."""
    script = "\n".join([PRELUDE, setup, *(f"show({expression})" for expression in expressions)])
    lines = output("Rscript", "-", input=script).splitlines()
    return [[int(x) if x.lstrip("-").isdigit() else x for x in line.split()] for line in lines]


def untemper(word: int) -> int:
    for shift, mask in ((-18, 2**32 - 1), (15, 0xEFC60000), (7, 0x9D2C5680), (-11, 2**32 - 1)):
        original = word
        for _ in range(5):
            original = word ^ (original << shift if shift > 0 else original >> -shift) & mask
        word = original
    return word


def giving(words: list[int]) -> str:
    """Return R code after which the generator's next outputs are these words."""
    signed = ",\n".join(str((untemper(word) + 2**31) % 2**32 - 2**31) for word in words)
    return f"set.seed(1); .Random.seed[c(2, 3 + 1:{len(words)})] <- as.integer(c(1, {signed}))"


def sample(seed: int, n: int, size: int, replace: bool, kind: str = "") -> dict[str, Any]:
    call = f"sample({n}, {size}, {str(replace).upper()})"
    values, after = r(f"{kind}set.seed({seed})", call, "runif(1)")
    digest = hashlib.sha256(struct.pack(f"<{size}q", *values)).hexdigest()
    case = {"seed": seed, "n": n, "size": size, "replace": replace}
    return case | {"first": values[:8], "sha256": digest, "next_uniform": after[0]}


def normal(seed: int) -> dict[str, Any]:
    values, after = r(f"set.seed({seed})", "rnorm(100000)", "runif(1)")
    at = {index: values[index] for index in (511, 512, 65535, 65536, 99999)}
    return {"seed": seed, "first": values[:100], "at": at, "next_uniform": after[0]}


def rare_normals() -> dict[str, Any]:
    """Record both tails at every scale, the joins of the three formulas, and the extremes."""
    top = 2**32 - 1
    words = [0, 0, 0, 1, top, top, top, top - 2**7, 2**31, 0, 2**31 - 1, top]
    for p in [*(1.3 * 2.0**-k for k in range(2, 54)), 0.075, 0.0750001, 1.388e-11, 1.389e-11]:
        high, low = divmod(int(p * 2**59), 2**32)
        words += [high << 5, low, top - (high << 5), top - low]
    return {"words": words, "normals": r(giving(words), f"rnorm({len(words) // 2})")[0]}


def rare_roundings() -> dict[str, Any]:
    """Record the extreme words, and those whose product with n falls just short of an integer."""
    n = 2 * 10**9 + 11
    words = [0, 1, 2**32 - 1, *(-short * pow(n, -1, 2**32) % 2**32 for short in range(1, 900, 29))]
    values = r(ROUNDING + giving(words), f"sample({n}, {len(words)}, TRUE)")[0]
    return {"n": n, "words": words, "values": values}


def endless_repeats(kind: str = "") -> dict[str, Any]:
    values, position = r(kind + giving([0] * 500), "sample(2e7, 3)", ".Random.seed[2]")
    return {"n": 2 * 10**7, "zero_words": 500, "values": values, "words_used": position[0] - 1}


def mixed(setup: str) -> dict[str, Any]:
    calls = [f"{CALLS[name]}({', '.join(map(str, arguments))})" for name, *arguments in MIXED]
    state, *values = r(setup, ".Random.seed", *calls)
    return {"setup": setup, "random_seed": state, "calls": MIXED, "values": values}


def other_kind(argument: str, name: str) -> dict[str, Any]:
    setup = f'set.seed(1); suppressWarnings(RNGkind({argument} = "{name}"))'
    code, length = r(setup, "c(.Random.seed[1], length(.Random.seed))")[0]
    return {"argument": argument, "name": name, "code": code, "length": length}


def main() -> None:
    apt_install("r-base-core")
    version = output("Rscript", "-e", "cat(R.version.string, 'on', R.version$platform)")
    setups = [
        "set.seed(42)",
        "set.seed(7); x <- runif(1245)",
        "set.seed(7); .Random.seed[2] <- 0L",
        "set.seed(7); .Random.seed[2:4] <- c(1L, 5L, NA)",
    ]
    sections = {
        "source": [f"{version}, by tools/record_r.py", "sha256 is of little-endian int64 values"],
        "normal": [normal(seed) for seed in (0, 42, -LARGEST, LARGEST)],
        "rare_normals": [rare_normals()],
        "sample": [sample(seed, *case) for seed, case in enumerate(SAMPLES)],
        "endless_repeats": [endless_repeats()],
        "mixed": [mixed(setup) for setup in setups],
        "other_kinds": [other_kind(what, name) for what in KINDS for name in KINDS[what]],
        "rounding_sample": [sample(seed, *case, ROUNDING) for seed, case in enumerate(SAMPLES)],
        "rounding_rare": [rare_roundings()],
        "rounding_endless_repeats": [endless_repeats(ROUNDING)],
        "rounding_mixed": [
            mixed(ROUNDING + "set.seed(42)"),
            mixed('suppressWarnings(RNGversion("3.5.3")); set.seed(7); x <- runif(1245)'),
        ],
    }
    text = ",\n".join(
        f'"{name}": [\n' + ",\n".join(f" {json.dumps(case)}" for case in cases) + "\n]"
        for name, cases in sections.items()
    )
    (ROOT / "tests/vectors/r.json").write_text(f"{{\n{text}\n}}\n")


if __name__ == "__main__":
    main()
