"""A word's type, owner, declaration and comment, and its line in English."""

import re
from collections.abc import Iterator

from ..analyse import typed
from ..analyse import typed_play as play
from ..analyse.scope import OWNER_TYPES
from ..check.readings.edits import whole_lines
from ..errors import Span, listed
from ..explain.markdown import markdown
from ..explain.phrase import styled
from ..machine.layout import MEMBER_OF, Type
from ..syntax import comments, prescan
from .analysis import Analysis
from .cursor import Cursor
from .english import line_in_english
from .names import Named, expressions_at, meant

_LONGEST_QUOTED = 70
_MOST_LINES = 6


def hover(analysis: Analysis, cursor: Cursor) -> str:
    """In Markdown; empty where there is nothing to say."""
    if cursor.in_comment or not cursor.word.text:
        return ""
    named = meant(analysis, cursor)
    nodes = [] if cursor.in_text else expressions_at(analysis, cursor.word)
    about_word = [
        _types(analysis, cursor.word, nodes, named),
        *dict.fromkeys(each for node in nodes for each in _whose(analysis, node)),
        description(named) if named else "",
    ]
    line = line_in_english(analysis, cursor.word)
    sections = "\n\n".join(filter(None, about_word)), line and f"**In English:** {line}"
    return "\n\n---\n\n".join(filter(None, sections))


def description(named: Named) -> str:
    """The declaration and its comment, or what the manual says of something built in."""
    if named.kind == "file" and named.span:
        return _prose(comments.header(named.span.source))
    if named.kind == "card":
        return markdown([styled(named.about)])
    if named.declaration is None:
        return named.about
    span = named.declaration.span
    lines = span.text.split("\n")
    margin = span.place("").column - 1
    lines[1:] = (re.sub(rf"^\s{{,{margin}}}", "", line) for line in lines[1:])
    if len(lines) > _MOST_LINES:
        lines = [lines[0] + " ... }" * span.text.endswith("}")]
    fence = _backquotes(span.text, 3)
    attached = comments.attached(span)
    comment = _prose((*attached.above, *filter(None, [attached.beside])))
    return "\n".join([f"{fence}adut", *lines, fence, "", comment]).rstrip()


def _prose(lines: tuple[Span, ...]) -> str:
    paragraphs = "\n".join(map(comments.words, lines)).split("\n\n")
    return markdown(styled(each) for each in paragraphs if each.strip())


def _backquotes(text: str, least: int) -> str:
    """More of them than the text has in a row, so that it cannot end its own quotation."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(span: Span) -> str:
    text = span.on_one_line(_LONGEST_QUOTED)
    mark = _backquotes(text, 1)
    return f"{mark} {text} {mark}" if "`" in text else f"{mark}{text}{mark}"


def _types(analysis: Analysis, word: Span, nodes: list[typed.Expr], named: Named | None) -> str:
    """A definition may be typed in several ways, one for each kind of use."""
    types = [node.type for node in nodes] or list(_declared_types(analysis, word, named))
    if not types:
        return ""
    text = f"{_code(nodes[0].span if nodes else word)}: {listed(dict.fromkeys(types))}"
    conversions = [x for x in analysis.nodes_around(word) if isinstance(x, typed.Convert)]
    taken_for = {
        each.type: None
        for each in conversions
        if typed.plain(each) in nodes
        and each.type not in types
        and not any(outer.operand is each for outer in conversions)
    }
    return f"{text}, standing here for {listed(taken_for)}" if taken_for else text


def _declared_types(analysis: Analysis, word: Span, named: Named | None) -> Iterator[Type]:
    """For a name that is not an expression: where it is declared, or in a line with an error."""
    rules, span = analysis.rules, named.span if named else None
    if rules is None or named is None or span is None:
        return
    if variable := rules.declared.get(id(named.declaration)):
        yield Type.PLAYERS if variable.role == "team" else variable.type
        return
    for node in (*rules.walk(), *analysis.nodes_around(word)):
        if isinstance(node, typed.Call | play.Do):
            yield from (each.type for each in node.instance.parameters if _is(each, named))
            if isinstance(node, typed.Call) and node.instance.part is named.declaration:
                yield node.type
        elif isinstance(node, typed.Option) and named.kind == "option" and node.name == word.text:
            yield node.type
        else:
            symbols = (each for each in vars(node).values() if isinstance(each, typed.Symbol))
            yield from (each.type for each in symbols if _is(each, named))


def _is(symbol: typed.Symbol, named: Named) -> bool:
    return (symbol.name, symbol.span, named.kind) == (named.name, named.span, "local")


def _whose(analysis: Analysis, node: typed.Expr) -> Iterator[str]:
    match node:
        case typed.Stored(owner=None) if node.variable.kind != "local":
            yield "It belongs to the table."
        case typed.Stored(owner=typed.Expr() as owner) | typed.HandOf(owner=owner):
            together = _adds_up(analysis, node, owner.type) * " Theirs are counted together."
            while isinstance(owner := typed.plain(owner), typed.HandOf) and owner.span == node.span:
                owner = owner.owner
            if isinstance(owner, typed.Local) and owner.implied:
                whose = _in_question(analysis, owner.symbol)
            else:
                whose = _code(owner.span)
            yield f"Whose: {whose}.{together}"
        case typed.Local(symbol=symbol) if symbol.kind not in ("let", "parameter"):
            yield f"It is {_in_question(analysis, symbol)}."
        case typed.Call(subject=None):
            for each in node.context:
                if isinstance(each, typed.Local):
                    yield f"It is worked out for {_in_question(analysis, each.symbol)}."


def _adds_up(analysis: Analysis, node: typed.Expr, owner: Type) -> bool:
    if not isinstance(node, typed.Stored) or analysis.rules is None:
        return False
    sizes = analysis.rules.layout.sizes
    is_wider = owner in OWNER_TYPES and sizes[owner] < sizes[Type[node.variable.per.upper()]]
    return is_wider or owner in MEMBER_OF


def _in_question(analysis: Analysis, symbol: typed.Symbol) -> str:
    """Who or what a symbol stands for, by the words that brought it in."""
    noun, span = symbol.type.name.lower(), symbol.span
    if symbol.kind == "context":
        return f"the {noun} in question wherever {_code(span)} is used"
    if symbol.kind == "chosen":
        return f"the {noun} chosen on line {span.line}"
    if span == analysis.book.start:  # in a part that nothing uses yet
        return f"the {noun} in question wherever this is used"
    for node in analysis.nodes_around(span):
        if isinstance(node, typed.Expr) and getattr(node, "item", None) is symbol:
            return f"each {noun} in turn, in {_code(node.span)}"
    return f"the {noun} in question, from {_code(_heading_at(span))} on line {span.line}"


def _heading_at(span: Span) -> Span:
    """The words around a place, as far as its line goes without a brace, a colon or a `;`."""
    line = whole_lines(span)
    pieces = [piece for each in prescan.lines(line.text) for piece in each.pieces]
    breaks = [line.start + each.start() for each in pieces if each[0] in "{}:;"]
    start = max((at + 1 for at in breaks if at < span.start), default=line.start)
    end = min((at for at in breaks if at > span.start), default=line.start + pieces[-1].end())
    return Span(span.source, start, end)
