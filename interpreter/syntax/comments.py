"""Which of a file's comments belong to the file as a whole, and which to a part or statement."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ..errors import Source, Span
from .parser import is_grammatical, parse_partially

_OPENING_LINE = re.compile(r"\s*(?:(?:game|extends|use)\b|$)")
_BEFORE_A_NODE = ("", "replace", "may")


@dataclass(frozen=True)
class Attached:
    """The comment lines right above a node, and the comment that ends its first line."""

    above: tuple[Span, ...] = ()
    beside: Span | None = None


@lru_cache(maxsize=64)
def _by_line(source: Source) -> dict[int, Span]:
    """The comments, by where their lines start."""
    comments = parse_partially(source).file.comments
    return {_line_start(source, each.start): each for each in comments}


def _line_start(source: Source, position: int) -> int:
    return source.text.rfind("\n", 0, position) + 1


def _alone_on_line(source: Source, line_start: int) -> Span | None:
    comment = _by_line(source).get(line_start)
    return comment if comment and not source.text[line_start : comment.start].strip() else None


@lru_cache(maxsize=64)
def header(source: Source) -> tuple[Span, ...]:
    """The lines of the comment that opens the file, or that stands by itself under the title."""
    found: list[Span] = []
    start = 0
    for line in source.text.split("\n"):
        if comment := _alone_on_line(source, start):
            found.append(comment)
        elif not _OPENING_LINE.match(line):
            is_about_this_line = found and source.text[: found[0].start].strip()
            return () if is_about_this_line else tuple(found)
        elif found:
            break
        start += len(line) + 1
    return tuple(found)


def attached(node: Span) -> Attached:
    """The comments of the part, statement or row at this span, if it starts its line."""
    source = node.source
    own = start = _line_start(source, node.start)
    if source.text[own : node.start].strip() not in _BEFORE_A_NODE:
        return Attached()
    above: list[Span] = []
    of_the_file = header(source)[-1:]
    while start:
        start = _line_start(source, start - 1)
        comment = _alone_on_line(source, start)
        if comment is None or comment in of_the_file:
            break
        above.append(comment)
    return Attached(tuple(reversed(above)), _by_line(source).get(own))


def share_a_paragraph(before: Span, after: Span) -> bool:
    """Whether no empty line and no comment line comes between two neighbouring statements."""
    gap = after.source.text[before.end : after.start]
    return not (re.search(r"\n\s*\n", gap) or attached(after).above)


def words(comment: Span) -> str:
    """What a comment says, without its `#`."""
    return comment.text.lstrip("#").strip()


def is_switched_off(line: str) -> bool:
    """Whether the words of a comment are a line of rules, not prose."""
    return line[:1].islower() and (is_grammatical(line) or is_grammatical(f"phase p {{ {line}\n}}"))
