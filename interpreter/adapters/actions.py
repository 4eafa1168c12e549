"""An action is the number of a move in `game.moves`."""

import operator

from ..api.game import Game
from ..errors import IllegalMove, SetupError


def check_has_actions(game: Game) -> None:
    if not game.moves:
        raise SetupError(f"{game.title} never asks a player anything, so it has no actions.")


def check_action(action: int | None, actions: int) -> int:
    """That it is one of so many, whether or not it is legal now."""
    if action is None or not 0 <= operator.index(action) < actions:
        raise IllegalMove(f"There is no action {action}: the actions are 0 to {actions - 1}.")
    return action
