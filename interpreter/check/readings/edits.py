"""Changes to the text of a rule file, and the places to make them at."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...errors import Span

_COLON_AT_END = re.compile(r":[^\S\n]*\Z")


@dataclass(frozen=True)
class Edit:
    span: Span
    text: str


def edited(span: Span, edits: Iterable[Edit]) -> str:
    """The text of a span after those of the edits that lie in it."""
    pieces, at = [], span.start
    for edit in sorted(edits, key=lambda each: (each.span.start, each.span.end)):
        if span.covers(edit.span):
            pieces += [span.source.text[at : edit.span.start], edit.text]
            at = edit.span.end
    return "".join(pieces) + span.source.text[at : span.end]


def before(span: Span, text: str) -> Edit:
    return Edit(Span(span.source, span.start, span.start), text)


def after(span: Span, text: str) -> Edit:
    return Edit(Span(span.source, span.end, span.end), text)


def bracketed(*spans: Span) -> tuple[Edit, ...]:
    return tuple(edit for span in spans for edit in (before(span, "("), after(span, ")")))


def through(first: Span, last: Span) -> Span:
    return Span(first.source, first.start, last.end)


def whole_lines(span: Span) -> Span:
    text = span.source.text
    end = text.find("\n", span.end)
    return Span(span.source, text.rfind("\n", 0, span.start) + 1, len(text) if end < 0 else end)


def margin(span: Span) -> str | None:
    """The space before a span, if it starts its line."""
    space = span.source.text[whole_lines(span).start : span.start]
    return None if space.strip() else space


def colon_before(statement: Span) -> Span | None:
    """The `:` and the space after it, if the statement is a short block."""
    found = _COLON_AT_END.search(
        statement.source.text, whole_lines(statement).start, statement.start
    )
    return Span(statement.source, *found.span()) if found else None


def surrounded(statement: Span, earlier: Sequence[str], later: Sequence[str]) -> tuple[Edit, ...]:
    """Put more statements into the block of this one."""
    space = margin(statement)
    between = "; " if space is None else f"\n{space}"
    head = "".join(each + between for each in earlier)
    tail = "".join(between + each for each in later)
    if colon := colon_before(statement):
        return Edit(colon, f" {{ {head}"), after(statement, f"{tail} }}")
    return before(statement, head), *([after(statement, tail)] if tail else [])
