"""Bots and hints for a table at which people wait, so none of them waits for training."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..api.compiled import compiled_game
from ..api.game import Game
from .background import best_weights, is_training
from .protocol import Bot, Turn
from .registry import built_in, checked_iterations, make_bots
from .search import Hint, SearchBot, whole_hints
from .trained import TrainedBot

BEST = "best"


@dataclass(frozen=True)
class BestBot:
    """Search that is guided by the best policy that is ready, if one is."""

    iterations: int | None

    def choose(self, turn: Turn) -> str:
        return SearchBot(self.iterations, best_weights(turn.game)).choose(turn)


@dataclass(frozen=True)
class _WhenReady:
    """A trained bot, for which the best that is ready stands in until it has its weights."""

    bot: TrainedBot

    def choose(self, turn: Turn) -> str:
        from ..learn import store

        weights = store.ready(compiled_game(turn.game).program, self.bot.effort)
        bot = (
            BestBot(self.bot.iterations) if weights is None else replace(self.bot, weights=weights)
        )
        return bot.choose(turn)


def built_in_live(spec: str) -> Bot | None:
    """As `built_in`, with `best` and `best:N` too."""
    name, colon, detail = spec.partition(":")
    if name == BEST and not detail.isidentifier():
        return BestBot(checked_iterations(spec, detail) if colon else None)
    bot = built_in(spec)
    return _WhenReady(bot) if isinstance(bot, TrainedBot) else bot


def live_bot(spec: str) -> Bot:
    return built_in_live(spec) or make_bots(spec, 1)[0]


def are_still_learning(bots: Iterable[Bot], game: Game) -> bool:
    """Whether some of them wait for weights, which are being trained. It starts that if need be."""
    want_weights = any(isinstance(bot, BestBot | _WhenReady) for bot in bots)
    return want_weights and best_weights(game) is None and is_training()


def live_hints(turn: Turn, most: int, seconds: float = 1.0) -> list[Hint]:
    return whole_hints(turn, most, seconds, best_weights(turn.game))
