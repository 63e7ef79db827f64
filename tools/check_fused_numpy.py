"""Runs the differential tests on a NumPy that fuses multiply-adds, as on Apple Silicon.

It builds NumPy from its sdist with Clang, which takes some minutes.
"""

import argparse
import platform

from support import apt_install, copy_of_source, new_venv, output, pip_install, run, scratch_folder

# No BLAS, and none of the SIMD variants: numpy.random uses neither.
OPTIONS = ["allow-noblas=true", "blas=none", "lapack=none", "disable-optimization=true"]
FUSES = """
import numpy as np
plain = 0.3 + (1.0 - 0.3) * np.random.default_rng(1).random(64)
assert (np.random.default_rng(1).uniform(0.3, 1.0, 64) != plain).any(), "this NumPy does not fuse"
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--numpy", default="", metavar="SPEC", help="such as '==2.4.6'")
    numpy = f"numpy{parser.parse_args().numpy}"
    apt_install("clang")
    flags = "-mfma" if platform.machine() == "x86_64" else ""
    clang = {"CC": "clang", "CXX": "clang++", "CFLAGS": flags, "CXXFLAGS": flags}
    with scratch_folder() as folder:
        source, python = copy_of_source(folder), new_venv(folder / "venv")
        options = [f"--config-settings=setup-args=-D{option}" for option in OPTIONS]
        pip_install(python, "--no-binary", "numpy", numpy, *options, env=clang)
        pip_install(python, f"{source}[test]")
        run(python, "-c", FUSES)
        info = output(python, "-m", "xotwist", "info")
        if "withdrawn: nothing" not in info:
            raise SystemExit(info)
        run(python, "-m", "pytest", "-q", "-m", "not large", "-k", "numpy or workers", cwd=source)


if __name__ == "__main__":
    main()
