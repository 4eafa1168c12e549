"""`adut train`."""

from typing import Annotated

import typer

from .. import limits
from .failures import UsageError
from .options import GameArgument, JsonOption, SetOption, load_game
from .playtest_options import JobsOption
from .result_tables import print_line, print_tables
from .terminal import print_json

_RIVALS = ("random", "search:200")
_SECONDS_PER_TRIAL = 8.0


def train(
    game: GameArgument,
    settings: SetOption = None,
    effort: Annotated[
        float,
        typer.Option(
            metavar="N", help="How long to learn, where 1 is a minute or so on two cores."
        ),
    ] = 1.0,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Teach the `trained` bot a game by self-play, and tell how strong it is.

    What it learns is kept in your cache folder, so the same rules, options and effort are trained
    only once.

    Examples:
      adut train spades
      adut train odynadtsiat --set cards=32 --effort 4
    """
    from ..bots.trained import name_of
    from ..playtest.strength import table_of, trial

    if not 0 < effort <= limits.EFFORT:
        raise UsageError(f"--effort takes a number above 0 and up to {limits.EFFORT:,}.")
    rules, bot = load_game(game, settings), name_of(effort)
    trials = [trial(rules, bot, rival, _SECONDS_PER_TRIAL, jobs) for rival in _RIVALS]
    if as_json:
        results = [each.model_dump(mode="json") for each in trials]
        print_json({"title": rules.title, "bot": bot, "effort": effort, "trials": results})
        return
    print_line(f"The bot {bot} is ready for {rules.title}.", "bold")
    print_tables([table_of(trials)])
    print_line(f"Seat it with --bots {bot}, or with --bots {bot}:1000 to have it search too.")
