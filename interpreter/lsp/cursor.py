"""What the text around a position says, whether or not it parses."""

import re
from functools import cached_property

from ..errors import Source, Span
from ..syntax import model, prescan
from ..syntax.lalr import keywords, name_pattern, terminals_after
from ..syntax.parser import parse_partially
from ..syntax.recovery import BLOCKS, declarations

_BEFORE_QUOTES = re.compile(r'(?:[^"#]|"[^"]*")*')
_OPEN_HOLE = re.compile(r"\{([^{}]*)\Z")


class Cursor:
    """`word` is the name at or just before the position, which may be empty; in the quotes of a
    text, it is all that text. Between the braces of a text, the cursor is in an expression."""

    def __init__(self, source: Source, offset: int) -> None:
        self.source = source
        self.offset = offset
        text = source.text
        start = text.rfind("\n", 0, offset) + 1
        line = text[start:].partition("\n")[0]
        outside = _BEFORE_QUOTES.match(text, start, offset)
        opening = outside.end() if outside else start
        self.in_comment = opening < offset and text[opening] == "#"
        quoted = opening < offset and not self.in_comment
        self._hole = _OPEN_HOLE.search(text, opening, offset) if quoted else None
        self.in_text = quoted and not self._hole
        names = name_pattern().finditer(text, start, start + len(line))
        ends = next((x.span() for x in names if x.start() <= offset <= x.end()), (offset, offset))
        if self.in_text:
            ends = opening + 1, offset + len(line[offset - start :].partition('"')[0])
        self.word = Span(source, *ends)
        self._end = opening if quoted else self.word.start  # of the rules before the word
        self._declaration = [each for each in declarations(source) if each.start <= offset][-1]

    @cached_property
    def before(self) -> str:
        """The statement up to the word, with one space between its pieces, and texts emptied."""
        text = self.source.text[self._declaration.start : self._end] + " x"
        pieces: list[str] = []
        for line in prescan.lines(text):
            if not line.continues and pieces[-1:] != [":"]:
                pieces = []
            for piece in line.pieces:
                ends = piece[0] in ("{", "}", ";")
                pieces = [] if ends else [*pieces, '""' if piece[0][0] == '"' else piece[0]]
        return " ".join([*pieces[:-1], *["{"] * bool(self._hole)])

    @cached_property
    def accepted(self) -> set[str]:
        """The terminals that the grammar has room for here."""
        if self.in_comment or self.in_text:
            return set()
        if self._hole:
            expression = self.source.text[self._hole.start(1) : self.word.start]
            return terminals_after(f"define hole = {expression}")
        found = terminals_after(self.source.text[self._declaration.start : self._end])
        # After an error further up, the statement is tried in each kind of block.
        for opening in (*BLOCKS.values(), "table t {", ""):
            found = found or terminals_after(f"{opening} {self.before}")
        return found

    @property
    def keywords(self) -> frozenset[str]:
        return keywords(self.accepted) | ({"so that"} if "SO_THAT" in self.accepted else set())

    @property
    def takes_a_value(self) -> bool:
        return {"NAME", "NUMBER"} <= self.accepted

    @cached_property
    def enclosing(self) -> list[model.Node]:
        """The nodes around the position, outermost first. Where no word has been typed yet, they
        are those of a source that has only this declaration, with a name put in."""
        source, at = self.source, self.offset
        if not self.word.text:
            start, text = self._declaration.start, self._declaration.text
            source = Source(source.name, f"{' ' * start}{text[: at - start]}x{text[at - start :]}")
        found: list[model.Node] = [parse_partially(source).file]
        while inner := [x for x in found[-1].children() if x.span.start <= at <= x.span.end]:
            found.append(inner[0])
        return found

    @property
    def in_braces(self) -> bool:
        lines = prescan.lines(self.source.text[self._declaration.start : self._end])
        signs = [piece[0] for line in lines for piece in line.pieces]
        return signs.count("{") > signs.count("}")

    @property
    def in_example(self) -> bool:
        return self._declaration.text.lstrip().startswith("example")
