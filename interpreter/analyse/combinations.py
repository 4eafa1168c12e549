"""Type groups of cards: combinations, the cards of a move, and the best split of a hand."""

from collections.abc import Sequence

from .. import limits
from ..errors import Span
from ..machine.layout import Type
from ..syntax import model
from . import definitions, typed
from .analyser import Analyser, check_count
from .deck import spelled
from .declarations import one_of
from .names import Callee
from .ranging import mentions
from .scope import GROUP_WORD, Scope, in_question
from .typed import Expr


def combination(an: Analyser, part: model.Combination, scope: Scope, at: Span) -> Expr:
    scope = scope.for_definition()
    with an.problems.inside(part, at):
        alike = [
            one_of(each, ("rank", "suit"), "something that cards share") for each in part.alike
        ]
        group = in_question(Type.CARDS, part.span)
        return typed.Combination(
            at,
            Type.GROUPS,
            part,
            size=_size(an, part.size, scope),
            one_rank="rank" in alike,
            one_suit="suit" in alike,
            order=_order(an, part.order or ()),
            wild=an.optional(part.wild, scope, Type.CARDS),
            group=group if part.test else None,
            test=an.test(part.test, scope.bind(group)),
        )


def several_cards(an: Analyser, node: model.SeveralCards, scope: Scope) -> Expr:
    """A `where` that mentions `cards` is about the group, and any other about each card."""
    at, items = node.span, node.items
    test = (
        items.test if isinstance(items, model.Where) and mentions(items.test, GROUP_WORD) else None
    )
    cards = an.expecting(
        items.items if test and isinstance(items, model.Where) else items, scope, Type.CARDS
    )
    any_group = typed.Combination(at, Type.GROUPS, None, _size(an, node.amount, scope))
    groups = typed.SetOperation(at, Type.GROUPS, any_group, "in", cards)
    if test is None:
        return groups
    group = in_question(Type.CARDS, at)
    return typed.Where(
        at, Type.GROUPS, group, groups, an.expecting(test, scope.bind(group), Type.FLAG)
    )


def split(an: Analyser, name: str, nodes: Sequence[model.Expr], scope: Scope, at: Span) -> Expr:
    check_count(name, nodes, 3, at)
    cards = an.expecting(nodes[0], scope, Type.CARDS)
    groups = an.expecting(nodes[1], scope, Type.GROUPS)
    part = an.names.find(nodes[2]) if isinstance(nodes[2], model.Name) else None
    card = in_question(Type.CARD, at)
    if isinstance(part, Callee):
        cost = definitions.number_of_card(an, part, card, scope, nodes[2].span)
    else:
        cost = an.expecting(nodes[2], scope.about(card), Type.NUMBER)
    return typed.Split(
        at, Type.GROUPS if name == "split" else Type.CARDS, cards, groups, card, cost
    )


def _size(an: Analyser, node: model.Expr, scope: Scope) -> Expr | None:
    if isinstance(node, model.Some):
        return None
    return (
        an.meaning(node, scope)
        if isinstance(node, model.Range)
        else an.expecting(node, scope, Type.NUMBER)
    )


def _order(an: Analyser, words: Sequence[model.Expr]) -> tuple[int, ...]:
    ranks, names = an.layout.ranks, list(spelled(words))
    for name in names:
        if name.text not in ranks:
            message = f"`{name.text}` is not a rank of this deck."
            raise name.span.error("unknown-card", message, f"The ranks are {' '.join(ranks)}.")
    if len(names) > (most := limits.RANKS_IN_AN_ORDER):
        raise names[most].span.error("limit", f"An order has at most {most} ranks.", "Shorten it.")
    return tuple(ranks.index(name.text) for name in names)
