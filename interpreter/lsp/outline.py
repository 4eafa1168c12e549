"""A file's parts and examples, with the offers and rules inside each."""

from collections.abc import Iterator

from lsprotocol import types
from lsprotocol.types import SymbolKind as Kind

from ..errors import Span
from ..syntax import model
from .documents import Document

_LONGEST_NAME = 60
_KINDS = {
    **dict.fromkeys(("define", "table"), Kind.Function),
    **dict.fromkeys(("zone", "pile", "layout", "team", "value"), Kind.Variable),
    **dict.fromkeys(("phase", "end"), Kind.Event),
    **dict.fromkeys(("rule", "ranking", "treat", "special", "combination"), Kind.Interface),
    "option": Kind.Constant,
    "suit": Kind.EnumMember,
    "offer": Kind.Method,
    "example": Kind.Object,
}


def outline(node: model.Node, document: Document) -> Iterator[types.DocumentSymbol]:
    """The symbols of the nodes below one."""
    for child in node.children():
        shown = child.part if isinstance(child, model.Replace) else child
        if isinstance(shown, model.AddOffer | model.ReplaceOffer):
            shown = shown.offer
        if heading := _heading(shown):
            kind, name, at = heading
            is_replaced = isinstance(child, model.Replace | model.ReplaceOffer)
            yield types.DocumentSymbol(
                name.strip() or kind,  # the protocol forbids an empty name
                _KINDS.get(kind, Kind.Property),
                document.range(child.span),
                document.range(at),
                detail="replace " * is_replaced + kind,
                children=list(outline(shown, document)),
            )
        elif not isinstance(child, model.Expr):
            yield from outline(child, document)


def flattened(
    symbols: list[types.DocumentSymbol], uri: str, container: str | None = None
) -> Iterator[types.SymbolInformation]:
    """For an editor that cannot show a tree."""
    for each in symbols:
        location = types.Location(uri, each.range)
        yield types.SymbolInformation(location, each.name, each.kind, container_name=container)
        yield from flattened(list(each.children or ()), uri, each.name)


def _heading(node: model.Node) -> tuple[str, str, Span] | None:
    match node:
        case model.NamedPart():
            return node.kind, node.name.text, node.name.span
        case model.Part():
            return node.kind, node.kind, Span(node.span.source, node.span.start, node.span.start)
        case model.Offer():
            return "offer", node.verb.text, node.verb.span
        case model.Example():
            return "example", node.title.text, node.title.span
        case model.Remove():
            return "remove", node.span.on_one_line(_LONGEST_NAME), node.span
    return None
