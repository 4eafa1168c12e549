"""What a bot is handed, and what it must answer."""

from typing import TYPE_CHECKING, Protocol

from ..api.state import State
from ..api.trajectory import trajectory_of
from ..api.view import View
from ..errors import IllegalMove
from ..machine import rng

if TYPE_CHECKING:
    from ..observation.layout import Vector


class Turn:
    """What the seat to move knows. `seed` is for the bot's own chance, so games can be repeated."""

    def __init__(self, state: State) -> None:
        if state.player is None:
            raise IllegalMove("The game is over.")
        self._source, self._moves_made = state, len(trajectory_of(state).moves)
        self._samples = 0
        self.game = state.game
        self.seat = state.player
        self.legal_moves = state.legal_moves()
        self.seed = rng.turn_seed(state.seed, self.seat, self._moves_made)

    @property
    def _state(self) -> State:
        """The game as it was at this turn, even if it has gone on since."""
        now = trajectory_of(self._source)
        if len(now.moves) > self._moves_made:
            self._source = State(self.game, now.seed, now.chance, now.moves[: self._moves_made])
        return self._source

    @property
    def view(self) -> View:
        return self._state.view(self.seat)

    @property
    def observation(self) -> "Vector":
        """What the seat has seen, as the vector that the adapters give a learner."""
        from ..observation.observed import observation_of  # loads numpy and LLVM

        return observation_of(self._state, self.seat).vector

    def resample(self, seed: int | None = None) -> State:
        """A game that this seat cannot tell from the real one, to look into and play on."""
        if seed is None:
            self._samples += 1
            seed = rng.stream(self.seed, 0, self._samples)
        return self._state.resample(self.seat, seed)


def state_of(turn: Turn) -> State:
    """The real game, for the built-in search, which takes from it only what the seat has seen."""
    return turn._state  # noqa: SLF001


class Bot(Protocol):
    def choose(self, turn: Turn) -> str:
        """One of `turn.legal_moves`."""


class RandomBot:
    def choose(self, turn: Turn) -> str:
        return turn.legal_moves[turn.seed * len(turn.legal_moves) >> 32]
