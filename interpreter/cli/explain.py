"""`adut explain`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import ForceOption, GameArgument, SetOption, load_game
from .outputs import output_files
from .terminal import print_markdown


def explain(
    game: GameArgument,
    settings: SetOption = None,
    changes: Annotated[
        bool, typer.Option("--changes", help="Show only what differs from the base game.")
    ] = False,
    for_players: Annotated[
        bool, typer.Option("--for-players", help="Write a rule book, without the names of parts.")
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write one page to print instead.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Print the rules in force, as a sheet to play from.

    The sheet is Markdown, made from the rules and their comments after variants and options have
    been applied. On a terminal it is laid out for reading.

    Examples:
      adut explain euchre
      adut explain odynadtsiat --set cards=32 > rules.md
      adut explain schnapsen --for-players --html schnapsen.html
      adut explain omnibus_hearts --changes
    """
    from .. import explain as sheets

    loaded = load_game(game, settings)
    if html is None:
        print_markdown(sheets.explain(loaded, changes=changes, for_players=for_players))
        return
    with output_files(force) as outputs:
        outputs.reserve(html, loaded)
        page = sheets.printable_page(loaded, changes=changes, for_players=for_players)
        outputs.save(html, "sheet", lambda: page)
