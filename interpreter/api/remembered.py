"""The native state of a `State`, with what its seats remember. It is not public."""

import threading
from array import array
from weakref import WeakKeyDictionary

from ..native.compiled import remembering
from ..native.follower import Follower
from .compiled import compiled_game
from .state import State
from .trajectory import trajectory_of

_followers: WeakKeyDictionary[State, Follower] = WeakKeyDictionary()
_lock = threading.Lock()


def remembered(state: State) -> "array[int]":
    """A copy, on the frame of `remembering(program)`. Only moves that are new are played."""
    path, code = trajectory_of(state), remembering(compiled_game(state.game).program)
    with _lock:
        if state not in _followers:
            _followers[state] = Follower(code, path.seed, path.chance)
        follower = _followers[state]
        follower.catch_up(path.moves)
        return follower.words[:]
