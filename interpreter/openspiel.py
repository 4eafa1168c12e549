"""Any rule file as an OpenSpiel game. Importing this also registers the game type `adut`."""

import os
from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from .adapters import tree
from .adapters.loading import GameLike, game_from, needs_extra
from .adapters.text import described
from .api.compiled import compiled_game
from .api.game import Game
from .errors import SetupError
from .limits import PLAYERS
from .link.files import BUNDLED_PREFIX
from .link.options import spell
from .machine.machine import Status
from .machine.sight import ONLOOKER, REFEREE
from .observation.layout import VectorLayout, vector_layout

with needs_extra("openspiel"):
    import pyspiel

__all__ = ["load"]


def load(game: GameLike, /, **options: object) -> pyspiel.Game:
    """A `pyspiel.Game` for a bundled name, a path or a Game. Keywords set the game's options."""
    return _Game(game_from(game, options))


def _type(title: str, fewest: int, most: int, one_side: bool = False) -> pyspiel.GameType:
    kinds = pyspiel.GameType
    # OpenSpiel's own games for one are of the general kind.
    shared = kinds.Utility.IDENTICAL if most > 1 else kinds.Utility.GENERAL_SUM
    return kinds(
        short_name="adut",
        long_name=title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=shared if one_side else kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=most,
        min_num_players=fewest,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"game": "", "options": ""},
        default_loadable=False,
    )


def _parameters(game: Game) -> dict[str, str]:
    """What `pyspiel.load_game` needs to find the game again. It reserves `,`, `=` and brackets."""
    file = compiled_game(game).book.source.name
    name = PurePath(file).stem if file.startswith(BUNDLED_PREFIX) else os.path.abspath(file)
    options = " ".join(f"{option}:{spell(value)}" for option, value in game.options.items())
    return {"game": quote(name), **({"options": options} if options else {})}


def _from_parameters(parameters: Mapping[str, str]) -> Game:
    if not parameters.get("game"):
        raise SetupError("Name the rules, as in `adut(game=NAME_OR_PATH,options=NAME:VALUE)`.")
    pairs = (pair.partition(":") for pair in parameters.get("options", "").split())
    return game_from(unquote(parameters["game"]), {name: value for name, _, value in pairs})


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, rules: Game | Mapping[str, str]) -> None:
        game = self.rules = rules if isinstance(rules, Game) else _from_parameters(rules)
        self._bounds = tree.bounds(compiled_game(game).program)
        self.root = tree.Node(game, keep=self._bounds.is_small)
        self.moves, self.chances = game.moves, tree.chance_names(game)
        one_side = len(game.sides) == 1
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.moves),
            max_chance_outcomes=len(self.chances),
            num_players=game.players,
            min_utility=self._bounds.least,
            max_utility=self._bounds.most,
            utility_sum=None if one_side else 0.0,
            max_game_length=self._bounds.decisions,
        )
        kind = _type(game.title, game.players, game.players, one_side)
        super().__init__(kind, info, _parameters(game))

    def new_initial_state(self) -> "_State":
        return _State(self)

    def max_chance_nodes_in_history(self) -> int:
        return self._bounds.chances

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer | None":
        """None tells OpenSpiel that this kind is not provided."""
        if not isinstance(kind, pyspiel.IIGObservationType):  # C++ passes the parameters alone
            kind, params = pyspiel.IIGObservationType(perfect_recall=False), kind or params
        if params:
            raise SetupError("An observer takes no parameters.")
        if kind.perfect_recall and not kind.public_info:
            return None
        return _Observer(vector_layout(compiled_game(self.rules).program), kind)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.rules,)


class _State(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel clones and serialises every attribute, so the node is the only one."""

    def __init__(self, game: _Game) -> None:
        super().__init__(game)
        self._node = game.root

    @property
    def node(self) -> tree.Node:
        return self._node

    def current_player(self) -> int:
        machine = self._node.machine
        if machine.player is not None:
            return machine.player
        is_chance = machine.status is Status.CHANCE
        return int(pyspiel.PlayerId.CHANCE if is_chance else pyspiel.PlayerId.TERMINAL)

    def is_terminal(self) -> bool:
        return self._node.machine.status not in (Status.DECISION, Status.CHANCE)

    def _legal_actions(self, player: int) -> list[int]:
        return self._node.machine.legal()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self._node.outcomes()

    def _apply_action(self, action: int) -> None:
        self._node = self._node.child(action)

    def _action_to_string(self, player: int, action: int) -> str:
        game: _Game = self.get_game()
        return (game.chances if player == pyspiel.PlayerId.CHANCE else game.moves)[action]

    def returns(self) -> list[float]:
        return self._node.returns

    def resample_from_infostate(self, player_id: int, sampler: Callable[[], float]) -> "_State":
        if self.is_chance_node():
            raise SetupError("A state can be resampled only when chance is not to move.")
        seat = compiled_game(self._node.game).checked_seat(player_id)
        return _reached(self.get_game(), tree.resampled(self._node, seat, int(sampler() * 2**53)))

    def __str__(self) -> str:
        return _table(self._node, REFEREE)

    def __deepcopy__(self, _: object) -> Any:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _reached, (self.get_game(), self.history())


def _reached(game: _Game, actions: list[int]) -> _State:
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def _table(node: tree.Node, viewer: int) -> str:
    view = node.view(viewer)
    return described(view) if view else "The first dealer is to be drawn."


class _Observer:
    def __init__(self, layout: VectorLayout, kind: pyspiel.IIGObservationType) -> None:
        self._recalls = kind.perfect_recall
        self._with_public = kind.public_info
        viewers = {
            pyspiel.PrivateInfoType.NONE: ONLOOKER,
            pyspiel.PrivateInfoType.ALL_PLAYERS: REFEREE,
        }
        self._viewer = viewers.get(kind.private_info)
        has_tensor = kind.public_info and not kind.perfect_recall
        self.tensor = np.zeros_like(layout.low) if has_tensor else None
        self.dict = {} if self.tensor is None else layout.split(self.tensor)

    def _viewer_for(self, player: int) -> int:
        """Loops pass `current_player()`, which is no seat at chance and at the end."""
        is_nobody = player in (int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL))
        return self._viewer or (ONLOOKER if is_nobody else player)

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = state.node.observation(self._viewer_for(player))

    def string_from(self, state: _State, player: int) -> str:
        viewer = self._viewer_for(player)
        if self._recalls:
            return state.node.recall(viewer)
        public = () if self._with_public else _table(state.node, ONLOOKER).splitlines()
        lines = _table(state.node, viewer).splitlines()
        return "\n".join(line for line in lines if line not in public)


pyspiel.register_game(_type("A game from an Adut rule file", 1, PLAYERS), _Game)
