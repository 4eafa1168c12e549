"""A phrase that can be read in several ways, and the edits that spell out each."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import dedent, indent

from ...errors import Diagnostic, Place, Span
from .edits import Edit, bracketed, edited, whole_lines

_MOST_LINES_SHOWN = 8


Grouping = Span | tuple[Edit, ...]  # what to put in parentheses, or other edits


@dataclass(frozen=True)
class Reading:
    """Where no edit at this place can spell it, there may be advice instead."""

    meaning: str
    edits: tuple[Edit, ...] = ()
    advice: str = ""


@dataclass(frozen=True)
class Ambiguity:
    """The first reading is the one that holds."""

    code: str
    span: Span
    message: str
    readings: tuple[Reading, ...]
    related: tuple[Place, ...] = ()

    def warning(self) -> Diagnostic:
        lines = []
        for at, reading in enumerate(self.readings):
            opening = f"For {reading.meaning}" + ("" if at else ", which holds now")
            if reading.edits:
                lines += [f"{opening}, write:", indent(self.shown(reading.edits), "    ")]
            elif reading.advice:
                lines.append(f"{opening}, {reading.advice}.")
        return self.span.diagnostic(
            self.code, self.message, "\n".join(lines), *self.related, severity="warning"
        )

    def shown(self, edits: Sequence[Edit]) -> str:
        """The phrase as it would be; or, if the edits reach past it, the lines that they touch."""
        if "\n" not in self.span.text and all(self.span.covers(each.span) for each in edits):
            return edited(self.span, edits)
        stretches = [whole_lines(self.span)] if "\n" in self.span.text else []
        stretches = _merged([*stretches, *(whole_lines(each.span) for each in edits)])
        shown = "\n...\n".join(dedent(edited(each, edits)) for each in stretches).split("\n")
        return "\n".join(shown[:_MOST_LINES_SHOWN] + ["..."] * (len(shown) > _MOST_LINES_SHOWN))


def regrouped(at: Span, message: str, now: Grouping, other: Grouping) -> Ambiguity:
    """A phrase that holds as it is grouped `now`, but may be meant the `other` way."""
    edits = [bracketed(each) if isinstance(each, Span) else each for each in (now, other)]
    readings = Reading("this grouping", edits[0]), Reading("the other grouping", edits[1])
    return Ambiguity("grouping", at, message, readings)


def quoted(span: Span) -> str:
    """Some of the rules, on one line, for a message."""
    return f"`{span.on_one_line(60)}`"


def _merged(stretches: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for each in sorted(stretches, key=lambda span: span.start):
        if merged and each.start <= merged[-1].end + 1:
            merged[-1] = Span(each.source, merged[-1].start, max(each.end, merged[-1].end))
        else:
            merged.append(each)
    return merged
