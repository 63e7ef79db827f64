"""The commands info and bytes."""

import argparse
import importlib.util
import sys

from .. import MT19937, Engine, Xoshiro256, __version__, backend, backends
from .._accelerate import hosts
from .._accelerate.install import SKIP, skipped
from .._accelerate.self_check import withdrawals
from .._backends import vector_functions
from .._binding import workers
from .output import writing

ENGINES = {"xoshiro256": Xoshiro256, "mt19937": MT19937}
BUFFER_BYTES = 2**20


def whole_number(text: str) -> int:
    number = int(text, 16 if text.lower().startswith("0x") else 10)
    if number < 0:
        raise argparse.ArgumentTypeError(f"must be at least 0, not {number}")
    return number


def write_bytes(engine: Engine, count: int | None) -> None:
    """Write `count` bytes to standard output, or with None until the reader closes it."""
    buffer = memoryview(bytearray(BUFFER_BYTES))
    while count is None or count > 0:
        piece = buffer[:count]
        engine.fill_bytes(piece)
        sys.stdout.buffer.write(piece)
        count = None if count is None else count - len(piece)


def print_info() -> None:
    print(f"xotwist {__version__}\nbackend: {backend()}\nusable: {', '.join(backends())}")
    in_vectors = ", ".join(vector_functions())
    print(f"libm: {in_vectors} in vectors" if in_vectors else "libm: called for each value")
    print(f"workers: {workers.describe()}")
    if left_alone := skipped():
        print(f"skipped: {', '.join(sorted(left_alone))}, by {SKIP}")
    for name, module in hosts.MODULES.items():
        if name in left_alone or not importlib.util.find_spec(module.partition(".")[0]):
            continue
        host = hosts.load(name)
        if name in hosts.ON_REQUEST:
            version = getattr(sys.modules.get(module), "__version__", "of no known version")
            print(f"{name}: {version}")
        if not host:
            continue
        if not host.is_tested:
            release = f"{host.library} {host.version}"
            print(f"{release} is newer than any that xotwist was tested on, so each of its methods")
            print("  gets a longer check at its first use, of about a tenth of a second")
        host.check()
    print(f"withdrawn: {len(withdrawals) or 'nothing'}")
    for name, reason in withdrawals.items():
        print(f"  {name}: {reason}")


@writing()
def main() -> None:
    parser = argparse.ArgumentParser(prog="xotwist")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run a program with random and numpy.random made fast")
    commands.add_parser(
        "compare", help="time a program or the usual calls, with and without xotwist"
    )
    commands.add_parser(
        "info", help="print the version, the backends, the threads and any withdrawn methods"
    )
    raw = commands.add_parser("bytes", help="write an engine's raw stream to standard output")
    raw.add_argument("--engine", choices=ENGINES, default="xoshiro256", help="default: %(default)s")
    raw.add_argument("--seed", type=whole_number, required=True, help="decimal, or hex after 0x")
    raw.add_argument("--count", type=whole_number, help="bytes to write; default: no end")
    arguments = parser.parse_args()

    if arguments.command == "info":
        print_info()
        return
    try:
        engine = ENGINES[arguments.engine](arguments.seed)
    except ValueError as error:
        raw.error(str(error))
    if sys.stdout.isatty():
        raw.error("refusing to write raw bytes to a terminal; use a pipe or a file")
    write_bytes(engine, arguments.count)
