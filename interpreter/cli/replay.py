"""`adut replay`."""

from pathlib import Path
from typing import Annotated

import typer

from .display.printer import Printer
from .display.summary import check_deal, deal_events, ending, heading, outcome
from .display.transcript import Transcript
from .options import DealOption, JsonOption
from .records import open_record
from .terminal import out, print_json


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game record.")],
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Show only what this seat saw.")
    ] = None,
    deal: DealOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell a recorded match again.

    Every move is checked against the rules that the record carries.

    Examples:
      adut replay match.json
      adut replay match.json --seat 0 --deal 2
    """
    record, state, fault = open_record(file)
    view = state.full_view() if seat is None else state.view(seat)
    if not fault:
        check_deal(view, deal)
    if not as_json:
        printer = Printer(state.game.cards, out)
        printer.print(heading(state.game, record.players, printer, state.seed))
        Transcript(printer, deal).catch_up(view, to_the_end=True)
        printer.print(ending(view, state.seed, printer, deal))
    if fault:
        raise fault
    if as_json:
        print_json(outcome(state) | deal_events(view, deal))
