"""QPSK bit error rate over AWGN and Rayleigh fading, with one stream a trial.

The error counts depend on the seed alone: not on the executor, its number of workers, the size of
a batch or the order in which batches finish. Needs the `examples` extra.
"""

import argparse
import contextlib
import math
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from tqdm import tqdm

import xotwist as xt

SYMBOLS = 1000  # a trial, of two bits each
EB_N0_DB = {"AWGN": range(0, 11), "Rayleigh": range(0, 31, 3)}

Point = tuple[str, int]  # a channel, and Eb/N0 in dB


def count_errors(seed: int, point: Point, trials: range) -> int:
    channel, decibels = point
    rng = xt.streams(seed, f"qpsk/{channel}", decibels, trials)
    signs = 2 * rng.bit((SYMBOLS, 2)) - 1
    sent = signs[..., 0] + 1j * signs[..., 1]  # one unit of energy a bit
    gain = rng.complex_gaussian(SYMBOLS) if channel == "Rayleigh" else 1
    noise = rng.complex_gaussian(SYMBOLS, variance=10 ** (-decibels / 10))
    received = sent + noise / gain  # the receiver knows the gain, and divides it out
    wrong = (received.real * sent.real < 0, received.imag * sent.imag < 0)
    return int(np.count_nonzero(wrong))


def run_campaign(seed: int, trials: int, executor: Any = None, batch: int = 100) -> Counter[Point]:
    """Count the errors at each point, serially or on an executor or a Dask client."""
    jobs = [
        ((channel, decibels), range(first, min(first + batch, trials)))
        for channel, levels in EB_N0_DB.items()
        for decibels in levels
        for first in range(0, trials, batch)
    ]
    if executor is None:
        results = ((point, count_errors(seed, point, part)) for point, part in jobs)
    else:
        executor = executor.get_executor() if hasattr(executor, "get_executor") else executor
        points = {executor.submit(count_errors, seed, *job): job[0] for job in jobs}
        results = ((points[future], future.result()) for future in as_completed(points))
    errors: Counter[Point] = Counter()
    for point, count in tqdm(results, total=len(jobs), unit="batch"):
        errors[point] += count
    return errors


def theory(channel: str, decibels: float) -> float:
    ratio = 10 ** (decibels / 10)
    if channel == "AWGN":
        return math.erfc(math.sqrt(ratio)) / 2
    return (1 - math.sqrt(ratio / (1 + ratio))) / 2


def plot(errors: Counter[Point], bits: int, path: str) -> None:
    figure = Figure((6.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for (channel, levels), marker in zip(EB_N0_DB.items(), "os", strict=True):
        fine = np.linspace(levels[0], levels[-1])
        (line,) = axes.semilogy(
            fine, [theory(channel, x) for x in fine], label=f"{channel}, theory"
        )
        rates = [errors[channel, x] / bits or math.nan for x in levels]
        axes.semilogy(levels, rates, marker, color=line.get_color(), label=f"{channel}, simulated")
    axes.set(xlabel="Eb/N0 (dB)", ylabel="bit error rate", title=f"QPSK, {bits:,} bits a point")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=100)


@contextlib.contextmanager
def open_executor(kind: str) -> Iterator[Any]:
    if kind == "dask":
        from distributed import Client

        with Client(host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
            yield client
    else:
        make = {"threads": ThreadPoolExecutor, "processes": ProcessPoolExecutor}
        with make.get(kind, contextlib.nullcontext)() as executor:
            yield executor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trials", type=int, default=5000, help="at each point")
    parser.add_argument(
        "--on", choices=["serial", "threads", "processes", "dask"], default="processes"
    )
    parser.add_argument("--plot", default="ber.png", metavar="FILE")
    arguments = parser.parse_args()
    if arguments.trials < 1 or not 0 <= arguments.seed < 2**64:
        parser.error("--trials must be at least 1, and --seed from 0 to 2**64 - 1")

    with open_executor(arguments.on) as executor:
        errors = run_campaign(arguments.seed, arguments.trials, executor)
    bits = 2 * SYMBOLS * arguments.trials
    print("channel   dB    errors      rate    theory")
    for point, count in sorted(errors.items()):
        print(f"{point[0]:9}{point[1]:3}{count:10}{count / bits:10.2e}{theory(*point):10.2e}")
    plot(errors, bits, arguments.plot)
    print(f"plot saved as {arguments.plot}")


if __name__ == "__main__":
    main()
