"""Expand the expressions that make groups of cards, or go through them."""

from functools import partial

from ..analyse import typed
from ..core import algebra as al
from ..core.tree import Expr
from ..machine.layout import Type
from . import loops
from .combinations import Combination
from .expander import Between, Bindings, Expander, Meaning, Test
from .groups import BestGroups, Groups, Narrowed, Source
from .splits import Split


def expand(ex: Expander, node: typed.Expr, bound: Bindings) -> Meaning | None:
    """None if it is not about groups."""
    at, about = node.span, partial(ex.about, bound)
    match node:
        case typed.Combination():
            groups = Groups(
                (Narrowed(_combination(ex, node, bound), ex.everything(Type.CARD), anywhere=True),)
            )
            return (
                groups.passing(about(node.group, node.test)) if node.group and node.test else groups
            )
        case typed.Split():
            cards, each = ex.value(node.cards, bound), about(node.card, node.cost)
            cost = partial(_total, ex, node, each)
            split = Split(cards, ex.groups(node.groups, bound), cost, len(ex.layout.cards))
            return _all_of(split, cards) if node.type is Type.GROUPS else split.leftover(at)
        case typed.Where(type=Type.GROUPS):
            return ex.groups(node.items, bound).passing(about(node.item, node.test))
        case typed.Best(type=Type.GROUPS):
            groups = ex.groups(node.items, bound)
            return _all_of(BestGroups(groups, keys(ex, node, bound)), groups.cards)
        case typed.Quantified(items=typed.Expr(type=Type.GROUPS)):
            groups, test = ex.groups(node.items, bound), about(node.item, node.test)
            if node.amount == "some":
                return groups.passing(test).exist(at)
            return al.negation(groups.passing(lambda one: al.negation(test(one))).exist(at))
        case typed.Summary(items=typed.Expr(type=Type.GROUPS)):
            join = partial(al.apply, Type.NUMBER, loops.SUMMARIES[node.name][0], span=at)
            return ex.groups(node.items, bound).summary(about(node.item, node.amount), join, at)
    return None


def keys(ex: Expander, node: typed.Best, bound: Bindings) -> list[Test]:
    """Each so that the highest is the best."""

    def key(each: typed.SortKey, one: Expr) -> Expr:
        value = ex.value(each.value, {**bound, node.item: one})
        return value if each.highest else al.negative(value, each.span)

    return [partial(key, each) for each in node.keys]


def _all_of(source: Source, within: Expr) -> Groups:
    return Groups((Narrowed(source, within),))


def _total(ex: Expander, node: typed.Split, each: Test, cards: Expr) -> Expr:
    return loops.summary(ex, "total", node.card, cards, each, node.span)


def _combination(ex: Expander, node: typed.Combination, bound: Bindings) -> Combination:
    size = (
        ex.meaning(node.size, bound)
        if node.size
        else Between(al.ONE, al.number(len(ex.layout.cards)))
    )
    fewest, most = (size.low, size.high) if isinstance(size, Between) else [ex.settled(size)] * 2
    wild = ex.value(node.wild, bound) if node.wild else al.NO_CARDS
    return Combination(ex.cards, fewest, most, node.one_rank, node.one_suit, node.order, wild)
