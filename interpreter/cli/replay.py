"""`adut replay`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from ..api.compiled import compiled_game
from ..api.queries import asked
from ..api.record import Record, chance_of
from ..api.state import State
from ..api.trajectory import trajectory_of
from ..api.wording import capitalised
from ..debug.position import Position, position_after
from ..debug.show import ShownExpression, ShownValue, cells_as_deals_end
from ..errors import RuleError, counted
from .display.debugging import moment, position_lines, shown_json, shown_lines
from .failures import UsageError
from .options import DealOption, JsonOption, TraceOption
from .records import open_record
from .telling import Telling, deal_of
from .terminal import print_json


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game record.")],
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Show only what this seat saw.")
    ] = None,
    deal: DealOption = None,
    trace: TraceOption = False,
    at: Annotated[
        int | None,
        typer.Option(metavar="MOVE", min=0, help="Stop after so many moves, and show the table."),
    ] = None,
    show: Annotated[
        list[str] | None,
        typer.Option(
            metavar="EXPRESSION",
            help="Work it out after --at, as --deal ends, or else at the end. Repeatable.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Tell a recorded match again, or look into one of its positions.

    Every move is checked against the rules that the record carries.

    Examples:
      adut replay match.json
      adut replay match.json --seat 0 --deal 2
      adut replay match.json --trace --deal 2
      adut replay match.json --at 12 --show "count of trump in hand"
    """
    if seat is not None and (trace or show):
        raise UsageError("--trace and --show see every card, so they do not go with --seat.")
    if at is not None and deal is not None:
        raise UsageError("Give --at or --deal, not both. Moves count from the start of the match.")
    record, state, fault = _opened(file, trace and not as_json)
    if at is not None and at != len(trajectory_of(state).moves):
        state, fault = _after(state, at), None
    if seat is not None:
        compiled_game(state.game).checked_seat(seat)
    telling = Telling(
        state.game, state.seed, trajectory_of(state).chance, deal=deal, trace=trace, seat=seat
    )
    if not fault:
        telling.check_deal(state)
    values = _shown_values(state, show, deal) if show else []
    position = _position(state) if at is not None and seat is None else None

    if not as_json:
        printer = telling.printer
        if trace or not show:
            telling.begin(record.players)
            telling.end(state)
        if position and not show:
            printer.print([Text(), *position_lines(position, printer)])
        if show:
            when = f"as deal {deal} ends" if deal else moment(position or _position(state))
            printer.print([Text()] * trace + [printer.styled(f"{capitalised(when)}:", "bold")])
            printer.print([line for each in values for line in shown_lines(each, printer)])
    faults = [value.fault for each in values for value in each if value.fault]
    if faults or fault:
        raise RuleError([*faults[:1], *(fault.diagnostics if fault else ())])
    if as_json:
        told = telling.as_json(state) | ({"table": asdict(position)} if position else {})
        shown = [shown_json(value) for each in values for value in each]
        print_json(told | ({"shown": shown} if show else {}))


def _opened(file: Path, trace: bool) -> tuple[Record, State, RuleError | None]:
    """Rules that break down before the first move leave no state, but can still be traced."""
    try:
        return open_record(file)
    except RuleError:
        if trace:
            record = Record.load(file)
            telling = Telling(record.game(), record.seed, chance_of(record), deal=None, trace=True)
            telling.begin(record.players)
        raise


def _after(state: State, count: int) -> State:
    played = trajectory_of(state)
    if count > len(played.moves):
        moves = counted(len(played.moves), "move")
        raise UsageError(f"There is no move {count}: the record has {moves}.")
    return State(state.game, state.seed, played.chance, played.moves[:count])


def _position(state: State) -> Position:
    played = trajectory_of(state)
    return position_after(state.game, state.seed, played.chance, played.moves)


def _shown_values(
    state: State, expressions: Sequence[str], deal: int | None
) -> list[list[ShownValue]]:
    compiled = [ShownExpression(state.game, asked("<show>", text)) for text in expressions]
    cells = trajectory_of(state).logged_machine().cells
    if deal is not None:
        if deal > len(ends := cells_as_deals_end(state)):
            raise UsageError(f"The record stops in deal {deal_of(state)}, before deal {deal} ends.")
        cells = ends[deal - 1]
    return [each.values(cells) for each in compiled]
