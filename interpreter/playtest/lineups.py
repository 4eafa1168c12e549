"""Who sits where in each game of a run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from .. import limits
from ..api.game import Game
from ..bots import Bot, make_bots
from ..bots.registry import built_in, specs_by_seat
from ..bots.trained import TrainedBot
from ..errors import SetupError
from ..machine.layout import Layout
from ..native.results import Numbers

Bots = str | Sequence[str | Bot]
Lineup = tuple[int, ...]  # by seat, an index into the bots


@dataclass(frozen=True)
class Seating:
    """Games take the `lineups` in turn. In `duplicate` play all of them get the same seed."""

    bots: tuple[str | Bot, ...]
    names: tuple[str, ...]
    lineups: tuple[Lineup, ...]
    rotated: bool = False
    duplicate: bool = False
    # The lineups in which two bots are compared, for duplicate play.
    pairs: dict[tuple[int, int], list[int]] = field(default_factory=dict)

    @property
    def games_per_seed(self) -> int:
        return len(self.lineups) if self.duplicate else 1

    def ready_for(self, game: Game, jobs: int | None) -> "Seating":
        """With the weights of any trained bot, so that no worker has to find or train them."""

        def ready(spec: str | Bot) -> str | Bot:
            bot = built_in(spec) if isinstance(spec, str) else None
            return bot.ready_for(game, jobs) if isinstance(bot, TrainedBot) else spec

        return replace(self, bots=tuple(map(ready, self.bots)))

    def lineups_of(self, games: range) -> Numbers:
        """For each game, the index of its lineup."""
        return np.arange(games.start, games.stop) % len(self.lineups)

    def bots_in(self, game: int) -> list[str | Bot]:
        return [self.bots[each] for each in self.lineups[game % len(self.lineups)]]

    def names_in(self, game: int) -> list[str]:
        return [self.names[each] for each in self.lineups[game % len(self.lineups)]]


def seating(given: Bots, layout: Layout, *, rotate: bool, duplicate: bool) -> Seating:
    """More bots than seats make a round robin."""
    count = len(given.split(",") if isinstance(given, str) else given)
    if count > limits.ROUND_ROBIN_BOTS:
        raise SetupError(f"A round robin takes up to {limits.ROUND_ROBIN_BOTS} bots, not {count}.")
    specs = specs_by_seat(given, max(count, layout.players))
    make_bots(specs, len(specs))  # so that a wrong name is told before any work
    bots = tuple(each for at, each in enumerate(specs) if specs.index(each) == at)
    names = tuple(each if isinstance(each, str) else type(each).__name__ for each in bots)
    first = tuple(map(bots.index, specs))
    is_round_robin = count > layout.players
    if not (duplicate or is_round_robin):
        return Seating(bots, names, tuple(_rotations(first)) if rotate else (first,), rotate)
    if is_round_robin and len(bots) < count:
        raise SetupError(
            f"{count} bots are named for {layout.players} seats. That makes a round robin, "
            "in which each is named once."
        )
    meetings = {
        pair: _head_to_head(pair, layout) if is_round_robin else _rotations(first)
        for pair in combinations(range(len(bots)), 2)
    }
    lineups = tuple(dict.fromkeys(x for each in meetings.values() for x in each)) or (first,)
    pairs = {pair: sorted({*map(lineups.index, each)}) for pair, each in meetings.items()}
    return Seating(bots, _told_apart(names), lineups, duplicate=True, pairs=pairs)


def _rotations(lineup: Lineup) -> list[Lineup]:
    """Each moves the bots on by one more seat."""
    return [lineup[-shift:] + lineup[:-shift] for shift in range(len(lineup))]


def _head_to_head(pair: tuple[int, int], layout: Layout) -> list[Lineup]:
    """The two take the sides alternately, in every way. With one side, each plays alone."""
    return [
        lineup
        for order in (pair, pair[::-1])
        for lineup in _rotations(tuple(order[x % layout.sides % 2] for x in range(layout.players)))
    ]


def _told_apart(names: tuple[str, ...]) -> tuple[str, ...]:
    """Objects of one class are numbered."""
    times = Counter(names)
    return tuple(
        f"{name} {names[:at].count(name) + 1}" if times[name] > 1 else name
        for at, name in enumerate(names)
    )
