"""What a profile found, as rows, as text and as a table for a notebook."""

import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

MOST_SHOWN = 15  # methods, and reasons, in the text
LITTLE = 0.1  # a share of the run below which a faster generator hardly shows

_HEADINGS = ("Method", "Calls", "Seconds", "Passed on")
_SEEDING_METHODS = ("SeedSequence.", "MT19937.", "RandomState.seed")
_KERNELS = "Kernels that draw, whose time is not measured:"
_UNSEEN = "Not seen, so any draws there are missing from these figures:"
_NO_LINE = "inside compiled code, where the line is not known"
_UNSEEN_BY_0_3 = ("child processes", "CPython's built-in random() and getrandbits()")
_COMPARE = "To measure what the speed-up gains, run the program with `xotwist compare`."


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

    `words` is None if they cannot be counted. Then the kernel may not have run at all.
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
    # Pickles from 0.3.0 lack these.
    kernels: Sequence[Kernel] = ()
    unseen: Sequence[str] = _UNSEEN_BY_0_3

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
            [] if self.rows or kernels else ["No draw was seen."],
            ["Passed on to the host:", *shown, *_more(reasons, "reasons")] if reasons else [],
            [_UNSEEN, *(f"  {each}" for each in self.unseen)] if self.unseen else [],
            self._closing_lines(),
        ]
        return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)

    def as_html(self) -> str:
        from html import escape

        def row(tag: str, cells: Sequence[str]) -> str:
            name, *numbers = map(escape, cells)
            first = f'<{tag} style="text-align: left">{name}</{tag}>'
            return f"<tr>{first}{''.join(f'<{tag}>{each}</{tag}>' for each in numbers)}</tr>"

        def listing(heading: str, items: Sequence[object]) -> str:
            listed = "".join(f"<li>{escape(str(each))}</li>" for each in items)
            return f"<p>{heading}</p><ul>{listed}</ul>" if items else ""

        body = "".join(row("td", _cells(each)) for each in self.rows)
        reasons = [f"{what}, {where}" for what, where in self._reasons()]
        return "".join(
            [
                f"<table><thead>{row('th', _HEADINGS)}</thead><tbody>{body}</tbody></table>",
                listing(_KERNELS, self.kernels),
                listing("Passed on to the host:", reasons),
                listing(_UNSEEN, self.unseen),
                *(f"<p>{escape(text)}</p>" for text in self._closing_lines()),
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

    def _closing_lines(self) -> list[str]:
        share = "under 1%" if self.share < 0.01 else f"{self.share:.0%}"
        # A generator that was made and never seen to draw may have served compiled code.
        has_drawn = any(not row.method.startswith(_SEEDING_METHODS) for row in self.rows)
        is_complete = has_drawn and not self.kernels and not self.unseen
        subject = "Drawing" if is_complete else "The drawing that was timed"
        is_little = is_complete and self.share < LITTLE
        verdict = ", so a faster generator can save little more" if is_little else ""
        run = f"the run's {self.seconds:.3f} s"
        return [
            f"Threads for large fills: {self.workers}.",
            _COMPARE,
            f"{subject} took {share} of {run} after the speed-up{verdict}.",
        ]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _cells(row: Row) -> tuple[str, ...]:
    return row.method, f"{row.calls:,}", f"{row.seconds:.4f}", f"{row.passed_on:,}"


def _more(items: Sequence[object], noun: str) -> list[str]:
    return [f"and {len(items) - MOST_SHOWN} more {noun}"] if len(items) > MOST_SHOWN else []
