"""Keep the order of piles, with no instruction of its own.

Each card that goes onto a pile is given a height from a counter, and one that goes under a pile
gets that height's negative. So the top of some cards is the one of the greatest height, and turning
a pile over negates the heights. A card's height means nothing while it is in no pile.
"""

from dataclasses import dataclass

from ..core import algebra as al
from ..core import tree
from ..core.builder import BodyBuilder
from ..core.tree import Body, Expr, Read, Variable
from ..machine.layout import Type

_BELOW_ALL = al.number(-(2**30))


@dataclass(frozen=True, eq=False)
class MoveOne(tree.Move):
    """One card goes to a pile, and has been given its height."""


class Piles:
    def __init__(self, rules: tree.Rules) -> None:
        layout, at = rules.layout, rules.body[0].span
        self.heights = Variable("height", "local", Type.NUMBER, at, length=len(layout.cards))
        self._counter = al.read(Variable("counter", "local", Type.NUMBER, at))
        piles = (
            al.read(variable, al.number(owner))
            for variable in rules.variables
            for owner in range(layout.owners(variable.per) * variable.ordered)
        )
        self._piled = al.combined(al.union, piles, al.NO_CARDS)

    def end(self, node: tree.PileEnd) -> Expr:
        steps = BodyBuilder(node.span, "pile")
        left, wanted = steps.let("left", node.cards), steps.let("wanted", node.count)
        found = steps.let("found", al.NO_CARDS)
        with steps.loop(al.both(al.not_empty(left), al.less(al.count(found), wanted))):
            card = self._take_outermost(steps, left, top=node.top)
            steps.set(found, al.union(found, al.single(card)))
        return steps.giving(found)

    def move(self, node: tree.Move) -> Body:
        """One by one, so that cards from a pile keep their order. The others lie below them."""
        steps, under = BodyBuilder(node.span, "pile"), node.how == "under"
        left = steps.let("left", node.cards)
        target = al.read(
            node.target.variable, steps.let("owner", node.target.owner), node.target.span
        )
        source = (
            al.read(node.source.variable, steps.let("owner", node.source.owner))
            if node.source
            else None
        )
        with steps.each("card", Type.CARD, al.without(left, self._piled)) as loose:
            steps.set(self._height(loose), al.add(_BELOW_ALL, _as_number(loose), node.span))
        with steps.loop(al.not_empty(left)):
            card = self._take_outermost(steps, left, top=under)
            steps.add(*self.raised(card, node, under=under))
            steps.add(MoveOne(node.span, al.single(card), source, target, node.how))
        return steps.body

    def raised(self, card: Expr, at: tree.Statement, *, under: bool = False) -> Body:
        steps = BodyBuilder(at.span)
        steps.increase(self._counter)
        steps.set(self._height(card), al.negative(self._counter) if under else self._counter)
        return steps.body

    def turned_over(self, node: tree.Tell) -> Body:
        steps = BodyBuilder(node.span, "pile")
        with steps.each("card", Type.CARD, node.phrase.holes[0]) as card:
            steps.set(self._height(card), al.negative(self._height(card)))
        return steps.body

    def _height(self, card: Expr) -> Read:
        return al.read(self.heights, card)

    def _take_outermost(self, steps: BodyBuilder, cards: Read, *, top: bool) -> Read:
        best = steps.let("best", al.first(cards))
        with steps.each("card", Type.CARD, cards) as card:
            lower, higher = (best, card) if top else (card, best)
            with steps.when(al.less(self._height(lower), self._height(higher))):
                steps.set(best, card)
        steps.set(cards, al.without(cards, al.single(best)))
        return best


def _as_number(card: Read) -> Expr:
    return tree.Read(Type.NUMBER, card.variable, card.owner, card.span)
