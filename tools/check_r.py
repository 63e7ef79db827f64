"""Compares compat.like("r", ...) with Debian's R on a million values a call, and times both."""

import functools
import timeit

import numpy as np
from support import apt_install, output, scratch_folder

from xotwist import compat

COUNT, ROUNDS = 10**6, 15
CALLS = [
    ("rnorm(1e6)", "normal", [COUNT]),
    ("sample(6, 1e6, TRUE)", "sample", [6, COUNT, True]),
    ("sample(1e6, 1e6, TRUE)", "sample", [COUNT, COUNT, True]),
    ("sample(1e6, 1e6)", "sample", [COUNT, COUNT]),
    ("sample(1e7, 1e6)", "sample", [10**7, COUNT]),
    ("sample(2^31 - 1, 1e6)", "sample", [2**31 - 1, COUNT]),
]
SCRIPT = """
set.seed(1)
values <- file("{file}", "wb")
seconds <- replicate({rounds}, {{
    start <- Sys.time(); x <- {call}; taken <- as.double(Sys.time()) - as.double(start)
    writeBin(as.double(x), values)
    taken
}})
close(values)
cat(min(seconds))
"""


def main() -> None:
    apt_install("r-base-core")
    print(f"{'call':24}{'R, ms':>8}{'ours, ms':>10}  largest relative difference")
    for call, method, arguments in CALLS:
        with scratch_folder() as folder:
            script = SCRIPT.format(file=folder / "values", rounds=ROUNDS, call=call)
            theirs = float(output("Rscript", "-", input=script))
            expected = np.fromfile(folder / "values").reshape(ROUNDS, COUNT)
        draw = functools.partial(getattr(compat.like("r", 1), method), *arguments)
        difference = np.max([np.abs((draw() - row) / row).max() for row in expected])
        ours = min(timeit.repeat(draw, number=1, repeat=ROUNDS))
        print(f"{call:24}{theirs * 1e3:8.1f}{ours * 1e3:10.1f}  {difference:.2g}")
        if not difference <= 2e-15:
            raise SystemExit(f"{call} differs from R")


if __name__ == "__main__":
    main()
