"""Many matches of one game at once, for learners that take their observations in batches."""

import operator
import threading
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import limits
from .adapters.actions import check_action, check_has_actions
from .adapters.loading import GameLike, game_from
from .api.compiled import compiled_game
from .api.refusal import refusal
from .api.state import State
from .api.trajectory import match_seed, trajectory_of
from .errors import IllegalMove, SetupError
from .machine import rng
from .native.code import address_of
from .native.frame import Field, signed
from .observation.layout import Vector
from .observation.routines import FIRST_LOG_CAPACITY
from .observation.tables import Argument, Trouble, tables_code

__all__ = ["VectorEnv"]

_FIRST_HISTORY_CAPACITY = 64  # moves
_NO_ROWS = np.empty((0, 0), np.float32)


class VectorEnv:
    """So many tables of a bundled name, a path or a Game. Keywords set the game's options.

    Action A is `game.moves[A]`. Each step makes new arrays, so earlier ones may be kept.
    """

    observations: Vector  # a row a table, for the seat to move
    masks: NDArray[np.bool_]  # a row a table: which actions are legal
    players: NDArray[np.int64]  # the seat to move
    truncated: NDArray[np.bool_]  # whether the last step stopped a match at the limit of its length

    def __init__(
        self, game: GameLike, /, tables: int, seed: int | None = None, **options: object
    ) -> None:
        self.game = game_from(game, options)
        self._tables = operator.index(tables)
        if self._tables < 1:
            raise SetupError(f"The number of tables must be at least 1, not {tables}.")
        check_has_actions(self.game)
        self._attach()
        self.reset(match_seed(seed))

    def _attach(self) -> None:
        """Get what a pickle leaves out. The lock keeps an array from being freed while in use."""
        self._code = tables_code(compiled_game(self.game).program, self._tables)
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return self._tables

    def __repr__(self) -> str:
        return f"<VectorEnv of {self.game.title!r} at {self._tables:,} tables>"

    def reset(self, seed: int | None = None) -> None:
        """Start a new match at every table: the first of a seed, or else the next."""
        with self._lock:
            self._start_all(None if seed is None else match_seed(seed))

    def _start_all(self, seed: int | None) -> None:
        schema, tables = self._code.schema, self._tables
        self._check_size(FIRST_LOG_CAPACITY, _FIRST_HISTORY_CAPACITY)
        self._is_sound = False
        if seed is not None:
            self.seed = seed
            self._matches = np.full(tables, -1, np.int64)
        self._matches += 1
        self._games = np.zeros((tables, schema.size), np.int64)
        self._logs = np.zeros((tables, FIRST_LOG_CAPACITY, schema.entry_size), np.int64)
        self._histories = np.zeros((tables, _FIRST_HISTORY_CAPACITY), np.int32)
        self._starting = np.ones(tables, np.int64)
        self._legal = np.zeros((tables, len(schema.program.moves)), np.bool_)
        self._actions = np.zeros(tables, np.int64)
        self._arguments = np.zeros(len(Argument), np.int64)
        self._point_at_own_arrays()
        self._run()

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Make a move at each table. Gives each seat's reward there, and whether its match ended.

        If any action is illegal, this raises IllegalMove and no table changes.
        """
        given = np.asarray(actions)
        if given.shape != (self._tables,) or given.dtype.kind not in "iu":
            raise IllegalMove(
                f"The actions must be {self._tables:,} whole numbers, one for each table, "
                f"not {given.dtype} of shape {given.shape}."
            )
        with self._lock:
            self._check_sound()
            self._actions[:] = given
            table = self._code.routines["first_illegal"].brief_call(self._address)
            if table < self._tables:
                self._refuse(table, int(given[table]))
            return self._run()

    def match(self, table: int) -> State:
        """A copy of the match at a table, to look at, record or play on."""
        if not 0 <= operator.index(table) < self._tables:
            raise SetupError(f"There is no table {table}: the tables are 0 to {self._tables - 1}.")
        with self._lock:
            self._check_sound()
            return State(self.game, self._seed_at(table), None, self._moves_at(table))

    def blocks(self, observations: Vector) -> dict[str, Vector]:
        """One observation, or one in each row, as named arrays."""
        return self._code.schema.vector.split(observations)

    def _run(self) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        tables, code, arguments = self._tables, self._code, self._arguments
        self._is_sound = False  # until the end, since an interrupt can come between any two lines
        if arguments[Argument.LONGEST] == self._histories.shape[1]:
            self._make_room(self._logs.shape[1], 2 * self._histories.shape[1])
        self.observations = _NO_ROWS  # if nobody kept the last, their memory is used again, warm
        observations = np.empty((tables, code.schema.vector.size), np.float32)
        players, rewards = np.empty(tables, np.int64), np.zeros((tables, self.game.players))
        over, truncated = np.zeros(tables, np.bool_), np.zeros(tables, np.bool_)
        self._point_at(
            OBSERVATIONS=observations,
            PLAYERS=players,
            REWARDS=rewards,
            OVER=over,
            TRUNCATED=truncated,
        )
        arguments[Argument.TABLE] = 0
        while (result := code.routines["step"].call(self._address)) < 0:
            self._make_room(code.larger_capacity(-result), self._histories.shape[1])
        if result != Trouble.NONE:
            self._report(Trouble(result), int(arguments[Argument.TABLE]))
        self.observations, self.masks = observations, self._legal.copy()
        self.players, self.truncated, self._is_sound = players, truncated, True
        return rewards, over

    def _point_at(self, **arrays: NDArray[Any]) -> None:
        for name, array in arrays.items():
            self._arguments[Argument[name]] = address_of(array)

    def _point_at_own_arrays(self) -> None:
        self._point_at(GAMES=self._games, LOGS=self._logs, HISTORIES=self._histories)
        self._point_at(MATCHES=self._matches, STARTING=self._starting)
        self._point_at(ACTIONS=self._actions, MASKS=self._legal)
        self._address = address_of(self._arguments)
        self._arguments[Argument.SEED] = signed(self.seed)
        self._arguments[Argument.TABLES] = self._tables
        self._arguments[Argument.LOG_CAPACITY] = self._logs.shape[1]
        self._arguments[Argument.HISTORY_CAPACITY] = self._histories.shape[1]

    def _make_room(self, entries: int, moves: int) -> None:
        self._check_size(entries, moves)
        if more := entries - self._logs.shape[1]:
            self._logs = np.pad(self._logs, ((0, 0), (0, more), (0, 0)))
        if more := moves - self._histories.shape[1]:
            self._histories = np.pad(self._histories, ((0, 0), (0, more)))
        self._point_at_own_arrays()

    def _check_size(self, entries: int, moves: int) -> None:
        schema = self._code.schema
        words = schema.size + entries * schema.entry_size
        each = 8 * words + 4 * (moves + 2 * schema.vector.size)  # the user may keep one vector
        if self._tables * each > limits.VECTOR_BYTES:
            raise SetupError(
                f"{self._tables:,} tables of {self.game.title} need more than the limit of "
                f"{limits.VECTOR_BYTES // 10**9} GB. Use at most {limits.VECTOR_BYTES // each:,}."
            )

    def _check_sound(self) -> None:
        if not self._is_sound:
            raise SetupError("The last step did not finish. Call `reset` before going on.")

    def _seed_at(self, table: int) -> int:
        return int(self._games[table, Field.SEED]) & rng.MASK

    def _moves_at(self, table: int) -> list[int]:
        moves: list[int] = self._histories[table, : self._games[table, Field.DECISIONS]].tolist()
        return moves

    def _refuse(self, table: int, action: int) -> NoReturn:
        moves = self.game.moves
        try:
            move = moves[check_action(action, len(moves))]
            raise refusal(trajectory_of(self.match(table)).logged_machine(), move, [action])
        except IllegalMove as why:
            raise IllegalMove(f"Table {table}: {why}", why.rule, why.place) from None

    def _report(self, trouble: Trouble, table: int) -> None:
        """Only the Python machine can say what a fault is, so it plays the match again."""
        if trouble is Trouble.FAULT:
            state = self.game.start(self._seed_at(table), engine="python")
            for move in self._moves_at(table):
                state.play(self.game.moves[move])
        raise SetupError(
            f"{limits.MATCHES_WITHOUT_DECISION:,} matches of {self.game.title} in a row ended "
            "before any player was asked anything."
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_code", "_lock")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value.copy() if isinstance(value, np.ndarray) else value)
        self._attach()
        self._point_at_own_arrays()
