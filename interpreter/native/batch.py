"""Play many seeds natively, from start to finish, and write down how each game went."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import limits
from ..machine import rng
from ..machine.instructions import NONE, Op
from ..machine.program import Branch, Decision, Note
from . import draws
from .code import Block, Function, Module
from .frame import Field, Frame, Stop
from .halt import Halt
from .policy import ALL_ONES, Policy
from .results import (
    Column,
    Numbers,
    Results,
    Seeds,
    answer_places,
    blank_answers,
    capacity,
    columns,
    first_tally,
    joined,
    snapshot_places,
    snapshot_words,
)
from .translation import Translation
from .values import POINTER, WIDE, WORD, Operand, Value, Variable

_STEPS_PER_CALL = 200_000_000  # a small part of a second, after which Python can see Ctrl-C
_ANY_STEPS = 2**62
_SNAPSHOTS_PER_CALL = 32_768  # then no further game is begun


class Networks(NamedTuple):
    """The seats that a network plays, in a frame that remembers. The others play at random."""

    choose: int  # the address of `choose(state, weights, bits)`, which gives a legal move's place
    weights: Numbers  # by game and seat: their address, or 0


class Batch:
    """Taking `snapshots` keeps more values alive, so a batch is compiled with or without."""

    def __init__(self, frame: Frame, *, optimised: bool, snapshots: bool = False) -> None:
        self.frame = frame
        self._most_snapshots = limits.MEASURED_DEALS if snapshots else 0  # of one game
        module = Module()
        f = module.function("batch", *[POINTER] * 6, *[WORD] * 8)
        _Games(f, frame, self._most_snapshots).define()
        self._routine = module.compile(optimised=optimised and frame.optimised)["batch"]

    def play(
        self,
        seeds: range,
        policy: Policy = Policy.RANDOM,
        most_decisions: int = limits.DECISIONS_PER_GAME,
    ) -> Iterator[Results]:
        """The games in order, some at a time. One that needs more decisions is UNFINISHED."""
        most = min(most_decisions, limits.DECISIONS_PER_GAME)
        while seeds:
            steps = np.arange(len(seeds[: capacity(self.frame.program)]), dtype=np.uint64)
            some = np.uint64(seeds.start & rng.MASK) + steps * np.uint64(seeds.step & rng.MASK)
            results = self._call(some, Halt(), policy=policy, most=most, steps=_STEPS_PER_CALL)
            yield results
            seeds = seeds[len(results.seeds) :]

    def play_until_fault(self, seeds: Seeds, halt: Halt, networks: Networks | None) -> Results:
        """All the games, or as far as the first that faults."""
        parts, done = [], 0
        while done < len(seeds):
            some = seeds[done : done + capacity(self.frame.program)]
            rest = networks and networks._replace(weights=networks.weights[done:])
            parts.append(self._call(some, halt, rest, until_fault=True))
            halt.check()
            if parts[-1][Column.STATUS][-1] == Stop.FAULT:
                break
            done += len(parts[-1].seeds)
        return joined(parts)

    def _call(
        self,
        seeds: Seeds,
        halt: Halt,
        networks: Networks | None = None,
        *,
        policy: Policy = Policy.RANDOM,
        most: int = limits.DECISIONS_PER_GAME,
        steps: int = _ANY_STEPS,
        until_fault: bool = False,
    ) -> Results:
        frame, program = self.frame, self.frame.program
        state = np.empty(frame.words, np.int64)
        table = np.empty((columns(program), capacity(program)), np.int64)
        choices, answers = np.zeros(frame.most_moves + 1, np.int64), blank_answers(program)
        rows = _SNAPSHOTS_PER_CALL + self._most_snapshots if self._most_snapshots else 0
        taken = np.empty((rows, snapshot_words(program)), np.int64)
        done = self._routine.call(
            *(each.ctypes.data for each in (state, seeds, table, choices, answers, taken)),
            *(len(seeds), halt.address, int(policy), most, steps, int(until_fault)),
            *((networks.choose, networks.weights.ctypes.data) if networks else (0, 0)),
        )
        rows = np.minimum(table[Column.DEALS_ENDED, :done], self._most_snapshots).sum()
        return Results(program, seeds[:done], table[:, :done], choices, answers, taken[:rows])


class _Games(Translation):
    def __init__(self, f: Function, frame: Frame, most_snapshots: int) -> None:
        state, self.seeds, self.table, self.choices, self.answers, self.snapshots = f.arguments[:6]
        super().__init__(f, frame, state, in_registers=not frame.pages)
        self.games, self.halt, self.policy, self.most_decisions = f.arguments[6:10]
        self.most_steps, self.until_fault, self.choose, self.weights = f.arguments[10:]
        self.most_snapshots = most_snapshots
        self.game = f.variable(0)
        self.capacity = capacity(frame.program)
        self.row = self.table
        self.leader, self.matched_row = f.variable(), f.variable()
        self.snapshots_taken = f.variable(0)
        self.meetings: dict[int, Block] = {}
        self.seat_streams = f.array(self.program.layout.players)

    def define(self) -> None:
        f, program = self.f, self.program
        done, work = self.game, f.variable(0)
        with f.loop() as loop:
            loop.leave_if((done >= self.games) | (work > self.most_steps) | self._is_halted())
            loop.leave_if(self.snapshots_taken > _SNAPSHOTS_PER_CALL)
            self.row = self.table.at(done)
            self._set_up(self.seeds[done])
            self.begin()
            self.write()
            for column, value in (
                (Column.STATUS, self.status),
                (Column.PC, self.pc),
                (Column.WINNERS, self.state[Field.WINNERS]),
                (Column.DEALS, self.get(program.deal_cell)),
                (Column.DECISIONS, self.decisions),
                (Column.STEPS, self.steps),
                *enumerate(self._scores(), len(Column)),
            ):
                self._column(column).set(value)
            done.set(done + 1)
            work.set(work + self.steps)
            loop.leave_if((self.until_fault != 0) & (self.status == Stop.FAULT))
        f.give(done)

    def _is_halted(self) -> Value:
        halted: Value = self.f.memory(self.halt).shared(0) != 0
        return halted

    def _set_up(self, seed: Value) -> None:
        f, program, blank = self.f, self.program, self.frame.blank(0)
        f.copy(self.state, f.table(blank), len(blank))
        self.state[Field.SEED] = seed
        for cell, variable in self.variables.items():
            variable.set(program.cells[cell])
        for seat in range(program.layout.players):
            self.seat_streams[seat] = draws.stream(seed, 0, 1 + seat)
        self.leader.set(NONE)
        self._column(Column.FIRST_DEALER).set(NONE)
        counted = range(first_tally(program), columns(program))
        for column in (Column.CHOICES, Column.LEAD_CHANGES, Column.DEALS_ENDED, *counted):
            self._column(column).set(0)

    def decide(self, decision: Decision, counts: list[Value]) -> None:
        f, seat = self.f, self.get(decision.player)
        self.fault_if(~seat.within(self.program.layout.players))
        self.stop_if(self._is_halted(), Stop.UNFINISHED)
        total = sum(counts, f.constant(0))
        self.choices[total] += 1
        self._add(Column.CHOICES, total)
        stream = self.seat_streams[seat]
        fraction = f.variable(draws.mix(stream + (self.decisions + 1) * rng.GAMMA) >> 32)
        with f.when(self.policy != Policy.RANDOM, rarely=True):
            habit = draws.mix(stream + self.at)
            way = (self.policy == Policy.HABIT).select(habit & 3, self.policy)
            fixed = (way == Policy.FIRST).select(
                0, (way == Policy.LAST).select(ALL_ONES, habit >> 32)
            )
            fraction.set((way == Policy.RANDOM).select(fraction, fixed))
        position = f.variable(fraction * total >> 32)
        if self.frame.pages:
            self._ask_network(seat, total, fraction, position)
        self.take_nth(decision, counts, position.get())

    def _ask_network(self, seat: Value, moves: Value, bits: Value, position: Variable) -> None:
        f, state = self.f, self.state
        with f.when((moves > 1) & (self.choose != 0)):
            weights = f.memory(self.weights)[self.game * self.program.layout.players + seat]
            with f.when(weights != 0):
                state[Field.STATUS], state[Field.PC] = Stop.DECISION, self.at
                state[Field.PLAYER] = seat
                position.set(f.call_at(self.choose, state, f.memory(weights), bits))

    def take(self, branch: Branch, member: Value) -> None:
        if places := answer_places(self.program).get(branch.target):
            self.answers[places.start + member] += 1
        super().take(branch, member)

    def tally(self, number: int, amount: Value) -> None:
        if self._is_table_row(self.at):
            self.matched_row.set(number)
        else:
            self._add(first_tally(self.program) + number, amount)

    def jump(self, target: int) -> None:
        """A table's rows are counted where they meet, so LLVM can replace its tests by an index."""
        if self._is_table_row(self.at - 2):
            if target in self.meetings:
                self.f.jump(self.meetings[target])
                return
            self.meetings[target] = self.f.block()
            self.f.enter(self.meetings[target])
            self._add(first_tally(self.program) + self.matched_row, 1)
        super().jump(target)

    def _is_table_row(self, pc: int) -> bool:
        """Whether the code there counts one, takes a value and jumps, with no other way in."""
        program, code = self.program, self.program.code[pc : pc + 3]
        return (
            [each.op for each in code] == [Op.TALLY, Op.COPY, Op.JUMP]
            and code[0].b in program.constants
            and program.cells[code[0].b] == 1
            and self.blocks.keys().isdisjoint((pc + 1, pc + 2))
        )

    def note(self, note: Note) -> None:
        if note.kind == "deal":
            first = self._column(Column.FIRST_DEALER)
            first.set((first == NONE).select(self.get(self.program.dealer_cell), first))
        elif note.kind == "dealt out":
            worth = [0 - each if self.program.lowest_wins else each for each in self._scores()]
            best, ahead = worth[0], self.f.constant(0)
            for side, each in enumerate(worth[1:], 1):
                ahead = (each > best).select(side, (each == best).select(NONE, ahead))
                best = (each > best).select(each, best)
            changed = (ahead != NONE) & (self.leader != NONE) & (ahead != self.leader)
            self._add(Column.LEAD_CHANGES, changed)
            self.leader.set((ahead == NONE).select(self.leader, ahead))
            if self.most_snapshots:
                with self.f.when(self._column(Column.DEALS_ENDED) < self.most_snapshots):
                    self._take_snapshot()
            self._add(Column.DEALS_ENDED, 1)

    def _take_snapshot(self) -> None:
        row = self.snapshots.at(self.snapshots_taken * snapshot_words(self.program))
        for cell, words in snapshot_places(self.program).items():
            row.at(words.start).of(WIDE if len(words) > 1 else WORD)[0] = self.get(cell)
        self.snapshots_taken.set(self.snapshots_taken + 1)

    def _scores(self) -> list[Value]:
        return [self.get(cell) for cell in self.program.score_cells[: self.program.layout.sides]]

    def _column(self, column: Operand) -> Variable:
        variable: Variable = self.row.slot(column * self.capacity)
        return variable

    def _add(self, column: Operand, amount: Operand) -> None:
        total = self._column(column)
        total.set(total + amount)
