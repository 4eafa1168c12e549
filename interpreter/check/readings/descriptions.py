"""Cards named by what is printed on them, wherever they are: `hearts`, `[K Q] of trump`."""

from ...analyse import typed
from ...analyse.typed import Expr, plain
from ...analyse.typed_play import with_definitions
from ...machine.layout import Layout, Type


def is_description(cards: Expr) -> bool:
    """Whether it says what the cards are and not where: it reads no zone, and no one card."""
    located = (Type.CARDS, Type.CARD, Type.HAND)
    return cards.type is Type.CARDS and not any(
        isinstance(each, typed.Stored | typed.Local | typed.HandOf | typed.Everything)
        and each.type in located
        for each in with_definitions(cards)
    )


def defined_as(expr: Expr) -> Expr:
    """The expression as written, or the value of the definition that it names."""
    while isinstance(expr := plain(expr), typed.Call) and isinstance(expr.instance.body, Expr):
        expr = expr.instance.body
    return expr


def possible(cards: Expr, layout: Layout) -> set[int]:
    """The places in the deck of all the cards that it can ever stand for, and perhaps of more."""
    every = dict(enumerate(layout.cards))
    match written := plain(cards):
        case typed.Literal(type=Type.CARDS):
            return {at for at in every if written.value >> at & 1}
        case typed.Literal(type=Type.RANK):
            return {at for at, card in every.items() if card.rank == written.value}
        case typed.Literal(type=Type.SUIT):
            return {at for at, card in every.items() if card.suit == written.value}
        case typed.Listing():
            return set().union(*(possible(each, layout) for each in written.items))
        case typed.PrintedCards():
            return possible(written.cards, layout) & possible(written.suit, layout)
        case typed.SetOperation(operator="or"):
            return possible(written.left, layout) | possible(written.right, layout)
        case typed.SetOperation():
            return possible(written.left, layout)
    return set(every)
