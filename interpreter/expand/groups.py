"""Groups of cards. They are never held in a cell, but searched for by statements of a `Compute`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from .. import limits
from ..core import algebra as al
from ..core.builder import BodyBuilder
from ..core.tree import Expr, Fail, Phrase, Read, Trouble
from ..errors import Span
from ..machine.layout import Type

Visit = Callable[[Expr], None]
OfGroup = Callable[[Expr], Expr]


class Source(ABC):
    """Some groups, each of which a search finds once."""

    @property
    def smallest(self) -> int:
        """No group has fewer cards."""
        return 1

    @abstractmethod
    def search(self, steps: BodyBuilder, within: Expr, beyond: Expr, visit: Visit) -> None:
        """Visit those `within` some cards that hold all of the cards `beyond`, and more."""

    def holds(self, group: Expr, at: Span) -> Expr:
        steps = BodyBuilder(at)
        wanted, found = steps.let("wanted", group), steps.let("found", al.FALSE)
        self.search(
            steps,
            wanted,
            al.NO_CARDS,
            lambda one: steps.set(found, al.either(found, al.equal(one, wanted))),
        )
        return steps.giving(found)

    def sizes_if_free(self) -> tuple[Expr, Expr] | None:
        """The fewest and the most cards, if any so many cards are a group."""
        return None


@dataclass(frozen=True)
class Narrowed:
    """The groups of a source that lie within some cards and pass some tests."""

    source: Source
    within: Expr
    tests: tuple[OfGroup, ...] = ()
    anywhere: bool = False  # `within` is still the whole deck

    def among(self, cards: Expr) -> Expr:
        """Its cards that are among some others. A zone stays a zone, since all can count those."""
        return cards if self.anywhere else al.common(self.within, cards)

    def passes(self, group: Expr) -> Expr:
        return al.combined(al.both, (test(group) for test in self.tests), al.TRUE)

    def holds(self, group: Expr, at: Span) -> Expr:
        inside = al.all_in(group, self.within)
        return al.both(inside, al.both(self.source.holds(group, at), self.passes(group)))


@dataclass(frozen=True)
class Groups:
    parts: tuple[Narrowed, ...]

    def within(self, cards: Expr) -> "Groups":
        return Groups(tuple(replace(x, within=x.among(cards), anywhere=False) for x in self.parts))

    def passing(self, test: OfGroup) -> "Groups":
        return Groups(tuple(replace(x, tests=(*x.tests, test)) for x in self.parts))

    def free(self) -> tuple[Expr, Expr, Expr] | None:
        """The cards, the fewest and the most, if any so many of them are a group."""
        part, *others = self.parts
        sizes = None if others or part.tests else part.source.sizes_if_free()
        return (part.within, *sizes) if sizes else None

    def search(
        self, steps: BodyBuilder, visit: Visit, beyond: Expr = al.NO_CARDS, *, once: bool = False
    ) -> None:
        """Unless it is to be `once`, a group of two kinds is visited twice."""
        for at, part in enumerate(self.parts):
            earlier = Groups(self.parts[:at] if once else ())

            def passing(group: Expr, part: Narrowed = part, earlier: Groups = earlier) -> None:
                is_new = al.negation(earlier.holds(group, steps.at))
                with steps.when(al.both(part.passes(group), is_new)):
                    visit(group)

            part.source.search(steps, steps.let("cards", part.within), beyond, passing)

    def holds(self, group: Expr, at: Span) -> Expr:
        """Whether some cards are exactly one of the groups."""
        return al.combined(al.either, (x.holds(group, at) for x in self.parts), al.FALSE)

    def exist(self, at: Span) -> Expr:
        if free := self.free():
            cards, fewest, most = free
            return al.both(al.at_most(fewest, al.count(cards)), al.at_most(fewest, most))
        return al.not_empty(self.first(at))

    def first(self, at: Span) -> Expr:
        steps = BodyBuilder(at)
        found = steps.let("found", al.NO_CARDS)
        with steps.block() as done:

            def visit(group: Expr) -> None:
                steps.set(found, group)
                steps.leave(done)

            self.search(steps, visit)
        return steps.giving(found, self.cards)

    @property
    def cards(self) -> Expr:
        """Those that any group is among."""
        distinct = {id(x.within): x.within for x in self.parts}
        first, *others = distinct.values()
        return (
            first
            if all(al.same_place(first, x) for x in others)
            else al.combined(al.union, distinct.values(), al.NO_CARDS)
        )

    def summary(self, amount: OfGroup, join: Callable[[Expr, Expr], Expr], at: Span) -> Expr:
        """The amounts of all the groups, joined; 0 if there is no group."""
        steps = BodyBuilder(at)
        result, is_first = steps.let("result", al.ZERO), steps.let("first", al.TRUE)

        def visit(group: Expr) -> None:
            own = steps.let("amount", amount(group))
            steps.set(result, al.cond(is_first, own, join(result, own)))
            steps.set(is_first, al.FALSE)

        self.search(steps, visit, once=True)
        return steps.giving(result)

    def listed(self, steps: BodyBuilder, *, once: bool) -> tuple[Callable[[Expr], Read], Read]:
        """Put them in an array. Gives that, and how many they are."""
        array = steps.array("groups", Type.CARDS, limits.LISTED_GROUPS)
        count = steps.let("count", al.ZERO)
        phrase = Phrase((f"There are more than {limits.LISTED_GROUPS} groups to go through here.",))
        too_many = Trouble("limit", phrase, "Narrow them, or look among fewer cards.", steps.at)

        def visit(group: Expr) -> None:
            has_room = al.less(count, al.number(limits.LISTED_GROUPS))
            steps.set(array(count), al.cond(has_room, group, Fail(Type.CARDS, too_many)))
            steps.increase(count)

        self.search(steps, visit, once=once)
        return array, count


def visit_if_within(
    steps: BodyBuilder, group: Expr, within: Expr, beyond: Expr, visit: Visit
) -> None:
    """For a source that finds its groups without regard to what a search asks for."""
    outside = al.union(al.without(group, within), al.without(beyond, group))
    with steps.when(al.both(al.is_empty(outside), al.not_empty(al.without(group, beyond)))):
        visit(group)


@dataclass(frozen=True)
class BestGroups(Source):
    """The groups that are highest by each key in turn."""

    groups: Groups
    keys: Sequence[OfGroup]

    def search(self, steps: BodyBuilder, within: Expr, beyond: Expr, visit: Visit) -> None:
        left = self.groups
        for key in self.keys:
            top = steps.let("top", left.summary(key, al.larger, steps.at))
            left = left.passing(partial(_has_key, key, top))
        left.search(
            steps, lambda group: visit_if_within(steps, group, within, beyond, visit), once=True
        )


def _has_key(key: OfGroup, wanted: Expr, group: Expr) -> Expr:
    return al.equal(key(group), wanted)
