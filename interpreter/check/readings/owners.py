"""Whose hand or value is meant, and which player or card, when there are two in sight."""

import re
from collections.abc import Iterator, Sequence

from ...analyse import typed
from ...analyse import typed_play as play
from ...analyse.scope import OWNER_TYPES, OWNER_WORDS
from ...analyse.typed import Expr, Local, Node, Symbol, plain
from ...machine.layout import Type
from .ambiguity import Ambiguity, Reading, quoted
from .edits import Edit, before, edited, margin
from .file import OWNER, Site, TypedFile, mentions

_BINDS_TO_THE_LEFT = re.compile(r"\s*(?:in|of)\b")
_Ranging = typed.Where | typed.Quantified | typed.Summary


def _implied_owner(node: Node) -> Symbol | None:
    """Whose it is, if this is one word such as `hand` or `bid`, and `of` could name another."""
    owners: Sequence[Expr | None] = ()
    if isinstance(node, typed.Stored | typed.HandOf):
        owners = [node.owner]
    elif isinstance(node, typed.Call) and not node.arguments and not node.subject:
        owners = node.context
    elif isinstance(node, Local) and node.type is Type.HAND and not node.implied:
        return node.symbol if node.span.text == "hand" else None
    found = (plain(each) for each in owners if each)
    implied = (each.symbol for each in found if isinstance(each, Local) and each.implied)
    return next((symbol for symbol in implied if symbol.type in OWNER_TYPES), None)


def _owned_words(node: Node) -> Iterator[tuple[Node, Symbol]]:
    """Each such word, but for those in a list, where `of` cannot stand."""
    if symbol := _implied_owner(node):
        yield node, symbol
    elif not isinstance(node, typed.Listing):
        for child in node.children():
            yield from _owned_words(child)


def _said_of(words: Sequence[Node], who: str) -> tuple[Edit, ...]:
    edits = {}
    for at in (word.span for word in words):
        text = f"{at.text} of {who}"
        is_followed = _BINDS_TO_THE_LEFT.match(at.source.text, at.end)
        edits[at] = Edit(at, f"({text})" if is_followed else text)
    return tuple(edits.values())


def _clauses(test: Expr) -> Iterator[Expr]:
    if isinstance(test, typed.Logic):
        yield from (*_clauses(test.left), *_clauses(test.right))
    else:
        yield test


def not_the_named_one(file: TypedFile, site: Site) -> Iterator[Ambiguity]:
    """In `each rival in players where hand has hearts and ...`, the hand is not the rival's.

    A clause that has both, as `tricks of rival > tricks` has, shows that the author knows.
    """
    node = site.node
    if not isinstance(node, _Ranging | play.Each):
        return
    item, layout = node.item, file.rules.layout
    if item.name in OWNER_WORDS or item.type not in OWNER_TYPES:
        return
    parts: Sequence[Node]
    if isinstance(node, typed.Where):
        parts = [each for each in _clauses(node.test) if not mentions(each, item)]
    else:
        parts = [each for each in node.children() if each is not node.items]
        parts = [each for each in parts if each is not getattr(node, "start", None)]
        if any(mentions(each, item) for each in parts):
            return
    found = [
        (word, symbol)
        for part in parts
        for word, symbol in _owned_words(part)
        if not node.span.covers(symbol.span)
    ]
    if not found or (found[0][1].type is Type.HAND and layout.hands > layout.players):
        return
    words = [word for word, _ in found]
    outer = "side" if found[0][1].type is Type.SIDE else "player"
    readings = (
        Reading(f"the {outer} in question", _said_of(words, outer)),
        Reading(f"each `{item.name}`", _said_of(words, item.name)),
    )
    message = f"{quoted(words[0].span)} belongs to the {outer} in question, not to `{item.name}`."
    yield Ambiguity("whose", words[0].span, message, readings)


def compared_with_itself(file: TypedFile, site: Site) -> Iterator[Ambiguity]:
    """In `players where score > score of player`, both scores are the same player's."""
    node = site.node
    if not isinstance(node, typed.Comparison):
        return
    for above in site.ancestors():
        ranging = above.node
        if not isinstance(ranging, Expr) or isinstance(ranging, typed.Call | typed.Rows):
            return
        if isinstance(ranging, _Ranging) and not ranging.items.span.covers(node.span):
            break
    else:
        return
    item, word = ranging.item, ranging.item.name
    key = OWNER if word in OWNER_WORDS else word
    outer = above.in_question.get(key)
    if outer is None or (outer.type, word) == (Type.SIDE, "player"):
        return
    left, right = node.left, node.right
    named = [
        each
        for each in right.walk()
        if isinstance(each, Local) and each.symbol is item and each.span.text == word
    ]
    if not named or not mentions(left, item):
        return
    implied = [each for each, symbol in _owned_words(left) if symbol is item]
    if not implied and left.span.text not in (right.span.text, word):
        return

    name = file.fresh_name("me" if key == OWNER else f"that_{word}")
    renamed = tuple(Edit(each.span, name) for each in named)
    let = _let_before(above, key, f"let {name} = {word}")
    spelled_out = _said_of(implied, word)
    is_pointless = edited(left.span, spelled_out) == right.span.text
    readings = (
        Reading(f"the same {word} on both sides", () if is_pointless else spelled_out),
        Reading(
            f"the {word} in question outside",
            (let, *renamed) if let else (),
            "give it a name first, with `let` or as a definition's parameter",
        ),
    )
    message = (
        f"Here `{word}` is each of {quoted(ranging.items.span)} in turn on both sides, "
        f"not the {word} in question outside."
    )
    yield Ambiguity("whose", node.span, message, readings)


def _let_before(site: Site, key: str, line: str) -> Edit | None:
    """Put a line before this statement, if the same one is in question there."""
    for above in site.ancestors():
        node = above.node
        if isinstance(node, typed.Call) or above.in_question.get(key) is not site.in_question[key]:
            break
        if isinstance(node, typed.Statement) and (space := margin(node.span)) is not None:
            return before(node.span, f"{line}\n{space}")
        if isinstance(node, play.Do):
            break
    return None
