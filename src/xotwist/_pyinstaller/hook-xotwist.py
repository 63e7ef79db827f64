"""Names what PyInstaller cannot see: the modules that xotwist imports from C, or by name."""

from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

_PACKAGE = Path(__file__).parent.parent

# PyInstaller's collect_submodules would import each host to list its folder.
hiddenimports = ["_cffi_backend"]
for _path in _PACKAGE.rglob("*.py"):
    _name = ".".join(_path.relative_to(_PACKAGE.parent).with_suffix("").parts)
    if not _name.startswith("xotwist._pyinstaller"):
        hiddenimports.append(_name.removesuffix(".__init__"))

# These are bundled only if something else imports them.
excludedimports = ["dask", "llvmlite", "numba", "scipy", "threadpoolctl", "torch"]

datas = copy_metadata("xotwist")  # numba finds our types through an entry point
