"""Expand the built-in functions."""

from functools import partial

from ..analyse import typed
from ..analyse.names import NEIGHBOURS
from ..core import algebra as al
from ..core.tree import Const, Expr, Fail, Phrase, Trouble, Variable
from ..errors import Span
from ..machine.instructions import NONE, Op
from ..machine.layout import Type
from . import loops, places
from .cardsets import CardSets
from .expander import Bindings, Expander, Meaning
from .tableau import Places


def built_in(ex: Expander, node: typed.BuiltIn, bound: Bindings) -> Meaning:
    name, at, cards = node.name, node.span, ex.cards
    if name in places.FUNCTIONS:
        return places.built_in(ex, node, bound)
    if node.arguments[0].type is Type.GROUPS:
        groups = ex.groups(node.arguments[0], bound)
        if name == "first":
            return groups.first(at)
        return groups.summary(lambda _: al.ONE, partial(al.add, span=at), at)
    if node.arguments[0].type is Type.NUMBERS:
        numbers = ex.numbers(node.arguments[0], bound)
        return loops.summary(ex, "total", loops.some_number(at), numbers, lambda _: al.ONE, at)
    meanings = [ex.meaning(each, bound) for each in node.arguments]
    if name == "count" and isinstance(meanings[0], Places):
        return meanings[0].count()
    operand, *others = map(ex.settled, meanings)
    if name == "difference":
        ends = al.larger(operand, *others), al.smaller(operand, *others)
        return al.apply(Type.NUMBER, Op.SUBTRACT, *ends, span=at)
    if others:
        return al.apply(Type.NUMBER, loops.SUMMARIES[name][0], operand, *others, span=at)
    if name in NEIGHBOURS:
        return _neighbour(ex, name, operand)
    match name:
        case "highest" | "lowest":
            card = Variable("card", "local", Type.CARD, at, never_none=True)
            strength = cards.strength(al.read(card))
            return CardSets(ex.layout, card, at).best(operand, strength, name == "highest")
        case "count":
            return al.count(operand)
        case "one":
            return cards.one_of_each(operand, at)
        case "first":
            return al.apply(node.type, Op.FIRST, operand)
        case "suit":
            return cards.printed_suit(operand) if node.printed else cards.suit(operand)
        case "rank":
            return cards.rank(operand)
        case "strength" if operand.type is Type.RANK:
            return cards.strength(al.first(cards.printed(operand)))
        case "strength":
            return cards.strength(operand)
        case "seat":
            return _seat(operand, ex.layout.players, at)
    return operand  # `player of` and `side of` only convert


def _seat(number: Expr, players: int, at: Span) -> Expr:
    remedy = f"The seats are 0 to {players - 1}."
    trouble = Trouble("nobody", Phrase(("There is no seat ", "."), (number,)), remedy, at)
    seat: Expr = Fail(Type.PLAYER, trouble)
    for each in range(players):
        seat = al.cond(al.equal(number, al.number(each)), Const(Type.PLAYER, each), seat)
    return seat


def _neighbour(ex: Expander, name: str, who: Expr) -> Expr:
    layout = ex.layout
    if name == "partner" and (layout.sides == layout.players or who.type is Type.SIDE):
        return Const(who.type, NONE)
    return ex.seating.onward(who, ex.seating.step(name))
