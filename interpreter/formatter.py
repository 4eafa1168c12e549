"""Settle the indentation and spacing of a rule file. Every word and comment stays on its line."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest

from lark import Token, UnexpectedInput

from . import limits
from .errors import Source, Span
from .link.files import BYTE_ORDER_MARK, LINE_END, make_source, too_large
from .syntax import model
from .syntax.lalr import tokens
from .syntax.parser import is_grammatical, parse

_STEP = 2
_BEFORE_A_COMMENT = "  "
_BETWEEN_TOKENS = re.compile(r"#.*|[;\n]")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_NO_SPACE_BEFORE, _NO_SPACE_AFTER = (")", "]", ",", ":", ";", ".."), ("(", "[", "..")


def formatted(name: str, text: str) -> str:
    """The text with its own line ends and accents, or a `RuleError` if it does not parse."""
    source = make_source(name, text)
    parse(source)
    typed = LINE_END.sub("\n", text.removeprefix(BYTE_ORDER_MARK))
    as_typed = Source(name, typed) if typed != source.text and is_grammatical(typed) else source
    lines = list(_lines(as_typed))
    while lines and not lines[-1]:
        lines.pop()
    ends = LINE_END.findall(text)
    ended = zip_longest(lines, ends[: len(lines)], fillvalue=ends[-1] if ends else "\n")
    result = BYTE_ORDER_MARK * text.startswith(BYTE_ORDER_MARK) + "".join(map("".join, ended))
    if len(result.encode(errors="replace")) > limits.FILE_BYTES:
        raise too_large(name, "With its spacing settled, this file")
    if result != text:
        _require_same_tokens(source, make_source(name, result))
    return result


def _require_same_tokens(before: Source, after: Source) -> None:
    """The lexer looks ahead after `and`, so in a contrived phrase a space can change a token."""
    for old, new in zip_longest(_significant(before), _significant(after)):
        if not old or not new or (old.type, old.split()) != (new.type, new.split()):
            at = (old and old.start_pos) or 0
            raise Span(before, at, at + 1).error(
                "syntax",
                "With its spacing settled, this would be read in another way.",
                "Put what follows `and` in parentheses.",
            )


def _significant(source: Source) -> list[Token]:
    found = list(_tokens(source.text))
    if found and found[-1].type == "_NL":
        found.pop()
    return [each.update(value="\n") if each.type == "_NL" else each for each in found]


@lru_cache(maxsize=2)
def _tokens(text: str) -> tuple[Token, ...]:
    """Up to the first error."""
    found: list[Token] = []
    with suppress(UnexpectedInput):
        found += tokens(text)
    return tuple(found)


@dataclass
class _Line:
    tokens: list[Token] = field(default_factory=list)
    comment: str = ""


def _lines(source: Source) -> Iterator[str]:
    lines, starts = _scanned(source)
    indenter = _Indenter(starts)
    indents = [indenter.read(line.tokens) if line.tokens else None for line in lines]
    # A comment on a line of its own is indented like what it is about: the next line of rules.
    about, margins = 0, []
    for line, indent in zip(reversed(lines), reversed(indents), strict=True):
        if indent is not None:
            about = indent + _STEP * (line.tokens[0] in _CLOSERS)
        margins.append(" " * (about if indent is None else indent))
    joined = set(_joined_to_next(parse(source)))
    for line, margin in zip(lines, reversed(margins), strict=True):
        pieces = filter(None, (_spaced(line.tokens, joined), line.comment))
        yield (margin + _BEFORE_A_COMMENT.join(pieces)).rstrip()


def _scanned(source: Source) -> tuple[list[_Line], set[int | None]]:
    """The lines, and where a token follows the end of a statement."""
    lines, starts, at, ended = [_Line()], set(), 0, True

    def read_gap(end: int) -> None:
        for found in _BETWEEN_TOKENS.finditer(source.text, at, end):
            if found[0] == "\n":
                lines.append(_Line())
            elif found[0] == ";":
                lines[-1].tokens.append(Token("_NL", ";", found.start()))
            else:
                lines[-1].comment = found[0]

    for token in _tokens(source.text):
        if token.type != "_NL":
            read_gap(token.start_pos or 0)
            lines[-1].tokens.append(token)
            at = token.end_pos or 0
            if ended:
                starts.add(token.start_pos)
        ended = token.type in ("_NL", "LBRACE")
    read_gap(len(source.text))
    return lines, starts


def _joined_to_next(file: model.File) -> Iterator[int]:
    """Where a `-` is a number's sign, and where a name has the `(` after it to itself."""
    for node in file.walk():
        match node:
            case model.Negate():
                yield node.span.start
            case (
                model.Call()
                | model.Do(arguments=[_, *_])
                | model.Definition(parameters=[_, *_])
                | model.Procedure(parameters=[_, *_])
            ):
                yield node.name.span.start


def _spaced(line: list[Token], joined: set[int]) -> str:
    text = ""
    for last, token in zip([None, *line], line, strict=False):
        if last and not (
            last in _NO_SPACE_AFTER
            or token in _NO_SPACE_BEFORE
            or last.start_pos in joined
            or (last, token) == ("{", "}")
        ):
            text += " "
        text += "so that" if token.type == "SO_THAT" else token
    return text


@dataclass
class _Level:
    """The file, or what stands inside a pair of braces or brackets."""

    opener: str
    closing: int  # the indent of a line that starts by closing it
    is_table: bool = False
    head: int = 0  # the indent of the line on which the current statement began
    keywords: set[str] = field(default_factory=set)  # of that statement


class _Indenter:
    """A block is one step further in than the line that began its statement, and so is a line that
    continues a statement. What is inside brackets is a step in from the line that opened them."""

    def __init__(self, starts: set[int | None]) -> None:
        self._starts = starts
        self._levels = [_Level("{", -_STEP)]
        self._after_row = False

    def read(self, line: list[Token]) -> int:
        """Take in the next line, and give its indent."""
        level = self._levels[-1]
        # The `else` of a statement has a block or an `if` after it, and that of a value does not.
        is_branch = line[0].type == "ELSE" and any(
            each.type in ("COLON", "LBRACE", "IF") for each in line[1:2]
        )
        if line[0] in _CLOSERS:
            indent = level.closing
        elif level.opener != "{" or line[0] == ";" or is_branch or self._begins(line[0]):
            indent = level.closing + _STEP
        else:
            indent = level.closing + 2 * _STEP
        if is_branch:
            level.head = indent
        for token in line:
            self._take(token, indent)
        return indent

    def _begins(self, token: Token) -> bool:
        """The line break after a rule's `:` is a token, and yet the rule goes on."""
        if token.type in ("MUST", "MAY") and self._levels[-1].keywords & {"RULE"}:
            return bool(self._levels[-1].keywords & {"MUST", "MAY"})
        return self._after_row or token.start_pos in self._starts

    def _take(self, token: Token, indent: int) -> None:
        level = self._levels[-1]
        if self._begins(token):
            level.head, level.keywords = indent, set()
        level.keywords.add(token.type)
        self._after_row = level.is_table and token == ","
        if token in _OPENERS:
            closing = level.head if token == "{" else indent
            is_table = token == "{" and "TABLE" in level.keywords
            self._levels.append(_Level(token, closing, is_table))
        elif token in _CLOSERS:
            self._levels.pop()
