"""Take a move back."""

import itertools

from ..machine.events import Chose
from .record import Record
from .state import State
from .trajectory import trajectory_of


def rewound(record: Record, moves: int) -> State:
    """The game after so many moves. What chance gave later is dropped, as it may not fit now."""
    return Record.of(next(itertools.islice(record.steps(), moves, None))).replay()


def start_of_last_move(state: State, seat: int) -> int | None:
    """How many moves came before the first pick of a seat's last move, if it has made one."""
    log = trajectory_of(state).logged_machine().whole_log()
    choices = [entry for entry in log if isinstance(entry, Chose)]
    start = max((at for at, each in enumerate(choices) if each.seat == seat), default=None)
    while start and choices[start - 1].is_partial:
        start -= 1
    return start
