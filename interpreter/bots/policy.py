"""The move of a learnt policy, with no search."""

from typing import TYPE_CHECKING

from ..api.compiled import compiled_game
from .protocol import Turn, state_of

if TYPE_CHECKING:
    from ..learn.weights import Weights


def policy_move(turn: Turn, weights: "Weights") -> str:
    from ..api.remembered import remembered  # both load LLVM
    from ..learn.store import policy_of

    state, policy = remembered(state_of(turn)), policy_of(compiled_game(turn.game).program)
    place = policy.choose.brief_call(state.buffer_info()[0], weights.ctypes.data, turn.seed)
    return turn.legal_moves[place]
