"""Expand comparisons, and the joining of sets."""

from ..analyse import typed
from ..core import algebra as al
from ..core.tree import Const, Expr, Given
from ..machine.instructions import UNSET, Op
from ..machine.layout import Type, blank
from . import loops
from .effects import never_none
from .expander import Bindings, Expander, Meaning, Numbers
from .groups import Groups
from .tableau import Places


def comparison(ex: Expander, node: typed.Comparison, bound: Bindings) -> Expr:
    test = _related(ex, node, bound)
    return al.negation(test) if node.negated else test


def _related(ex: Expander, node: typed.Comparison, bound: Bindings) -> Expr:
    relation, cards = node.relation, ex.cards
    if relation in ("equals", "is one of") and any(
        _is_no_number(ex, side, bound) for side in (node.left, node.right)
    ):
        return al.FALSE
    if relation == "is in" and isinstance(node.right, typed.Team):  # needs only that one's flag
        player = ex.value(node.left, bound)
        somebody = al.TRUE if never_none(player) else al.at_most(Const(Type.PLAYER, 0), player)
        return al.both(somebody, al.read(node.right.variable, player, node.span))
    meaning = ex.meaning(node.left, bound)
    if relation == "is empty" and isinstance(meaning, Places):
        return al.equal(meaning.count(), al.ZERO)
    left = ex.settled(meaning)
    if node.right.type is Type.GROUPS:
        groups = ex.groups(node.right, bound)
        if relation == "is in":
            return al.given_once(
                "cards", node.span, lambda cards: groups.holds(cards, node.span), left
            )
        return groups.within(left).exist(node.span)
    if node.right.type is Type.NUMBERS:
        return loops.among(ex, left, ex.meaning(node.right, bound), node.span)
    right = ex.value(node.right, bound)
    match relation:
        case "is none":
            bare = left.operand if isinstance(left, Given) else left
            return al.equal(bare, Const(left.type, blank(left.type)))
        case "is empty":
            return al.is_empty(left)
        case "equals" if left.type is Type.CARD:
            return al.equal(cards.face(left), cards.face(right))
        case "equals":
            return al.equal(left, right)
        case "is in" | "is one of":
            return al.has(cards.with_copies(right), left)
        case "has any":
            return al.not_empty(al.common(left, cards.with_copies(right)))
        case "has all" | "are all in":
            some, others = (right, left) if relation == "has all" else (left, right)
            return al.both(al.not_empty(some), al.all_in(some, cards.with_copies(others)))
    op = Op.AT_MOST if "=" in relation else Op.LESS
    return al.apply(Type.FLAG, op, *((right, left) if ">" in relation else (left, right)))


def _is_no_number(ex: Expander, node: typed.Expr, bound: Bindings) -> bool:
    """An option that is `none` equals no number, and so no rank either."""
    name = typed.plain(node)
    if name.type is not Type.NUMBER or not _is_a_name(name):
        return False
    value = ex.value(name, bound)
    return isinstance(value, Given) and al.is_const(value.operand, UNSET)


def _is_a_name(node: typed.Expr) -> bool:
    """Whether it may come to a bare option, which is then quick to find out."""
    return any(isinstance(each, typed.Option | typed.Local) for each in typed.outcomes(node))


def set_operation(ex: Expander, node: typed.SetOperation, bound: Bindings) -> Meaning:
    if node.type is Type.NUMBERS:
        return _numbers(ex, node, bound)
    if node.type is Type.GROUPS:
        groups = ex.groups(node.left, bound)
        if node.operator == "in":
            return groups.within(ex.value(node.right, bound))
        return Groups((*groups.parts, *ex.groups(node.right, bound).parts))
    sides = [ex.value(side, bound) for side in (node.left, node.right)]
    if node.operator != "in":
        return (al.union if node.operator == "or" else al.without)(*sides)
    if typed.plain(node.left).type is Type.CARD:  # `count of card in hand` counts its equals too
        sides[0] = ex.cards.with_copies(sides[0])
    return al.common(*sides)


def _numbers(ex: Expander, node: typed.SetOperation, bound: Bindings) -> Numbers:
    left, at = ex.numbers(node.left, bound), node.span
    if node.operator == "except":
        gone = ex.meaning(node.right, bound)
        return Numbers(
            left.values,
            lambda one: al.both(left.present(one), al.negation(loops.among(ex, one, gone, at))),
            left.fixed or (isinstance(gone, Numbers) and gone.fixed),
        )
    right = ex.numbers(node.right, bound)
    values = tuple(sorted({*left.values, *right.values}))
    ex.budget.spend(at, len(values) // 10)
    if not left.test and not right.test:
        return Numbers(values)
    return Numbers(
        values,
        lambda one: al.either(*(loops.among(ex, one, side, at) for side in (left, right))),
        left.fixed or right.fixed,
    )
