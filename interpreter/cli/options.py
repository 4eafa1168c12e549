"""The arguments and options that commands share, and what they turn into."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ..api.game import Game, from_bundle, read_book
from ..errors import RuleError
from ..link.linker import RuleBook
from ..link.options import option_specs, settle
from ..machine import rng
from ..native.choice import Engine
from .failures import UsageError
from .terminal import use_suit_letters


def _seed(text: str) -> int:
    if not (text.isdecimal() and len(text) <= len(str(rng.MASK)) and int(text) <= rng.MASK):
        raise typer.BadParameter(f"A seed is a whole number from 0 to {rng.MASK}.")
    return int(text)


GameArgument = Annotated[
    str, typer.Argument(metavar="GAME", help="A bundled game's name, or the path of a rule file.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set an option of the game. Repeatable."),
]
SeedOption = Annotated[
    int | None,
    typer.Option(
        "--seed",
        metavar="N",
        parser=_seed,
        help="Decides all chance. Drawn at random if left out.",
    ),
]
BotsOption = Annotated[
    str,
    typer.Option(
        "--bots",
        metavar="BOT,...",
        help="A bot for each seat, such as random,search. A shorter list is repeated.",
    ),
]
EngineOption = Annotated[
    Engine, typer.Option("--engine", help="The machine to play on. The games are the same on both.")
]
DealOption = Annotated[
    int | None, typer.Option("--deal", metavar="N", min=1, help="Tell only this deal, from 1.")
]
TraceOption = Annotated[
    bool, typer.Option("--trace", help="Tell each line of the rules as it runs, and what it does.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object instead.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")]


def parse_settings(settings: Sequence[str] | None) -> dict[str, str]:
    pairs = {}
    for setting in settings or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals and value):
            raise UsageError(f"--set takes NAME=VALUE, not `{setting}`.")
        pairs[name] = value
    return pairs


def load_game(game: str, settings: Sequence[str] | None = None) -> Game:
    """A fault in the rules raises RuleError; a setting that they do not offer is wrong usage."""
    given = parse_settings(settings)
    book = read_book(game)
    _check_settings(book, given)
    loaded = from_bundle(book.bundle, given)
    use_suit_letters(loaded.cards.values())
    return loaded


def _check_settings(book: RuleBook, given: dict[str, str]) -> None:
    try:
        option_specs(book)
    except RuleError:
        return  # the rules are at fault, and loading them says so
    try:
        settle(book, given)
    except RuleError as error:
        problem = error.diagnostics[0]
        raise UsageError(f"{problem.message} {problem.remedy}") from None
