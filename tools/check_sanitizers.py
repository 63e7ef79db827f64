"""Runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, with the asserts on.

Arguments go to pytest.
"""

import sys

from support import apt_install, copy_of_source, new_venv, output, pip_install, run, scratch_folder

SANITIZE = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"


def main() -> None:
    apt_install("gcc")
    with scratch_folder() as folder:
        source, python = copy_of_source(folder), new_venv(folder / "venv")
        build = {"CC": "gcc", "CFLAGS": f"-g -UNDEBUG -fno-wrapv {SANITIZE}", "LDFLAGS": SANITIZE}
        pip_install(python, f"{source}[test]", env=build)
        (module,) = (folder / "venv").glob("lib/*/site-packages/xotwist/_native*.so")
        if "__assert_fail" not in output("nm", "--dynamic", module):
            raise SystemExit("the asserts are off")
        # The interpreter is not instrumented, so the runtime must be loaded ahead of it. C++'s
        # comes along, for SciPy's exceptions. Python frees little at exit, so leaks are left to
        # the tests that count references.
        libraries = ("libasan.so", "libstdc++.so.6")
        preload = [output("gcc", f"-print-file-name={name}").strip() for name in libraries]
        environment = {
            "LD_PRELOAD": " ".join(preload),
            "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",
            "PYTHONMALLOC": "malloc",
        }
        pytest = ["-m", "pytest", "-q", "--capture=sys", "-m", "not large", *sys.argv[1:]]
        run(python, *pytest, cwd=source, env=environment)


if __name__ == "__main__":
    main()
