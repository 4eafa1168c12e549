"""Work a query out in the snapshots of many deals, on either machine."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..api.queries import Query
from ..errors import RuleError
from ..machine.instructions import UNSET
from ..machine.program import Decision, Program
from ..native.choice import Engine
from ..native.code import Function, Module, Routine
from ..native.frame import Frame, Stop
from ..native.halt import Halt
from ..native.results import (
    Column,
    Numbers,
    Results,
    snapshot_cells,
    snapshot_places,
    snapshot_words,
)
from ..native.translation import Translation
from ..native.values import POINTER, WIDE, WORD, Value
from .measures import At


@dataclass(frozen=True)
class Readings:
    """A query's answers, by snapshot and owner. They mean something only where it `holds`."""

    games: Numbers  # by snapshot, its game's place in the results
    holds: NDArray[np.bool_]
    answers: Numbers  # by expression first


def games_of_snapshots(results: Results) -> Numbers:
    return np.repeat(np.arange(len(results.seeds)), results[Column.DEALS_ENDED])


def read(query: Query, at: At, results: Results, engine: Engine, halt: Halt) -> Readings:
    """A match is read in the snapshot of its last deal, unless it was left unfinished."""
    program, games = results.program, games_of_snapshots(results)
    wanted = np.arange(len(games))
    if at == "match":
        wanted = (results[Column.DEALS_ENDED].cumsum() - 1)[results[Column.STATUS] == Stop.OVER]
    table = np.zeros((1 + len(query.types), len(games), query.owners), np.int64)
    done = 0
    if engine != "python":
        addresses = (each.ctypes.data for each in (results.snapshots, wanted, table))
        done = routine(query, program).call(*addresses, len(wanted), len(games), halt.address)
    for row in wanted[done:]:  # after native code, this tells of the fault at which it stopped
        halt.check()
        cells = snapshot_cells(program, results.snapshots[row])
        for owner in range(query.owners):
            if answers := query.evaluate(cells, owner, int(results.seeds[games[row]])):
                table[:, row, owner] = 1, *answers
    readings = Readings(games, table[0] != 0, table[1:])
    _check_set(query, readings, results)
    return readings


def _check_set(query: Query, readings: Readings, results: Results) -> None:
    """A number with no value can name a group, but has no mean."""
    unset = readings.holds & (readings.answers[0] == UNSET)
    if unset.any():
        span, game = query.spans[0], readings.games[unset.argmax() // query.owners]
        problem = span.diagnostic(
            "unset-value",
            f"`{span.text}` has no value in some of these deals.",
            f'Leave those out, with `--when "{span.text} is not none"`.',
        )
        raise RuleError([problem.model_copy(update={"seed": int(results.seeds[game])})])


@lru_cache(maxsize=256)
def routine(query: Query, game: Program) -> Routine:
    """It fills the table for the wanted snapshots, and gives how many it did before any fault."""
    module, frame = Module(), Frame(query.program)
    _Reading(module.function("read", *[POINTER] * 3, *[WORD] * 3), frame).define(query, game)
    return module.compile(optimised=frame.optimised)["read"]


class _Reading(Translation):
    def __init__(self, f: Function, frame: Frame) -> None:
        super().__init__(f, frame, f.array(frame.words), in_registers=True)

    def define(self, query: Query, game: Program) -> None:
        f, places, blank = self.f, snapshot_places(game), self.frame.blank(0)
        snapshots, wanted, table, count, rows, halt = f.arguments
        f.copy(self.state, f.table(blank), len(blank))
        for cell, variable in self.variables.items():
            variable.set(self.program.cells[cell])
        with f.count(count) as done:
            with f.when(f.memory(halt).shared(0) != 0, rarely=True):
                f.give(done)
            snapshot = snapshots.at(wanted[done] * snapshot_words(game))
            for own, cell in query.inputs.items():
                words = places[cell]
                self.place(own).set(snapshot.at(words.start).of(WIDE if words[1:] else WORD)[0])
            with f.count(query.owners) as owner:
                self.place(query.owner_cell).set(owner)
                self.begin()
                self.write()
                with f.when(self.status == Stop.FAULT, rarely=True):
                    f.give(done)
                answers = (query.holds_cell, *(cell for _, cell in query.answers.holes))
                for at, cell in enumerate(answers):
                    table[(at * rows + wanted[done]) * query.owners + owner] = self.get(cell)
        f.give(count)

    def decide(self, decision: Decision, counts: list[Value]) -> None:
        raise AssertionError("An expression asks nobody.")
