"""Builds the sdist and this CPython's wheel into dist/, and tries each way to install.

Each way, and an install from the last git commit, runs the quickstart in a fresh virtual
environment outside the checkout.
"""

import shutil
import zipfile

from support import ROOT, copy_of_source, new_venv, pip_install, run, scratch_folder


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
        for i, package in enumerate([sdist, wheel, f"git+{ROOT.as_uri()}"]):
            print(f"== {package}", flush=True)
            python = new_venv(folder / f"venv{i}")
            pip_install(python, "--no-cache-dir", package)
            run(python, quickstart, cwd=folder)
        shutil.copytree(dist, ROOT / "dist", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
