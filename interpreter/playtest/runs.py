"""`simulate`, `compare`, `sweep` and `find`."""

import operator
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice, product
from typing import Any, TextIO, TypeVar, Unpack

from .. import limits
from ..api.compiled import compiled_game
from ..api.game import Game, from_bundle, load
from ..errors import RuleError, SetupError
from ..interrupts import uninterrupted
from ..link.options import OptionValue
from . import csv_rows, summary
from .findings import Comparison, FoundDeal, Search, Simulation, Sweep
from .grouping import check_groups
from .measures import Measure, check_condition, query_of, title, with_advice
from .plan import Plan, RunOptions
from .presentation import game_title
from .totals import Totals
from .work import Counting, Finding

USUAL_GAMES = 10_000
USUAL_GAMES_TO_SEARCH = 100_000

GameOrName = Game | str | os.PathLike[str]
Measures = str | Measure | Iterable[str | Measure]
ResultT = TypeVar("ResultT")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came after some games were over. `found` is what a run of just those would give."""

    def __init__(self, found: Any) -> None:
        self.found = found


def simulate(
    game: GameOrName,
    n: int | None = None,
    *,
    measures: Measures = (),
    csv: TextIO | None = None,
    deals_csv: TextIO | None = None,
    **options: Unpack[RunOptions],
) -> Simulation:
    """Play `n` games. The findings depend on the seed, never on the jobs, cluster or engine.

    `csv` is given a row for each game, and `deals_csv` one for each deal.
    """
    plan = _plan([_loaded(game)], measures, n, options, with_deal_rows=deals_csv is not None)
    (matchup,) = plan.matchups
    return _count(plan, partial(summary.simulation, matchup=matchup), csv=csv, deals_csv=deals_csv)


def compare(
    a: GameOrName,
    b: GameOrName,
    n: int | None = None,
    *,
    measures: Measures = (),
    **options: Unpack[RunOptions],
) -> Comparison:
    """Play `n` games of each on the same seeds, and tell what differs by more than noise."""
    plan = _plan([_loaded(a), _loaded(b)], measures, n, options)
    return _count(plan, lambda totals: summary.comparison(totals, *plan.matchups), paired=True)


def sweep(
    game: GameOrName,
    option: str,
    values: Iterable[OptionValue],
    n: int | None = None,
    *,
    measures: Measures = (),
    **options: Unpack[RunOptions],
) -> Sweep:
    """Play `n` games on the same seeds for each value of an option."""
    base, wanted = compiled_game(_loaded(game)), list(islice(values, limits.SWEPT_VALUES + 1))
    if not 1 <= len(wanted) <= limits.SWEPT_VALUES:
        raise SetupError(f"A sweep takes from 1 to {limits.SWEPT_VALUES} values.")
    games = [from_bundle(base.book.bundle, {**base.options, option: each}) for each in wanted]
    plan = _plan(games, measures, n, options)

    def summarised(totals: Totals) -> Sweep:
        return Sweep(
            option=option,
            # `players` can be swept also where it is fixed, and so is not among the options.
            values=[each.options.get(option, each.players) for each in games],
            games=totals.rounds * plan.games_per_round,
            seed=plan.matchups[0].seed,
            simulations=[summary.simulation(totals, x, at) for at, x in enumerate(plan.matchups)],
        )

    return _count(plan, summarised)


def find(
    game: GameOrName,
    condition: str,
    n: int | None = None,
    *,
    count: int = 5,
    **options: Unpack[RunOptions],
) -> Search:
    """The first `count` games, of `n` at most, in which the condition holds as a deal ends."""
    if operator.index(count) < 1:
        raise SetupError(f"The number of games to find must be 1 or more, not {count}.")
    loaded = _loaded(game)
    check_condition(loaded, condition)
    plan = Plan(
        [loaded], (Measure(condition),), n, USUAL_GAMES_TO_SEARCH, snapshots=True, **options
    )
    (matchup,), games, deals = plan.matchups, 0, dict[int, int]()

    def summarised() -> Search:
        first = list(deals.items())[:count]
        return Search(
            title=loaded.title,
            options=loaded.options,
            condition=condition,
            games=first[-1][0] + 1 if len(first) == count else games,
            seed=matchup.seed,
            found=[
                FoundDeal(seed=matchup.seed_of(at), deal=deal, bots=matchup.seating.names_in(at))
                for at, deal in first
            ],
        )

    try:
        with plan.running(Finding(count)) as ranges:
            for rounds, (found, error) in ranges:
                games, deals = matchup.games_of(rounds).stop, deals | found
                if len(deals) >= count:
                    break
                if error:
                    raise error
    except KeyboardInterrupt as stop:
        if not games:
            raise
        raise Interrupted(summarised()) from stop
    return summarised()


def _loaded(game: GameOrName) -> Game:
    return game if isinstance(game, Game) else load(game)


def _plan(
    games: Sequence[Game],
    given: Measures,
    n: int | None,
    options: RunOptions,
    *,
    with_deal_rows: bool = False,
) -> Plan:
    each = [given] if isinstance(given, str | Measure) else given
    measures = tuple(Measure(one) if isinstance(one, str) else one for one in each)
    _check_measures(games, measures)
    if with_deal_rows and len({each.per for each in measures}) > 1:
        raise SetupError("Rows for each deal need all the measures to have the same `per`.")
    return Plan(games, measures, n, USUAL_GAMES, with_deal_rows or bool(measures), **options)


def _check_measures(games: Sequence[Game], measures: Sequence[Measure]) -> None:
    """Before any work. Of one that fits the first game, the error says which it does not fit."""
    for game, measure in product(games, measures):
        try:
            query_of(game, measure)
        except RuleError as error:
            if game is games[0]:
                raise
            where = f"That is in {game_title(game.title, game.options)}."
            raise RuleError(with_advice(each, where) for each in error.diagnostics) from None


def _count(
    plan: Plan,
    summarised: Callable[[Totals], ResultT],
    *,
    paired: bool = False,
    csv: TextIO | None = None,
    deals_csv: TextIO | None = None,
) -> ResultT:
    first, totals = plan.matchups[0], Totals(paired)

    def write(game_rows: Iterable[str], deal_rows: Iterable[str]) -> None:
        for file, rows in ((csv, game_rows), (deals_csv, deal_rows)):
            if file is not None:
                file.write("".join(rows))

    try:
        with plan.running(Counting(paired, csv is not None, deals_csv is not None)) as ranges:
            write([csv_rows.game_heading(first)], [csv_rows.deal_heading(first)])
            for _, counts in ranges:
                with uninterrupted():  # so that the totals and the rows are of the same games
                    totals.merge(counts.totals)
                    write(counts.game_rows, counts.deal_rows)
                _check_groups(totals, first.measures)
    except KeyboardInterrupt as stop:
        if not totals.rounds:
            raise
        raise Interrupted(summarised(totals)) from stop
    return summarised(totals)


def _check_groups(totals: Totals, measures: Sequence[Measure]) -> None:
    groups = Counter((name.subject, term) for name, term in totals.sums if name.key)
    for measure in measures:
        subject = title(measure)
        check_groups(measure, max((n for (x, _), n in groups.items() if x == subject), default=0))
