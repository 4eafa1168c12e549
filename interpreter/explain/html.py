"""Write a document as HTML. All text is escaped here, so an author's text stays text."""

from collections.abc import Iterable
from html import escape
from importlib import resources
from string import Template

from .document import Block, Grid, Heading, Quote, Step, is_numbered
from .phrase import Phrase, styled

_ELEMENTS = {"term": "em", "strong": "strong", "code": "code"}


def html(blocks: Iterable[Block]) -> str:
    """Elements for the inside of a page. A part's heading has the part's name in `data-part`."""
    return "\n".join(_block(block) for block in blocks if block)


def page(title: str, blocks: Iterable[Block]) -> str:
    """A whole page to print, which needs no other file and runs no script."""
    template = resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return Template(template).substitute(title=_inline(styled(title)), sheet=html(blocks))


def _element(name: str, content: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{content}</{name}>"


def _block(block: Block) -> str:
    match block:
        case Phrase():
            return _element("p", _inline(block))
        case Heading():
            part = f' data-part="{escape(block.part)}"' if block.part else ""
            return _element(f"h{block.level}", _inline(block.text), part)
        case Grid():
            heads, *rows = block.rows
            body = "\n".join(_row("td", row) for row in rows)
            return _element("table", _element("thead", _row("th", heads)) + _element("tbody", body))
        case Quote():
            return _element("blockquote", html(block.blocks))
    return _element("ol" if is_numbered(block) else "ul", "\n".join(map(_item, block)))


def _row(cell: str, phrases: Iterable[Phrase]) -> str:
    return _element("tr", "".join(_element(cell, _inline(each)) for each in phrases))


def _item(step: Step) -> str:
    text = " ".join(map(_inline, (step.text.capitalised(), *step.tags)))
    return _element("li", text + html([Quote(step.notes) if step.notes else (), step.inner]))


def _inline(phrase: Phrase) -> str:
    pieces = ((_ELEMENTS.get(style), escape(text)) for style, text in phrase.printable())
    return "".join(_element(name, text) if name else text for name, text in pieces).strip()
