"""Compares the functions of csrc/math/libm with libm's, at random and at every boundary.

It runs on this machine's glibc, and then on other releases for both architectures. On x86-64 each
is tried with FMA and without. The functions must be in vectors exactly where that is expected.
"""

import argparse
import platform
import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from c_build import CHECK_LIBM, FLAGS, LIBM_CORE, LIBM_KERNELS, compile_each, ways_in_vectors
from emulation import separate_apt
from support import apt_install, output, run, scratch_folder

NATIVE = platform.machine()
DEBIAN_NAMES = {"aarch64": "arm64", "x86_64": "amd64"}
CONDA_NAMES = {"aarch64": "linux-aarch64", "x86_64": "linux-64"}
TOO_OLD = ["2.17", "2.28"]  # to have Arm's functions
FROM_CONDA = [*TOO_OLD, "2.34", "2.39"]
FROM_DEBIAN = {"2.31": "bullseye", "2.36": "bookworm", "2.41": "trixie", "2.43": "testing"}
ALWAYS_FUSED = "2.39"  # this build needs FMA
# Our backend still has FMA, but glibc then picks the functions that it built without.
WITHOUT_FMA = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-FMA4,-FMA_Usable,-FMA4_Usable"}


def fetch_glibc(folder: Path, architecture: str, version: str) -> Path:
    """Return the folder that has its loader and its libraries."""
    root = folder / f"{architecture}-{version}"
    if not root.exists() and version in FROM_CONDA:
        package = f"sysroot_{CONDA_NAMES[architecture]}={version}"
        output("micromamba", "create", "-qy", "-c", "conda-forge", "-p", root, package)
    elif not root.exists():
        apt = separate_apt(root / "apt", DEBIAN_NAMES[architecture], FROM_DEBIAN[version])
        run(*apt, "download", "libc6", cwd=root)
        run("dpkg-deb", "--extract", *root.glob("*.deb"), root)
    return next(root.rglob("libm.so.6")).parent


def build(folder: Path, architecture: str) -> Path:
    """It is linked to the oldest glibc, and so runs on them all."""
    oldest = fetch_glibc(folder, architecture, TOO_OLD[0]).parent
    compiler, program = f"{architecture}-linux-gnu-gcc", folder / f"check-{architecture}"
    sources = [CHECK_LIBM, *LIBM_CORE]
    objects = compile_each([compiler, "-O3", *FLAGS], sources, folder / f"objects-{architecture}")
    in_oldest = [f"--sysroot={oldest}", f"-B{oldest / 'usr/lib64'}", f"-L{oldest / 'usr/lib64'}"]
    run(compiler, *in_oldest, *objects, "-lm", "-o", program)
    return program


def passes(
    title: str, command: list[object], settings: dict[str, str], expected: list[str]
) -> bool:
    words = [str(word) for word in command]
    result = subprocess.run(words, stdout=subprocess.PIPE, text=True, env=settings)
    ways = ways_in_vectors(result.stdout)
    passed = result.returncode == 0 and list(ways) == expected
    described = ", ".join(f"{name} {way}" for name, way in ways.items())
    print(f"{title}: {'equal' if passed else 'FAILED'}; in vectors: {described or 'none'}")
    print("" if passed else result.stdout, end="", flush=True)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--count", type=float, default=1e9, help="inputs of each function on this machine's glibc")
    add("--others", type=float, default=1e8, help="on each other one; a 30th under emulation")
    add("--seed", type=int, default=secrets.randbits(32), help="fresh by default")
    add("--keep", type=Path, metavar="FOLDER", help="for the libraries, to reuse")
    given = parser.parse_args()
    other = next(name for name in DEBIAN_NAMES if name != NATIVE)
    cross = [f"gcc-{other.replace('_', '-')}-linux-gnu", f"libc6-dev-{DEBIAN_NAMES[other]}-cross"]
    apt_install("gcc", "qemu-user", *cross)
    print(f"seed {given.seed}", flush=True)

    with scratch_folder() as scratch, ThreadPoolExecutor(2) as pool:
        folder = (given.keep or scratch).resolve()
        folder.mkdir(exist_ok=True)
        programs = {name: build(folder, name) for name in DEBIAN_NAMES}
        runs = [
            ("this machine", [programs[NATIVE], int(given.count), given.seed], {}, LIBM_KERNELS)
        ]
        for architecture, program in programs.items():
            emulator = [] if architecture == NATIVE else [f"qemu-{architecture}", "-cpu", "max"]
            count = int(given.others / (30 if emulator else 1))
            for version in [*FROM_CONDA, *FROM_DEBIAN]:
                libraries = fetch_glibc(folder, architecture, version)
                loader = [next(libraries.glob("ld-linux-*")), "--library-path", libraries]
                command = [*emulator, *loader, program, count, given.seed + len(runs)]
                title = f"glibc {version} on {architecture}"
                runs.append((title, command, {}, [] if version in TOO_OLD else LIBM_KERNELS))
                if architecture == "x86_64" and version != ALWAYS_FUSED:
                    runs.append((f"{title} without FMA", command, WITHOUT_FMA, []))
        raise SystemExit(not all([*pool.map(lambda each: passes(*each), runs)]))


if __name__ == "__main__":
    main()
