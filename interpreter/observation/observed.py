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
from ..native.follower import Script, scripted
from .layout import Vector
from .routines import FIRST_LOG_CAPACITY, Routines


class Observation(NamedTuple):
    vector: Vector
    mask: NDArray[np.int8]  # by move: whether the viewer may make it now


class _Code:
    """Python takes longer over a move than this does, so it is not worth the optimiser's time."""

    def __init__(self, program: Program) -> None:
        self.viewers = {viewer: bit for bit, viewer in enumerate(censor.viewers(program))}
        self.routines = Routines(program, len(self.viewers), optimised=False)
        self._compiled = self.routines.module.compile(optimised=False)
        self.advance = self._compiled["advance"].brief_call
        self.observe = self._compiled["observe"].brief_call
        self.entry_size = self.routines.schema.entry_size
        self.sizes = self.routines.schema.vector.size, len(program.moves)


_code = lru_cache(maxsize=32)(_Code)


class ObservedGame:
    def __init__(self, program: Program, seed: int) -> None:
        self._code = code = _code(program)
        self._words = code.routines.schema.blank(seed)
        self._log = array("q", [0]) * (FIRST_LOG_CAPACITY * code.entry_size)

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
        stop = code.advance(self._words.buffer_info()[0], log, words // code.entry_size, move)
        if stop < 0:
            room = code.routines.larger_capacity(-stop) * code.entry_size
            self._log += array("q", [0]) * (room - words)
            self.play(move)

    def observe(self, viewer: int) -> Observation:
        code = self._code
        vector, mask = np.empty(code.sizes[0], np.float32), np.empty(code.sizes[1], np.int8)
        game, log = self._words.buffer_info()[0], self._log.buffer_info()[0]
        code.observe(game, log, code.viewers[viewer], vector.ctypes.data, mask.ctypes.data)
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
