"""Runs a static x86-64 Linux program on a processor with AVX-512, which qemu cannot emulate."""

import re
import subprocess
from pathlib import Path

from support import ROOT, run

PACKAGES = ["bochs", "bochs-term", "vgabios"]
SETTINGS = """
cpu: model=corei7_skylake_x, reset_on_triple_fault=0, ips=1000000000
megs: 128
romimage: file=boot.rom
vgaromimage: file=/usr/share/vgabios/vgabios.bin
port_e9_hack: enabled=1
display_library: term
speaker: enabled=0
sound: driver=dummy
log: bochs.log
panic: action=fatal
"""


def output_in_bochs(program: Path, argument: str) -> str:
    """What the program prints. Stops unless it ends with status 0."""
    folder = program.with_name(f"{program.name}-bochs")
    folder.mkdir()
    (folder / "bochsrc").write_text(SETTINGS)
    run("x86_64-linux-gnu-strip", program, "-o", folder / "program")
    firmware = ROOT / "tests" / "c" / "boot.S"
    run("x86_64-linux-gnu-gcc", f'-DARGUMENT="{argument}"', "-c", firmware, cwd=folder)
    run("x86_64-linux-gnu-objcopy", "-Obinary", "-j.text", "boot.o", "boot.rom", cwd=folder)
    # Debian's build starts in its debugger, and its status is 1 however the machine stops.
    printed = subprocess.run(
        ["bochs", "-q", "-f", "bochsrc"],
        input="continue\nquit\n",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=folder,
        env={"PATH": "/usr/bin:/bin", "TERM": "vt100"},
        timeout=1200,
    ).stdout
    if not (found := re.search(r"<bochs:1> (?:continue\n)?(.*)exit status 0\n", printed, re.S)):
        raise SystemExit(f"{printed[-3000:]}\n{program.name} failed in Bochs")
    return found[1]
