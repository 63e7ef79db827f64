"""Compares every draw of numba's with and without xotwist, and runs numba's own tests of them.

Each release gets an environment of its own. This takes about a quarter of an hour for each.
"""

import argparse

from support import copy_of_source, new_venv, pip_install, requirements, run, scratch_folder

OLDEST = "numba==0.60.0"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("releases", nargs="*", default=[OLDEST, "numba"], metavar="REQUIREMENT")
    with scratch_folder() as folder:
        source = copy_of_source(folder)
        for i, release in enumerate(parser.parse_args().releases):
            python = new_venv(folder / f"venv{i}")
            pip_install(
                python, copy_of_source(folder / f"build{i}"), release, *requirements("test")
            )
            tests = "tests/hosts/numba_host", "tests/in_numba"
            environment = {"XOTWIST_EVERY_NUMBA_DRAW": "1"}
            run(python, "-m", "pytest", "-q", "-n2", *tests, cwd=source, env=environment)


if __name__ == "__main__":
    main()
