"""The rules in force as a sheet that people can play from.

`simplify` settles the typed rules for one setting of the options, and `for_players` takes out what
only an author needs. `nouns`, `clauses`, `steps` and `choices` turn them into phrases, `sheet` lays
those out as a document, and `markdown` or `html` writes it.
"""

from ..api.game import Game
from .contents import document
from .html import page
from .markdown import markdown

__all__ = ["explain", "printable_page"]


def explain(game: Game, *, changes: bool = False, for_players: bool = False) -> str:
    """A game's rules, after variants and options, in Markdown.

    With `changes`, only what differs from the game that it extends, under that game's default
    options. A game that extends none is compared with its own defaults. With `for_players`, it
    reads as a rule book, without the names of parts and with comments in place of steps.
    """
    return markdown(document(game, changes=changes, for_players=for_players)) + "\n"


def printable_page(game: Game, *, changes: bool = False, for_players: bool = False) -> str:
    """The same sheet as one HTML page, which needs no other file and runs no script."""
    return page(game.title, document(game, changes=changes, for_players=for_players))
