"""`xotwist compare` with a program."""

import statistics
from collections.abc import Iterator

from .._compare import machine, outputs, programs
from .._compare.markdown import figure, hardware_line
from .._compare.outputs import Verdict
from .._compare.progress import progress
from .._compare.results import Report, Row

SHORT_SECONDS = 0.1
INTERRUPTED = Verdict("interrupted", "it was stopped before it had run both ways")
STATUSES = {outputs.EQUAL: 0, outputs.DIFFERENT: 1, programs.FAILS_UNDER_XOTWIST: 1}
OTHER_CAUSES = {
    outputs.DIFFERENT: "differs from itself",
    programs.FAILS_UNDER_XOTWIST: "can run twice",
}
VERIFY = "`xotwist run --verify` checks its draws, whatever it prints."
ADVICE = {
    outputs.DIFFERENT: "If that is a time, or it has no seed, xotwist may not be at fault.",
    outputs.UNSTEADY: "Give it a seed, and have it print any times to standard error.",
    outputs.EMPTY: "Have it print a result.",
}


def compare(program: list[str], options: list[str], runs: int) -> Report:
    plain = programs.plainly("plainly", program)
    ours = programs.under_xotwist("under xotwist", options, program)
    notice = f"The program will run {2 * runs} times: {runs} plainly, and {runs} under xotwist."
    print(notice, end="\n\n", flush=True)
    was_stopped = False
    with programs.Comparison(plain, ours) as comparison:
        try:
            with progress(2 * runs) as start:
                for way in comparison.turns(runs):
                    last = f", which took {way.runs[-1].seconds:.3f} s before" if way.runs else ""
                    start(way.label + last)
                    comparison.run(way)
        except KeyboardInterrupt:  # the runs so far may have taken hours
            was_stopped = True
        verdict = comparison.verdict() if ours.runs or plain.failure else INTERRUPTED

    seconds = {
        way.label: [run.seconds for run in way.runs if not run.status] for way in (plain, ours)
    }
    results: Row = {"machine": machine.describe(), "program": program, "seconds": seconds}
    results["ratio"] = None
    lines = [f"Stopped after {len(plain.runs + ours.runs)} of those runs."] if was_stopped else []
    if ours.runs and not plain.failure and not ours.failure:
        medians = [statistics.median(each) for each in seconds.values()]
        results["ratio"] = ratio = medians[0] / medians[1]
        lines += [hardware_line(results["machine"]), *_time_lines(seconds), ""]
        lines += _ratio_lines(ratio, *seconds.values())
    lines += _verdict_lines(verdict)
    if len(plain.runs) == 1 and verdict.kind in OTHER_CAUSES:
        lines.append(f"One plain run cannot show whether it {OTHER_CAUSES[verdict.kind]}.")
    results |= {"verdict": verdict.kind, "reason": "\n".join([verdict.words, *verdict.shown])}
    return Report("\n".join(lines), results, 130 if was_stopped else STATUSES.get(verdict.kind, 2))


def _time_lines(seconds: dict[str, list[float]]) -> Iterator[str]:
    for label, times in seconds.items():
        line = f"{label.capitalize() + ':':15}{statistics.median(times):.3f} s"
        if len(times) > 1:
            line += f", the median of {len(times)} runs from {min(times):.3f} to {max(times):.3f}"
        yield line


def _ratio_lines(ratio: float, plain: list[float], ours: list[float]) -> Iterator[str]:
    overlap = min(plain) <= max(ours) and min(ours) <= max(plain)
    noise = ", which is within the noise" if overlap else ""
    yield f"It ran {figure(ratio)} times as fast under xotwist{noise}."
    if statistics.median(plain) < SHORT_SECONDS:
        yield "So short a run is mostly the start of Python and of xotwist. Try a longer one."
    elif overlap or ratio < 1.1:
        yield "`xotwist run --profile` shows how much it draws, and what is not made fast."


def _verdict_lines(verdict: Verdict) -> Iterator[str]:
    if verdict.kind in STATUSES:
        sentence = verdict.words[0].upper() + verdict.words[1:]
    elif verdict.kind == outputs.UNSTEADY:
        sentence = f"It differs from itself, so it cannot be compared: {verdict.words}"
    else:
        sentence = f"It cannot be compared, since {verdict.words}"
    yield sentence + (":" if verdict.shown else ".")
    yield from (f"  {line}" for line in verdict.shown)
    if verdict.kind in ADVICE:
        yield from (ADVICE[verdict.kind], VERIFY)
