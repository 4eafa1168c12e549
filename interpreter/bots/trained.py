"""The `trained` bot: a policy learnt by self-play, alone or as the guide of a search."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..api.compiled import compiled_game
from ..api.game import Game
from .protocol import Turn, state_of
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
            return _policy_move(turn, weights)
        return SearchBot(self.iterations, weights).choose(turn)


def name_of(effort: float) -> str:
    """Of the policy alone, as `--bots` takes it."""
    return "trained" if effort == USUAL_EFFORT else f"trained@{effort!r}".removesuffix(".0")


def _policy_move(turn: Turn, weights: "Weights") -> str:
    from ..api.remembered import remembered
    from ..learn.store import policy_of

    state, policy = remembered(state_of(turn)), policy_of(compiled_game(turn.game).program)
    place = policy.choose.brief_call(state.buffer_info()[0], weights.ctypes.data, turn.seed)
    return turn.legal_moves[place]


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

    from ..learn import store

    with _told(game.title) as progress:
        return store.trained(compiled_game(game).program, effort, jobs or cpu_count(), progress)


@contextmanager
def _told(name: str) -> Iterator[Callable[[float], None]]:
    from rich import progress
    from rich.console import Console

    console = Console(file=sys.stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)
    name = "".join(letter if letter.isprintable() else "\ufffd" for letter in name)
    console.print(f"Training a bot for {name} by self-play. It is kept for the next time.")
    columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
    began = time.perf_counter()
    with progress.Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda done: bar.update(task, completed=done)
    console.print(f"Trained in {time.perf_counter() - began:.0f} s.", style="dim")
