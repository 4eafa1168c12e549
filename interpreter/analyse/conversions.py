"""Which types may stand for which: a suit for its cards, a player for their side, and so on."""

from collections.abc import Sequence

from ..errors import RuleError, Span
from ..machine.layout import MEMBER_OF, SET_OF, Layout, Type
from . import typed
from .scope import OWNER_TYPES
from .typed import Convert, Expr

OWNER_SETS = (Type.HANDS, Type.PLAYERS, Type.SIDES)
PEOPLE = (Type.PLAYER, Type.SIDE, Type.PLAYERS, Type.SIDES, Type.HANDS)
CARD_LIKE = (Type.CARD, Type.CARDS, Type.SUIT, Type.SUITS, Type.RANK, Type.RANKS)
_HINTS = {
    (Type.CARDS, Type.NUMBER): "Write `count of` before it for the number of cards.",
    (Type.HAND, Type.NUMBER): "Write `count of` before it for the number of cards.",
    (Type.PLAYERS, Type.NUMBER): "Write `count of` before it for the number of players.",
    (Type.NUMBER, Type.PLAYER): "A player is written `seat 0`, `dealer` or `left of dealer`.",
    (Type.PLAYERS, Type.PLAYER): "Write `first of` before it to name one of them.",
    (Type.CARD, Type.SUIT): "Write `suit of` before it.",
    (Type.CARDS, Type.SUIT): "Write `suit of` before it.",
    (Type.CARD, Type.RANK): "Write `rank of` before it.",
    (Type.CARD, Type.NUMBER): "Look the card up in a table, or write `strength of` before it.",
    (Type.RANK, Type.NUMBER): "Look the rank up in a table, or compare the `strength of` cards.",
    (Type.CARDS, Type.FLAG): "Ask something about the cards, such as `hand has` them.",
    (Type.NUMBER, Type.CARDS): "If `count of` is meant for all of it, put the cards in brackets.",
    (Type.NUMBER, Type.FLAG): "Compare it with something, as in `... is 0` or `... > 0`.",
    (Type.GROUPS, Type.CARDS): "Write `first of` before it to name one group.",
    (Type.GROUPS, Type.NUMBER): "Write `count of` before it for the number of groups.",
    (Type.GROUPS, Type.FLAG): "Ask about them, as in `hand has pairs` or `cards is in pairs`.",
    (Type.NONE, Type.NUMBER): "Only a number declared without a starting value can be none.",
}


def convert(value: Expr, wanted: Type, layout: Layout, *, printed: bool = False) -> Expr:
    """The value where another type is needed. It must already have its owner."""
    have, at = value.type, value.span
    if have is wanted:
        return value
    if have is Type.NUMBERS and wanted in (Type.RANKS, Type.CARDS):
        require_fixed(value)
        return convert(Convert(at, Type.RANKS, value), wanted, layout)
    if have is Type.NUMBER and wanted in (Type.RANK, Type.RANKS, Type.CARDS) and _is_written(value):
        require_fixed(value)
        rank: Expr = Convert(at, Type.RANK, value)
        if isinstance(value, typed.Literal):
            rank = typed.Literal(at, Type.RANK, rank_numbered(value.value, layout, at))
        return convert(rank, wanted, layout)
    if not _can_stand_for(value, wanted, layout):
        raise mismatch(have, wanted, at)
    return Convert(at, wanted, value, printed)


def _is_written(number: Expr) -> bool:
    """A rank is written or named, not worked out, and never changes in play."""
    changes = isinstance(number, typed.Stored) or (
        isinstance(number, typed.Local) and number.symbol.kind in ("let", "chosen")
    )
    return len(number.span.text.split()) == 1 and not changes


def _can_stand_for(value: Expr, wanted: Type, layout: Layout) -> bool:
    have = value.type
    if have is Type.NONE:
        # A definition that is given `none` may test for it before it needs the number.
        as_number = wanted is Type.NUMBER and isinstance(value, typed.Local)
        return wanted in (*SET_OF, *MEMBER_OF, Type.WORD) or as_number
    if have is Type.EMPTY:
        return wanted in MEMBER_OF
    if wanted is Type.CARDS:
        return have in (Type.HAND, *CARD_LIKE)
    if wanted is Type.CARD:
        return have in (Type.CARDS, Type.HAND, Type.RANK)
    if have in OWNER_TYPES and wanted in (Type.PLAYER, Type.HAND):
        alone = have is not Type.SIDE or layout.sides == layout.players
        return alone and (wanted is Type.PLAYER or len(layout.hand_kinds) == 1)
    if have in OWNER_TYPES:
        return wanted in (Type.SIDE, *OWNER_SETS)
    return SET_OF.get(have) is wanted or (have in OWNER_SETS and wanted in OWNER_SETS)


def require_fixed(expr: Expr) -> None:
    """Note that a number, or the list of some numbers, has to be known before the game."""
    if (
        isinstance(expr, typed.Where | typed.SetOperation | typed.BuiltIn)
        and expr.type is Type.NUMBERS
    ):
        return  # they narrow or join lists that are fixed already
    for node in expr.walk():
        if isinstance(node, typed.Local):
            node.symbol.fixed = True


def require_fixed_parts(test: Expr) -> None:
    """A test that decides which moves there are is settled before the game, as far as it can be."""
    if isinstance(test, typed.Logic | typed.Not):
        for part in test.children():
            assert isinstance(part, Expr)
            require_fixed_parts(part)
    elif not any(isinstance(each, typed.Stored) for each in test.walk()):
        require_fixed(test)


def rank_numbered(number: int, layout: Layout, at: Span) -> int:
    if str(number) not in layout.ranks:
        raise at.error(
            "unknown-card",
            f"There is no rank {number} in this deck.",
            f"The ranks are {' '.join(layout.ranks)}.",
        )
    return layout.ranks.index(str(number))


def shared_set(one: Type, other: Type) -> Type:
    """The type in which two things can be joined or overlapped."""
    for whole, rest in ((one, other), (other, one)):
        if whole in MEMBER_OF and rest in (whole, MEMBER_OF[whole], Type.EMPTY, Type.NONE):
            return whole
    return Type.PLAYERS if one in PEOPLE or other in PEOPLE else Type.CARDS


def shared_type(values: Sequence[Expr]) -> Type:
    """The type in which several alternatives can stand for each other."""
    every = [value.type for value in values]
    types = [type for type in every if type not in (Type.NONE, Type.EMPTY)] or every
    if len(set(types)) == 1 and Type.EMPTY not in set(every) - set(types):
        return types[0]
    if set(types) <= set(OWNER_TYPES) and Type.EMPTY not in every:
        return Type.SIDE if Type.SIDE in types else Type.PLAYER
    if set(types) == {Type.RANK, Type.NUMBER}:
        return Type.RANK
    if types[0] in (Type.NUMBER, Type.FLAG, Type.WORD):
        return types[0]
    return shared_set(types[0], next((each for each in types if each != types[0]), Type.EMPTY))


def mismatch(have: Type, wanted: Type, at: Span) -> RuleError:
    return at.error(
        "type-mismatch",
        f"`{at.on_one_line(50)}` is {have}, but this needs {wanted}.",
        _HINTS.get((have, wanted), f"Put {wanted} here."),
    )
