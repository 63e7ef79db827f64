"""Runs the tests on Windows CPython with NumPy's Windows wheel, under Wine.

On Arm, Wine itself runs under qemu-user. Zig builds the module and links it to Microsoft's C
library, whose logarithms and powers NumPy uses there. Other arguments go to pytest.
"""

import argparse
import platform
import shutil
from pathlib import Path

from c_build import BINDING, CORE, FLAGS, compile_each
from emulation import (
    TEST_PACKAGES,
    fetch_conda_python,
    install_wheels,
    path_with_newer_qemu,
    unpack_debian,
    write_starter,
)
from support import (
    DIFFERENTIAL_TESTS,
    ROOT,
    apt_install,
    copy_of_source,
    new_venv,
    output,
    pip_install,
    run,
    scratch_folder,
)

PYTHON = "3.12"
# MinGW has functions of its own by these names, which round differently.
MATHEMATICS = """acos acosf cos cosf exp expf expm1 expm1f fmod log logf log1p log1pf log2 pow powf
    sin sinf tan lgamma"""


def wine_environment(folder: Path) -> dict[str, str]:
    """WINELOADER is the command that starts a Windows program."""
    settings = {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
        "OPENBLAS_NUM_THREADS": "1",
    }
    programs = Path("/usr/lib/wine")
    if platform.machine() == "x86_64":
        apt_install("wine", "wine64")
    else:
        settings["PATH"] = path_with_newer_qemu(folder)
        programs = folder / "root" / "usr" / "lib" / "wine"
    if not programs.exists():
        root = unpack_debian(folder, "wine64")
        for name in ("wine64", "wineserver64"):
            write_starter(programs / name, root, (programs / name).rename(programs / f"{name}.elf"))
        # Wine tries this script of Debian's first, which looks outside the folder.
        (programs / "wineserver").unlink()
        # libwine's install script would put this library in place, marked as Wine's own.
        zlib = bytearray((root / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
        zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
        (root / "usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll").write_bytes(zlib)
    return settings | {
        "WINELOADER": str(programs / "wine64"),
        "WINESERVER": str(programs / "wineserver64"),
    }


def windows_python(folder: Path) -> Path:
    """Return the folder of a Windows CPython that has what the tests need."""
    home = folder / "python"
    if not home.exists():
        fetch_conda_python(home, "win-64", PYTHON)
        # Windows would take lib for Lib. And Wine's WMI hangs, but `platform` can do without.
        shutil.rmtree(home / "lib", ignore_errors=True)
        (home / "DLLs" / "_wmi.pyd").unlink()
        for library in (home / "Library" / "bin").glob("*.dll"):
            shutil.copy(library, home / "DLLs")
        site = home / "Lib" / "site-packages"
        install_wheels(site, PYTHON, ("win_amd64",), *TEST_PACKAGES, "colorama")
    return home


def install_for_windows(home: Path, folder: Path) -> None:
    python = folder / "zig" / "bin" / "python"
    if not python.exists():
        pip_install(new_venv(folder / "zig"), "ziglang", "cffi", "numpy", "setuptools")
    site, module = home / "Lib" / "site-packages", folder / "_native.c"
    emit = (
        "import runpy, sys; runpy.run_path('csrc/build.py')['ffibuilder'].emit_c_code(sys.argv[1])"
    )
    output(python, "-c", emit, module, cwd=ROOT)
    exports, imports = folder / "ucrt.def", folder / "ucrt.lib"
    exports.write_text("\n".join(["LIBRARY ucrtbase.dll", "EXPORTS", *MATHEMATICS.split(), ""]))
    run(python, "-m", "ziglang", "dlltool", "-m", "i386:x86-64", "-d", exports, "-l", imports)

    zig = [python, "-m", "ziglang", "cc", "-target", "x86_64-windows-gnu"]
    headers = [f"-isystem{path}" for path in (home / "include", site / "numpy/_core/include")]
    defines = ["-DNDEBUG", "-DMS_WIN64", "-D_CFFI_NO_LIMITED_API"]
    command = [*zig, "-std=gnu11", "-O3", "-g0", *FLAGS, *defines, *headers]
    objects = compile_each(command, [*CORE, *BINDING, module], folder / "objects")
    shutil.rmtree(site / "xotwist", ignore_errors=True)
    unbuilt = shutil.ignore_patterns("*.so", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT / "src", site, ignore=unbuilt, dirs_exist_ok=True)
    libraries = [imports, home / "libs" / f"python{PYTHON.replace('.', '')}.lib"]
    run(*zig, "-shared", *objects, *libraries, "-o", site / "xotwist" / "_native.pyd")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for Wine and Python, to reuse")
    given, for_pytest = parser.parse_known_args()
    with scratch_folder() as scratch:
        folder = (given.keep or scratch).resolve()
        folder.mkdir(exist_ok=True)
        wine, home = wine_environment(folder), windows_python(folder)
        install_for_windows(home, folder)
        run(wine["WINELOADER"], "wineboot", env=wine, cwd=folder)
        # Under qemu the root folder is another one, so Wine's own drive for it is no use.
        for letter, target in (("p:", folder), ("s:", scratch)):
            (drive := folder / "prefix" / "dosdevices" / letter).unlink(missing_ok=True)
            drive.symlink_to(target)
        # Under Wine, CPython cannot start on standard streams that are not pipes.
        piped = ["bash", "-o", "pipefail", "-c", ': | "$@" 2>&1 | cat', "bash"]
        python = [*piped, wine["WINELOADER"], r"P:\python\python.exe"]
        options = {"env": wine, "cwd": copy_of_source(scratch)}
        try:
            run(*python, "-m", "xotwist", "info", **options)
            pytest = ["-m", "pytest", "-q", "--assert=plain", "-m", "not large"]
            run(*python, *pytest, *(for_pytest or DIFFERENTIAL_TESTS), **options)
        finally:
            run(wine["WINESERVER"], "--wait", env=wine)


if __name__ == "__main__":
    main()
