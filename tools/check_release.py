"""Builds the sdist and this CPython's wheel into dist/, and tries each way to install.

Each way, an editable install and one from the last git commit run the quickstart in a fresh
virtual environment outside the checkout, and must be switched on by XOTWIST=1.
"""

import shutil
import zipfile
from pathlib import Path

from support import ROOT, copy_of_source, new_venv, pip_install, run, scratch_folder

IS_ON = "import sys; assert sys.modules['xotwist'].is_installed()"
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
            run(python, "-c", IS_ON, cwd=folder, env={"XOTWIST": "1"})
            run(python.with_name("xotwist"), "run", "-c", IS_ON, cwd=folder)
        check_target_folder(folder, wheel)
        shutil.copytree(dist, ROOT / "dist", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
