"""How a state came about, for the other packages. It is not public."""

import operator
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..machine import rng
from ..machine.chance import Arranged
from ..machine.machine import Machine
from ..machine.program import Program
from .history import History

if TYPE_CHECKING:
    from .state import State

_LARGEST_DRAWN_SEED = 10**9  # short enough to type again


def match_seed(seed: int | None = None) -> int:
    """The seed as the machines take it. Without one, one is drawn."""
    if seed is None:
        return secrets.randbelow(_LARGEST_DRAWN_SEED)
    return operator.index(seed) & rng.MASK


class Trajectory:
    """A seed, arranged chance and moves, from which all else follows. Only `State` adds moves.

    Playing keeps no log, so the first look at a game plays it again with one, and later looks bring
    that up to date. Looking therefore writes, and a lock lets several threads look at once.
    """

    __slots__ = ("_history", "_lock", "_program", "chance", "moves", "seed")

    def __init__(
        self, program: Program, seed: int, chance: Arranged | None, moves: list[int]
    ) -> None:
        self.seed = seed
        self.chance = chance
        self.moves = moves  # indices into `Program.moves`
        self._program = program
        self._history: History | None = None
        self._lock = threading.Lock()

    @property
    def is_logged(self) -> bool:
        return self._history is not None

    @contextmanager
    def history(self) -> Iterator[History]:
        """The history up to the last move, which this thread has to itself inside the block."""
        with self._lock:
            if self._history is None:
                self._history = History(self._program, self.seed, self.chance)
            self._history.catch_up(self.moves)
            yield self._history

    def logged_machine(self) -> Machine:
        """The Python machine after the last move, with its log. Read it, or play on a clone."""
        with self.history() as history:
            return history.machine

    def clone(self) -> "Trajectory":
        twin = Trajectory(self._program, self.seed, self.chance, self.moves.copy())
        if self._history is not None:
            with self._lock:
                twin._history = self._history.clone()
        return twin


def trajectory_of(state: "State") -> Trajectory:
    return state._trajectory  # noqa: SLF001


def arranged_outcomes(state: "State") -> list[int]:
    """The first outcomes of chance in a match, after which all come from its seed."""
    trajectory, machine = trajectory_of(state), state._machine  # noqa: SLF001
    if trajectory.chance is None:
        return []
    return (machine if isinstance(machine, Machine) else trajectory.logged_machine()).outcomes
