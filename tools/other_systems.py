"""What can be learnt on Linux about the builds for Windows and macOS."""

import platform
import shutil
from pathlib import Path

from c_build import BINDING, CHECK_KERNELS, CORE, CSRC, FLAGS, check_digests, compile_each
from support import ROOT, apt_install, new_venv, output, pip_install, run

SYSTEMS = ["x86_64-windows-gnu", "aarch64-windows-gnu", "x86_64-macos", "aarch64-macos"]
PYTHON = "3.13"


def conda_headers(folder: Path, system: str) -> Path:
    create = ["micromamba", "create", "-qy", "-c", "conda-forge", "--no-deps", "--platform", system]
    output(*create, "-p", folder / system, f"python={PYTHON}")
    return folder / system / "include"


def numpy_headers(folder: Path, python: Path, system: str) -> Path:
    wheel = ["--platform", system, "--python-version", PYTHON, "--only-binary=:all:"]
    pip_install(python, *wheel, "--target", folder / system, "numpy")
    return folder / system / "numpy" / "_core" / "include"


def check_clang_cl(folder: Path, flags: list[str], headers: list[Path], module: Path) -> None:
    """Microsoft's headers and libraries cannot be had here, so this only compiles."""
    command = [
        *("clang", "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", *flags),
        *("/W3", "/WX", "/D_CFFI_NO_LIMITED_API", f"/I{CSRC}"),
        "-Wno-unused-function",  # cffi marks its own as unused only if __GNUC__ is defined
        f"/FI{CHECK_KERNELS.with_name('mingw_for_clang_cl.h')}",
        *(f"/imsvc{path}" for path in ["/usr/share/mingw-w64/include", *headers]),
    ]
    objects = compile_each(command, [*CORE, *BINDING, module], folder / "clang-cl")
    symbols = output("x86_64-linux-gnu-nm", *objects)
    if not all(f" R xt_{backend}\n" in symbols for backend in ("avx2", "avx512")):
        raise SystemExit("clang-cl left out the vector backends")
    print("clang-cl: compiled, with the vector backends", flush=True)


def check_other_systems(folder: Path) -> None:
    if not shutil.which("micromamba"):
        raise SystemExit("CPython's headers for Windows come by micromamba, which is missing")
    apt_install("mingw-w64-common", "wine", "wine64")
    python, module = new_venv(folder / "zig"), folder / "_native.c"
    pip_install(python, "ziglang", "cffi", "numpy", "setuptools")
    script = f"""if True:
        import runpy
        build = runpy.run_path("csrc/build.py")
        build["ffibuilder"].emit_c_code({str(module)!r})
        print(*build["CLANG_CL_FLAGS"])
    """
    clang_cl_flags = output(python, "-c", script, cwd=ROOT).splitlines()[-1].split()
    for_windows = [conda_headers(folder, "win-64"), numpy_headers(folder, python, "win_amd64")]
    check_clang_cl(folder, clang_cl_flags, for_windows, module)

    # CPython's headers for Linux stand in for those for macOS, whose types have the same sizes.
    for_macos = [
        conda_headers(folder, "linux-64") / f"python{PYTHON}",
        numpy_headers(folder, python, "macosx_14_0_arm64"),
    ]
    for system in SYSTEMS:
        zig = [python, "-m", "ziglang", "cc", "-target", system]
        # On Arm, the printf of Debian's Wine misreads its arguments. MinGW has its own.
        command = [*zig, "-std=gnu11", "-O3", *FLAGS, "-D__USE_MINGW_ANSI_STDIO"]
        objects = compile_each(command, [*CORE, CHECK_KERNELS], folder / system)
        program = folder / f"{system}.exe"
        run(*zig, *objects, "-o", program)
        headers = [f"-isystem{path}" for path in (for_macos if "macos" in system else for_windows)]
        compile_each([*command, *headers], BINDING, folder / system)
        print(f"{system}: linked the core, and compiled csrc/python", flush=True)
        if system == f"{platform.machine()}-windows-gnu":
            wine = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all"}
            check_digests(f"{system} on Wine", output("wine", program, env=wine))
            run("wineserver", "--wait", env=wine)
