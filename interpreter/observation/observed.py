"""One game, observed by every viewer."""

import copy
import threading
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..api.compiled import compiled_game
from ..api.state import State
from ..api.trajectory import trajectory_of
from ..machine.program import Program
from ..native import censor
from ..native.code import address_of
from ..native.follower import Script, scripted
from .layout import Vector
from .routines import FIRST_LOG_CAPACITY, Code, Routines


class Observation(NamedTuple):
    vector: Vector
    mask: NDArray[np.int8]  # by move: whether the viewer may make it now


@lru_cache(maxsize=32)
def _code(program: Program) -> Code:
    """Python takes longer over a move than this does, so it is not worth the optimiser's time."""
    return Routines(program, len(censor.viewers(program)), optimised=False).compile()


class ObservedGame:
    def __init__(self, program: Program, seed: int) -> None:
        self._code = code = _code(program)
        self._viewers = censor.viewers(program)
        self._words = code.schema.blank(seed)
        self._log = array("q", [0]) * (FIRST_LOG_CAPACITY * code.schema.entry_size)

    def clone(self) -> Self:
        twin: Self = copy.copy(self)
        twin._words, twin._log = self._words[:], self._log[:]
        return twin

    def play(self, move: int, outcomes: Sequence[int] = ()) -> None:
        """Any move starts the game. The outcomes answer chance first, and NONE stops play there."""
        if outcomes:
            with scripted(self._words, outcomes):
                self.play(move)
            return
        code, (log, words) = self._code, self._log.buffer_info()
        game, entry_size = self._words.buffer_info()[0], code.schema.entry_size
        stop = code.routines["advance"].brief_call(game, log, words // entry_size, move)
        if stop < 0:
            room = code.larger_capacity(-stop) * entry_size
            self._log += array("q", [0]) * (room - words)
            self.play(move)

    def observe(self, viewer: int) -> Observation:
        schema, routines = self._code
        vector = np.empty(schema.vector.size, np.float32)
        mask = np.empty(len(schema.program.moves), np.int8)
        game, log = self._words.buffer_info()[0], self._log.buffer_info()[0]
        bit = self._viewers.index(viewer)
        routines["observe"].brief_call(game, log, bit, address_of(vector), address_of(mask))
        return Observation(vector, mask)


_followed: WeakKeyDictionary[State, tuple[ObservedGame, Script]] = WeakKeyDictionary()
_lock = threading.Lock()


def observation_of(state: State, viewer: int) -> Observation:
    """Only the moves that are new since the last call are played."""
    path = trajectory_of(state)
    with _lock:
        followed = _followed.get(state)
        if followed is None:
            program = compiled_game(state.game).program
            followed = ObservedGame(program, path.seed), Script(program, path.seed, path.chance)
            _followed[state] = followed
        game, script = followed
        try:
            for move, outcomes in script.news(path.moves):
                game.play(move, outcomes)
        except BaseException:
            del _followed[state]
            raise
        return game.observe(viewer)
