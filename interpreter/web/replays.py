"""Play a record again. A game that its rules broke off ends where they did."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from ..api.record import Record
from ..api.state import State
from ..errors import Diagnostic, RuleError


def states_of(record: Record) -> Iterator[State]:
    with suppress(RuleError):
        yield from record.steps()


def replayed(record: Record) -> tuple[State, tuple[Diagnostic, ...]]:
    """The last state, with the fault that stopped the game, if one did."""
    steps = record.steps()
    state = next(steps)
    try:
        deque(steps, maxlen=0)
    except RuleError as error:
        return state, error.diagnostics
    return state, ()


def movers(record: Record) -> list[int | None]:
    """The seat that made each move."""
    return [state.player for state in states_of(record)][: len(record.moves)]
