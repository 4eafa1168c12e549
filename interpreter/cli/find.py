"""`adut find`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import counted
from .options import GameArgument, JsonOption, SetOption, load_game, parse_settings
from .playtest_options import RunFlags, with_flag_groups
from .playtests import Run
from .terminal import out, print_json, shell_word

if TYPE_CHECKING:
    from ..playtest import FoundDeal


@dataclass(frozen=True)
class _SearchFlags(RunFlags):
    games: Annotated[
        int | None,
        typer.Option(
            "-n", "--games", metavar="N", help="Give up after so many. 100,000 if left out."
        ),
    ] = None


@with_flag_groups
def find(
    game: GameArgument,
    condition: Annotated[
        str,
        typer.Argument(metavar="CONDITION", help="What must hold, as a rule file would say it."),
    ],
    *,
    count: Annotated[int, typer.Option(metavar="N", help="How many games to find.")] = 5,
    settings: SetOption = None,
    flags: _SearchFlags,
    as_json: JsonOption = False,
) -> None:
    """Find the first games in which something holds as a deal ends.

    Examples:
      adut find odynadtsiat "figures_taken is 20 for some player"
      adut find forhend_i_bekhend "errors is 0 for every hand" --bots trained --count 1
    """
    from .. import playtest
    from ..playtest.runs import USUAL_GAMES_TO_SEARCH

    rules = load_game(game, settings)
    run = Run(flags)
    found = run.play(
        lambda options: playtest.find(rules, condition, flags.games, count=count, **options),
        usual_games=USUAL_GAMES_TO_SEARCH,
        may_end_early=True,
    )
    commands = [_command(game, settings, each) for each in found.found]
    if as_json:
        result = found.model_dump(mode="json")
        for each, command in zip(result["found"], commands, strict=True):
            each["command"] = command
        print_json(result)
    else:
        searched = f"{counted(found.games, 'game')} from seed {found.seed}"
        said = " ".join(condition.split())
        if commands:
            out.print(f"`{said}` holds in {len(commands):,} of the first {searched}:")
        else:
            out.print(f"`{said}` holds in none of {searched}. A larger -n looks further.")
        for command in commands:
            out.print(f"  {command}")
    run.finish(found.games, found.seed, is_printed=not as_json, has_enough=len(commands) == count)


def _command(game: str, settings: Sequence[str] | None, deal: "FoundDeal") -> str:
    words = ["adut", "run", shell_word(game)]
    for name, value in parse_settings(settings).items():
        words += "--set", shell_word(f"{name}={value}")
    if set(deal.bots) != {"random"}:
        words += (
            "--bots",
            shell_word(",".join(deal.bots if len({*deal.bots}) > 1 else deal.bots[:1])),
        )
    return " ".join([*words, "--seed", str(deal.seed), "--deal", str(deal.deal)])
