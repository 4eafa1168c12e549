"""What a worker does with a range of rounds: count all that happens, or look for some deals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import AdutError
from ..native.halt import Halt
from ..native.results import Results, capacity, snapshot_places
from . import csv_rows
from .evaluation import Readings, read
from .grouping import grouped
from .matchup import Matchup
from .measures import query_of
from .metrics import metrics_of
from .totals import PlayedGames, Totals

_GAMES_WITH_SNAPSHOTS = 4_096  # at a time, which bounds the memory for deals and groups


@dataclass
class Counts:
    totals: Totals
    game_rows: list[str] = field(default_factory=list)
    deal_rows: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Counting:
    paired: bool = False
    with_game_rows: bool = False
    with_deal_rows: bool = False

    def __call__(self, matchups: Sequence[Matchup], rounds: range, halt: Halt) -> Counts:
        counts = Counts(Totals(self.paired))
        for part in _parts(matchups, rounds):
            each = (self._count(x, x.games_of(part), halt, counts) for x in matchups)
            counts.totals.add(len(part), each)
        return counts

    def _count(self, matchup: Matchup, games: range, halt: Halt, counts: Counts) -> PlayedGames:
        results = matchup.play(games, halt)
        metrics, readings = metrics_of(matchup, games, results), _read(matchup, results, halt)
        for measure, each in zip(matchup.measures, readings, strict=True):
            metrics |= grouped(measure, query_of(matchup.game, measure), each, len(games))
        if self.with_game_rows:
            counts.game_rows.append(csv_rows.game_rows(matchup, games, results, metrics))
        if self.with_deal_rows:
            counts.deal_rows.append(csv_rows.deal_rows(matchup, games, results, readings))
        return PlayedGames(games, metrics, results)


@dataclass(frozen=True)
class Finding:
    """Gives the first deal in which the matchup's measure holds, for up to `most` games.

    An error comes after the finds before it, since the search may be over by then.
    """

    most: int

    def __call__(
        self, matchups: Sequence[Matchup], rounds: range, halt: Halt
    ) -> tuple[dict[int, int], AdutError | None]:
        (matchup,), found = matchups, dict[int, int]()
        waiting = [matchup.games_of(each) for each in _parts(matchups, rounds)][::-1]
        while waiting and len(found) < self.most:
            games = waiting.pop()
            try:
                found |= self._deals(matchup, games, halt)
            except AdutError as error:
                if len(games) == 1:
                    return found, error
                waiting += games[len(games) // 2 :], games[: len(games) // 2]
        return found, None

    def _deals(self, matchup: Matchup, games: range, halt: Halt) -> dict[int, int]:
        results = matchup.play(games, halt)
        (readings,) = _read(matchup, results, halt)
        rows = np.flatnonzero((readings.holds & (readings.answers[0] != 0)).any(axis=1))
        rows = rows[np.unique(readings.games[rows], return_index=True)[1][: self.most]]
        deal = snapshot_places(results.program)[results.program.deal_cell].start
        return {games[readings.games[row]]: int(results.snapshots[row, deal]) for row in rows}


def _parts(matchups: Sequence[Matchup], rounds: range) -> Iterator[range]:
    games = min(capacity(each.program) for each in matchups)
    games = min(games, _GAMES_WITH_SNAPSHOTS) if matchups[0].snapshots else games
    size = max(1, games // max(each.seating.games_per_seed for each in matchups))
    return (rounds[first : first + size] for first in range(0, len(rounds), size))


def _read(matchup: Matchup, results: Results, halt: Halt) -> list[Readings]:
    return [
        read(query_of(matchup.game, each), each.at, results, matchup.engine, halt)
        for each in matchup.measures
    ]
