"""What a profile found, as rows, as text and as a table for a notebook."""

import contextlib
import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

MOST_SHOWN = 15  # methods, and reasons, in the text
LITTLE = 0.1  # a share of the run below which a faster generator hardly shows

_HEADINGS = ("Method", "Calls", "Seconds", "Passed on")
_KERNELS = "Kernels that draw, whose time is not measured:"
_NO_LINE = "inside PyTorch, where the line is not known"
_SCOPE = (
    "All threads are counted. Child processes are not, nor CPython's random() and getrandbits()."
)


class Reason(NamedTuple):
    """Why some calls were passed on to the host, and where the first of them was made."""

    text: str
    calls: int
    file: str
    line: int


class Row(NamedTuple):
    """The calls of one method. The seconds include those of the calls that were passed on."""

    method: str
    calls: int
    seconds: float
    passed_on: int
    reasons: tuple[Reason, ...]


class Kernel(NamedTuple):
    """A compiled kernel, and the 32-bit words that it drew, in whole blocks of 624.

    They are None where they cannot be counted, and then it may not have run at all.
    """

    name: str
    words: int | None

    def __str__(self) -> str:
        amount = "not counted" if self.words is None else f"about {self.words:,} words"
        return f"{self.name}: {amount}"


class Findings(NamedTuple):
    rows: list[Row]  # the slowest first
    seconds: float
    drawing_seconds: float
    workers: str
    kernels: Sequence[Kernel] = ()  # last, since pickles from 0.3.0 lack it

    @property
    def share(self) -> float:
        return self.drawing_seconds / self.seconds if self.seconds else 0.0

    def as_text(self) -> str:
        cells = [_HEADINGS, *map(_cells, self.rows[:MOST_SHOWN])]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        table = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])])
            for name, *numbers in cells
        ]
        reasons = self._reasons()
        shown = [f"  {what}\n    {where}" for what, where in reasons[:MOST_SHOWN]]
        kernels = [f"  {each}" for each in self.kernels[:MOST_SHOWN]]
        paragraphs = [
            [*table, *_more(self.rows, "methods")] if self.rows else [],
            [_KERNELS, *kernels, *_more(self.kernels, "kernels")] if kernels else [],
            [] if self.rows or kernels else ["Nothing was drawn."],
            ["Passed on to the host:", *shown, *_more(reasons, "reasons")] if reasons else [],
            [_SCOPE, self._threads(), self._closing_sentence()],
        ]
        return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)

    def as_html(self) -> str:
        from html import escape

        def row(tag: str, cells: Sequence[str]) -> str:
            name, *numbers = map(escape, cells)
            first = f'<{tag} style="text-align: left">{name}</{tag}>'
            return f"<tr>{first}{''.join(f'<{tag}>{each}</{tag}>' for each in numbers)}</tr>"

        body = "".join(row("td", _cells(each)) for each in self.rows)
        items = "".join(
            f"<li>{escape(what)}, {escape(where)}</li>" for what, where in self._reasons()
        )
        kernels = "".join(f"<li>{escape(str(each))}</li>" for each in self.kernels)
        return "".join(
            [
                f"<table><thead>{row('th', _HEADINGS)}</thead><tbody>{body}</tbody></table>",
                f"<p>{_KERNELS}</p><ul>{kernels}</ul>" if kernels else "",
                f"<p>Passed on to the host:</p><ul>{items}</ul>" if items else "",
                *(
                    f"<p>{escape(text)}</p>"
                    for text in (_SCOPE, self._threads(), self._closing_sentence())
                ),
            ]
        )

    def _reasons(self) -> list[tuple[str, str]]:
        here = os.path.join(sys.path[0], "") if sys.path else ""  # the script's own folder
        pairs = [(row.method, reason) for row in self.rows for reason in row.reasons]
        return [
            (
                f"{method}, {counted(each.calls, 'call')}: {each.text}",
                f"first at {each.file.removeprefix(here)}:{each.line}" if each.file else _NO_LINE,
            )
            for method, each in sorted(pairs, key=lambda pair: -pair[1].calls)
        ]

    def _threads(self) -> str:
        return f"Threads for large fills: {self.workers}."

    def _closing_sentence(self) -> str:
        share = "under 1%" if self.share < 0.01 else f"{self.share:.0%}"
        if self.kernels:
            return f"Drawing outside kernels took {share} of the run's {self.seconds:.3f} s."
        verdict = ", so a faster generator can save little more" if self.share < LITTLE else ""
        return f"Drawing took {share} of the run's {self.seconds:.3f} s{verdict}."


def print_last(text: str) -> None:
    """Print on the process's own standard error, after all that the program wrote."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError, OSError, ValueError):  # it may be gone or closed
            stream.flush()
    with contextlib.suppress(OSError), open(2, "w", errors="replace", closefd=False) as stream:
        print(text, file=stream)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _cells(row: Row) -> tuple[str, ...]:
    return row.method, f"{row.calls:,}", f"{row.seconds:.4f}", f"{row.passed_on:,}"


def _more(items: Sequence[object], noun: str) -> list[str]:
    return [f"and {len(items) - MOST_SHOWN} more {noun}"] if len(items) > MOST_SHOWN else []
