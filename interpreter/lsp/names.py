"""The names that can stand at a position, and where each is declared.

Completion lists them all, while hover and go to definition pick the one that is written there.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

from ..analyse import typed
from ..analyse.declarations import words_of
from ..errors import Source, Span
from ..link.files import Role, bundled, link_name
from ..machine.layout import Type
from ..syntax import model
from ..syntax.parser import parse_partially
from . import built_ins, slots
from .analysis import Analysis
from .cursor import Cursor


@dataclass(frozen=True)
class Named:
    """`kind` is the keyword that declares it, or else a word such as `card` or `function`."""

    name: str
    kind: str
    span: Span | None = None  # of the name, where it is declared
    declaration: model.Node | None = None
    about: str = ""  # in Markdown, for what is built in


def in_reach(analysis: Analysis, cursor: Cursor) -> Iterable[Named]:
    """Of two with one name, the first is the one meant."""
    match slots.slot_at(cursor):
        case slots.File(role):
            return _files(analysis, role, cursor.in_text)
        case slots.Part(kind):
            return (each for each in _changeable(analysis) if each.kind == kind)
        case slots.Words(words):
            return (Named(word, "word") for word in words)
        case slots.Choice(name):
            options = (x for x in _changeable(analysis) if (x.kind, x.name) == ("option", name))
            return (word for option in options for word in _words(option.declaration))
        case "phase or procedure":
            return (x for x in _changeable(analysis) if x.kind == "phase" or _is_procedure(x))
        case "procedure":
            return filter(_is_procedure, _parts_in_force(analysis))
        case "verb":
            return (*_offers(analysis, cursor), Named("play", "offer"))
        case "move":
            return (*_cards(analysis), *_offers(analysis, cursor), *_suit_letters(analysis))
        case "card":
            return _cards(analysis)
        case "value":
            return _values(analysis, cursor)
    return ()


def meant(analysis: Analysis, cursor: Cursor) -> Named | None:
    """What the word at the cursor stands for, or declares."""
    word = cursor.word
    if not word.text or cursor.in_comment or word.text in cursor.keywords:
        return None
    reached = list(in_reach(analysis, cursor))
    for node in expressions_at(analysis, word):
        if isinstance(node, typed.Literal) and node.type is Type.WORD:
            reached = [each for each in reached if each.kind == "word"]
        if isinstance(node, typed.Local) and node.symbol.kind != "context":
            return Named(word.text, "local", node.symbol.span)
        if isinstance(node, typed.BuiltIn | typed.Summary) and node.name == word.text:
            return Named(word.text, "function", about=built_ins.FUNCTIONS[word.text])
    declared = [each for each in _declarations(analysis.parsed.file) if each.span == word]
    # The name of a part that is replaced leads to the one that it replaces.
    candidates = (*(each for each in declared if each.kind == "local"), *reached, *declared)
    return next((each for each in candidates if each.name == word.text), None)


def expressions_at(analysis: Analysis, word: Span) -> list[typed.Expr]:
    """The typed expressions that a word is, or heads: `bid`, `bid of dealer`, `draw(1)`."""
    return [
        node
        for node in analysis.nodes_around(word)
        if node.span.start == word.start
        and isinstance(node, typed.Expr)
        and not isinstance(node, typed.Convert | typed.Comparison)
        and not getattr(node, "implied", False)
        and (node.span.end == word.end or _is_named_by_its_head(node))
    ]


def _is_named_by_its_head(node: typed.Expr) -> bool:
    if isinstance(node, typed.Summary):
        return node.form != "in"  # the table in `points in taken` has a node of its own
    return isinstance(node, typed.Stored | typed.HandOf | typed.Call | typed.BuiltIn)


def _files(analysis: Analysis, role: Role, quoted: bool) -> Iterator[Named]:
    """Those that are linked already come first, with a place to go to."""
    bundle, own = analysis.book.bundle, Path(analysis.source.name)
    sources = {each.name: each for each in bundle.sources}
    for origin, link, target in bundle.links:
        reference = link.partition(" ")[2]
        is_this_kind = link == link_name(reference, role) and reference.endswith(".game") == quoted
        if origin == analysis.source.name and is_this_kind and target in sources:
            yield Named(reference, "file", Span(sources[target], 0, 0))
    beside = (each.name for each in sorted(own.parent.glob("*.game")) if each != own)
    yield from (Named(name, "file") for name in (beside if quoted else bundled(role)))


def _declarations(top: model.Node) -> Iterator[Named]:
    for node in top.walk():
        if isinstance(node, model.NamedPart) and not isinstance(node, model.Obey):
            yield _part(node)
        elif isinstance(node, model.Offer):
            yield Named(node.verb.text, "offer", node.verb.span, node)
        elif isinstance(node, model.Hands):
            yield from (Named(each.name.text, "hands", each.name.span, node) for each in node.kinds)
        yield from (Named(name.text, "local", name.span) for name in _bound_by(node))
        if isinstance(node, model.Let):
            yield Named(node.name.text, "local", node.name.span)


def _bound_by(node: model.Node) -> tuple[model.Name, ...]:
    match node:
        case model.Each() | model.Quantified():
            return (node.name,)
        case model.Offer():
            return tuple(each.name for each in node.arguments if isinstance(each, model.Argument))
        case model.Definition() | model.Procedure():
            return node.parameters
    return ()


def _part(part: model.NamedPart) -> Named:
    return Named(part.name.text, part.kind, part.name.span, part)


def _is_procedure(named: Named) -> bool:
    return isinstance(named.declaration, model.Procedure)


def _changeable(analysis: Analysis) -> Iterator[Named]:
    """The parts and offers as they are before this file changes them, and then its own."""
    book = analysis.book
    inherited: list[model.Node] = list(book.base.all(model.Part)) if book.base else []
    known: Iterable[Source] = book.base.libraries if book.base else ()
    for library in (each for each in book.libraries if each not in known):
        inherited += parse_partially(library).file.entries
    own = (each for each in analysis.parsed.file.entries if not isinstance(each, model.Replace))
    replaced = (each for each in analysis.parsed.file.entries if isinstance(each, model.Replace))
    return (each for top in (*inherited, *own, *replaced) for each in _declarations(top))


def _offers(analysis: Analysis, cursor: Cursor) -> Iterator[Named]:
    """Those of the question at hand come first."""
    asks = [each for each in cursor.enclosing if isinstance(each, model.Ask | model.Tricks)][-1:]
    offers = [each for each in _changeable(analysis) if each.kind == "offer"]
    starts = {line.span.start for ask in asks for line in ask.lines or ()}
    near = (x for x in offers if x.declaration and x.declaration.span.start in starts)
    return chain((x for x in near if x.span and x.span.source == cursor.source), offers)


def _parts_in_force(analysis: Analysis) -> Iterator[Named]:
    book = analysis.rules.book if analysis.rules else analysis.book
    return (_part(each) for each in book.all(model.NamedPart) if each.key[0] == "name")


def _values(analysis: Analysis, cursor: Cursor) -> Iterator[Named]:
    for name in reversed(list(_locals(cursor))):
        yield Named(name.text, "local", Span(cursor.source, name.span.start, name.span.end))
    parts = list(_parts_in_force(analysis))
    yield from parts
    if hands := analysis.book.one(model.Hands):
        yield from _declarations(hands)
    yield from _cards(analysis)
    yield from (Named(name, "value", about=about) for name, about in built_ins.VALUES.items())
    yield from (Named(name, "constant", about=about) for name, about in built_ins.CONSTANTS.items())
    yield from (
        word for each in parts for word in _words(each.declaration) if word.name.isidentifier()
    )
    yield from (Named(word, "in question") for word in built_ins.IN_QUESTION)
    yield from (Named(name, "function", about=about) for name, about in built_ins.FUNCTIONS.items())


def _locals(cursor: Cursor) -> Iterator[model.Name]:
    """From the outermost to the latest."""
    for outer, node in pairwise(cursor.enclosing):
        yield from _bound_by(node)
        if isinstance(node, model.Rule) and node.so_that:  # it tests what an offer names
            offers = (x for x in getattr(outer, "lines", None) or () if isinstance(x, model.Offer))
            yield from (y for x in offers if x.verb.text == node.verb.text for y in _bound_by(x))
        block = getattr(node, "body", None) or ()
        if isinstance(node, model.If):
            passed = Span(node.span.source, node.yes[-1].span.end if node.yes else 0, cursor.offset)
            block = node.no or () if re.search(r"^[^#]*\belse\b", passed.text, re.M) else node.yes
        lets = (each for each in block if isinstance(each, model.Let))
        yield from (each.name for each in lets if each.span.end < cursor.offset)


def _words(part: model.Node | None) -> Iterator[Named]:
    """The choices of an option, or the words that a value can be."""
    words: tuple[model.Expr, ...] = ()
    if isinstance(part, model.Option):
        words = tuple(each for each in part.choices if not isinstance(each, model.Range))
    elif isinstance(part, model.Value) and words_of(part):
        words = (part.type, *part.other_words)
    return (Named(each.span.text, "word", each.span, part) for each in words)


def _cards(analysis: Analysis) -> Iterator[Named]:
    if analysis.rules and (deck := analysis.rules.book.one(model.Deck)):
        layout, start = analysis.rules.layout, deck.span.start
        at = Span(deck.span.source, start, start + len(deck.kind))
        yield from (Named(card.spelling, "card", at, about=card.shown) for card in layout.cards)
        yield from (Named(rank, "rank", at) for rank in layout.ranks)


def _suit_letters(analysis: Analysis) -> Iterator[Named]:
    suits = analysis.book.all(model.Suit)
    return (Named(each.letter.text, "suit", each.letter.span, each) for each in suits)
