"""Runs tests/c/check_pool.c, which works the pool and the joins, under ThreadSanitizer."""

import platform

from c_build import CHECK_KERNELS, CORE, FLAGS, compile_each
from support import apt_install, run, scratch_folder

SANITIZE = ["gcc", "-std=gnu11", "-O1", "-g", "-fsanitize=thread"]


def main() -> None:
    apt_install("gcc", "util-linux")
    with scratch_folder() as folder:
        sources = [*CORE, CHECK_KERNELS.with_name("check_pool.c")]
        objects = compile_each([*SANITIZE, *FLAGS], sources, folder)
        run(*SANITIZE, *objects, "-lm", "-pthread", "-o", folder / "check_pool")
        # ThreadSanitizer needs fixed addresses, which a recent kernel's randomisation may take.
        fixed_addresses = ["setarch", platform.machine(), "--addr-no-randomize"]
        run(*fixed_addresses, folder / "check_pool", env={"TSAN_OPTIONS": "halt_on_error=1"})


if __name__ == "__main__":
    main()
