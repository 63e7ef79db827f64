"""Sets up x86-64 programs under qemu-user, in a folder of their own.

Nothing is registered with the kernel. Each program gets a small script that starts it through qemu,
and knows itself by that script's name, so the processes that it starts are emulated too.
"""

import os
import shlex
import shutil
import sys
from pathlib import Path

from support import apt_install, copy_of_source, output, pip_install, run

DEBIANS_PYTHON = "3.11"
COMPILER = "x86_64-linux-gnu-gcc"
WHEEL_PLATFORMS = ("manylinux_2_28_x86_64", "manylinux2014_x86_64")
TEST_PACKAGES = (
    "numpy",
    "cffi",
    "pytest",
    "cloudpickle",
    "dill",
    "hypothesis",
    "joblib",
    "mpmath",
    "scipy",
)


def separate_apt(state: Path, architecture: str, suite: str = "") -> list[str]:
    """Return an apt-get that keeps its lists in a folder, for any architecture and release."""
    for name in ("lists", "archives"):
        (state / name / "partial").mkdir(parents=True, exist_ok=True)
    (state / "status").touch()
    settings: dict[str, object] = {
        "APT::Architecture": architecture,
        "APT::Architectures": architecture,
        "Dir::State": state,
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
    }
    if suite:
        mirror = output("apt-get", "indextargets", "--format", "$(REPO_URI)").split()[0]
        (state / "sources.list").write_text(f"deb {mirror} {suite} main\n")
        settings |= {"Dir::Etc::sourcelist": state / "sources.list", "Dir::Etc::sourceparts": "-"}
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt, "update")
    return apt


def unpack_debian(folder: Path, *packages: str) -> Path:
    """Unpack amd64 packages and all that they need, and return the root of that system."""
    root, state = folder / "root", folder / "apt"
    apt = separate_apt(state, "amd64")
    run(*apt, "install", "-y", "--download-only", "--no-install-recommends", *packages)
    for archive in (state / "archives").glob("*.deb"):
        run("dpkg-deb", "--extract", archive, root)
    # The link to the loader is absolute, and so would lead out of the folder.
    loader = root / "lib64" / "ld-linux-x86-64.so.2"
    loader.unlink()
    loader.symlink_to(root / "lib" / "x86_64-linux-gnu" / loader.name)
    return root


def path_with_newer_qemu(folder: Path) -> str:
    """Return a PATH with Debian 13's qemu, which loads no plugins.

    Under Debian 12's, NumPy's own argsort with AVX2 gives wrong orders, or crashes.
    """
    home = folder / "qemu"
    if not (home / "usr").exists():
        apt = separate_apt(home, output("dpkg", "--print-architecture").strip(), "trixie")
        run(*apt, "download", "qemu-user", cwd=home)
        run("dpkg-deb", "--extract", *home.glob("*.deb"), home)
    return f"{home / 'usr' / 'bin'}{os.pathsep}{os.environ['PATH']}"


def write_starter(script: Path, root: Path, program: Path) -> Path:
    """The variables QEMU_CPU and QEMU_PLUGIN choose the processor and a plugin."""
    apt_install("qemu-user")
    qemu = f'qemu-x86_64 -L {shlex.quote(str(root))} -0 "$0" {shlex.quote(str(program))}'
    settings = 'export OPENBLAS_NUM_THREADS=1 KMP_AFFINITY=disabled QEMU_CPU="${QEMU_CPU:-max}"'
    script.write_text(f'#!/bin/sh\n{settings}\nexec {qemu} "$@"\n')
    script.chmod(0o755)
    return script


def install_wheels(site: Path, version: str, platforms: tuple[str, ...], *packages: str) -> None:
    foreign = ["--python-version", version, *(f"--platform={name}" for name in platforms)]
    options = [
        "--only-binary=:all:",
        "--ignore-requires-python",
        "--no-warn-conflicts",
        "--root-user-action=ignore",
    ]
    pip_install(Path(sys.executable), *foreign, *options, "--target", site, *packages)


def fetch_conda_python(prefix: Path, platform: str, version: str, *packages: str) -> None:
    create = ["micromamba", "create", "-qy", "-c", "conda-forge", "--platform", platform]
    output(
        *create, "-p", prefix, f"python={version}", *packages, env={"CONDA_OVERRIDE_GLIBC": "2.36"}
    )


def x86_python(folder: Path, version: str = DEBIANS_PYTHON, torch: str = "", *wheels: str) -> Path:
    """Return an emulated CPython with NumPy's own wheel. One that is in the folder is reused.

    Any version but Debian's comes from conda-forge, as does one with a release of PyTorch.
    """
    is_debians, root = version == DEBIANS_PYTHON and not torch, folder / "root"
    if not root.exists():
        libraries = f"libpython{DEBIANS_PYTHON}-dev", "libstdc++6", "libgomp1"
        unpack_debian(folder, f"python{DEBIANS_PYTHON}", *libraries)
    prefix = root / "usr" if is_debians else folder / f"{version}-{torch}".rstrip("-")
    python = prefix / "bin" / "emulated"
    if not python.exists():
        if not is_debians:
            fetch_conda_python(
                prefix, "linux-64", version, *[f"pytorch={torch}=cpu*"] * bool(torch)
            )
        minor = ".".join(version.split(".")[:2])
        site = prefix / "lib" / f"python{minor}" / "site-packages"
        site = prefix / "lib" / "python3" / "dist-packages" if is_debians else site
        install_wheels(site, minor, WHEEL_PLATFORMS, *TEST_PACKAGES, "setuptools", *wheels)
        if minor == "{}.{}".format(*sys.version_info):  # which saves minutes under emulation
            library, other_syntax = prefix / "lib" / f"python{minor}", "lib2to3|py312_intrinsics"
            output(sys.executable, "-m", "compileall", "-qj0", "-x", other_syntax, library)
        write_starter(python, root, python.with_name(f"python{minor}"))
    return python


def install_for_x86(python: Path, scratch: Path) -> None:
    """Run our own setup.py under emulation. The compiler that it starts is native."""
    apt_install("gcc-x86-64-linux-gnu", "libc6-dev-amd64-cross")
    where = "import cffi, sysconfig; print(cffi.__path__[0], sysconfig.get_path('include'))"
    cffi, headers = map(Path, output(python, "-c", where).split())
    flags = f"-I{headers} -idirafter {headers.parent} -Wall -Wextra -Wno-unused-parameter -Werror"
    site, source = cffi.parent, copy_of_source(scratch / "for-x86")
    output(
        *(python, "setup.py", "-q", "build", "--force", "--build-lib", site),
        cwd=source,
        env={"CC": COMPILER, "LDSHARED": f"{COMPILER} -shared", "CFLAGS": flags},
    )
    # Without these, XOTWIST=1 would do nothing, and numba would not find our entry point.
    shutil.copy(source / "src" / "xotwist.pth", site)
    shutil.copytree(source / "src/xotwist.egg-info", site / "xotwist.egg-info", dirs_exist_ok=True)


def with_x86_cc(path: str, scratch: Path) -> str:
    """Return that PATH with a `cc` that builds for x86-64, for tests that load their own C code."""
    folder = scratch / "bin"
    folder.mkdir()
    (folder / "cc").symlink_to(shutil.which(COMPILER))
    return f"{folder}{os.pathsep}{path}"
