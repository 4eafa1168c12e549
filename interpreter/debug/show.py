"""Work the expressions of `--show` out in a position."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..api.compiled import compiled_game
from ..api.game import Game
from ..api.queries import Query, compile_query
from ..api.state import State
from ..api.trajectory import trajectory_of
from ..api.view import Plain
from ..api.wording import plain
from ..errors import Diagnostic, RuleError, Source
from ..machine.events import Happening
from ..machine.layout import Type
from ..machine.machine import Chance, Machine
from ..machine.program import Program
from .notation import written


@dataclass(frozen=True)
class ShownValue:
    expression: str
    owner: str | None  # the hand in question, if the expression needs one
    value: Plain | tuple[Plain, ...]
    text: str
    fault: Diagnostic | None = None


class _DealWatcher(Machine):
    def __init__(self, program: Program, seed: int, chance: Chance | None) -> None:
        self.deal_ends: list[list[int]] = []
        super().__init__(program, seed, chance, logged=True)

    def _log_note(self, log: list[Happening], number: int) -> None:
        log.clear()
        if self.program.notes[number].kind == "dealt out":
            self.deal_ends.append(self.cells.copy())


def cells_as_deals_end(state: State) -> list[list[int]]:
    """One move can end a deal and begin the next, so no state shows these."""
    trajectory = trajectory_of(state)
    machine = _DealWatcher(compiled_game(state.game).program, trajectory.seed, trajectory.chance)
    for move in trajectory.moves:
        machine.play(move)
    return machine.deal_ends


class ShownExpression:
    """An expression is for the table if it can be, and else for each hand in turn."""

    def __init__(self, game: Game, expression: Source) -> None:
        self._text = " ".join(expression.text.split())
        self._is_owned = False
        try:
            self._query: Query = compile_query(game, (expression,), to_show=True)
        except RuleError:
            self._query = compile_query(game, (expression,), "hand", to_show=True)
            self._is_owned = True

    def values(self, cells: Sequence[int]) -> list[ShownValue]:
        return [self._value(cells, hand) for hand in range(self._query.owners)]

    def _value(self, cells: Sequence[int], hand: int) -> ShownValue:
        layout, types = self._query.program.layout, self._query.types
        owner = layout.show(Type.HAND, hand) if self._is_owned else None
        try:
            values = self._query.evaluate(cells, hand)
        except RuleError as error:
            fault = error.diagnostics[0]
            return ShownValue(self._text, owner, None, f"fault: {fault.message}", fault)
        assert values
        type, value = types[0], values[0]
        if groups := values[1:]:
            texts = tuple(written(layout, Type.CARDS, each) for each in groups[:value])
            spelled = tuple(plain(layout, Type.CARDS, each) for each in groups[:value])
            return ShownValue(self._text, owner, spelled, ", ".join(texts) or "no groups")
        return ShownValue(
            self._text, owner, plain(layout, type, value), written(layout, type, value)
        )
