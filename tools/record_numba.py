"""Print the checksums that _hosts/numba/steps.py needs for these releases of numba.

    python tools/record_numba.py 0.68.0 0.68.1

Before you add a new one, read what changed in those functions, and run the tests on that release.
"""

import argparse
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

from xotwist._hosts.numba import steps


def sources_of(version: str) -> defaultdict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        download = ["pip", "download", "-q", "--no-deps", "-d", folder, f"numba=={version}"]
        subprocess.run([sys.executable, "-m", *download], check=True)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            names = (name for name in wheel.namelist() if name.endswith(".py"))
            texts = {name.removeprefix("numba/"): wheel.read(name).decode() for name in names}
    return defaultdict(str, texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("versions", nargs="+")
    releases = [sources_of(version) for version in parser.parse_args().versions]
    for step in steps.ALL:
        checksums = dict.fromkeys(step.checksum(each.__getitem__) for each in releases)
        print(f"{step.title}: {' '.join(checksums)}")


if __name__ == "__main__":
    main()
