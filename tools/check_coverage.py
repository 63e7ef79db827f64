"""Shows that the self-check alone reaches every branch of the drop-ins' samplers.

It builds with Clang's coverage, runs the short check of every method, and fails if a condition was
never true or never false, unless coverage_excuses.txt names that very place. An excuse that is not
needed fails too.
"""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from check_pythons import interpreter
from support import (
    apt_install,
    copy_of_source,
    new_venv,
    output,
    pip_install,
    run,
    scratch_folder,
)

EXCUSES = Path(__file__).with_name("coverage_excuses.txt")
# The excuses hold for these. CPython has binomialvariate from 3.12, and NumPy 2.4 a shared cache.
PYTHON, NUMPY = "3.14", "numpy==2.4.6"
SAMPLERS = (
    "samplers/numpy/",
    "sampling/border",
    "sampling/guide",
    "sampling/heights",
    "sampling/passes",
    "sampling/polar_pairs",
    "sampling/uniforms",
    "math/libm/arrays",
    "math/libm/kernel",
    "math/rough",
    "samplers/stdlib/",
    "python/hosts/stdlib/distributions.c",
)
FOR_TRIALS_ALONE = "choice_across.c"  # which no host has

Place = tuple[str, str, str]  # a file in csrc/, a function, and a condition's whole text


def conditions(report: dict[str, list[dict]]) -> list[tuple[Place, bool]]:
    """Return each condition in the samplers, and whether it went both ways."""
    sides: Counter[tuple[object, ...]] = Counter()
    owners: dict[tuple[Any, ...], set[str]] = {}
    for function in report["functions"]:
        for *region, true, false, file, _, _ in function["branches"]:
            path = function["filenames"][file]
            if any(part in path for part in SAMPLERS) and FOR_TRIALS_ALONE not in path:
                owners.setdefault((path, *region), set()).add(function["name"].rpartition(":")[2])
                sides[path, *region, True] += true
                sides[path, *region, False] += false
    found = []
    for place, names in sorted(owners.items()):
        path, line, column, last_line, last_column = place
        lines = Path(path).read_text().splitlines()[line - 1 : last_line]
        lines[-1] = lines[-1][: last_column - 1]
        text = " ".join(" ".join(lines)[column - 1 :].split())
        went_both_ways = bool(sides[*place, True] and sides[*place, False])
        # A macro's condition belongs to each function that uses it.
        found.append(((path.rpartition("csrc/")[2], min(names), text), went_both_ways))
    return found


def excused(table: str) -> Counter[Place]:
    places: Counter[Place] = Counter()
    reason = ""
    for line in table.splitlines():
        if line.startswith(" ") and reason:
            file, function, text = line.split(maxsplit=2)
            places[file, function, text] += 1
        elif line.startswith(" "):
            raise SystemExit(f"this excuse stands under no reason: {line}")
        elif not line.startswith("#"):
            reason = line
    return places


def judge(found: list[tuple[Place, bool]], table: str) -> bool:
    """Print what the table lacks and what it has too much, in its own form. True means neither."""
    one_sided = Counter(place for place, went_both_ways in found if not went_both_ways)
    excuses = excused(table)
    print(f"{len(found) - one_sided.total()} of {len(found)} conditions went both ways")
    faults = {
        "These went one way, and need an example or an excuse:": one_sided - excuses,
        "These excuses are stale, since the condition is gone or went both ways:": excuses
        - one_sided,
    }
    for heading, places in faults.items():
        if places:
            print(heading)
        for place in places.elements():
            print("   ", *place)
    return bool(found) and not any(faults.values())


def without_hints(source: Path) -> Path:
    """Clang would put a condition that is inside a branch hint at that macro's definition."""
    for path in (source / "csrc").glob("sampl*/**/*.[ch]"):
        path.write_text(path.read_text().replace("XT_UNLIKELY(", "(").replace("XT_LIKELY(", "("))
    return source


def main() -> None:
    apt_install("clang", "llvm", "libclang-rt-dev")
    with scratch_folder() as folder:
        python, profile = new_venv(folder / "venv", interpreter(PYTHON, folder)), folder / "profile"
        flags = "-fprofile-instr-generate -fcoverage-mapping"
        compiler = {"CC": "clang", "LDSHARED": f"clang -shared {flags}", "CFLAGS": flags}
        pip_install(python, without_hints(copy_of_source(folder)), NUMPY, env=compiler)
        run(python, "-m", "xotwist", "info", env={"LLVM_PROFILE_FILE": str(profile)})
        run("llvm-profdata", "merge", profile, "-o", profile)
        library = next(folder.glob("venv/**/xotwist/_native*.so"))
        exported = output("llvm-cov", "export", library, f"-instr-profile={profile}")
        found = conditions(json.loads(exported)["data"][0])
    raise SystemExit(not judge(found, EXCUSES.read_text(encoding="utf-8")))


if __name__ == "__main__":
    main()
