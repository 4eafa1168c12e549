"""The native loop over many observed games."""

from enum import IntEnum
from functools import lru_cache

from .. import limits
from ..machine.payoff import WIN
from ..machine.program import Program
from ..native import draws
from ..native.code import Function
from ..native.frame import Field, Frame, Stop
from ..native.values import BYTE, HALF, POINTER, REAL, WORD, Kind, Memory, Value
from .log import entry_size
from .routines import Routines

_TABLES_WORTH_OPTIMISING = 10  # with fewer, a step's time goes in Python


class Argument(IntEnum):
    """The words that both functions are given. Those before SEED are arrays, with a row a table."""

    GAMES = 0
    LOGS = 1
    HISTORIES = 2  # the moves of each match, as 32-bit numbers
    MATCHES = 3  # how many each table has finished
    STARTING = 4  # whether its next match has yet to begin
    ACTIONS = 5
    OBSERVATIONS = 6
    MASKS = 7
    PLAYERS = 8
    REWARDS = 9
    OVER = 10
    TRUNCATED = 11
    SEED = 12
    TABLES = 13
    LOG_CAPACITY = 14
    HISTORY_CAPACITY = 15
    TABLE = 16  # where to begin, and afterwards where it stopped
    LONGEST = 17  # raised to the most moves that any match has had


class Trouble(IntEnum):
    """Why `step` stopped at a table. A negative result is the entries that its log needs."""

    NONE = 0
    FAULT = 1
    NO_DECISION = 2


class TablesCode:
    """`first_illegal(arguments)` gives a table's number, or the number of tables.

    `step(arguments)` makes each table's move, starts its next match if need be, and observes it.
    """

    def __init__(self, program: Program, optimised: bool) -> None:
        self.routines = routines = Routines(program, program.layout.players, optimised=optimised)
        _define_first_illegal(routines.module.function("first_illegal", POINTER), program)
        _Step(routines.module.function("step", POINTER), routines).define()
        compiled = routines.module.compile(optimised=optimised)
        self.first_illegal, self.step = compiled["first_illegal"], compiled["step"]


_cached = lru_cache(maxsize=32)(TablesCode)


def tables_code(program: Program, tables: int) -> TablesCode:
    return _cached(program, tables >= _TABLES_WORTH_OPTIMISING)


def _define_first_illegal(f: Function, program: Program) -> None:
    given, moves = f.arguments[0], len(program.moves)
    with f.count(given[Argument.TABLES]) as table:
        action = f.memory(given[Argument.ACTIONS])[table]
        with f.when(~action.within(moves), rarely=True):
            f.give(table)
        with f.when(
            f.memory(given[Argument.MASKS], BYTE)[table * moves + action] == 0, rarely=True
        ):
            f.give(table)
    f.give(given[Argument.TABLES])


class _Step:
    def __init__(self, f: Function, routines: Routines) -> None:
        self._f, self._routines, self._words = f, routines, routines.words
        self._given: Memory = f.arguments[0]

    def _row(self, name: Argument, width: Value | int = 1, kind: Kind = WORD) -> Memory:
        return self._f.memory(self._given[name], kind).at(self._given[Argument.TABLE] * width)

    def define(self) -> None:
        """The vectors are too large for the cache, so the next is fetched while this is made."""
        f, given, words, program = self._f, self._given, self._words, self._words.program
        size = 4 * words.vector.size
        with f.loop() as loop:
            loop.leave_if(given[Argument.TABLE] == given[Argument.TABLES])
            game = self._row(Argument.GAMES, words.size)
            vector = self._row(Argument.OBSERVATIONS, size, BYTE)
            f.prefetch(game.address + 8 * words.size, 8 * words.played)
            f.prefetch(vector.address + size, size // 2)
            with f.when(self._row(Argument.STARTING)[0] == 0):
                self._move(game)
            with f.when(self._row(Argument.STARTING)[0]):
                self._start(game)
            player = self._row(Argument.PLAYERS)[0] = game[Field.PLAYER]
            f.prefetch(words.narrator(game, player).address, 8 * words.places)
            f.prefetch(vector.address + size + size // 2, size // 2)
            mask = self._row(Argument.MASKS, len(program.moves), BYTE)
            f.call(self._routines.observe, game, self._log(), player, vector, mask)
            given[Argument.TABLE] += 1
        f.give(Trouble.NONE)

    def _log(self) -> Memory:
        return self._row(
            Argument.LOGS, self._given[Argument.LOG_CAPACITY] * entry_size(self._words)
        )

    def _advance(self, game: Memory, move: Value | int) -> Value:
        f, log, capacity = self._f, self._log(), self._given[Argument.LOG_CAPACITY]
        stop = f.call(self._routines.advance, game, log.address, capacity, move)
        with f.when((stop < 0) | (stop == Stop.FAULT), rarely=True):
            f.give((stop < 0).select(stop, Trouble.FAULT))
        return stop

    def _move(self, game: Memory) -> None:
        f, given, frame = self._f, self._given, self._words.frame
        action, made = self._row(Argument.ACTIONS)[0], game[Field.DECISIONS]
        self._row(Argument.HISTORIES, given[Argument.HISTORY_CAPACITY], HALF)[made] = action
        longest = given.slot(Argument.LONGEST)
        longest.set((made >= longest).select(made + 1, longest))
        stop = self._advance(game, action)
        with f.when(stop != Stop.DECISION):
            rewards = self._row(Argument.REWARDS, frame.program.layout.players, REAL)
            for seat, payoff in enumerate(_payoffs(f, frame, game)):
                rewards[seat] = payoff
            self._row(Argument.OVER, 1, BYTE)[0] = 1
            self._row(Argument.TRUNCATED, 1, BYTE)[0] = stop == Stop.UNFINISHED
            self._row(Argument.MATCHES)[0] += 1
            self._row(Argument.STARTING)[0] = 1

    def _start(self, game: Memory) -> None:
        """A match that is over before anybody is asked anything is passed over."""
        f, given, blank = self._f, self._given, self._words.blank(0)
        matches, begun = self._row(Argument.MATCHES).slot(0), f.block()
        with f.count(limits.MATCHES_WITHOUT_DECISION):
            f.copy(game, f.table(blank[: self._words.played]), self._words.played)
            with f.count(self._words.viewers) as viewer:
                fresh = f.table(blank[-self._words.narrator_size :])
                f.copy(self._words.narrator(game, viewer), fresh, self._words.narrator_size)
            game[Field.SEED] = draws.stream(given[Argument.SEED], given[Argument.TABLE], matches)
            f.jump_if(self._advance(game, 0) == Stop.DECISION, begun)
            matches.set(matches + 1)
        f.give(Trouble.NO_DECISION)
        f.enter(begun)
        self._row(Argument.STARTING)[0] = 0


def _payoffs(f: Function, frame: Frame, game: Memory) -> list[Value]:
    """As `machine/payoff.py` pays for a match that has ended."""
    program, seats = frame.program, range(frame.program.layout.players)
    if program.names_winners:
        worth = [WIN * (game[Field.WINNERS] >> seat & 1) for seat in seats]
    else:
        sign = -1 if program.lowest_wins else 1
        worth = [sign * game[frame.offsets[cell]] for cell in program.score_cells]
    if program.layout.sides > 1:
        baseline = sum(worth, f.constant(0)) / len(worth)
    else:
        baseline = (game[Field.STATUS] == Stop.OVER).select(WIN / 2 * program.names_winners, 0.0)
    return [each - baseline for each in worth]
