"""The `trained` bot: a policy learnt by self-play, alone or as the guide of a search."""

import threading
import time
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..api.compiled import compiled_game
from ..api.game import Game
from .policy import policy_move
from .protocol import Turn
from .search import SearchBot

if TYPE_CHECKING:
    from ..learn.weights import Weights

USUAL_EFFORT = 1.0

_training = threading.Lock()  # so that threads which want the same weights train them once


@dataclass(frozen=True)
class TrainedBot:
    """Without `iterations` it is the policy alone. Without `weights` it plays any game."""

    effort: float = USUAL_EFFORT
    iterations: int | None = None
    weights: "Weights | None" = field(default=None, compare=False, repr=False)

    def ready_for(self, game: Game, jobs: int | None = None) -> "TrainedBot":
        """With that game's weights, so that it can be sent to another process or machine."""
        return replace(self, weights=weights_for(game, self.effort, jobs))

    def choose(self, turn: Turn) -> str:
        if len(turn.legal_moves) == 1:
            return turn.legal_moves[0]
        weights = weights_for(turn.game, self.effort) if self.weights is None else self.weights
        if self.iterations is None:
            return policy_move(turn, weights)
        return SearchBot(self.iterations, weights).choose(turn)


def name_of(effort: float) -> str:
    """Of the policy alone, as `--bots` takes it."""
    return "trained" if effort == USUAL_EFFORT else f"trained@{effort!r}".removesuffix(".0")


def weights_for(game: Game, effort: float = USUAL_EFFORT, jobs: int | None = None) -> "Weights":
    """The first use trains them, on all cores unless `jobs` is given, and says so."""
    from ..learn import store

    program = compiled_game(game).program
    if (weights := store.ready(program, effort)) is not None:
        return weights
    with _training:
        weights = store.ready(program, effort)
        return _train(game, effort, jobs) if weights is None else weights


def _train(game: Game, effort: float, jobs: int | None) -> "Weights":
    """Train anew, and tell of it on standard error."""
    from loky import cpu_count

    from ..console import SafeConsole, progress_bar
    from ..learn import store

    err, began = SafeConsole(stderr=True), time.perf_counter()
    err.print(f"Training a bot for {game.title} by self-play. It is kept for the next time.")
    with progress_bar(err, 1, "{task.percentage:3.0f}%") as update:
        weights = store.trained(compiled_game(game).program, effort, jobs or cpu_count(), update)
    err.print(f"Trained in {time.perf_counter() - began:.0f} s.", style="dim")
    return weights
