"""Counts the instructions and the mispredicted branches of each array row on an emulated x86-64.

These are counts and not timings: they know nothing of latency, the caches or the clock. The
mispredictions come from the simple predictor in count_instructions.c.
"""

import argparse
import bisect
import json
import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from emulation import install_for_x86, x86_python
from support import ROOT, output, run, scratch_folder

VALUES = 50_000


class Counts(NamedTuple):
    instructions: float  # for one value
    misses: float
    blocks: list[tuple[int, int, int]]  # address, instructions, misses


def make_calls(pattern: str) -> None:
    """Runs under the plugin: each row on NumPy and then on ours. Prints what it ran."""
    sys.path.insert(0, str(ROOT / "benchmarks"))
    import numpy as np
    from interface import calls_of

    import xotwist.random
    from xotwist._compare.generators import INPUTS, MILLION

    rows = []
    for kind, maker in [("Generator", "default_rng"), ("RandomState", "RandomState")]:
        for form, name, call, values in calls_of(kind):
            if form != "arrays" or not re.search(pattern, f"{kind}.{name}"):
                continue
            call = call.replace("integers", "randint") if kind == "RandomState" else call
            names: dict[str, Any] = {"np": np, "n": VALUES}
            names |= {w: eval(INPUTS[w], names) for w in re.findall(r"\w+", call) if w in INPUTS}
            for module in (np.random, xotwist.random):
                draw = eval(f"lambda: rng.{call}", names | {"rng": getattr(module, maker)(1)})
                for _ in range(2):  # the first is for the self-check and the predictor
                    os.getppid(), draw(), os.getppid()
            rows.append((f"{kind}.{name}", VALUES if values == MILLION else values))
    library = xotwist._native.__file__
    start = next(
        line for line in Path("/proc/self/maps").read_text().splitlines() if library in line
    )
    print(json.dumps([rows, library, int(start.split("-")[0], 16)]))


def read_counts(text: str, values: int) -> Counts:
    total, *lines = (line.split() for line in text.splitlines())
    blocks = [(int(address, 16), int(ran), int(missed)) for address, ran, missed in lines]
    return Counts(int(total[0]) / values, int(total[1]) / values, blocks)


def by_function(counts: Counts, values: int, library: str, start: int) -> str:
    listed = [line.split() for line in output("x86_64-linux-gnu-nm", "-n", library).splitlines()]
    symbols = [(start + int(at, 16), name) for at, *kind, name in listed if kind in (["t"], ["T"])]
    ran, missed = Counter[str](), Counter[str]()
    for address, instructions, misses in counts.blocks:
        place = bisect.bisect(symbols, (address, "~"))
        name = symbols[place - 1][1] if 0 < place < len(symbols) else "other libraries"
        ran[name] += instructions
        missed[name] += misses
    return ", ".join(
        f"{name} {count / values:.0f} ({missed[name] / values:.2f})"
        for name, count in ran.most_common(5)
        if count > values
    )


def count_rows(python: Path, pattern: str, scratch: Path) -> None:
    plugin, results = scratch / "plugin.so", scratch / "counts"
    run("cc", "-O2", "-shared", "-fPIC", Path(__file__).with_suffix(".c"), "-o", plugin)
    settings = {"QEMU_PLUGIN": str(plugin), "COUNTS_FILE": str(results), "XOTWIST_WORKERS": "1"}
    printed = output(python, __file__, "--emulated", pattern, env=settings)
    rows, library, start = json.loads(printed)
    runs = results.read_text().split("total")[1:]
    print("| Call | Instructions: NumPy | ours | Mispredictions: NumPy | ours | Ours by function |")
    print("|---|---|---|---|---|---|")
    for (name, values), *texts in zip(rows, runs[1::4], runs[3::4], strict=True):
        numpys, ours = (read_counts(text, values) for text in texts)
        print(
            f"| `{name}` | {numpys.instructions:.0f} | {ours.instructions:.0f}",
            f"| {numpys.misses:.2f} | {ours.misses:.2f}",
            f"| {by_function(ours, values, library, start)} |",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", default="", help="a regular expression for their names")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the Python, to reuse")
    parser.add_argument("--emulated", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.emulated:
        make_calls(given.rows)
        return
    with scratch_folder() as scratch:
        python = x86_python((given.keep or scratch).resolve())
        install_for_x86(python, scratch)
        count_rows(python, given.rows, scratch)


if __name__ == "__main__":
    main()
