"""A game in progress as one flat run of 64-bit words, so that a clone is a copy."""

from array import array
from enum import IntEnum

from ..machine import rng
from ..machine.instructions import NONE, Op, members
from ..machine.machine import Machine, Status
from ..machine.program import Program
from . import flow
from .pages import Pages
from .values import WIDE, WORD, Kind

_LONGEST_OPTIMISED = 4_000  # instructions; LLVM's optimiser takes more than linear time


class Stop(IntEnum):
    """Why native code came back."""

    DECISION = 0
    OVER = 1
    UNFINISHED = 2
    FAULT = 3  # the Python machine can say what went wrong
    PAUSED = 4  # a playout has played its last deal
    MISFIT = 5  # the script names an outcome that cannot happen
    ILLEGAL = 6  # only ever returned: the state is as it was


STOPS = {
    Status.DECISION: Stop.DECISION,
    Status.OVER: Stop.OVER,
    Status.UNFINISHED: Stop.UNFINISHED,
    Status.FAULT: Stop.FAULT,
}


class Field(IntEnum):
    """The first words of a state."""

    STATUS = 0
    PLAYER = 1  # NONE unless at a decision
    PC = 2  # NONE before the start
    SEED = 3
    STREAM = 4
    DECISIONS = 5
    STEPS = 6
    WINNERS = 7
    SCRIPT = 8  # the address of the words that answer chance next
    SCRIPT_LEFT = 9  # how many of them there are; then the seed takes over


def signed(word: int) -> int:
    return (word + 2**63 & rng.MASK) - 2**63


def most_moves(program: Program) -> int:
    """No decision has more legal moves."""
    offers = (sum(len(branch.moves) for branch in each.branches) for each in program.decisions)
    return max(offers, default=0)


class Frame:
    """Where a program's cells lie. A set takes two words, low first, if any set is `wide`.

    One that `remembers` has `pages` after the cells, from which `Sight` reads what a seat knows.
    One that `raises_events` keeps the cells that a `Listener` is told of.
    """

    def __init__(
        self, program: Program, *, remembers: bool = False, raises_events: bool = False
    ) -> None:
        self.program = program
        self.raises_events = raises_events or remembers
        offers = [len(branch.moves) for each in program.decisions for branch in each.branches]
        self.wide = max([*program.layout.sizes.values(), *offers]) > 64
        self.sets: Kind = WIDE if self.wide else WORD
        self.most_moves = most_moves(program)
        self.reachable = flow.reachable(program)
        self.optimised = len(self.reachable) <= _LONGEST_OPTIMISED
        self.indexed = {*range(len(program.zones)), *(c for cells in program.arrays for c in cells)}
        self.observed = {
            *(holder.cell for holder in (*program.zones, *program.values)),
            *program.score_cells,
            program.deal_cell,
            program.dealer_cell,
        }
        kept = set(members(flow.kept_across_decisions(program, with_events=self.raises_events)))
        kept -= program.constants
        self.offsets: dict[int, int] = {}
        self.words = len(Field)
        for cell in sorted(self.indexed | self.observed | kept):
            self.offsets[cell] = self.words
            self.words += 2 if self.is_wide(cell) else 1
        self.pages: Pages | None = None
        if remembers:
            first, last = program.values[0].cell, program.values[-1].cell
            values = range(self.offsets[first], self.offsets[last] + 1 + self.is_wide(last))
            self.pages = Pages(program, self.sets, self.words, values)
            self.words = self.pages.end
            self.indexed |= self.observed  # so that `Sight` can read them during a playout
        self.choices = [pc for pc in self.reachable if program.code[pc].op is Op.CHOOSE]
        self._blank = self.packed(program.cells)
        self._blank[Field.PC] = NONE

    def return_sites(self, cell: int) -> list[int]:
        """Where a routine goes back to in play, which leaves out the probes that call it."""
        return sorted(set(self.program.return_sites[cell]).intersection(self.reachable))

    def is_wide(self, cell: int) -> bool:
        return self.wide and cell in self.program.set_cells

    def blank(self, seed: int) -> "array[int]":
        """A game about to start. Playing any move in it runs it to its first stop."""
        state = self._blank[:]
        state[Field.SEED] = signed(seed)
        return state

    def of(self, machine: Machine) -> "array[int]":
        """The state of a Python machine that is not waiting for chance."""
        assert not self.pages, "what seats remember is not in a machine's cells"
        state = self.packed(machine.cells)
        state[Field.STATUS] = STOPS[machine.status]
        state[Field.PLAYER] = NONE if machine.player is None else machine.player
        state[Field.PC] = machine.pc
        state[Field.SEED] = signed(machine.seed)
        state[Field.STREAM] = signed(machine.stream)
        state[Field.DECISIONS] = machine.decisions
        state[Field.STEPS] = machine.steps
        state[Field.WINNERS] = machine.winners
        return state

    def read(self, state: "array[int]", cell: int) -> int:
        """A cell's value, as the Python machine would hold it."""
        at = self.offsets[cell]
        if cell not in self.program.set_cells:
            return state[at]
        return state[at] & rng.MASK | ((state[at + 1] & rng.MASK) << 64 if self.wide else 0)

    def packed(self, cells: "tuple[int, ...] | list[int]") -> "array[int]":
        state = array("q", [0]) * self.words
        for cell, at in self.offsets.items():
            state[at] = signed(cells[cell])
            if self.is_wide(cell):
                state[at + 1] = signed(cells[cell] >> 64)
        if self.pages:
            state[self.pages.actor] = NONE
        return state
