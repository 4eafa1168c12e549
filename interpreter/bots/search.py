"""The `search` bot, and the hints that it gives."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..api.compiled import compiled_game
from ..api.whole_moves import joined
from ..errors import SetupError
from .policy import policy_move
from .protocol import RandomBot, Turn, state_of

if TYPE_CHECKING:
    from ..learn.weights import Weights
    from .halving import Search

MOST_ITERATIONS = 100_000_000
_USUAL_ITERATIONS = 20_000
_USUAL_STEPS = 100_000_000  # counted, not timed, so that a seed gives one game
_FORCED_ITERATIONS = 1_000  # enough to put a value on the only move


@dataclass(frozen=True)
class Hint:
    """`value` is what the seat may expect to gain on the mean score, with more for a win."""

    move: str
    value: float
    visits: int


@dataclass(frozen=True)
class SearchBot:
    """With the `weights` of a policy for the game, that policy guides it."""

    iterations: int | None = None
    weights: "Weights | None" = field(default=None, compare=False, repr=False)

    def choose(self, turn: Turn) -> str:
        if len(turn.legal_moves) == 1:
            return turn.legal_moves[0]
        weights = self.weights
        if (search := _search(turn, weights)) is None:
            return RandomBot().choose(turn) if weights is None else policy_move(turn, weights)
        usual = min(_USUAL_ITERATIONS, _USUAL_STEPS // search.steps_per_iteration)
        best, *_ = search.rank(self.iterations or usual)
        return turn.game.moves[best.move]


def hint(turn: Turn, seconds: float = 1.0) -> list[Hint]:
    """Every legal move, the best first, after so many seconds of search."""
    return guided_hint(turn, seconds, None)


def guided_hint(turn: Turn, seconds: float, weights: "Weights | None") -> list[Hint]:
    if not 0 <= seconds < math.inf:
        raise SetupError(f"A hint takes 0 seconds or more, not {seconds}.")
    search = _search(turn, weights)
    if search is None:
        return [Hint(move, 0.0, 0) for move in turn.legal_moves]
    iterations = MOST_ITERATIONS if len(turn.legal_moves) > 1 else _FORCED_ITERATIONS
    moves = turn.game.moves
    return [
        Hint(moves[each.move], each.value, each.visits) for each in search.rank(iterations, seconds)
    ]


def whole_hints(
    turn: Turn, most: int, seconds: float = 1.0, weights: "Weights | None" = None
) -> list[Hint]:
    """The best few as a person would make them: a pick is followed by the best way to finish it."""
    state, compiled = state_of(turn), compiled_game(turn.game)
    numbers, program = compiled.spelling.exact, compiled.program
    if not any(program.moves[numbers[move]].is_partial for move in turn.legal_moves):
        return guided_hint(turn, seconds, weights)[:most]
    found: dict[str, Hint] = {}
    for first in guided_hint(turn, seconds / 2, weights)[: 2 * most]:
        ahead, picks = state.clone(), [numbers[first.move]]
        while program.moves[picks[-1]].is_partial:
            ahead.play(program.moves[picks[-1]].spelling)
            if ahead.player is None:
                break
            best, *_ = guided_hint(Turn(ahead), seconds / 8 / most, weights)
            picks.append(numbers[best.move])
        whole = joined(program, picks).move
        found.setdefault(whole, replace(first, move=whole))
        if len(found) == most:
            break
    return list(found.values())


def _search(turn: Turn, weights: "Weights | None") -> "Search | None":
    from ..knowledge.sampling import NoDeterminization  # both load LLVM
    from .halving import Search

    try:
        return Search(state_of(turn), turn.seed, weights)
    except NoDeterminization:
        return None
