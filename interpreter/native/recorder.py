"""One game on the Python machine, written down just as `batch.py` writes it in native code."""

import numpy as np

from .. import limits
from ..machine.events import Happening
from ..machine.instructions import NONE
from ..machine.machine import Machine
from ..machine.program import Branch, Program
from .frame import STOPS, most_moves, signed
from .results import (
    Column,
    Results,
    answer_places,
    blank_answers,
    snapshot_places,
    snapshot_words,
)


class Recorder(Machine):
    """It hears of notes and choices as a machine with a log does, but keeps none of them."""

    def __init__(self, program: Program, seed: int, *, snapshots: bool = False) -> None:
        self._offered: list[int] = []
        self._answers = blank_answers(program)
        self._snapshots: list[list[int]] = []
        self._most_snapshots = limits.MEASURED_DEALS if snapshots else 0
        self._first_dealer = self._leader = NONE
        self._lead_changes = self._deals_ended = 0
        super().__init__(program, seed, logged=True)

    def results(self) -> Results:
        program = self.program
        found = {
            Column.STATUS: STOPS[self.status],
            Column.PC: self.pc,
            Column.WINNERS: self.winners,
            Column.FIRST_DEALER: self._first_dealer,
            Column.DEALS: self.cells[program.deal_cell],
            Column.DECISIONS: self.decisions,
            Column.CHOICES: sum(self._offered),
            Column.LEAD_CHANGES: self._lead_changes,
            Column.STEPS: self.steps,
            Column.DEALS_ENDED: self._deals_ended,
        }
        row = [*(found[each] for each in Column), *self._side_scores(), *self.tallies]
        return Results(
            program=program,
            seeds=np.array([self.seed], np.uint64),
            table=np.array([row], np.int64).T,
            choices=np.bincount(np.array(self._offered, int), minlength=most_moves(program) + 1),
            answers=self._answers,
            snapshots=np.array(self._snapshots, np.int64).reshape(-1, snapshot_words(program)),
        )

    def _limit_log(self, log: list[Happening], pc: int) -> None:
        log.clear()

    def _log_choice(self, log: list[Happening], branch: Branch, member: int) -> None:
        branches = self.decision.branches
        self._offered.append(sum(self.cells[each.legal].bit_count() for each in branches))
        if places := answer_places(self.program).get(branch.target):
            self._answers[places[member]] += 1

    def _log_note(self, log: list[Happening], number: int) -> None:
        kind = self.program.notes[number].kind
        if kind == "deal" and self._first_dealer == NONE:
            self._first_dealer = self.cells[self.program.dealer_cell]
        elif kind == "dealt out":
            self._end_deal()

    def _end_deal(self) -> None:
        scores = self._side_scores()
        best = min(scores) if self.program.lowest_wins else max(scores)
        if scores.count(best) == 1:
            self._lead_changes += self._leader not in (NONE, scores.index(best))
            self._leader = scores.index(best)
        self._deals_ended += 1
        if self._deals_ended <= self._most_snapshots:
            self._snapshots.append(
                [
                    signed(self.cells[cell] >> 64 * word)
                    for cell, words in snapshot_places(self.program).items()
                    for word in range(len(words))
                ]
            )

    def _side_scores(self) -> list[int]:
        return self.scores[: self.program.layout.sides]
