"""Runs the tests on x86-64 with NumPy's own wheel, on a processor with AVX2 and on one without.

On another machine both are emulated. On x86-64 they run natively, and the second is then the
portable backend. Other arguments go to pytest.
"""

import argparse
import platform
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from emulation import DEBIANS_PYTHON, install_for_x86, path_with_newer_qemu, with_x86_cc, x86_python
from support import DIFFERENTIAL_TESTS, copy_of_source, new_venv, pip_install, run, scratch_folder

QUICK_TESTS = [
    "tests/hosts/numpy/test_numpy_counts_out_of_range.py",
    "tests/hosts/numpy/test_numpy_distributions.py::test_each_regime_at_each_size",
    "tests/hosts/numpy/test_numpy_distributions.py::test_float32_and_inversion",
    "tests/engines/test_digests.py",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="run only the samplers' tests")
    parser.add_argument("--python", default=DEBIANS_PYTHON, help="the version to emulate")
    parser.add_argument("--torch", default="", help="a release of PyTorch to emulate too")
    parser.add_argument("--numba", action="store_true", help="give a new Python numba too")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the Python, to reuse")
    given, for_pytest = parser.parse_known_args()
    tests = for_pytest or (QUICK_TESTS if given.quick else DIFFERENTIAL_TESTS)
    wheels = ["numba"] if given.numba else []

    with scratch_folder() as scratch, ThreadPoolExecutor() as pool:
        source = copy_of_source(scratch)
        if platform.machine() == "x86_64":
            python = new_venv(scratch / "venv")
            pip_install(python, f"{copy_of_source(scratch / 'build')}[test]", *wheels)
            processors = [{}, {"XOTWIST_BACKEND": "portable"}]
        else:
            folder = (given.keep or scratch).resolve()
            python = x86_python(folder, given.python, given.torch, *wheels)
            install_for_x86(python, scratch)
            path = with_x86_cc(path_with_newer_qemu(folder), scratch)
            processors = [{"QEMU_CPU": name, "PATH": path} for name in ("max", "Nehalem")]

        def test_on(processor: dict[str, str]) -> None:
            run(python, "-m", "xotwist", "info", env=processor)
            pytest = ["-m", "pytest", "-q", "--assert=plain", "-p", "no:cacheprovider"]
            run(python, *pytest, "-m", "not large", *tests, cwd=source, env=processor)

        list(pool.map(test_on, processors))


if __name__ == "__main__":
    main()
