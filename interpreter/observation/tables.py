"""The native loop over many observed games."""

from enum import IntEnum
from functools import lru_cache

from .. import limits
from ..machine.program import Program
from ..native import draws
from ..native.code import Function
from ..native.frame import Field, Stop
from ..native.payoff import match_payoffs
from ..native.values import BYTE, HALF, POINTER, REAL, WORD, Kind, Memory, Operand, Value
from .routines import Code, Routines
from .schema import LogField, Schema

_TABLES_WORTH_OPTIMISING = 10  # with fewer, a step's time goes in Python
_USUALLY_UNREAD = 2  # entries of the log for each player, when a seat's turn comes round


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


def tables_code(program: Program, tables: int) -> Code:
    """`first_illegal(arguments)` gives a table's number, or the number of tables.

    `step(arguments)` makes each table's move, starts its next match if need be, and observes it.
    """
    return _compiled(program, tables >= _TABLES_WORTH_OPTIMISING)


@lru_cache(maxsize=32)
def _compiled(program: Program, optimised: bool) -> Code:
    routines = Routines(program, program.layout.players, optimised=optimised)
    _define_first_illegal(routines.module.function("first_illegal", POINTER), program)
    _Step(routines.module.function("step", POINTER), routines).define()
    return routines.compile()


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


class _Table:
    """One table's row of each array."""

    def __init__(self, f: Function, schema: Schema, number: Value) -> None:
        given, program = f.arguments[0], schema.program

        def row(name: Argument, width: Operand = 1, kind: Kind = WORD) -> Memory:
            return f.memory(given[name], kind).at(number * width)

        self.game = row(Argument.GAMES, schema.size)
        self.log = row(Argument.LOGS, given[Argument.LOG_CAPACITY] * schema.entry_size)
        self.history = row(Argument.HISTORIES, given[Argument.HISTORY_CAPACITY], HALF)
        self.matches, self.starting = row(Argument.MATCHES).slot(0), row(Argument.STARTING).slot(0)
        self.action, self.player = row(Argument.ACTIONS).slot(0), row(Argument.PLAYERS).slot(0)
        self.vector = row(Argument.OBSERVATIONS, schema.vector.size, HALF)
        self.mask = row(Argument.MASKS, len(program.moves), BYTE)
        self.rewards = row(Argument.REWARDS, program.layout.players, REAL)
        self.over = row(Argument.OVER, 1, BYTE).slot(0)
        self.truncated = row(Argument.TRUNCATED, 1, BYTE).slot(0)


class _Step:
    def __init__(self, f: Function, routines: Routines) -> None:
        self._f, self._routines, self._schema = f, routines, routines.schema
        self._given: Memory = f.arguments[0]

    def define(self) -> None:
        """A pipeline, since the tables do not fit in the cache.

        Each round works on four of them in a row. It fetches the state of the last, and for the one
        before that the ends of its log and history. It plays at the second, which tells whose
        narrator to fetch, and observes the first.
        """
        f, given, schema = self._f, self._given, self._schema
        with f.loop() as loop:
            number, tables = given[Argument.TABLE], given[Argument.TABLES]
            loop.leave_if(number > tables)
            with f.when(number + 2 < tables):
                f.prefetch(_Table(f, schema, number + 2).game.address, 8 * schema.played)
                self._fetch_ends(_Table(f, schema, number + 1))
            with f.when(number < tables):
                self._play(_Table(f, schema, number))
            with f.when(number > 0):
                last = _Table(f, schema, number - 1)
                f.call(
                    self._routines.observe, last.game, last.log, last.player, last.vector, last.mask
                )
            given[Argument.TABLE] = number + 1
        f.give(Trouble.NONE)

    def _fetch_ends(self, table: _Table) -> None:
        schema = self._schema
        length, entry = table.game[schema.frame.words + LogField.LENGTH], 8 * schema.entry_size
        unread = _USUALLY_UNREAD * schema.viewers
        self._f.prefetch(table.log.address + (length - unread) * entry, (unread + 8) * entry)
        self._f.prefetch(table.history.address + 4 * table.game[Field.DECISIONS], 4)

    def _play(self, table: _Table) -> None:
        f, schema = self._f, self._schema
        with f.when(table.starting == 0):
            self._move(table)
        with f.when(table.starting):
            self._start(table)
        table.player.set(table.game[Field.PLAYER])
        f.prefetch(schema.narrator(table.game, table.player).address, 8 * schema.always_read)

    def _advance(self, table: _Table, move: Operand) -> Value:
        f, capacity = self._f, self._given[Argument.LOG_CAPACITY]
        stop = f.call(self._routines.advance, table.game, table.log.address, capacity, move)
        with f.when((stop < 0) | (stop == Stop.FAULT), rarely=True):
            f.give((stop < 0).select(stop, Trouble.FAULT))
        return stop

    def _move(self, table: _Table) -> None:
        f, made = self._f, table.game[Field.DECISIONS]
        table.history[made] = table.action
        longest = self._given.slot(Argument.LONGEST)
        longest.set((made >= longest).select(made + 1, longest))
        stop = self._advance(table, table.action)
        with f.when(stop != Stop.DECISION):
            for seat, payoff in enumerate(match_payoffs(f, self._schema.frame, table.game)):
                table.rewards[seat] = payoff
            table.over.set(1)
            table.truncated.set(stop == Stop.UNFINISHED)
            table.matches.set(table.matches + 1)
            table.starting.set(1)

    def _start(self, table: _Table) -> None:
        """A match that is over before anybody is asked anything is passed over."""
        f, given, schema, game = self._f, self._given, self._schema, table.game
        blank, begun = schema.blank(0), f.block()
        with f.count(limits.MATCHES_WITHOUT_DECISION):
            f.copy(game, f.table(blank[: schema.played]), schema.played)
            with f.count(schema.viewers) as viewer:
                narrator = f.table(blank[schema.played :][: schema.always_read])
                f.copy(schema.narrator(game, viewer), narrator, schema.always_read)
            game[Field.SEED] = draws.stream(
                given[Argument.SEED], given[Argument.TABLE], table.matches
            )
            f.jump_if(self._advance(table, 0) == Stop.DECISION, begun)
            table.matches.set(table.matches + 1)
        f.give(Trouble.NO_DECISION)
        f.enter(begun)
        table.starting.set(0)
