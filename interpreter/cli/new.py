"""`adut new`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ..api.wording import capitalised
from ..link.files import bundled
from ..storage import write_whole
from .failures import UsageError
from .options import load_game
from .outputs import check_writable
from .starter import starter
from .terminal import out, shell_word


def new(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The file to write; .game is added if missing.")
    ],
    base: Annotated[
        str,
        typer.Option(
            "--from", metavar="GAME", help="A bundled game's name, or the path of a rule file."
        ),
    ],
) -> None:
    """Start a variant of a game.

    The new file plays like its base, and suggests changes in comments. An existing file is never
    overwritten.

    Examples:
      adut new house_rules --from hearts
      adut new variants/short --from mine.game
    """
    stem = os.path.basename(name).removesuffix(".game")
    if not stem.strip(". "):
        raise UsageError("Give the variant a name, as in `adut new house_rules --from hearts`.")
    path = Path(name.removesuffix(".game") + ".game")
    if os.path.lexists(path):
        raise UsageError(f"{path} already exists. Choose another name.")
    check_writable(path, force=False)
    game = load_game(base)
    text = starter(capitalised(stem.replace("_", " ")), _reference(base, path), game)
    write_whole(path, text, overwrite=False)
    shown = shell_word(path)
    out.print(f"Wrote {path}, a variant of {game.title}. Edit it, then try:")
    out.print(f"  adut check {shown}\n  adut explain {shown} --changes\n  adut play {shown}")


def _reference(base: str, variant: Path) -> str:
    """How the variant names its base: a path starts from the variant's own folder."""
    if base in bundled():
        return base
    path = Path(base).parent.resolve() / Path(base).name
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        path = Path(os.path.relpath(path, variant.parent.resolve()))
    reference = path.as_posix()
    if not reference.endswith(".game") or '"' in reference or not reference.isprintable():
        raise UsageError(
            f"A variant cannot name `{base}` as its base. "
            'Rename it so that it ends in .game and has no " in it.'
        )
    return f'"{reference}"'
