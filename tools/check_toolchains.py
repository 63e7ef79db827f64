"""Builds the C core with several compilers and for several processors, and checks the digests.

Other processors run under qemu-user. Warnings are errors.
"""

import argparse
import platform
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import ROOT, apt_install, new_venv, output, pip_install, run, scratch_folder

DEBIAN_NAMES = {"aarch64": "arm64", "x86_64": "amd64", "s390x": "s390x"}
NATIVE = platform.machine()
OTHER = "x86_64" if NATIVE == "aarch64" else "aarch64"
# What qemu's fullest processor must offer. It has no AVX-512; "wide" is that width's kernels.
EMULATED_BACKENDS = {
    "aarch64": {"portable", "neon", "neon-sha3", "wide"},
    "x86_64": {"portable", "avx2", "wide"},
    "s390x": {"portable"},
}
OLD_PROCESSORS = {"aarch64": ("cortex-a53", "neon-sha3"), "x86_64": ("Nehalem", "avx2")}
COMPILE_ONLY = ["x86_64-windows-gnu", "aarch64-windows-gnu", "x86_64-macos", "aarch64-macos"]

SOURCES = [
    *(
        path
        for path in sorted(ROOT.glob("csrc/**/*.c"))
        if "python" not in path.relative_to(ROOT).parts
    ),
    *(ROOT / "tests" / "c" / name for name in ("check_kernels.c", "wide.c")),
]
FLAGS = [
    *("-std=gnu11", "-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing"),
    *("-Wall", "-Wextra", "-Werror", "-Wno-unused-parameter", "-Wno-psabi"),
    f"-I{ROOT / 'csrc'}",
]


def check_digests(printed: str, expected_backends: set[str] | None) -> str:
    by_backend: dict[str, list[str]] = {}
    for line in printed.splitlines():
        backend, _, digest = line.partition(" ")
        by_backend.setdefault(backend, []).append(digest)
    pinned = (ROOT / "tests" / "digests.txt").read_text().splitlines()
    for backend, digests in by_backend.items():
        if digests != pinned:
            raise SystemExit(f"{backend} gives other digests: {set(digests) ^ set(pinned)}")
    if not by_backend or not set(by_backend) >= (expected_backends or set()):
        raise SystemExit(f"ran {list(by_backend)}, but expected {expected_backends}")
    return ", ".join(by_backend)


def emulate(architecture: str, processor: str, program: Path) -> str:
    libraries = f"/usr/{architecture}-linux-gnu"
    return output(f"qemu-{architecture}", "-L", libraries, "-cpu", processor, program)


def check_build(folder: Path, architecture: str, compiler: str, level: str) -> None:
    program, target = folder / f"{architecture}-{compiler}{level}", f"{architecture}-linux-gnu"
    command = [f"{target}-gcc"] if compiler == "gcc" else ["clang", f"--target={target}"]
    run(*command, level, *FLAGS, *SOURCES, "-lm", "-pthread", "-o", program)
    if architecture == NATIVE:
        backends = check_digests(output(program), None)
    else:
        printed = emulate(architecture, "max", program)
        backends = check_digests(printed, EMULATED_BACKENDS[architecture])
    print(f"{program.name}: pinned digests from {backends}", flush=True)


def check_old_processor(folder: Path) -> None:
    processor, missing = OLD_PROCESSORS[OTHER]
    printed = emulate(OTHER, processor, folder / f"{OTHER}-gcc-O3")
    backends = check_digests(printed, None)
    if missing in backends:
        raise SystemExit(f"{missing} was chosen on a {processor}")
    print(f"{processor}: pinned digests from {backends}")


def compile_for_other_systems(folder: Path) -> None:
    python = new_venv(folder / "zig")
    pip_install(python, "ziglang")
    for target in COMPILE_ONLY:
        zig = [python, "-m", "ziglang", "cc", "-target", target, "-O3"]
        run(*zig, *FLAGS, *SOURCES, "-o", folder / f"{target}.exe")
        print(f"{target}: compiled and linked", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="gcc at -O3 on each processor only")
    quick = parser.parse_args().quick
    if NATIVE not in OLD_PROCESSORS:
        sys.exit("this script runs on aarch64 or x86_64")

    builds = [(architecture, "gcc", "-O3") for architecture in (OTHER, "s390x", NATIVE)]
    packages = ["gcc", "libc6-dev", "qemu-user"]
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

    with scratch_folder() as folder, ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda build: check_build(folder, *build), builds))
        if not quick:
            check_old_processor(folder)
            compile_for_other_systems(folder)


if __name__ == "__main__":
    main()
