"""Quick playtests, and the pages of charts that they leave."""

import secrets
import threading

from ..api.compiled import compiled_game
from ..api.game import Game
from ..playtest import compare, html, simulate
from .catalog import changed_options, with_fitting_options
from .messages import Refused

GAMES = 10_000
SECONDS = 10.0
PAGES_KEPT = 8
_SEED = 1  # so that what differs between two playtests comes from the rules


def _quick_report(game: Game) -> str:
    """Rules that are slow to play get as many games as there is time for."""
    extended = compiled_game(game).book.base
    if extended is None:
        return html(simulate(game, GAMES, seed=_SEED, jobs=1, seconds=SECONDS))
    base = with_fitting_options(extended.bundle, changed_options(game))
    return html(compare(base, game, GAMES, seed=_SEED, jobs=1, seconds=SECONDS))


class Playtests:
    def __init__(self) -> None:
        self._running = threading.Lock()
        self._pages: dict[str, str] = {}

    def run(self, game: Game) -> str:
        """The key of the page."""
        if not self._running.acquire(blocking=False):
            raise Refused(429, "Another playtest is running. Try again in a moment.")
        try:
            key = secrets.token_urlsafe(12)
            pages = [*self._pages.items(), (key, _quick_report(game))]
            self._pages = dict(pages[-PAGES_KEPT:])
            return key
        finally:
            self._running.release()

    def page(self, key: str) -> str:
        if page := self._pages.get(key):
            return page
        raise Refused(404, "That playtest is no longer kept. Run it again.")
