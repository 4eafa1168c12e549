"""A rough reading of text that does not parse: its lines, declarations and unpaired braces.

Indentation means nothing in a file that parses. In one that does not, it is the best evidence of
where a brace was meant, and it is used only in a declaration whose braces do not pair up.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ..errors import Diagnostic, Source, Span
from .lalr import OPERATORS

# Text in quotes, perhaps curly or never closed; a comment; a word; any other sign.
_PIECE = re.compile(r'"[^"\n]*"|“[^“”"\n]*”|"(?:.*[^{}\s])?|#.*|\w+|\.\.|\S')
_CONTINUING = ("and", "or", "when", "where", "won", "worth", "+", ")", "]")
Piece = re.Match[str]


@dataclass(frozen=True)
class Excerpt:
    """The text at `start` in a source, with a brace put in at each of the places `inserted`."""

    source: Source
    start: int
    text: str
    inserted: tuple[int, ...] = ()

    def span(self, start: int, end: int) -> Span:
        if self.inserted:
            start, end = (at - bisect_left(self.inserted, at) for at in (start, end))
        return Span(self.source, self.start + start, self.start + end)


@dataclass(frozen=True)
class Line:
    """A line with more on it than a comment."""

    indent: int
    pieces: tuple[Piece, ...]
    continues: bool  # the line before it, to judge by the words where they meet

    @property
    def first(self) -> str:
        return self.pieces[0][0]

    @property
    def start(self) -> int:
        return self.pieces[0].start()

    @property
    def end(self) -> int:
        return self.pieces[-1].end()

    @cached_property
    def left_open(self) -> frozenset[int]:
        """Where the braces are that the line opens and does not close."""
        opened = []
        for piece in self.pieces:
            if piece[0] == "{":
                opened.append(piece.start())
            elif piece[0] == "}":
                del opened[-1:]
        return frozenset(opened)


def comments(source: Source) -> tuple[Span, ...]:
    pieces = _PIECE.finditer(source.text)
    return tuple(Span(source, *piece.span()) for piece in pieces if piece[0][0] == "#")


def lines(text: str) -> list[Line]:
    found: list[Line] = []
    for line in re.finditer(".+", text):
        pieces = tuple(each for each in _PIECE.finditer(text, *line.span()) if each[0][0] != "#")
        if pieces:
            first, last = pieces[0][0], found[-1].pieces[-1][0] if found else ""
            continues = first in _CONTINUING or last in OPERATORS or last in ("(", "[")
            indent = len(text[line.start() : pieces[0].start()].expandtabs(4))
            found.append(Line(indent, pieces, continues and first != "}"))
    return found


def cut_before(source: Source, keywords: frozenset[str]) -> Iterator[Excerpt]:
    """The file, cut before each line at the margin that starts with one of the keywords."""
    every = lines(source.text)
    cuts = (
        source.text.rfind("\n", 0, line.start) + 1
        for line in every[1:]
        if line.first in keywords
        and line.indent <= every[0].indent
        and not line.continues
        and [piece[0] for piece in line.pieces[1:2]] != [":"]  # the row of a table
    )
    for start, end in pairwise([0, *cuts, len(source.text)]):
        yield Excerpt(source, start, source.text[start:end])


@dataclass
class _Block:
    brace: int
    indent: int  # of the statement that it belongs to
    line: Line
    has_body: bool  # so a line that is indented no further is not part of it


@dataclass
class _Pairing:
    """Pairs braces by counting, but gives up a `surplus` of `{`, or of `}` if it is negative,
    where the indentation first speaks against the count."""

    surplus: int
    open: list[_Block] = field(default_factory=list)
    outer: list[tuple[int, Line]] = field(default_factory=list)  # statements, by rising indent
    unclosed: list[tuple[int, int]] = field(default_factory=list)  # a `{`, and where it should end
    unopened: list[int] = field(default_factory=list)  # where a `{` is missing
    stray: list[int] = field(default_factory=list)

    def read(self, every: list[Line]) -> None:
        indent = 0
        for at, line in enumerate(every):
            head = None
            if not line.continues or not at:
                indent = line.indent
                while self.open and self.surplus > 0 and self._is_outside(line, self.open[-1]):
                    self.unclosed.append((self.open.pop().brace, every[at - 1].end))
                    self.surplus -= 1
                if self.open and indent > self.open[-1].indent:
                    self.open[-1].has_body = True
                head = self._head_of_lines_above(indent)
            else:
                self.outer.pop()
            self.outer.append((indent, line))
            for piece in line.pieces:
                if piece[0] == "{":
                    self.open.append(_Block(piece.start(), indent, line, piece.end() < line.end))
                elif piece[0] == "}":
                    self._close(piece, line, head, every[at + 1 : at + 2])
        self.unclosed += [(block.brace, every[-1].end) for block in reversed(self.open)]

    def _is_outside(self, line: Line, block: _Block) -> bool:
        level = line.indent == block.indent and block.has_body and line.first != "}"
        return level or line.indent < block.indent

    def _head_of_lines_above(self, indent: int) -> Line | None:
        """The last line at this indent, if only lines indented further have come since."""
        passed = []
        while self.outer and self.outer[-1][0] >= indent:
            passed.append(self.outer.pop())
        return passed[-1][1] if len(passed) > 1 and passed[-1][0] == indent else None

    def _close(self, brace: Piece, line: Line, head: Line | None, following: list[Line]) -> None:
        starts_line = brace.start() == line.start
        if self.open:
            block = self.open[-1]
            if starts_line:
                early = line.indent > block.indent
            else:
                early = block.line is not line and any(
                    each.indent + (each.first == "}") > block.indent for each in following
                )
            if not (early and self.surplus < 0):
                self.open.pop()
                return
        self.surplus += 1
        if starts_line and head and head.pieces[-1][0] not in ("{", "}"):
            self.unopened.append(head.end)
        else:
            self.stray.append(brace.start())


def with_paired_braces(excerpt: Excerpt, most: int) -> tuple[Excerpt, list[Diagnostic]]:
    """The text as it was probably meant, and at most so many of the slips."""
    every = lines(excerpt.text)
    signs = [piece[0] for line in every for piece in line.pieces]
    pairing = _Pairing(signs.count("{") - signs.count("}"))
    pairing.read(every)

    characters = list(excerpt.text)
    for at in pairing.stray:
        characters[at] = " "
    missing = [(at, "{") for at in pairing.unopened] + [(at, "}") for _, at in pairing.unclosed]
    missing.sort()
    for at, brace in missing:
        characters[at - 1] += brace
    inserted = tuple(at + earlier for earlier, (at, _) in enumerate(missing))

    slips = [
        *((at, "This `}` closes nothing.", "Remove it, or add its `{`.") for at in pairing.stray),
        *(
            (at, "This line opens a block, but has no `{`.", "Add `{` at its end.")
            for at in pairing.unopened
        ),
        *(
            (at, "This `{` is never closed.", "Add the `}` that belongs to it.")
            for at, _ in pairing.unclosed
        ),
    ]
    return Excerpt(excerpt.source, excerpt.start, "".join(characters), inserted), [
        excerpt.span(at, at + 1).diagnostic("syntax", message, remedy)
        for at, message, remedy in sorted(slips)[:most]
    ]
