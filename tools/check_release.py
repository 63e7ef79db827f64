"""Builds the sdist and this CPython's wheel into dist/, and tries each way to install.

Those two, an editable install and one from the last git commit each get a fresh virtual environment
outside the checkout. There they run the quickstart and each form of `xotwist compare`, and must be
switched on by XOTWIST=1. The wheel must also work under PyInstaller, and as an upgrade of the last
release.
"""

import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

from support import (
    ROOT,
    copy_of_source,
    new_venv,
    output,
    pip_install,
    requirements,
    run,
    scratch_folder,
)

LAST_RELEASE = "0f61b89"  # the commit of 0.3.0
PROGRAMS = ROOT / "tools" / "release"
IS_ON = "import sys; assert sys.modules['xotwist'].is_installed()"
HAS_START_FILE = "import sysconfig; open(sysconfig.get_path('platlib') + '/xotwist.start')"
POOL = f"""
import multiprocessing
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(exec, [{IS_ON!r}])
"""


def check_target_folder(folder: Path, wheel: Path) -> None:
    """Python reads no .pth file there, but `run` must still reach multiprocessing's children."""
    print("== pip install --target", flush=True)
    python, target, program = new_venv(folder / "bare"), folder / "target", folder / "pool.py"
    pip_install(python, "--target", target, wheel)
    program.write_text(POOL)
    run(python, "-m", "xotwist", "run", program, cwd=folder, env={"PYTHONPATH": str(target)})


def check_compare(folder: Path, python: Path) -> None:
    """That Python has xotwist, and only what it needs."""
    print("== xotwist compare", flush=True)
    shutil.copy(ROOT / "examples" / "clinic.py", folder)
    philox = "np.random.Generator(np.random.Philox(1))"
    for arguments, words in [
        (["clinic.py"], "the same in every run"),
        (["--torch", "--workers=2", "-m", "clinic"], "the same in every run"),
        (["--json", "usual.json"], "NumPy RandomState ="),
        (["--call", "gamma(7, 2, n)"], "NumPy PCG64 ="),
        (["--generator", philox], philox),
    ]:
        printed = output(python.with_name("xotwist"), "compare", *arguments, cwd=folder)
        if words not in printed:
            raise SystemExit(f"xotwist compare {' '.join(arguments)} printed\n{printed}")
    if not json.loads((folder / "usual.json").read_text(encoding="utf-8"))["rows"]:
        raise SystemExit("xotwist compare --json wrote no rows")


def check_pyinstaller(folder: Path, python: Path) -> None:
    print("== PyInstaller", flush=True)
    program = shutil.copy(PROGRAMS / "frozen_program.py", folder)
    run(python, "-m", "PyInstaller", "--log-level=WARN", "--distpath=frozen", program, cwd=folder)
    bundle = folder / "frozen" / "frozen_program"
    if output(bundle / "frozen_program", cwd=folder) != output(python, program, cwd=folder):
        raise SystemExit("the program prints other values after PyInstaller")
    if unused := [*bundle.glob("*/llvmlite"), *bundle.glob("*/numba")]:
        raise SystemExit(f"PyInstaller bundled what the program does not import: {unused}")


def printed_by_programs(folder: Path, python: Path) -> tuple[dict[str, str], int]:
    """Return what the last release's examples and the kernels print, and how many were compiled."""
    printed = {}
    for example in sorted(folder.glob("examples/*.py")):
        with scratch_folder() as empty:  # one of them would go on from its checkpoint
            text = output(python, example, cwd=empty)
        printed[example.name] = re.sub(r"xotwist \d\S*|\S+ times as fast", "", text)
    cache = {"NUMBA_CACHE_DIR": str(folder / "numba")}
    *values, compiled = output(python, PROGRAMS / "cached_kernels.py", env=cache).splitlines()
    printed["cached_kernels.py"] = "\n".join(values)
    return printed, int(compiled)


def check_upgrade(folder: Path, python: Path, wheel: Path) -> None:
    """That Python has the last release, and is left with the wheel."""
    print("== an upgrade of the last release", flush=True)
    archive = folder / "examples.zip"
    run("git", "archive", "-o", archive, LAST_RELEASE, "examples", cwd=ROOT)
    shutil.unpack_archive(archive, folder)
    before, compiled_before = printed_by_programs(folder, python)
    pip_install(python, "--force-reinstall", "--no-deps", wheel)
    after, compiled_after = printed_by_programs(folder, python)
    for name, text in before.items():
        if after[name] != text:
            raise SystemExit(f"{name} printed\n{text}\nand now prints\n{after[name]}")
    if compiled_after or not compiled_before:
        raise SystemExit(
            f"numba compiled {compiled_before} kernels, and then {compiled_after} again"
        )


def main() -> None:
    with scratch_folder() as folder:
        builder, dist = new_venv(folder / "builder"), folder / "dist"
        pip_install(builder, "build")
        run(builder, "-m", "build", "--quiet", "--outdir", dist, copy_of_source(folder))
        (sdist,), (wheel,) = dist.glob("*.tar.gz"), dist.glob("*.whl")
        wanted = {
            path.relative_to(ROOT / "src").as_posix()
            for pattern in ("*.py", "*.pyi", "py.typed")
            for path in (ROOT / "src").rglob(pattern)
        }
        if missing := wanted - set(zipfile.ZipFile(wheel).namelist()):
            raise SystemExit(f"the wheel lacks {missing}")

        quickstart = shutil.copy(ROOT / "examples" / "quickstart.py", folder)
        editable = "-e", copy_of_source(folder / "editable")
        ways = [sdist], [wheel], editable, [f"git+{ROOT.as_uri()}"]
        for i, package in enumerate(ways):
            print("==", *package, flush=True)
            python = new_venv(folder / f"venv{i}")
            pip_install(python, "--no-cache-dir", *package)
            run(python, quickstart, cwd=folder)
            if not (3, 15) <= sys.version_info < (3, 18):
                run(python, "-c", HAS_START_FILE)
            run(python, "-c", IS_ON, cwd=folder, env={"XOTWIST": "1"})
            run(python.with_name("xotwist"), "run", "-c", IS_ON, cwd=folder)
            check_compare(folder, python)
        check_target_folder(folder, wheel)
        python = new_venv(folder / "upgraded")
        last_release = f"git+{ROOT.as_uri()}@{LAST_RELEASE}"
        pip_install(python, last_release, *requirements("numba", "examples"), "pyinstaller")
        check_upgrade(folder, python, wheel)
        check_pyinstaller(folder, python)
        shutil.copytree(dist, ROOT / "dist", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
