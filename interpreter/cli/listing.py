"""`adut list`."""

from pathlib import Path
from typing import Any

from rich.text import Text

from ..api.game import read_book
from ..link.families import families, family_of
from ..link.files import bundled
from ..link.options import OptionSpec, option_specs, players_spec, spell
from .display.printer import Printer, columns
from .options import JsonOption
from .terminal import out, print_json


def list_games(as_json: JsonOption = False) -> None:
    """List the bundled games by family, with their options and defaults.

    Examples:
      adut list
      adut list --json
    """
    games = [_describe(name, path) for name, path in bundled().items()]
    if as_json:
        print_json({"games": games})
        return
    printer = Printer({}, out)
    groups: dict[str, list[dict[str, Any]]] = {family: [] for family in families()}
    for game in games:
        family = "Variants" if game["extends"] else game["family"] or "Others"
        groups.setdefault(family, []).append(game)
    for heading, chosen in groups.items():
        if chosen:
            printer.print([Text(heading, "bold"), *_lines(chosen, printer), Text()])
    out.print("Options are shown with their defaults. Change one with --set NAME=VALUE.")


def _describe(name: str, path: Path) -> dict[str, Any]:
    book = read_book(name)
    return {
        "name": name,
        "path": str(path),
        "title": book.title,
        "family": family_of(book),
        "players": players_spec(book).allowed,
        "extends": Path(book.base.source.name).stem if book.base else None,
        "options": [_option(spec) for spec in option_specs(book).values()],
    }


def _option(spec: OptionSpec) -> dict[str, Any]:
    return {"name": spec.name, "label": spec.label, "default": spec.default, "values": spec.allowed}


def _lines(games: list[dict[str, Any]], printer: Printer) -> list[Text]:
    rows: list[tuple[Text, str]] = []
    for game in games:
        base = f"; changes {game['extends']}" if game["extends"] else ""
        about = f"{game['title']}, for {game['players']} players{base}"
        rows.append((printer.styled(game["name"], "bold"), about))
        for option in game["options"]:
            setting = printer.styled(f"  {option['name']}={spell(option['default'])}")
            label = f"{option['label']}: " if option["label"] else ""
            rows.append((setting, f"  {label}{option['values']}"))
    names = columns([[name] for name, _ in rows], "<", indent=2)
    return [
        line
        for name, (_, about) in zip(names, rows, strict=True)
        for line in printer.flow(name, [printer.styled(about)])
    ]
