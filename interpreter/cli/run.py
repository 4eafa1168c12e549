"""`adut run`."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..api.record import Record
from ..api.state import State
from ..api.trajectory import match_seed
from ..interrupts import uninterrupted
from .options import (
    BotsOption,
    DealOption,
    EngineOption,
    ForceOption,
    GameArgument,
    JsonOption,
    SeedOption,
    SetOption,
    TraceOption,
    load_game,
)
from .outputs import output_files
from .telling import Telling, deal_of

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
    trace: TraceOption = False,
    engine: EngineOption = "auto",
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Let bots play a match, and tell it with every card face up.

    Examples:
      adut run odynadtsiat
      adut run odynadtsiat --set cards=32 --seed 7 --bots search,random
      adut run mine.game --record match.json
      adut run mine.game --seed 7 --deal 3 --trace
    """
    from ..bots import make_bots
    from ..bots.registry import specs_by_seat

    rules = load_game(game, settings)
    seated = make_bots(bots, rules.players)
    players: list[str] = specs_by_seat(bots, rules.players)
    with output_files(force) as outputs:
        if record:
            outputs.reserve(record, rules)
        seed = match_seed(seed)
        telling = Telling(rules, seed, deal=deal, trace=trace)
        if not as_json:
            telling.begin(players)
        state = rules.start(seed, engine=engine)
        try:
            if as_json:
                _play_out(state, seated, lambda _: None)
            else:
                _play_and_tell(state, seated, telling, last_deal=None if record else deal)
        finally:  # a match that broke off is the one most worth seeing again
            if record:
                outputs.save(record, "record", lambda: Record.of(state, players).dumps())
        telling.check_deal(state)
        if as_json:
            outputs.print_json(telling.as_json(state))


def _play_out(
    state: State,
    bots: "Sequence[Bot]",
    now_and_then: Callable[[State], None],
    last_deal: int | None = None,
) -> None:
    from ..bots import Turn

    looked = time.monotonic()
    while state.player is not None and not (last_deal and deal_of(state) > last_deal):
        move = bots[state.player].choose(Turn(state))
        with uninterrupted():
            state.play(move)
            if time.monotonic() - looked > _SECONDS_BETWEEN_LOOKS:
                now_and_then(state)
                looked = time.monotonic()


def _play_and_tell(
    state: State, bots: "Sequence[Bot]", telling: Telling, last_deal: int | None
) -> None:
    """Each deal is told soon after it ends, and the rest however the match ends."""
    try:
        _play_out(state, bots, telling.catch_up, last_deal)
    finally:
        telling.end(state)
