"""Write a document as Markdown. All text is escaped here, so an author's text stays text."""

import re
from collections.abc import Iterable, Iterator

from .document import Block, Grid, Heading, Quote, Steps, is_numbered
from .phrase import Phrase

_MARKUP = re.compile(r"[\\`*\[\]<>|~#$]|&(?=[#\w]+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")
_MARKS = {"plain": "", "term": "*", "strong": "**", "code": "`"}


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_lines(block)) for block in blocks if block)


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Phrase():
            yield _BLOCK_START.sub(r"\1\\", _inline(block))
        case Heading():
            yield f"{'#' * block.level} {_inline(block.text)}"
        case Grid():
            heads, *rows = ([_inline(cell) for cell in row] for row in block.rows)
            yield from (f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))
        case Quote():
            yield from (f"> {line}".rstrip() for line in markdown(block.blocks).splitlines())
        case _:
            yield from _outline(block)


def _outline(steps: Steps) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        marker = f"{number}. " if is_numbered(steps) else "- "
        yield marker + " ".join((*_lines(step.text.capitalised()), *map(_inline, step.tags)))
        below = (*_lines(Quote(step.notes)), *_outline(step.inner))
        yield from (" " * len(marker) + line for line in below)


def _inline(phrase: Phrase) -> str:
    pieces: list[str] = []
    for style, text in phrase.printable():
        # Code is only ever a name, which holds no backquote.
        pieces += _MARKS[style], text if style == "code" else _MARKUP.sub(r"\\\g<0>", text)
        pieces += _MARKS[style]
    return "".join(pieces).strip()
