"""Run card games from .game rule files. The names below are the public interface."""

from importlib import import_module
from types import ModuleType

from .api.game import Game, load
from .api.record import Record
from .api.state import State
from .api.view import View
from .errors import AdutError, Diagnostic, IllegalMove, RecordError, RuleError, SetupError

__all__ = [
    "AdutError",
    "Diagnostic",
    "Game",
    "IllegalMove",
    "Record",
    "RecordError",
    "RuleError",
    "SetupError",
    "State",
    "View",
    "load",
]

_LOADED_ON_USE = ("bots", "check", "explain", "openspiel", "pettingzoo", "playtest", "vector")


def __getattr__(name: str) -> ModuleType:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f".{name}", __name__)
