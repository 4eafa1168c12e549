"""Find the groups of a combination, and tell whether some cards are one.

The cards are taken rank by rank or suit by suit, where the combination has them share one, with the
wild cards added each time. The search goes through the subsets of each such pool that are not too
large, and tests each. A hand seldom has more than a few cards in a pool.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..core import algebra as al
from ..core.builder import BodyBuilder
from ..core.tree import Const, Expr
from ..errors import Span
from ..machine.instructions import NONE, Op
from ..machine.layout import Type
from .cardrules import CardRules, union_over
from .groups import Source, Visit

_SMALL_POOL = 6  # up to here, trying every subset costs less than looking for gaps


@dataclass(frozen=True)
class Combination(Source):
    rules: CardRules
    fewest: Expr
    most: Expr
    one_rank: bool
    one_suit: bool
    order: tuple[int, ...]
    wild: Expr

    @property
    def smallest(self) -> int:
        return max(al.constant(self.fewest) or 1, 1)

    def sizes_if_free(self) -> tuple[Expr, Expr] | None:
        is_free = not (self.one_rank or self.one_suit or self.order) and al.is_const(self.wild, 0)
        return (al.larger(self.fewest, al.ONE), self.most) if is_free else None

    def holds(self, group: Expr, at: Span) -> Expr:
        steps = BodyBuilder(at)
        cards, wild = steps.let("cards", group), self._wild(steps)
        natural = steps.let("natural", al.without(cards, wild))
        first = steps.let("first", al.first(natural))
        tests = [al.at_most(al.count(cards), self.most), self._fits(cards, natural, at)]
        if self.one_rank:
            tests.append(al.all_in(natural, self.rules.printed(self.rules.rank(first))))
        if self.one_suit:
            tests.append(al.all_in(natural, self.rules.following(self.rules.suit(first))))
        return steps.giving(steps.let("holds", al.combined(al.both, tests, al.TRUE)))

    def search(self, steps: BodyBuilder, within: Expr, beyond: Expr, visit: Visit) -> None:
        wild, at = self._wild(steps), steps.at
        room = steps.let(
            "room", al.apply(Type.NUMBER, Op.SUBTRACT, self.most, al.count(beyond), span=at)
        )
        with self._pools(steps, al.without(within, wild)) as alike:
            pool = steps.let("pool", al.common(within, al.union(alike, wild)))
            promising = al.both(al.at_most(self.fewest, al.count(pool)), al.all_in(beyond, pool))
            with (
                steps.when(promising),
                self._subsets(steps, al.without(pool, beyond), room, beyond) as added,
            ):
                group = steps.let("group", al.union(added, beyond))
                natural = al.without(group, wild)
                fits = self._fits(group, natural, at)
                if self.one_rank and self.one_suit:
                    suit = self.rules.following(self.rules.suit(al.first(natural)))
                    fits = al.both(fits, al.all_in(natural, suit))
                with steps.when(fits):
                    visit(group)

    def _wild(self, steps: BodyBuilder) -> Expr:
        return self.wild if isinstance(self.wild, Const) else steps.let("wild", self.wild)

    @contextmanager
    def _pools(self, steps: BodyBuilder, natural: Expr) -> Iterator[Expr]:
        if self.one_rank:
            with steps.each("rank", Type.RANK, self.rules.ranks_in(natural, steps.at)) as rank:
                yield self.rules.printed(rank)
        elif self.one_suit:
            suits = Const(Type.SUITS, (1 << len(self.rules.layout.suits)) - 1)
            with steps.each("suit", Type.SUIT, suits) as suit:
                yield self.rules.following(suit)
        else:
            yield natural

    @contextmanager
    def _subsets(self, steps: BodyBuilder, cards: Expr, room: Expr, beyond: Expr) -> Iterator[Expr]:
        """Each of from one to `room` cards, depth first.

        A subset grows by the lowest card of all, if that is below its own. If it cannot grow, its
        lowest card gives way to the next one up, or is dropped if that is already in it. A subset
        with a gap that no lower card can fill does not grow towards a run.
        """
        deck = len(self.rules.layout.cards)
        above = [(1 << deck) - (2 << card) for card in range(deck)]
        pool, subset = steps.let("cards", cards), steps.let("subset", al.NO_CARDS)

        def can_join(card: Expr) -> Expr:
            is_lower = al.either(al.is_empty(subset), al.less(card, al.first(subset)))
            return al.both(al.not_none(card), is_lower)

        with steps.block() as done, steps.loop():
            card = steps.let("card", al.first(pool))
            if self.order and al.is_const(self.wild, 0):
                is_large = al.less(al.number(_SMALL_POOL), al.count(pool))
                with steps.when(al.both(is_large, al.not_empty(subset))):
                    lower = al.without(pool, al.chart(Type.CARDS, above, al.first(subset), 0))
                    group = steps.let("group", al.union(subset, beyond))
                    reach = steps.let("reach", al.union(group, lower))
                    joined = (
                        self._is_joined(ranks, group, reach, steps.at)
                        for ranks in _stretches(self.order)
                    )
                    with steps.when(al.negation(al.combined(al.either, joined, al.FALSE))):
                        steps.set(card, Const(Type.CARD, NONE))
            with steps.loop(al.negation(al.both(al.less(al.count(subset), room), can_join(card)))):
                steps.leave_if(al.is_empty(subset), done)
                lowest = steps.let("lowest", al.first(subset))
                steps.set(subset, al.without(subset, al.single(lowest)))
                steps.set(card, al.first(al.common(pool, al.chart(Type.CARDS, above, lowest, 0))))
            steps.set(subset, al.union(subset, al.single(card)))
            yield subset

    def _fits(self, group: Expr, natural: Expr, at: Span) -> Expr:
        """Whether it is large enough, is not all wild, and is a run if it has to be."""
        size = al.count(group)
        fits = al.both(al.at_most(self.fewest, size), al.not_empty(natural))
        if not self.order:
            return fits
        runs = (self._is_a_run(ranks, size, natural, at) for ranks in _stretches(self.order))
        return al.both(fits, al.combined(al.either, runs, al.FALSE))

    def _is_a_run(self, ranks: tuple[int, ...], size: Expr, natural: Expr, at: Span) -> Expr:
        """The natural cards must have different places, all within `size` of the lowest."""
        length, steps = len(ranks), BodyBuilder(at)
        places = steps.let("places", self._places(ranks, natural, at))
        tests = (
            al.at_most(size, al.number(length)),
            al.equal(al.count(places), al.count(natural)),
            al.all_in(_from_lowest(places, places), _first_places(size, length)),
        )
        return steps.giving(steps.let("is_a_run", al.combined(al.both, tests, al.TRUE)))

    def _is_joined(self, ranks: tuple[int, ...], group: Expr, reach: Expr, at: Span) -> Expr:
        """Whether `reach` has a card at each place from the group's lowest to its highest."""
        length, steps = len(ranks), BodyBuilder(at)
        places = steps.let("places", self._places(ranks, group, at))
        filled = steps.let("filled", self._places(ranks, reach, at))
        gaps = al.without(Const(Type.RANKS, (2 << length) - 1), _from_lowest(filled, places))
        unbroken = _first_places(al.apply(Type.NUMBER, Op.FIRST, gaps), length)
        is_joined = al.both(al.not_empty(places), al.all_in(_from_lowest(places, places), unbroken))
        return steps.giving(steps.let("is_joined", is_joined))

    def _places(self, ranks: tuple[int, ...], cards: Expr, at: Span) -> Expr:
        """Where in the order the cards' ranks stand, as a set."""
        bits = [1 << ranks.index(x.rank) if x.rank in ranks else 0 for x in self.rules.layout.cards]
        return union_over(cards, lambda card: al.chart(Type.RANKS, bits, card, 0), Type.RANKS, at)


def _from_lowest(places: Expr, of: Expr) -> Expr:
    return al.apply(Type.RANKS, Op.SHIFT, places, al.apply(Type.NUMBER, Op.FIRST, of))


def _first_places(count: Expr, length: int) -> Expr:
    return al.chart(Type.RANKS, [(1 << each) - 1 for each in range(length + 1)], count, 0)


def _stretches(order: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The longest parts of an order that have no rank twice: ace low, and ace high."""
    start = 0
    for end, rank in enumerate(order):
        if rank in order[start:end]:
            yield order[start:end]
            start = order.index(rank, start) + 1
    yield order[start:]
