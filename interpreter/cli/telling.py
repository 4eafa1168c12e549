"""How `adut run` and `adut replay` tell a match: all or one deal, in sentences or as a trace."""

from collections.abc import Sequence
from typing import Any

from ..api.game import Game
from ..api.state import State
from ..api.trajectory import trajectory_of
from ..api.view import View
from ..debug.trace import Tracer
from ..errors import counted
from ..machine.chance import Arranged
from .display.debugging import TracePrinter, trace_json
from .display.printer import Printer
from .display.summary import ending, heading
from .display.transcript import Transcript
from .failures import UsageError
from .terminal import out


class Telling:
    """It is made before the match is started, since the rules may break down even in that."""

    def __init__(
        self,
        game: Game,
        seed: int,
        chance: Arranged | None = None,
        *,
        deal: int | None,
        trace: bool,
        seat: int | None = None,
    ) -> None:
        self.printer = Printer(game.cards, out)
        self._game, self._seed, self._deal, self._seat = game, seed, deal, seat
        self._transcript = Transcript(self.printer, deal)
        self._tracer = Tracer(game, seed, chance) if trace else None
        self._trace_printer = TracePrinter(game, self.printer, deal)

    def begin(self, players: Sequence[str]) -> None:
        self.printer.print(heading(self._game, players, self.printer, self._seed))
        if self._tracer:
            self._trace_printer.print(self._tracer.follow(()))

    def catch_up(self, state: State, *, to_the_end: bool = False) -> None:
        if self._tracer:
            self._trace_printer.print(self._tracer.follow(trajectory_of(state).moves))
        else:
            self._transcript.catch_up(self._view(state), to_the_end=to_the_end)

    def end(self, state: State) -> None:
        self.catch_up(state, to_the_end=True)
        self.printer.print(ending(self._view(state), self._seed, self.printer, self._deal))

    def check_deal(self, state: State) -> None:
        if self._deal is not None and self._deal > (last := deal_of(state)):
            raise UsageError(
                f"There is no deal {self._deal}: the match has {counted(last, 'deal')}."
            )

    def as_json(self, state: State) -> dict[str, Any]:
        told = _outcome(state)
        if self._deal is not None:
            events = (each for each in self._view(state).events if each.deal == self._deal)
            told |= {"deal": self._deal, "events": [x.model_dump(mode="json") for x in events]}
        if self._tracer:
            told["trace"] = trace_json(self._tracer.follow(trajectory_of(state).moves), self._deal)
        return told

    def _view(self, state: State) -> View:
        return state.full_view() if self._seat is None else state.view(self._seat)


def deal_of(state: State) -> int:
    machine = trajectory_of(state).logged_machine()
    return machine.cells[machine.program.deal_cell]


def _outcome(state: State) -> dict[str, Any]:
    """What `--json` says of a match."""
    return {
        "title": state.game.title,
        "options": state.game.options,
        "seed": state.seed,
        "moves": len(trajectory_of(state).moves),
        "finished": state.player is None and not state.unfinished,
        "scores": state.scores,
        "winners": state.winners,
        "sheet": state.view(None).sheet,
    }
