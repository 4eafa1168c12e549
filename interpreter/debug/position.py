"""A position as a referee sees it: every zone and value, under the author's names."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from ..api.compiled import compiled_game
from ..api.examples import ExampleResult
from ..api.game import Game
from ..api.history import History
from ..api.narrator import Narrator
from ..api.whole_moves import whole_moves
from ..api.wording import result, wording
from ..errors import RuleError
from ..machine.machine import Chance, Machine
from ..machine.program import Holder
from ..machine.sight import REFEREE
from .notation import own_name, written

_MOST_LISTED = 24  # moves of several cards


@dataclass(frozen=True)
class Entry:
    owner: str
    name: str
    kind: Literal["value", "zone", "pile"]  # a pile's cards go from the bottom to the top
    text: str


@dataclass(frozen=True)
class Position:
    moves: int  # how many have been made
    deal: int
    phase: str | None  # None before the first, and once the deal is over
    is_dealt_out: bool
    entries: tuple[Entry, ...]
    player: int | None
    legal: tuple[str, ...]
    result: str | None


def position_after(game: Game, seed: int, chance: Chance | None, moves: Sequence[int]) -> Position:
    history = History(compiled_game(game).program, seed, chance)
    history.catch_up(moves)
    machine, narrator = history.machine, history.narrator(REFEREE)
    legal, is_complete = whole_moves(machine, _MOST_LISTED)
    is_dealt_out = len(narrator.sheet) == narrator.deal
    return Position(
        moves=len(moves),
        deal=machine.cells[machine.program.deal_cell],
        phase=None if is_dealt_out else narrator.phase,
        is_dealt_out=is_dealt_out,
        entries=(*_built_in(game, machine), *_holders(machine, narrator)),
        player=machine.player,
        legal=(*(each.shown for each in legal), *["and more"] * (not is_complete)),
        result=result(machine),
    )


def failing_positions(example: ExampleResult) -> dict[int, Position]:
    """By the number of moves made, each position in which a step has failed."""
    if not example.setup:
        return {}
    positions = {}
    for moves in dict.fromkeys(step.moves for step in example.steps if step.failures):
        with suppress(RuleError):  # too many events to show
            positions[len(moves)] = position_after(*example.setup, moves)
    return positions


def _built_in(game: Game, machine: Machine) -> Iterator[Entry]:
    """The dealer, and the state of the trick where there are tricks."""
    program, built_in = machine.program, compiled_game(game).rules.built_in
    variables = [each for each in built_in.values() if each.kind == "local"]
    has_tricks = any(note.kind == "lead" for note in program.notes)
    for variable, cells in zip(variables, program.readable, strict=False):
        if variable.name == "dealer" or (has_tricks and variable.name != "deal"):
            text = written(program.layout, variable.type, machine.cells[cells[0]])
            yield Entry("Table", variable.name, "value", text)


def _holders(machine: Machine, narrator: Narrator) -> Iterator[Entry]:
    program, layout = machine.program, machine.program.layout

    def owner(holder: Holder) -> str:
        return wording(program).holder(holder).label

    for value in program.values:
        if value.in_use or value.role == "bookkeeping":
            text = written(layout, value.type, machine.cells[value.cell])
            yield Entry(owner(value), value.name, "value", text)
    for zone, cards in zip(program.zones, narrator.table.cards, strict=True):
        if zone.in_use and (cards or not zone.place):
            in_order = cards if zone.ordered or zone.role == "trick" else sorted(cards)
            text = " ".join(layout.cards[card].shown for card in in_order) or "empty"
            yield Entry(owner(zone), own_name(zone), "pile" if zone.ordered else "zone", text)
