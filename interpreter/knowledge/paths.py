"""Where each card may have been during one deal.

A card's path is the set of the steps that it takes, as a bit mask. `solver` finds paths that fit
the constraints. `mix` then runs a Markov chain of random swaps that cause no conflict, so that the
solution is close to a uniform draw.
"""

import copy
from array import array
from collections.abc import Mapping
from random import Random
from typing import Self

from ..machine.instructions import NONE, members
from ..machine.rng import MASK
from .constraints import Constraints
from .solver import STEP_WORDS, Column, solve

_SWEEPS = 10  # swaps tried for each card, when mixing


class CardPaths:
    """One way that a deal may have gone."""

    def __init__(self, constraints: Constraints, random: Random, paths: list[int]) -> None:
        self.constraints = constraints
        self._random = random
        self._paths = paths

    @classmethod
    def construct(
        cls, constraints: Constraints, random: Random, like: Mapping[int, int] | None = None
    ) -> Self | None:
        """With `like`, the `moved_cards` of another solution, it keeps close to that."""
        steps, like = constraints.steps, like or {}
        table = array("Q")
        for event, source, target, size, allowed in steps:
            table.extend((source, target, (NONE if size is None else size) & MASK, 0))
            for cards in (allowed, like.get(event, 0), 0):
                table.extend((cards & MASK, cards >> 64))
        seed = random.getrandbits(64)
        if not solve(table, len(steps), constraints.zones, seed, correcting=bool(like)):
            return None
        paths = [0] * len(constraints.cards)
        halves = (table[Column.CARDS + half :: STEP_WORDS] for half in (0, 1))
        for at, (low, high) in enumerate(zip(*halves, strict=True)):
            for card in members(low | high << 64):
                paths[card] |= 1 << at
        return cls(constraints, random, paths)

    def _segment(self, one: int, other: int, at: int) -> int:
        """The steps of two cards from their parting to their meeting, around a step of only one."""
        sources, targets = self.constraints.sources, self.constraints.targets
        going, staying = self._paths[one], self._paths[other]
        if staying >> at & 1:
            going, staying = staying, going
        differing = going ^ staying
        stays_in = targets[(staying & (1 << at) - 1).bit_length() - 1]
        first, here, there = at, sources[at], stays_in
        while here != there:
            first = (differing & (1 << first) - 1).bit_length() - 1
            if going >> first & 1:
                here = sources[first]
            else:
                there = sources[first]
        later, here, there = differing >> at + 1 << at + 1, targets[at], stays_in
        while here != there and later:
            step = later & -later
            later ^= step
            if going & step:
                here = targets[step.bit_length() - 1]
            else:
                there = targets[step.bit_length() - 1]
        return (differing ^ later) >> first << first

    def clone(self) -> Self:
        twin: Self = copy.copy(self)
        twin._paths = self._paths.copy()
        return twin

    def mix(self) -> None:
        """Each swap is as likely as its undoing, so all the possible ways tend to equal odds."""
        if not self.constraints.unseen:
            return
        for _ in range(_SWEEPS * len(self._paths)):
            self._swap()
        for since in dict.fromkeys((1, self.constraints.shuffles[-1])):
            loose = self._loose(since)
            for _ in range(_SWEEPS * len(loose)):
                self._rotate(loose, since)

    def perturb(self) -> None:
        """Make one small change, if one is soon found."""
        since = self.constraints.shuffles[-1]
        loose = self._loose(since)
        for _ in self.constraints.cards:
            if self._rotate(loose, since) if loose and self._below(2) else self._swap():
                return

    def _loose(self, since: int) -> list[int]:
        """The cards that were in the stock before a step, and have not been seen from then on."""
        constraints = self.constraints
        return [
            card
            for card, path in enumerate(self._paths)
            if not (path & constraints.sightings) >> since
            and constraints.targets[(path & (1 << since) - 1).bit_length() - 1] == constraints.stock
        ]

    def _swap(self) -> bool:
        paths, forbidden, below = self._paths, self.constraints.forbidden, self._below
        one, other = below(len(paths)), below(len(paths))
        differing = (paths[one] ^ paths[other]) & self.constraints.unseen
        if not differing:
            return False
        for _ in range(below(differing.bit_count())):
            differing &= differing - 1
        segment = self._segment(one, other, (differing & -differing).bit_length() - 1)
        if segment & (paths[one] & forbidden[other] | paths[other] & forbidden[one]):
            return False
        paths[one] ^= segment
        paths[other] ^= segment
        return True

    def _rotate(self, loose: list[int], since: int) -> bool:
        """With many voids no two cards can swap places, though three or four can."""
        paths, forbidden = self._paths, self.constraints.forbidden
        cycle = list(
            dict.fromkeys(loose[self._below(len(loose))] for _ in range(2 + self._below(4)))
        )
        tails = [paths[card] >> since << since for card in cycle]
        passed = list(zip(cycle, tails, tails[1:] + tails[:1], strict=True))
        if any(new & forbidden[card] for card, _, new in passed):
            return False
        for card, old, new in passed:
            paths[card] ^= old ^ new
        return len(set(tails)) > 1

    def _below(self, count: int) -> int:
        return int(self._random.random() * count)

    def moved_cards(self) -> dict[int, int]:
        """The cards that each event moves, by the event's number."""
        constraints = self.constraints
        moved: dict[int, int] = {}
        for card, path in enumerate(self._paths):
            for at in members(path & ~constraints.lacks):
                event = constraints.steps[at].event
                moved[event] = moved.get(event, 0) | 1 << card
        moved.pop(NONE, None)
        return moved

    def substitutes(self) -> tuple[int, dict[int, int]]:
        """A shuffle's event, and for each card loose since, the cards that could have gone its way.

        It is the shuffle that leaves the most cards in doubt outside the stock.
        """
        constraints, paths = self.constraints, self._paths

        def dealt(since: int) -> int:
            places = (
                constraints.targets[paths[card].bit_length() - 1] for card in self._loose(since)
            )
            return sum(place != constraints.stock for place in places)

        since = max(constraints.shuffles, key=dealt)
        fitting = dict.fromkeys(self._loose(since), constraints.deck)
        for card in fitting:
            for at in members((paths[card] & constraints.lacks) >> since << since):
                fitting[card] &= constraints.steps[at].allowed
        return constraints.steps[since - 1].event, fitting
