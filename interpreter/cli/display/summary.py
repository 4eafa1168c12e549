"""What stands before and after a match: who plays what, the score sheet and the result."""

from collections.abc import Sequence

from rich.text import Text

from ...api.game import Game
from ...api.view import View
from ...link.options import spell
from .printer import Printer, columns, trimmed


def heading(
    game: Game, players: Sequence[str], printer: Printer, seed: int | None = None
) -> list[Text]:
    options = ", ".join(f"{name}={spell(value)}" for name, value in game.options.items())
    lines = [
        Text.assemble(
            printer.styled(game.title, "bold"), printer.styled(f" ({options})" * bool(options))
        )
    ]
    seats = [printer.styled(f"Seat {seat}: {player}.") for seat, player in enumerate(players)]
    seats += [] if seed is None else [Text(f"Seed {seed}.")]
    return lines + (printer.flow(Text(), seats) if seats else [])


def score_sheet(view: View, printer: Printer) -> list[Text]:
    """Each side's running total after every deal, with the change beside it."""
    sides = [value.owner for value in view.values if value.role == "score"]
    if not sides:
        return [Text("This game keeps no score.")]
    seats = [side.seats[0] for side in sides]
    totals = list(view.sheet)
    if not totals or totals[-1] != view.scores:
        totals.append(view.scores)
    cells = []
    for seat in seats:
        column = [total[seat] for total in totals]
        changes = [
            _change(now - before) if at else ""
            for at, (before, now) in enumerate(zip([0, *column], column, strict=False))
        ]
        digits = max(len(str(total)) for total in column)
        cells.append(
            [
                Text.assemble(f"{total:>{digits}}", (change, "dim"))
                for total, change in zip(column, changes, strict=True)
            ]
        )
    header = [Text("Deal", "dim"), *(printer.styled(side.label, "dim") for side in sides)]
    rows = [[Text(str(deal)), *row] for deal, row in enumerate(zip(*cells, strict=True), 1)]
    table = columns([header, *rows], ">" + "<" * len(sides), indent=2)
    return [printer.styled(f"Score sheet: {view.score_label}", "bold"), *map(trimmed, table)]


def _change(change: int) -> str:
    return f" ({change:+})" if change else ""


def ending(view: View, seed: int, printer: Printer, deal: int | None = None) -> list[Text]:
    """With a `deal` that was not the last, the scores as they stood after it."""
    result = view.result or f"The match is not over: Seat {view.player} is to move."
    if deal is not None and deal < view.deal:
        result = f"The match goes on after deal {deal}."
        view = view.model_copy(update={"sheet": view.sheet[:deal], "scores": view.sheet[deal - 1]})
    last = Text.assemble(printer.styled(result, "bold"), f" The seed was {seed}.")
    return [Text(), *score_sheet(view, printer), Text(), last]
