"""A run, from its arguments to the ranges that its workers play."""

import operator
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypedDict

from ..api.compiled import compiled_game
from ..api.game import Game
from ..api.trajectory import match_seed
from ..errors import SetupError
from ..native.choice import Engine, check_engine
from .lineups import Bots, seating
from .matchup import Matchup
from .measures import Measure
from .ranges import FoundT, Ranges, Work, play_in_ranges
from .workers import start_workers

MOST_GAMES = 10**12
MOST_JOBS = 1024
_MOST_SECONDS = 10**6
_FEWEST_TO_COMPILE_FOR = 10  # games of random play


class RunOptions(TypedDict, total=False):
    """The keywords that every kind of run takes."""

    seed: int | None
    bots: Bots
    rotate: bool
    duplicate: bool
    seconds: float | None
    jobs: int | None
    cluster: str | None
    engine: Engine
    progress: Callable[[int], object] | None


class Plan:
    """Whatever is wrong with the arguments is told when it is made, and then bots are trained."""

    def __init__(
        self,
        games: Sequence[Game],
        measures: tuple[Measure, ...],
        n: int | None,
        usual_n: int,
        snapshots: bool,
        *,
        seed: int | None = None,
        bots: Bots = "random",
        rotate: bool = False,
        duplicate: bool = False,
        seconds: float | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
        engine: Engine = "auto",
        progress: Callable[[int], object] | None = None,
    ) -> None:
        check_engine(engine)
        if n is None:
            n = usual_n if seconds is None else MOST_GAMES
        if not 1 <= operator.index(n) <= MOST_GAMES:
            raise SetupError(f"The number of games must be from 1 to {MOST_GAMES:,}, not {n}.")
        if seconds is not None and not 0 < seconds <= _MOST_SECONDS:
            raise SetupError(f"The seconds must be over 0, up to {_MOST_SECONDS:,}, not {seconds}.")
        seatings = [
            seating(bots, compiled_game(each).program.layout, rotate=rotate, duplicate=duplicate)
            for each in games
        ]
        if engine == "auto" and n < _FEWEST_TO_COMPILE_FOR and seatings[0].bots == ("random",):
            engine = "python"
        # Of the matchup that has fewest, so that each plays at least `n` games.
        self.games_per_round = min(each.games_per_seed for each in seatings)
        self._rounds = -(-n // self.games_per_round)
        self._jobs = min(_jobs(jobs, cluster, n), self._rounds)
        self._seconds, self._cluster, self._progress = seconds, cluster, progress
        seed = match_seed(seed)
        self.matchups = [
            Matchup(game, seats.ready_for(game, jobs), measures, snapshots, n, seed, engine)
            for game, seats in zip(games, seatings, strict=True)
        ]

    @contextmanager
    def running(self, work: Work[FoundT]) -> Iterator[Ranges[FoundT]]:
        """The workers end with the block."""
        with start_workers(self.matchups, self._jobs, self._cluster) as workers:
            # Counted from here, or compiling could take all of a short run's time.
            deadline = None if self._seconds is None else time.monotonic() + self._seconds
            ranges = play_in_ranges(self.matchups, self._rounds, work, workers, deadline)
            yield self._with_progress(ranges)

    def _with_progress(self, ranges: Ranges[FoundT]) -> Ranges[FoundT]:
        for rounds, found in ranges:
            yield rounds, found
            if self._progress is not None:
                self._progress(rounds.stop * self.games_per_round)


def _jobs(jobs: int | None, cluster: str | None, games: int) -> int:
    if jobs is not None and cluster is not None:
        raise SetupError("A cluster has its own workers: name either the jobs or the cluster.")
    if jobs is None:
        return _cores() if games >= _FEWEST_TO_COMPILE_FOR else 1
    if not 1 <= operator.index(jobs) <= MOST_JOBS:
        raise SetupError(f"The number of jobs must be from 1 to {MOST_JOBS:,}, not {jobs}.")
    return jobs


def _cores() -> int:
    """Those that this process may use, in a container too."""
    from loky import cpu_count

    return min(int(cpu_count()), MOST_JOBS)
