"""Semantic tokens, which give colour to editors that read no TextMate grammar."""

from collections.abc import Iterator

from lsprotocol import types

from ..errors import Span
from ..syntax import model, prescan
from ..syntax.lalr import name_pattern, spellings
from ..syntax.parser import Parsed
from .documents import Document

LEGEND = types.SemanticTokensLegend(["comment", "string", "number", "keyword", "function"], [])


def semantic_tokens(parsed: Parsed, document: Document) -> types.SemanticTokens:
    data, last = [], types.Position(0, 0)
    for span, kind in sorted(_coloured(parsed), key=lambda each: each[0].start):
        at = document.range(span)
        lines = at.start.line - last.line
        column = at.start.character - (0 if lines else last.character)
        length = at.end.character - at.start.character
        data += [lines, column, length, LEGEND.token_types.index(kind), 0]
        last = at.start
    return types.SemanticTokens(data)


def _coloured(parsed: Parsed) -> Iterator[tuple[Span, str]]:
    """A word is a keyword unless the parser took it for a name."""
    source, keywords = parsed.file.span.source, {*spellings().values(), "so", "that"}
    nodes = list(parsed.file.walk())
    names = {node.span.start for node in nodes if isinstance(node, model.Name)}
    declared = {node.name.span.start for node in nodes if isinstance(node, model.NamedPart)}
    yield from ((each, "comment") for each in parsed.file.comments)
    done = 0
    for piece in (each for line in prescan.lines(source.text) for each in line.pieces):
        if piece[0][0] == '"':
            yield Span(source, *piece.span()), "string"
        elif piece.start() >= done and (word := name_pattern().match(source.text, piece.start())):
            span, done = Span(source, *word.span()), word.end()
            if span.start in declared:
                yield span, "function"
            elif word[0].isdecimal():
                yield span, "number"
            elif word[0] in keywords and span.start not in names:
                yield span, "keyword"
