"""Equal cards. Seats know them only by face, but a cell holds one copy and not the other.

A rule that asks where a particular copy is can therefore depend on something that nobody has seen:
which of two queens was played. That is safe only while the copy is known to lie in one zone.
"""

from collections.abc import Collection, Iterator

from ..core import algebra as al
from ..core.tree import (
    Apply,
    Call,
    Chart,
    Compute,
    Cond,
    Const,
    Expr,
    Fold,
    PileEnd,
    Read,
    Variable,
)
from ..machine.instructions import NONE, Op, members
from ..machine.layout import Layout, Type
from .facts import Facts

_CARDS = (Type.CARD, Type.CARDS)
_COMPARISONS = (Op.EQUAL, Op.UNEQUAL, Op.COMMON, Op.UNION, Op.WITHOUT, Op.NARROW, Op.HAS)


def compared_by_copy(expr: Apply, facts: Facts, bound: Collection[Variable]) -> list[Read]:
    """The reads whose part in an operation turns on which copy is which."""
    if not facts.layout.has_equal_cards or expr.op not in _COMPARISONS:
        return []
    sides = [list(_sources(operand, facts.layout)) for operand in expr.operands]
    if not all(sides):
        return []
    sources = [each for side in sides for each in side]
    reads = [each for each in sources if each and each.variable not in bound]
    if None in sources:
        return reads
    stored = [read for read in reads if read.variable.kind != "zone"]
    if len({read.variable for read in stored}) > 1:
        return stored
    return [read for read in stored if read.variable not in facts.homes]


def may_be_either_copy(cards: Expr, facts: Facts) -> bool:
    """Whether a seat that knows the faces of some cards may still not know where they lie."""
    return facts.layout.has_equal_cards and any(
        read is None or (read.variable.kind != "zone" and read.variable not in facts.homes)
        for read in _sources(cards, facts.layout)
    )


def _sources(expr: Expr, layout: Layout) -> Iterator[Read | None]:
    """Where single copies in an expression come from. None is one picked from no one place."""
    if expr.type not in _CARDS:
        return
    match expr:
        case Read():
            yield expr
        case Const() if _parts_copies(expr, layout):
            yield None
        case Compute():
            yield from (al.read(each) for each in expr.reads if each.type in _CARDS)
        case Chart(type=Type.CARD) | Call():
            yield None
            yield from (al.read(each) for each in expr.reads if each.type is Type.CARDS)
        case Fold() if any(
            each is None or each.variable is expr.item for each in _sources(expr.step, layout)
        ):
            yield from _sources(expr.items, layout)
            if expr.type is Type.CARD and not _lies_in_one_place(expr.items):
                yield None
        case Apply() | Cond() | PileEnd():
            yield from (read for each in expr.children for read in _sources(each, layout))
            if isinstance(expr, Apply) and expr.op is Op.FIRST:
                yield from () if _lies_in_one_place(expr.operands[0]) else (None,)


def _lies_in_one_place(cards: Expr) -> bool:
    if isinstance(cards, Apply) and cards.op in (Op.COMMON, Op.WITHOUT):
        within = cards.operands if cards.op is Op.COMMON else cards.operands[:1]
        return any(map(_lies_in_one_place, within))
    return isinstance(cards, Read)


def _parts_copies(cards: Const, layout: Layout) -> bool:
    if cards.type is Type.CARD:
        return cards.value != NONE
    return any(layout.copies[card] & ~cards.value for card in members(cards.value))
