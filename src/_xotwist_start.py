"""Switches xotwist on as Python starts. xotwist.pth imports this if XOTWIST is set.

It stands outside the package, so that even a failure to import that costs only a line.
"""

import os
import sys


def _complain(words: str) -> None:
    if sys.stderr:
        print(f"xotwist is off: {words}", file=sys.stderr)


def _switch_on(*, may_wait: bool) -> None:
    try:
        from xotwist._accelerate.children import switch_on_as_told

        switch_on_as_told()
    except Exception as error:
        if may_wait and isinstance(error, ModuleNotFoundError):
            sys.meta_path.insert(0, _AfterAllSiteFolders)
        else:
            _complain(" ".join(f"{type(error).__name__}: {error}".split()))


class _AfterAllSiteFolders:
    """cffi may lie in a folder that is not on the path yet. Python looks for sitecustomize next."""

    @classmethod
    def find_spec(cls, name: str, path: object, target: object = None) -> None:
        if name == "sitecustomize":
            sys.meta_path.remove(cls)
            _switch_on(may_wait=False)


if os.environ.get("XOTWIST") in ("1", "torch"):
    _switch_on(may_wait=True)
elif os.environ.get("XOTWIST", "") not in ("", "0"):
    _complain(
        f"XOTWIST is {os.environ['XOTWIST']!r}, but must be 1 or torch, or 0 or empty for off"
    )
