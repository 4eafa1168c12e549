"""Places in rule files, and the errors that point at them."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True)
class Source:
    """The text of one rule file, under the name that messages give it."""

    name: str
    text: str = field(repr=False)


class Place(BaseModel):
    """A stretch of one line of a rule file. Lines and columns count from 1."""

    model_config = ConfigDict(frozen=True)

    file: str
    line: int
    column: int
    length: int
    source_line: str
    message: str


class Diagnostic(Place):
    """One problem in a rule file."""

    severity: Severity = "error"
    code: str
    remedy: str | None = None
    related: tuple[Place, ...] = ()
    seed: int | None = None

    def __str__(self) -> str:
        lines = [f"{self.file}:{self.line}:{self.column}: {self.message}"]
        if self.remedy:
            lines += (f"  {line}" for line in self.remedy.split("\n"))
        lines += [f"  {at.file}:{at.line}:{at.column}: {at.message}" for at in self.related]
        if self.seed is not None:
            lines.append(f"  Seed {self.seed} shows it.")
        return "\n".join(lines)


@dataclass(frozen=True, slots=True)
class Span:
    """The characters `start` up to `end` of a source."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    def on_one_line(self, most: int) -> str:
        """The text for a message to quote, cut to so many characters."""
        text = " ".join(self.text.split())
        return text if len(text) <= most else f"{text[: most - 3]}..."

    def covers(self, inner: "Span") -> bool:
        return self.start <= inner.start <= inner.end <= self.end and self.source == inner.source

    def place(self, message: str) -> Place:
        text = self.source.text
        line_start = text.rfind("\n", 0, self.start) + 1
        source_line = text[line_start:].partition("\n")[0]
        return Place(
            file=self.source.name,
            line=self.line,
            column=self.start - line_start + 1,
            length=max(1, min(self.end, line_start + len(source_line)) - self.start),
            source_line=source_line,
            message=message,
        )

    def diagnostic(
        self,
        code: str,
        message: str,
        remedy: str | None = None,
        *related: Place,
        severity: Severity = "error",
    ) -> Diagnostic:
        return Diagnostic(
            **dict(self.place(message)),
            severity=severity,
            code=code,
            remedy=remedy,
            related=related,
        )

    def error(
        self, code: str, message: str, remedy: str | None = None, *related: Place
    ) -> "RuleError":
        return RuleError([self.diagnostic(code, message, remedy, *related)])


class AdutError(Exception):
    """The base of every error that Adut raises about rules, records and moves."""


class RuleError(AdutError):
    """The rules cannot be loaded, or they broke down in play."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class IllegalMove(AdutError, ValueError):
    """The move is not allowed now. `rule` names the obligation that forbids it, if one does."""

    def __init__(self, message: str, rule: str | None = None, place: Place | None = None) -> None:
        super().__init__(message)
        self.rule = rule
        self.place = place

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.rule, self.place)


class RecordError(AdutError, ValueError):
    """A game record is damaged, or tells of a game that its rules do not allow."""


class SetupError(AdutError, ValueError):
    """An argument such as a seed, a seat or a stacked shuffle does not fit the game."""


def did_you_mean(word: str, candidates: Iterable[str]) -> str | None:
    """A sentence that names the candidate most like `word`, if any is close."""
    by_folded = {candidate.casefold(): candidate for candidate in sorted(candidates)}
    close = difflib.get_close_matches(word[:100].casefold(), by_folded, n=1, cutoff=0.65)
    return f"Did you mean `{by_folded[close[0]]}`?" if close else None


def suggested_word(problem: Diagnostic) -> str | None:
    """The candidate, if the remedy is a sentence of `did_you_mean`."""
    found = re.fullmatch("Did you mean `([^`]+)`[?]", problem.remedy or "")
    return found[1] if found else None


def counted(count: int, noun: str) -> str:
    """`1 card`, `2 cards`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(words: Iterable[object], joiner: str = "or") -> str:
    """`a, b or c`."""
    *others, last = [str(word) for word in words] or ["nothing"]
    return f"{', '.join(others)} {joiner} {last}" if others else last
