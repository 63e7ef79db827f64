"""Builds the C core with several compilers and for several processors, and checks the digests.

Other processors run under qemu-user, and AVX-512 under Bochs. Warnings are errors, and the
asserts are on.
"""

import argparse
import os
import platform
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bochs
from c_build import (
    CHECK_KERNELS,
    CHECK_LIBM,
    CHECKED_CORE,
    CORE,
    FLAGS,
    FRAME_LIMIT,
    LIBM_KERNELS,
    check_digests,
    compile_each,
    ways_in_vectors,
)
from other_systems import check_other_systems
from support import apt_install, output, run, scratch_folder

DEBIAN_NAMES = {"aarch64": "arm64", "x86_64": "amd64", "s390x": "s390x"}
NATIVE = platform.machine()
OTHER = "x86_64" if NATIVE == "aarch64" else "aarch64"
# What each of qemu's processors must be given. None of them has AVX-512.
FULLEST_PROCESSORS = {
    "aarch64": {"portable", "neon", "neon-sha3"},
    "x86_64": {"portable", "avx2"},
    "s390x": {"portable"},
}
OLD_PROCESSORS = {
    "aarch64": ("cortex-a53", {"portable", "neon"}),
    "x86_64": ("Nehalem", {"portable"}),
}
MSVC_HEADERS = CHECK_KERNELS.with_name("as_msvc")
# No extensions, and none of the parts of C11 that MSVC lacks.
AS_MSVC = ["-std=c11", "-pedantic", "-Wvla", f"-I{MSVC_HEADERS}", "-include", "plain_c11.h"]


def runs_in_bochs(architecture: str, flags: list) -> bool:
    return architecture == "x86_64" and "-O3" in flags


def build(
    program: Path, architecture: str, compiler: str, flags: list, sources: list[Path]
) -> None:
    target = f"{architecture}-linux-gnu"
    command = [f"{target}-gcc"] if compiler == "gcc" else ["clang", f"--target={target}"]
    folder = program.with_name(f"{program.name}-objects")
    sources, flags = [*sources, CHECK_KERNELS, CHECK_LIBM], [*FLAGS, *flags]
    if runs_in_bochs(architecture, flags):
        to_assembly = [*command, *flags, "-S", "-Wno-unused-command-line-argument"]
        sources = [*map(bochs.with_low_gathers, compile_each(to_assembly, sources, folder))]
        flags = []
    *objects, kernels, functions = compile_each([*command, *flags], sources, folder)
    # On x86-64 libm.a is a script, whose paths are wrong in Debian's cross package.
    libm = Path(output(f"{target}-gcc", "-print-file-name=libm.a").strip())
    libm = next(libm.parent.glob("libm-*.a"), libm)
    # Without the samplers that it never calls, the program fits the 2 MB of Bochs's firmware.
    for main, path in ((kernels, program), (functions, libm_check_of(program))):
        run(*command, "-static", "-Wl,--gc-sections", main, *objects, libm, "-pthread", "-o", path)


def libm_check_of(program: Path) -> Path:
    return program.with_name(f"{program.name}-libm")


def check_functions(title: str, printed: str, has_vectors: bool = True) -> None:
    if list(ways_in_vectors(printed)) != LIBM_KERNELS * has_vectors:
        raise SystemExit(f"{title}: other functions than expected ran in vectors:\n{printed}")
    print(f"{title}: libm's bits, {'in vectors' if has_vectors else 'from libm'}", flush=True)


def check_natively(program: Path) -> None:
    check_digests(program.name, output(program))
    check_functions(program.name, output(libm_check_of(program), 10**6))


def check_in_qemu(program: Path, architecture: str, processor: str, backends: set[str]) -> None:
    qemu, title = (
        [f"qemu-{architecture}", "-cpu", processor],
        f"{program.name} on qemu's {processor}",
    )
    check_digests(title, output(*qemu, program), backends)
    check_functions(title, output(*qemu, libm_check_of(program), 10**5), len(backends) > 1)


def check_in_bochs(program: Path) -> None:
    title = f"{program.name} on Bochs"
    check_digests(title, bochs.output_in_bochs(program, "avx512"), {"avx512"})
    check_functions(title, bochs.output_in_bochs(libm_check_of(program), "50000"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="gcc at -O3 on each processor only")
    quick = parser.parse_args().quick
    if NATIVE not in OLD_PROCESSORS:
        sys.exit("this script runs on aarch64 or x86_64")

    builds = [(architecture, "gcc", "-O3") for architecture in ("x86_64", "s390x", "aarch64")]
    packages = ["gcc", "libc6-dev", "qemu-user", *bochs.PACKAGES]
    for architecture in (OTHER, "s390x"):
        packages += [
            f"gcc-{architecture.replace('_', '-')}-linux-gnu",
            f"libc6-dev-{DEBIAN_NAMES[architecture]}-cross",
        ]
    if not quick:
        packages.append("clang")
        others = [("gcc", "-O0"), ("clang", "-O0"), ("clang", "-O3")]
        builds += [(architecture, *other) for architecture in (OTHER, NATIVE) for other in others]
    apt_install(*packages)

    with scratch_folder() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        checks = []
        for architecture, compiler, level in builds:
            program = folder / f"{architecture}-{compiler}{level}"
            sources = CHECKED_CORE if quick else CORE
            limits = [FRAME_LIMIT] if level == "-O3" else []
            build(program, architecture, compiler, ["-std=gnu11", level, *limits], sources)
            if runs_in_bochs(architecture, [level]):
                checks.append(pool.submit(check_in_bochs, program))
            if architecture == NATIVE:
                checks.append(pool.submit(check_natively, program))
            else:
                fullest = ("max", FULLEST_PROCESSORS[architecture])
                checks.append(pool.submit(check_in_qemu, program, architecture, *fullest))
        for check in checks:
            check.result()
        if not quick:
            check_in_qemu(folder / f"{OTHER}-gcc-O3", OTHER, *OLD_PROCESSORS[OTHER])
            plain = folder / "plain-c11"
            build(plain, NATIVE, "clang", ["-O2", *AS_MSVC], CORE)
            check_digests(plain.name, output(plain), {"portable"})
            check_other_systems(folder)


if __name__ == "__main__":
    main()
