"""One game, the bots that play it, and what is asked of it. A comparison has two matchups."""

from dataclasses import dataclass

import numpy as np

from .. import limits
from ..api.compiled import compiled_game
from ..api.game import Game
from ..api.trajectory import trajectory_of
from ..bots import Bot, Turn, make_bots
from ..bots.trained import TrainedBot
from ..errors import AdutError, RuleError, SetupError
from ..learn.weights import Weights, aligned
from ..machine import rng
from ..machine.machine import Status
from ..machine.program import Program
from ..native import policy
from ..native.batch import Batch, Networks
from ..native.choice import Engine
from ..native.code import Routine
from ..native.compiled import compiled, remembering
from ..native.frame import Stop
from ..native.halt import Halt
from ..native.recorder import Recorder
from ..native.results import Column, Results, joined
from .lineups import Seating
from .measures import Measure

# A run's seeds lie this far apart, so that runs from seeds 1 and 2 have no game in common.
SEED_STEP = 1_000_003
_COST_OF_REMEMBERING = 10  # a game counts as so many random ones, in deciding to optimise


@dataclass(frozen=True)
class Matchup:
    """Games are numbered from 0, and so are rounds: a round is all the games of one seed."""

    game: Game
    seating: Seating
    measures: tuple[Measure, ...]
    snapshots: bool  # whether each deal is looked at as it ends
    games: int  # the most in the whole run
    seed: int
    engine: Engine

    @property
    def program(self) -> Program:
        return compiled_game(self.game).program

    @property
    def is_batched(self) -> bool:
        """Whether native code plays whole games, with no Python in between."""
        return self.engine != "python" and all(
            each == "random" or (isinstance(each, TrainedBot) and each.iterations is None)
            for each in self.seating.bots
        )

    def native_code(self) -> tuple[Batch, Routine | None]:
        """The batch, and the routine by which a trained bot chooses, if one plays."""
        if self._all_random:
            return compiled(self.program).batch(self.games, snapshots=self.snapshots), None
        from ..learn.store import policy_of  # random play need not wait for this import

        cost = self.games * _COST_OF_REMEMBERING
        batch = remembering(self.program).batch(cost, snapshots=self.snapshots)
        return batch, policy_of(self.program).choose

    @property
    def _all_random(self) -> bool:
        return self.seating.bots == ("random",)

    def seed_of(self, game: int) -> int:
        return self.seed + game // self.seating.games_per_seed * SEED_STEP & rng.MASK

    def games_of(self, rounds: range) -> range:
        size = self.seating.games_per_seed
        return range(rounds.start * size, rounds.stop * size)

    def play(self, games: range, halt: Halt) -> Results:
        if self.is_batched:
            results = self._natively(games, halt)
        else:
            results = joined([self._in_python(each, halt) for each in games])
        too_long = results[Column.DEALS_ENDED] > limits.MEASURED_DEALS
        if self.snapshots and too_long.any():
            raise SetupError(
                f"The game of seed {results.seeds[too_long.argmax()]} has more than "
                f"{limits.MEASURED_DEALS:,} deals, too many to look at each."
            )
        return results

    def _natively(self, games: range, halt: Halt) -> Results:
        rounds = np.arange(games.start, games.stop, dtype=np.uint64) // self.seating.games_per_seed
        seeds = np.uint64(self.seed) + rounds * np.uint64(SEED_STEP)
        (batch, choose), networks = self.native_code(), None
        weights = [_weights(each) for each in self.seating.bots]  # alive until the games are over
        if choose:
            addresses = np.array([0 if x is None else x.ctypes.data for x in weights], np.int64)
            by_lineup = addresses[np.array(self.seating.lineups)]
            networks = Networks(choose.address, by_lineup[self.seating.lineups_of(games)])
        results = batch.play_until_fault(seeds, halt, networks)
        if results[Column.STATUS][-1] == Stop.FAULT:
            self._in_python(games[len(results.seeds) - 1], halt)  # says what went wrong
            raise AssertionError(f"The machines disagree on seed {results.seeds[-1]}.")
        return results

    def _in_python(self, game: int, halt: Halt) -> Results:
        machine = Recorder(self.program, self.seed_of(game), snapshots=self.snapshots)
        if not self._all_random:
            self._let_bots_play(game, machine, halt)
        while machine.player is not None:
            halt.check()
            machine.play(policy.choose(machine, policy.Policy.RANDOM))
        if machine.status is Status.FAULT:
            raise RuleError([compiled_game(self.game).book.located(machine.fault())])
        return machine.results()

    def _let_bots_play(self, game: int, recorder: Recorder, halt: Halt) -> None:
        bots = make_bots(self.seating.bots_in(game), self.game.players)
        state = self.game.start(recorder.seed, engine=self.engine)
        moves = trajectory_of(state).moves
        while state.player is not None:
            halt.check()
            made = len(moves)
            try:
                state.play(bots[state.player].choose(Turn(state)))
            except Exception as error:
                where = f"That was in the game of seed {state.seed}."
                if type(error) is AdutError:  # a bot's failure, which commands print without notes
                    raise AdutError(f"{error}\n{where}") from error
                error.add_note(where)
                raise
            for move in moves[made:]:
                recorder.play(move)


def _weights(bot: str | Bot) -> Weights | None:
    return aligned(bot.weights) if isinstance(bot, TrainedBot) and bot.weights is not None else None
