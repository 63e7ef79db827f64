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


def with_low_gathers(assembly: Path) -> Path:
    """Return a copy of the assembly in which no gather or scatter has its index in zmm16 to zmm31.

    Bochs 2.7 and 3.0 take those for invalid. So the index changes places with a low register.
    """

    def swapped(found: re.Match[str]) -> str:
        line, high = found[0], found["index"]
        low = "mm1" if re.search(r"mm0\b", line) else "mm0"
        pairs = (high, low), (low, high), (high, low)
        swap = "".join(f"\tvpxorq %z{one}, %z{other}, %z{other}\n" for one, other in pairs)
        return swap + line.replace(high, low) + swap

    pattern = r"\tvp?(gather|scatter).*,%[xyz](?P<index>mm(1[6-9]|[23]\d))[,)].*\n"
    copy = assembly.with_suffix(".s")
    copy.write_text(re.sub(pattern, swapped, assembly.read_text()))
    return copy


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
