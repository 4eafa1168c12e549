"""The numbers that are taken of each game."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..machine.layout import Layout, Type
from ..machine.program import Program
from ..native.frame import Stop
from ..native.results import Column, Results
from .lineups import Seating
from .matchup import Matchup
from .measures import KeyPart

PerGame = NDArray[Any]  # whole numbers, or flags
Metric = tuple[PerGame, ...]  # one array for a mean, or two for the ratio of their sums


class MetricKey(NamedTuple):
    group: str  # "game", "seat", "role", "bot", "pair", "measure", or the kind of a tally
    subject: str
    what: str
    key: tuple[KeyPart, ...] | None = None  # of a measure's group

    @property
    def is_share(self) -> bool:
        return self.what in ("wins", "draws", "games", "share")


DRAWN = MetricKey("game", "Drawn", "games")
LOST = MetricKey("game", "Lost by all", "games")
UNFINISHED = MetricKey("game", "Unfinished", "games")
MARGIN = MetricKey("game", "Winning margin", "mean")
DEALS = MetricKey("game", "Deals", "mean")
DECISIONS = MetricKey("game", "Decisions", "mean")
CHOICES = MetricKey("game", "Choices per decision", "mean")
ANSWERS = MetricKey("game", "Answers", "counts")
LEAD_CHANGES = MetricKey("game", "Lead changes", "mean")


def seat_names(layout: Layout) -> list[str]:
    return [layout.show(Type.SIDE, side) for side in range(layout.sides)]


def role_names(layout: Layout) -> list[str]:
    """By the number of places after the first dealer, in the order of play."""
    first = "First dealer" if layout.sides == layout.players else "First dealer's side"
    if layout.sides == 2:
        return [first, "Other player" if layout.players == 2 else "Other side"]
    return [first, *(f"{places} after first dealer" for places in range(1, layout.sides))]


def bot_names(seating: Seating) -> list[str]:
    different = list(dict.fromkeys(seating.names))
    return different if len(different) > 1 else []


def pair_name(seating: Seating, pair: tuple[int, int]) -> str:
    return " less ".join(seating.names[each] for each in pair)


def can_all_lose(program: Program) -> bool:
    return any(tally.names_losers for tally in program.tallies)


def tally_numbers(program: Program) -> dict[tuple[str, str], list[int]]:
    """A rule that is obeyed in two places has two tallies, which are told as one."""
    numbers: dict[tuple[str, str], list[int]] = {}
    for number, tally in enumerate(program.tallies):
        numbers.setdefault((tally.kind, tally.name), []).append(number)
    return numbers


def metrics_of(matchup: Matchup, numbers: range, results: Results) -> dict[MetricKey, Metric]:
    program, layout = results.program, results.program.layout
    winners, scores = results[Column.WINNERS], results.scores
    sides = [sum(1 << seat for seat in layout.seats("side", side)) for side in range(layout.sides)]
    among = np.array([winners & side != 0 for side in sides])
    drawn = among.sum(axis=0) > 1
    for number, tally in enumerate(program.tallies):
        if tally.names_losers or tally.names_team:
            drawn &= results.tallies[number] == 0
    outcomes = {"wins": among & ~drawn, "draws": among & drawn, "score": scores}
    metrics: dict[MetricKey, Metric] = {
        DRAWN: (drawn,),
        UNFINISHED: (results[Column.STATUS] == Stop.UNFINISHED,),
        MARGIN: (_margin(-scores if program.lowest_wins else scores),),
        DEALS: (results[Column.DEALS],),
        DECISIONS: (results[Column.DECISIONS],),
        CHOICES: (results[Column.CHOICES], results[Column.DECISIONS]),
        LEAD_CHANGES: (results[Column.LEAD_CHANGES],),
    }
    if can_all_lose(program):
        metrics[LOST] = ((results[Column.STATUS] == Stop.OVER) & (winners == 0),)
    for side, name in enumerate(seat_names(layout)):
        metrics |= {MetricKey("seat", name, what): (each[side],) for what, each in outcomes.items()}

    games, seats = np.arange(len(numbers)), np.arange(layout.players)
    flat = {what: each.ravel() for what, each in outcomes.items()}
    for places, name in enumerate(role_names(layout)):
        row_by_dealer = (seats + places * layout.step) % layout.sides * len(numbers)
        where = row_by_dealer.take(results[Column.FIRST_DEALER]) + games
        metrics |= {
            MetricKey("role", name, what): (each.take(where),) for what, each in flat.items()
        }

    if bot_names(matchup.seating):
        by_seat = {what: each[seats % layout.sides] for what, each in outcomes.items()}
        metrics |= _of_bots(matchup.seating, numbers, by_seat)

    for (kind, name), (first, *others) in tally_numbers(program).items():
        times = sum((results.tallies[other] for other in others), results.tallies[first])
        metrics[MetricKey(kind, name, "times")] = (times,)
        metrics[MetricKey(kind, name, "games")] = (times > 0,)
    return metrics


def _of_bots(
    seating: Seating, numbers: range, outcomes: dict[str, PerGame]
) -> Iterator[tuple[MetricKey, Metric]]:
    """The outcomes are by seat and game."""
    lineups, played = np.array(seating.lineups).T, seating.lineups_of(numbers)
    for name in bot_names(seating):
        sits = (np.array(seating.names) == name)[lineups][:, played]
        for what, each in outcomes.items():
            yield MetricKey("bot", name, what), ((each * sits).sum(axis=0), sits.sum(axis=0))
    for pair, meetings in seating.pairs.items():
        # A round's mean for one bot less that for the other, over a common denominator.
        meets = np.isin(np.arange(len(seating.lineups)), meetings)
        one, other = ((lineups == bot) & meets for bot in pair)
        weights = (one * other.sum() - other * one.sum())[:, played]
        denominator = (played == 0) * one.sum() * other.sum()
        for what in ("wins", "score"):
            lead = (outcomes[what] * weights).sum(axis=0)
            yield MetricKey("pair", pair_name(seating, pair), what), (lead, denominator)


def _margin(worth: PerGame) -> PerGame:
    """How far the best side is ahead of the next."""
    best, second = worth[0], worth.min(axis=0)
    for each in worth[1:]:
        best, second = np.maximum(best, each), np.maximum(second, np.minimum(best, each))
    margin: PerGame = best - second
    return margin
