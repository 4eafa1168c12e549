"""`adut run`."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..api.record import Record
from ..api.state import State
from ..api.trajectory import trajectory_of
from ..interrupts import uninterrupted
from .display.printer import Printer
from .display.summary import check_deal, deal_events, ending, heading, outcome
from .display.transcript import Transcript
from .options import (
    BotsOption,
    DealOption,
    EngineOption,
    ForceOption,
    GameArgument,
    JsonOption,
    SeedOption,
    SetOption,
    load_game,
)
from .outputs import output_files
from .terminal import out

if TYPE_CHECKING:
    from ..bots import Bot

_SECONDS_BETWEEN_LOOKS = 0.5  # a view costs more than a random bot's move


def run(
    game: GameArgument,
    settings: SetOption = None,
    seed: SeedOption = None,
    bots: BotsOption = "random",
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the match for `adut replay`.")
    ] = None,
    deal: DealOption = None,
    engine: EngineOption = "auto",
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Let bots play a match, and tell it with every card face up.

    Examples:
      adut run odynadtsiat
      adut run odynadtsiat --set cards=32 --seed 7 --bots search,random
      adut run mine.game --record match.json
      adut run mine.game --seed 7 --deal 3
    """
    from ..bots import make_bots
    from ..bots.registry import specs_by_seat

    rules = load_game(game, settings)
    seated = make_bots(bots, rules.players)
    players: list[str] = specs_by_seat(bots, rules.players)
    with output_files(force) as outputs:
        if record:
            outputs.reserve(record, rules)
        state = rules.start(seed, engine=engine)
        try:
            if as_json:
                _play_out(state, seated, lambda: None)
            else:
                _play_and_narrate(state, seated, players, deal, is_recorded=bool(record))
        finally:  # a match that broke off is the one most worth seeing again
            if record:
                outputs.save(record, "record", lambda: Record.of(state, players).dumps())
        view = state.full_view()
        check_deal(view, deal)
        if as_json:
            outputs.print_json(outcome(state) | deal_events(view, deal))


def _play_out(
    state: State,
    bots: "Sequence[Bot]",
    now_and_then: Callable[[], None],
    last_deal: int | None = None,
) -> None:
    from ..bots import Turn

    looked = time.monotonic()
    while state.player is not None and not (last_deal and _deal_of(state) > last_deal):
        move = bots[state.player].choose(Turn(state))
        with uninterrupted():
            state.play(move)
            if time.monotonic() - looked > _SECONDS_BETWEEN_LOOKS:
                now_and_then()
                looked = time.monotonic()


def _deal_of(state: State) -> int:
    machine = trajectory_of(state).logged_machine()
    return machine.cells[machine.program.deal_cell]


def _play_and_narrate(
    state: State, bots: "Sequence[Bot]", players: Sequence[str], deal: int | None, is_recorded: bool
) -> None:
    """Each deal is told soon after it ends, and the rest however the match ends."""
    printer = Printer(state.game.cards, out)
    transcript = Transcript(printer, deal)
    printer.print(heading(state.game, players, printer, state.seed))
    try:
        _play_out(
            state,
            bots,
            lambda: transcript.catch_up(state.full_view()),
            None if is_recorded else deal,
        )
    finally:
        view = state.full_view()
        transcript.catch_up(view, to_the_end=True)
        printer.print(ending(view, state.seed, printer, deal))
