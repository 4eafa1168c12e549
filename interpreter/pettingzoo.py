"""Any rule file as a PettingZoo environment."""

import operator
import random
from typing import Any

import numpy as np

from .adapters.actions import check_action, check_has_actions
from .adapters.loading import GameLike, game_from, needs_extra
from .adapters.text import described
from .api.compiled import compiled_game
from .api.game import Game
from .api.state import State
from .errors import SetupError
from .machine.sight import REFEREE
from .observation.layout import Vector, VectorLayout, vector_layout
from .observation.observed import observation_of

with needs_extra("pettingzoo"):
    from gymnasium import logger, spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper

__all__ = ["env"]

_RENDER_MODES = ["ansi", "human"]


def env(game: GameLike, /, *, render_mode: str | None = None, **options: object) -> AECEnv:
    """An AEC environment for a bundled name, a path or a Game. Keywords set the game's options."""
    return _OrderEnforcing(_Environment(game_from(game, options), render_mode))


def _forwarded(name: str) -> property:
    return property(
        operator.attrgetter(f"env.{name}"), lambda wrapper, value: setattr(wrapper.env, name, value)
    )


class _OrderEnforcing(OrderEnforcingWrapper):  # type: ignore[misc]
    """PettingZoo's wrapper finds these by a failed look-up, which costs more than a whole move.

    Before the first reset they do fail, and so it refuses them in its own words.
    """

    agents = _forwarded("agents")
    agent_selection = _forwarded("agent_selection")
    terminations = _forwarded("terminations")
    truncations = _forwarded("truncations")
    infos = _forwarded("infos")
    _cumulative_rewards = _forwarded("_cumulative_rewards")

    def last(self, observe: bool = True) -> Any:
        return self.env.last(observe) if self._has_reset else super().last(observe)

    def __str__(self) -> str:
        return str(self.env)


class _Environment(AECEnv):  # type: ignore[misc]
    """Agent `player_N` is seat N, and action A is `game.moves[A]`."""

    match: State

    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise SetupError(f"The render modes are 'ansi' and 'human', not {render_mode!r}.")
        check_has_actions(game)
        self.game = game
        self.render_mode = render_mode
        self.metadata = {
            "name": game.title,
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self._moves = game.moves
        self._seeds = random.Random()
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.state_space = self._box()
        self.action_spaces = {
            agent: spaces.Discrete(len(self._moves)) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._box(), action_mask=spaces.Box(0, 1, (len(self._moves),), np.int8)
            )
            for agent in self.possible_agents
        }

    @property
    def _layout(self) -> VectorLayout:
        return vector_layout(compiled_game(self.game).program)

    def _box(self) -> spaces.Box:
        return spaces.Box(self._layout.low, self._layout.high, dtype=np.float32)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def blocks(self, observation: Vector) -> dict[str, Vector]:
        """An observation's vector as named arrays."""
        return self._layout.split(observation)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed gives the match of `game.start(seed)`, and settles those of later resets too."""
        given = options or {}
        self.match = self.game.start(
            self._seeds.getrandbits(64) if seed is None else seed,
            dealer=given.get("dealer"),
            shuffles=given.get("shuffles"),
        )
        if seed is not None:
            self._seeds.seed(self.match.seed)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._update_rewards()
        self._pass_turn()

    def step(self, action: int | None) -> None:
        if self.match.player is None:
            self._was_dead_step(action)
            return
        self.match.play(self._moves[check_action(action, len(self._moves))])
        if self.match.player is None:  # until then, all stay as they are
            self._update_rewards()
        self._pass_turn()

    def _update_rewards(self) -> None:
        match, agents = self.match, self.agents
        self.rewards = dict(zip(agents, match.returns, strict=True))
        self.truncations = dict.fromkeys(agents, match.unfinished)
        self.terminations = dict.fromkeys(agents, match.player is None and not match.unfinished)
        self._accumulate_rewards()

    def _pass_turn(self) -> None:
        if (player := self.match.player) is not None:
            self.agent_selection = self.possible_agents[player]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        vector, mask = observation_of(self.match, self.possible_agents.index(agent))
        return {"observation": vector, "action_mask": mask}

    def state(self) -> Vector:
        """Laid out like seat 0's observation, with every card face up."""
        return observation_of(self.match, REFEREE).vector

    def render(self) -> str | None:
        if self.render_mode is None:
            logger.warn("Give `env` a render_mode, 'ansi' or 'human', to render it.")
            return None
        text = described(self.match.full_view())
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is `render`."""
