"""Expand one thing standing for another. Analysis has settled that it may."""

from ..analyse import typed
from ..analyse.conversions import OWNER_SETS, mismatch, rank_numbered
from ..core import algebra as al
from ..core.tree import Const, Expr, Fail, Given, Phrase, Trouble
from ..errors import Span
from ..machine.instructions import UNSET
from ..machine.layout import MEMBER_OF, SET_OF, Type, blank
from .expander import Between, Bindings, Expander, KeptHand, Meaning


def convert(ex: Expander, node: typed.Convert, bound: Bindings) -> Meaning:
    operand, wanted, at = node.operand, node.type, node.span
    if operand.type is Type.NUMBERS:
        numbers = ex.numbers(operand, bound)
        terms = (
            al.only_if(numbers.present(al.number(each)), al.single(_rank(ex, each, at)))
            for each in numbers.values
        )
        return al.combined(al.union, terms, Const(Type.RANKS, 0))
    value = ex.meaning(operand, bound)
    if isinstance(value, KeptHand):
        value = value.cards if wanted in (Type.CARD, Type.CARDS) else value.hand
    value = ex.settled(value)
    if wanted is Type.NUMBERS:
        return Between(value, value)
    if value.type is Type.NUMBER:
        if not isinstance(value, Const):
            raise mismatch(Type.NUMBER, wanted, at)
        return _rank(ex, value.value, at)
    return converted(ex, value, wanted, at, printed=node.printed)


def converted(ex: Expander, value: Expr, wanted: Type, at: Span, *, printed: bool = False) -> Expr:
    have, seating = value.type, ex.seating
    if have is wanted:
        return value
    if have in (Type.NONE, Type.EMPTY):
        return (
            no_number(f"`{at.text}`", at) if wanted is Type.NUMBER else Const(wanted, blank(wanted))
        )
    if SET_OF.get(have) is wanted:
        return al.single(value)
    if wanted is Type.CARDS:
        return _cards(ex, value, at, printed)
    if wanted is Type.CARD:
        return _only_card(ex, converted(ex, value, Type.CARDS, at, printed=printed), at)
    if wanted in OWNER_SETS:
        owners = value if have in OWNER_SETS else al.single(value)
        return seating.spread(owners, MEMBER_OF[owners.type], MEMBER_OF[wanted])
    if wanted is Type.SIDE:
        return seating.side(value)
    return (
        seating.player(value) if wanted is Type.PLAYER else seating.hand(seating.player(value), 0)
    )


def no_number(what: str, at: Span) -> Expr:
    phrase = Phrase((f"{what} is none, but its number is needed here.",))
    trouble = Trouble("unset-value", phrase, f"Test `{at.text} is none` first.", at)
    return Given(Type.NUMBER, al.number(UNSET), trouble)


def _rank(ex: Expander, number: int, at: Span) -> Expr:
    return Const(Type.RANK, rank_numbered(number, ex.layout, at))


def _cards(ex: Expander, value: Expr, at: Span, printed: bool) -> Expr:
    match value.type:
        case Type.HAND:
            return ex.seating.owned(ex.built_in["hand"], value, at)
        case Type.SUIT if not printed:
            return ex.cards.following(value)
        case Type.SUIT | Type.RANK:
            return ex.cards.printed(value)
    member = MEMBER_OF[value.type]
    each = (Const(member, one) for one in range(ex.layout.sizes[member]))
    terms = (al.only_if(al.has(value, one), _cards(ex, one, at, printed)) for one in each)
    return al.combined(al.union, terms, al.NO_CARDS)


def _only_card(ex: Expander, cards: Expr, at: Span) -> Expr:
    first = al.first(cards)
    if isinstance(cards, Const):
        faces = {card.face for bit, card in enumerate(ex.layout.cards) if cards.value >> bit & 1}
        if len(faces) > 1:
            raise mismatch(Type.CARDS, Type.CARD, at)
        return first
    phrase = Phrase((f"One card is needed here, but `{at.text}` holds ", "."), (al.count(cards),))
    trouble = Trouble("not-one-card", phrase, "Say which, as with `highest of`.", at)
    return al.cond(al.less(al.ONE, al.count(cards)), Fail(Type.CARD, trouble), first)
