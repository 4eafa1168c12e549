"""What is written down about each game of a batch, whichever machine plays it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..machine.layout import Type
from ..machine.program import Branch, Program

Numbers = NDArray[np.int64]
Seeds = NDArray[np.uint64]

_MOST_GAMES = 16_384
_TABLE_WORDS = 2**19


class Column(IntEnum):
    """Each side's score follows these, and then each tally."""

    STATUS = 0  # a Stop
    PC = 1  # where it stopped
    WINNERS = 2  # a set of seats
    FIRST_DEALER = 3
    DEALS = 4
    DECISIONS = 5
    CHOICES = 6  # the legal moves of all its decisions together
    LEAD_CHANGES = 7  # how often a deal left one side ahead, and not the last that was
    STEPS = 8
    DEALS_ENDED = 9  # one less than DEALS, if it stopped in the middle of one


def first_tally(program: Program) -> int:
    return len(Column) + program.layout.sides


def columns(program: Program) -> int:
    return first_tally(program) + len(program.tallies)


def capacity(program: Program) -> int:
    """How many games a table takes. Columns of an odd number of cache lines do not clash."""
    return min(_MOST_GAMES, _TABLE_WORDS // columns(program)) // 16 * 16 + 8


@lru_cache(maxsize=32)
def answer_places(program: Program) -> dict[int, range]:
    """Where each member of a branch is counted, by the branch's `target`.

    Nearly all decisions only ask for cards, and those are not counted.
    """
    places, end = {}, 0
    for decision in program.decisions:
        if not decision.continues and not all(
            _is_plain_card(program, x) for x in decision.branches
        ):
            for branch in decision.branches:
                places[branch.target] = range(end, end := end + len(branch.moves))
    return places


def blank_answers(program: Program) -> Numbers:
    return np.zeros(sum(map(len, answer_places(program).values())), np.int64)


def _is_plain_card(program: Program, branch: Branch) -> bool:
    names_more = any(len(program.moves[move].things) > 1 for move in branch.moves)
    return branch.argument is Type.CARD and not (branch.worth or names_more)


@lru_cache(maxsize=32)
def snapshot_places(program: Program) -> dict[int, range]:
    """The words of each cell that an expression can read, in a snapshot taken as a deal ends."""
    cells = [each.cell for each in (*program.zones, *program.values)]
    is_wide = max(program.layout.sizes.values()) > 64
    places, end = {}, 0
    for cell in (*cells, *(cell for each in program.readable for cell in each)):
        places[cell] = range(end, end := end + 1 + (is_wide and cell in program.set_cells))
    return places


def snapshot_words(program: Program) -> int:
    return sum(map(len, snapshot_places(program).values()))


def snapshot_cells(program: Program, snapshot: Numbers) -> list[int]:
    """The cells as the Python machine held them, as far as the snapshot tells."""
    cells = list(program.cells)
    for cell, words in snapshot_places(program).items():
        held = snapshot[words.start : words.stop].astype("<i8").tobytes()
        cells[cell] = int.from_bytes(held, "little", signed=cell not in program.set_cells)
    return cells


@dataclass(frozen=True)
class Results:
    """`table[column, i]` is about the game of `seeds[i]`."""

    program: Program
    seeds: Seeds
    table: Numbers
    choices: Numbers  # how many decisions, of all these games, had 0, 1, 2... legal moves
    answers: Numbers  # how often each was given in all these games, by `answer_places`
    snapshots: Numbers  # if asked for, a row for each deal that ended, in order

    def __getitem__(self, column: Column) -> Numbers:
        values: Numbers = self.table[column]
        return values

    @property
    def scores(self) -> Numbers:
        """By side and game."""
        return self.table[len(Column) : first_tally(self.program)]

    @property
    def tallies(self) -> Numbers:
        """By tally and game."""
        return self.table[first_tally(self.program) :]


def joined(parts: Sequence[Results]) -> Results:
    if len(parts) == 1:
        return parts[0]
    return Results(
        program=parts[0].program,
        seeds=np.concatenate([each.seeds for each in parts]),
        table=np.concatenate([each.table for each in parts], axis=1),
        choices=np.sum([each.choices for each in parts], axis=0),
        answers=np.sum([each.answers for each in parts], axis=0),
        snapshots=np.concatenate([each.snapshots for each in parts]),
    )
