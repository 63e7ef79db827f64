"""Runs other libraries' own tests of random numbers with XOTWIST=1 and without.

Each test must have the same outcome both ways, even if that is a failure.
"""

import argparse
import os
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

from support import copy_of_source, new_venv, pip_install, run, scratch_folder

ABOUT_DRAWS = "random or rng or seed or rvs or sampl or shuffle or permut or bootstrap"
# The packages or modules of tests, and pytest's -k for them.
SUITES = {
    "scipy": (
        """scipy.stats scipy.sparse.tests.test_construct scipy._lib.tests.test__util
        scipy.optimize.tests.test__differential_evolution""",
        f"({ABOUT_DRAWS} or basic or distributions or multivariate or evolution) and not slow",
    ),
    "scikit-learn": (
        """sklearn.cluster sklearn.datasets sklearn.ensemble sklearn.mixture sklearn.model_selection
        sklearn.tests.test_random_projection sklearn.utils""",
        ABOUT_DRAWS,
    ),
    "pandas": (
        """pandas.tests.frame.methods.test_sample pandas.tests.groupby.methods.test_sample
        pandas.tests.test_common""",
        "",
    ),
    "networkx": ("networkx", f"{ABOUT_DRAWS} or generators"),
    "numba": ("numba.tests.test_random numba.tests.test_np_randomgen", ""),
}


def outcomes(python: Path, library: str, setting: str) -> dict[str, str]:
    """Return the outcome of each test, with XOTWIST set that way."""
    modules, chosen = SUITES[library]
    with scratch_folder() as folder:
        command = [python, "-m", "pytest", "--junitxml=tests.xml", "-p", "no:cacheprovider"]
        command += ["--tb=no", "-k", chosen, "--pyargs", *modules.split()]
        variables = {"XOTWIST": setting, "PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"}
        subprocess.run(command, cwd=folder, env=os.environ | variables, stdout=subprocess.DEVNULL)
        cases = ElementTree.parse(folder / "tests.xml").iter("testcase")
    return {
        f"{case.get('classname')}.{case.get('name')}": case[0].tag if len(case) else "passed"
        for case in cases
    }


def agrees(python: Path, library: str) -> bool:
    with ThreadPoolExecutor() as pool:
        plain, ours = pool.map(lambda setting: outcomes(python, library, setting), "01")
    counts = Counter(plain.values())
    differing = sorted({name for name, _ in plain.items() ^ ours.items()})
    print(f"{library}: {dict(counts)}, and {len(differing)} differ with XOTWIST=1", flush=True)
    for name in differing:
        print(f"    {name}: {plain.get(name)} without, and {ours.get(name)} with it")
    return counts["passed"] > 0 and not differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    libraries = parser.parse_args().only
    with scratch_folder() as folder:
        python = new_venv(folder / "venv")
        pip_install(python, f"{copy_of_source(folder)}[test]", *libraries)
        is_on = "import sys; assert sys.modules['xotwist'].is_installed()"
        run(python, "-c", is_on, env={"XOTWIST": "1"})
        verdicts = [agrees(python, library) for library in libraries]
    raise SystemExit(not all(verdicts))


if __name__ == "__main__":
    main()
