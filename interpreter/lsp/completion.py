"""The names and keywords that can be typed at a position."""

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from .analysis import Analysis
from .cursor import Cursor
from .documents import Document
from .hover import description
from .names import Named, in_reach

_KINDS = {
    **dict.fromkeys(("define", "table", "function"), Kind.Function),
    **dict.fromkeys(("card", "rank", "suit", "word"), Kind.EnumMember),
    **dict.fromkeys(("option", "constant"), Kind.Constant),
    **dict.fromkeys(("phase", "offer", "end"), Kind.Event),
    **dict.fromkeys(("rule", "ranking", "treat", "special", "combination"), Kind.Interface),
    "file": Kind.File,
    "keyword": Kind.Keyword,
}


def _content(markup: types.MarkupKind, text: str) -> types.MarkupContent | None:
    return types.MarkupContent(markup, text) if text else None


def completions(
    analysis: Analysis, document: Document, cursor: Cursor, markup: types.MarkupKind
) -> list[types.CompletionItem]:
    found: dict[str, Named] = {}
    keywords = (Named(word, "keyword") for word in sorted(cursor.keywords))
    for named in (*in_reach(analysis, cursor), *keywords):
        found.setdefault(named.name, named)
    replaced = document.range(cursor.word)
    replaced.end = document.position(cursor.offset)
    return [
        types.CompletionItem(
            named.name,
            kind=_KINDS.get(named.kind, Kind.Variable),
            detail=named.kind,
            documentation=_content(markup, description(named)),
            sort_text=f"{rank:04}",
            text_edit=types.TextEdit(replaced, named.name),
        )
        for rank, named in enumerate(found.values())
    ]
