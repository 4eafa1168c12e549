"""How strong a bot is beside a rival, as `adut train` tells it."""

from collections.abc import Sequence

from pydantic import BaseModel

from ..api.game import Game
from .findings import Standing
from .plan import RunOptions
from .presentation import score_name
from .runs import simulate
from .tables import Cell, ResultTable, mean_text, share_text

_MOST_GAMES = 2_000


class Trial(BaseModel, frozen=True):
    games: int
    score_name: str
    bot: Standing
    rival: Standing


def trial(game: Game, bot: str, rival: str, seconds: float, jobs: int | None) -> Trial:
    """Each seed is played from every side. Where all are on one side, each bot plays it alone."""
    simulate(game, 1, bots=bot, seed=0, jobs=jobs)  # trains and compiles before the clock starts
    options = RunOptions(seed=0, seconds=seconds, jobs=jobs)
    if len(game.sides) > 1:
        found = simulate(game, _MOST_GAMES, **options | {"bots": [bot, rival], "duplicate": True})
        standings = found.by_bot
    else:
        rivals = simulate(game, _MOST_GAMES, **options | {"bots": rival})
        found = simulate(game, rivals.games, bots=bot, seed=0, jobs=jobs)
        named = ((found, bot), (rivals, rival))
        standings = [each.by_seat[0].model_copy(update={"name": name}) for each, name in named]
    by_name = {each.name: each for each in standings}
    return Trial(
        games=found.games, score_name=score_name(found), bot=by_name[bot], rival=by_name[rival]
    )


def table_of(trials: Sequence[Trial]) -> ResultTable:
    rows: list[list[Cell]] = [
        [name, games, share_text(standing.wins), mean_text(standing.score)]
        for each in trials
        for name, games, standing in (
            (each.bot.name, f"{each.games:,}", each.bot),
            (f"  against {each.rival.name}", "", each.rival),
        )
    ]
    note = "The intervals are of 95%. `adut simulate --duplicate` can play more games."
    return ResultTable(["Bot", "Games", "Wins", trials[0].score_name], rows, [note])
