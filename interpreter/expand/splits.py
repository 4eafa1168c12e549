"""The best split of some cards into groups: the one that leaves the least.

All the groups among the cards are listed. Then every choice of groups that share no card is tried,
depth first, with a stack of their places in the list. Of equal splits the first found is kept.
"""

from collections.abc import Callable
from dataclasses import dataclass

from .. import limits
from ..core import algebra as al
from ..core.builder import BodyBuilder
from ..core.tree import Expr, Read
from ..errors import Span
from ..machine.layout import Type
from .groups import Groups, OfGroup, Source, Visit, visit_if_within

Array = Callable[[Expr], Read]


@dataclass(frozen=True)
class Split(Source):
    cards: Expr
    groups: Groups
    cost: OfGroup  # of some cards that are left over
    deck_size: int

    def leftover(self, at: Span) -> Expr:
        steps = BodyBuilder(at)
        return steps.giving(self._solve(steps, lambda *_: None), self.cards)

    def search(self, steps: BodyBuilder, within: Expr, beyond: Expr, visit: Visit) -> None:
        best, count = steps.array("best", Type.CARDS, self._most), steps.let("count", al.ZERO)

        def keep(group_at: Array, depth: Expr) -> None:
            steps.set(count, al.ZERO)
            with steps.loop(al.less(count, depth)):
                steps.set(best(count), group_at(count))
                steps.increase(count)

        self._solve(steps, keep)
        at = steps.let("at", al.ZERO)
        with steps.loop(al.less(at, count)):
            visit_if_within(steps, steps.let("group", best(at)), within, beyond, visit)
            steps.increase(at)

    @property
    def _most(self) -> int:
        """How many groups a split can have."""
        fewest = min(part.source.smallest for part in self.groups.parts)
        return max(1, min(self.deck_size // fewest, limits.LISTED_GROUPS))

    def _solve(self, steps: BodyBuilder, keep: Callable[[Array, Expr], None]) -> Read:
        """Gives the cards left over. `keep` is shown each split that is the best so far."""
        left = steps.let("left", self.cards)
        listed, count = self.groups.within(left).listed(steps, once=False)
        least, leftover = steps.let("least", self.cost(left)), steps.let("leftover", left)
        stack = steps.array("stack", Type.NUMBER, self._most)
        depth, at = steps.let("depth", al.ZERO), steps.let("at", al.ZERO)
        with steps.block() as done, steps.loop():
            with steps.block() as tried:
                with steps.when(al.at_most(count, at)):
                    steps.leave_if(al.equal(depth, al.ZERO), done)
                    steps.increase(depth, al.number(-1))
                    steps.set(at, stack(depth))
                    steps.set(left, al.union(left, listed(at)))
                    steps.leave(tried)
                steps.leave_if(al.not_empty(al.without(listed(at), left)), tried)
                steps.set(left, al.without(left, listed(at)))
                steps.set(stack(depth), at)
                steps.increase(depth)
                cost = steps.let("cost", self.cost(left))
                with steps.when(al.less(cost, least)):
                    steps.set(least, cost)
                    steps.set(leftover, left)
                    keep(lambda level: listed(stack(level)), depth)
            steps.increase(at)
        return leftover
