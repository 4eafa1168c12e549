"""Bots by name."""

import importlib
import os
import sys
import sysconfig
import traceback
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle, islice
from typing import TypeVar

from .. import limits
from ..errors import AdutError, SetupError, did_you_mean
from .protocol import Bot, RandomBot, Turn
from .search import MOST_ITERATIONS, SearchBot
from .trained import USUAL_EFFORT, TrainedBot

SpecT = TypeVar("SpecT", bound=str | Bot)

_NAMES = (
    "The bots are `random`, `search`, `search:N`, `trained`, `trained:N`, "
    "and your own as `module:Class`."
)


def make_bots(specs: str | Sequence[str | Bot], seats: int) -> list[Bot]:
    """A bot for each seat, from names such as `random,search`. A shorter list is repeated."""
    return [_make(spec) for spec in specs_by_seat(specs, seats)]


def specs_by_seat(specs: str | Sequence[SpecT], seats: int) -> list[str | SpecT]:
    """The name or bot for each seat, as `make_bots` reads the list."""
    named: list[str | SpecT] = [*specs.split(",")] if isinstance(specs, str) else [*specs]
    if not 1 <= len(named) <= seats:
        raise SetupError(f"{len(named)} bots are named for {seats} seats.")
    named = [spec.strip() if isinstance(spec, str) else spec for spec in named]
    return list(islice(cycle(named), seats))


def _make(spec: str | Bot) -> Bot:
    if not isinstance(spec, str):
        return _checked(spec, repr(spec))
    if bot := built_in(spec):
        return bot
    name, colon, detail = spec.partition(":")
    if not (colon and all(part.isidentifier() for part in (*name.split("."), detail))):
        advice = not colon and did_you_mean(name, ("random", "search", "trained"))
        raise SetupError(f"There is no bot called {spec!r}. {advice or _NAMES}")
    return _ImportedBot(name, detail)


def built_in(spec: str) -> RandomBot | SearchBot | TrainedBot | None:
    """The bot, if the name is one of Adut's own. Making it imports nothing of a user's."""
    name, colon, detail = spec.partition(":")
    if spec == "random":
        return RandomBot()
    kind, at, effort = name.partition("@")
    if detail.isidentifier() or not (name == "search" or kind == "trained"):
        return None
    iterations = checked_iterations(spec, detail) if colon else None
    if kind == "search":
        return SearchBot(iterations)
    return TrainedBot(_effort(spec, effort) if at else USUAL_EFFORT, iterations)


def checked_iterations(spec: str, text: str) -> int:
    digits = text.isdecimal() and len(text) <= len(str(MOST_ITERATIONS))
    if not (digits and 1 <= int(text) <= MOST_ITERATIONS):
        raise SetupError(
            f"In {spec!r}, the iterations must be a number from 1 to {MOST_ITERATIONS}."
        )
    return int(text)


def _effort(spec: str, text: str) -> float:
    with suppress(ValueError):
        if 0 < (effort := float(text)) <= limits.EFFORT:
            return effort
    raise SetupError(f"In {spec!r}, the effort must be above 0 and at most {limits.EFFORT:,}.")


def _checked(bot: Bot, name: str) -> Bot:
    if isinstance(bot, type):
        raise SetupError(f"{bot.__name__} is a class. Pass a bot made from it: {bot.__name__}().")
    if not callable(getattr(bot, "choose", None)):
        raise SetupError(f"{name} is not a bot: it has no method `choose(turn)`.")
    return bot


class _ImportedBot:
    """A user's bot. What goes wrong in it is told with its name and the line at fault."""

    def __init__(self, module: str, name: str) -> None:
        self._spec = f"{module}:{name}"
        # An installed command does not look in the current folder. Last, so that it hides nothing.
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        importlib.invalidate_caches()
        try:
            found = vars(importlib.import_module(module))
            bot = found[name]() if name in found else None
        except Exception as error:
            missing = error.name if isinstance(error, ModuleNotFoundError) else None
            if f"{module}.".startswith(f"{missing}."):
                raise SetupError(
                    f"There is no module `{module}` for the bot {self._spec}, "
                    "in the current folder or among those installed."
                ) from None
            raise SetupError(f"The bot {self._spec} cannot be made: {_one_line(error)}") from error
        if bot is None:
            advice = did_you_mean(name, found) or ""
            raise SetupError(f"The module `{module}` has no class `{name}`. {advice}".strip())
        self._bot = _checked(bot, self._spec)

    def choose(self, turn: Turn) -> str:
        legal = turn.legal_moves.copy()
        try:
            move = self._bot.choose(turn)
        except Exception as error:
            raise AdutError(f"The bot {self._spec} failed: {_one_line(error)}") from error
        if move not in legal:
            raise AdutError(
                f"The bot {self._spec} chose {move!r}, but its legal moves were {', '.join(legal)}."
            )
        return move


def _one_line(error: Exception) -> str:
    """An exception in one line, with the last place in the user's code that it passed."""
    package = os.path.dirname(os.path.dirname(__file__))
    libraries = (package, os.path.dirname(os.__file__), sysconfig.get_path("purelib"), "<")
    places = [
        f" ({each.filename}, line {each.lineno})"
        for each in traceback.extract_tb(error.__traceback__)
        if not each.filename.startswith(libraries)
    ]
    return f"{type(error).__name__}: {error}{''.join(places[-1:])}"
