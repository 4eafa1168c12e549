"""An author's comments, as paragraphs and lists."""

import re

from ..analyse.typed_play import TypedRules
from ..errors import Source, Span
from ..syntax import comments
from .document import Block, Step
from .phrase import Phrase, Run
from .staleness import is_stale

_CAPTION = re.compile(r"[A-Z]\w+: ")  # as in "Rulings: "
_BULLET = re.compile(r"[-*] +")
_QUOTED_NAME = re.compile(r"(?<!`)`(\w[\w .=-]*)`(?!`)")


def introduction(source: Source) -> tuple[Block, ...]:
    return _paragraphs(*comments.header(source))


def summary(source: Source) -> str:
    """The first paragraph of the introduction, as plain text."""
    return next((str(each) for each in introduction(source) if isinstance(each, Phrase)), "")


def comment_above(span: Span, rules: TypedRules) -> tuple[Block, ...]:
    """The comment right above a node that starts its line, unless it may be untrue by now."""
    above = comments.attached(span).above
    return _paragraphs(*above) if above and not is_stale(span, rules) else ()


def comment_beside(span: Span, rules: TypedRules) -> tuple[Block, ...]:
    """The same for the comment that ends the node's first line."""
    beside = comments.attached(span).beside
    return _paragraphs(beside) if beside and not is_stale(span, rules) else ()


def notes(span: Span, rules: TypedRules) -> tuple[Block, ...]:
    return *comment_above(span, rules), *comment_beside(span, rules)


def _paragraphs(*lines: Span) -> tuple[Block, ...]:
    paragraphs: list[list[str]] = [[]]
    for line in map(comments.words, lines):
        at_a_stop = not paragraphs[-1] or paragraphs[-1][-1].endswith((".", ":"))
        is_divider = line.startswith(("---", "===")) or not any(map(str.isalnum, line))
        if is_divider or (at_a_stop and comments.is_switched_off(line)):
            paragraphs.append([])
        elif _BULLET.match(line) or (at_a_stop and _CAPTION.match(line)):
            paragraphs.append([line])
        else:
            paragraphs[-1].append(line)
    blocks: list[Block] = []
    for text in (" ".join(paragraph) for paragraph in paragraphs if paragraph):
        if not (bullet := _BULLET.match(text)):
            blocks.append(_prose(text))
        elif blocks and isinstance(earlier := blocks[-1], tuple):
            blocks[-1] = (*earlier, Step(_prose(text[bullet.end() :]), numbered=False))
        else:
            blocks.append((Step(_prose(text[bullet.end() :]), numbered=False),))
    return tuple(blocks)


def _prose(text: str) -> Phrase:
    pieces = enumerate(_QUOTED_NAME.split(text))
    return Phrase(tuple(Run(each, "code" if at % 2 else "plain") for at, each in pieces if each))
