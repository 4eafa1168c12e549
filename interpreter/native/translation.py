"""Translate an instruction table to IR, doing just what `machine/machine.py` does."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from .. import limits
from ..machine import rng
from ..machine.instructions import ANYWHERE, NONE, Op
from ..machine.program import Branch, Decision, Instruction, Note
from . import draws, flow
from .code import Function
from .events import Events, Listener
from .frame import Field, Frame, Stop
from .recall import Recall
from .values import WIDE, WORD, Kind, Memory, Operand, Value, Variable


def _has(members: Value, member: Value) -> Value:
    width = members.kind.width
    held: Value = member.within(width) & (members >> (member & width - 1) & 1)
    return held


_OPERATIONS: dict[Op, Callable[[Value, Value], Value]] = {
    Op.EQUAL: lambda b, c: b == c,
    Op.UNEQUAL: lambda b, c: b != c,
    Op.LESS: lambda b, c: b < c,
    Op.AT_MOST: lambda b, c: b <= c,
    Op.LARGER: lambda b, c: (b > c).select(b, c),
    Op.SMALLER: lambda b, c: (b < c).select(b, c),
    Op.COMMON: lambda b, c: b & c,
    Op.UNION: lambda b, c: b | c,
    Op.WITHOUT: lambda b, c: b & ~c,
    Op.NARROW: lambda b, c: (b & c).select(b & c, b),
    Op.HAS: _has,
    Op.SHIFT: lambda b, c: b >> (c & b.kind.width - 1),
    Op.COUNT: lambda b, _: b.count(),
    Op.FIRST: lambda b, _: b.select(b.lowest(), NONE),
    Op.ADD: lambda b, c: b + c,
    Op.SUBTRACT: lambda b, c: b - c,
    Op.MULTIPLY: lambda b, c: b * c,
}


class Translation(ABC):
    """Writes the game into a function. A subclass says how it begins, decides and ends.

    Cells that are reached by index stay in the state. With `in_registers` the others are
    variables, which LLVM can keep in registers; without it, all that outlive a stop stay there.
    """

    def __init__(self, f: Function, frame: Frame, state: Memory, *, in_registers: bool) -> None:
        self.f = f
        self.frame = frame
        self.program = frame.program
        self.state = state
        self.sets = frame.sets
        self.resident = frame.indexed if in_registers and frame.optimised else set(frame.offsets)
        self.variables = {
            cell: f.variable(kind=self.kind(cell))
            for cell in range(len(self.program.cells))
            if cell not in self.resident and cell not in self.program.constants
        }
        self.status, self.pc, self.stream = f.variable(), f.variable(), f.variable()
        self.decisions, self.steps, self.step_limit = f.variable(), f.variable(), f.variable()
        self.most_decisions: Operand = limits.DECISIONS_PER_GAME
        self.stopped, self._faulted = f.block(), f.block()
        targets = {
            target
            for pc in frame.reachable
            if (op := self.program.code[pc].op) in flow.JUMPS or op is Op.CHOOSE
            for target in flow.successors(self.program, pc)
        }
        self.blocks = {pc: f.block() for pc in sorted({0, *targets})}
        self.at = 0  # the instruction being translated
        self._events = Events(self, Recall(f, frame, state)) if frame.pages else None

    def tell(self, listener: Listener) -> None:
        """Send the events there instead."""
        assert self.frame.raises_events
        self._events = Events(self, listener)

    @abstractmethod
    def decide(self, decision: Decision, counts: list[Value]) -> None:
        """Stop, or `take` one of the legal moves, of which each branch has so many."""

    def pick(self, choices: Value, zone: Value) -> Value:
        """The set of the member that chance picks."""
        return draws.nth(self.f, choices, draws.below(self.stream, choices.count()))

    def note(self, note: Note) -> None:  # noqa: B027
        """Nothing is logged, but some notes mark a moment that a subclass wants."""

    def tally(self, number: int, amount: Value) -> None:  # noqa: B027
        """Only a playtest counts."""

    def jump(self, target: int) -> None:
        self.f.jump(self.blocks[target])

    def write(self) -> None:
        """Write the table after the code that jumps into it. What follows runs at a stop."""
        for pc in self.frame.reachable:
            self.at = pc
            if pc in self.blocks:
                self.f.enter(self.blocks[pc])
            self._translate(self.program.code[pc])
        self.f.enter(self._faulted)
        self.status.set(Stop.FAULT)
        self.f.enter(self.stopped)

    def begin(self) -> None:
        """Start the game whose seed and cells are in place."""
        self.stream.set(draws.stream(self.state[Field.SEED], *rng.LOT))
        self.decisions.set(0)
        self.steps.set(0)
        self.step_limit.set(limits.STEPS_BETWEEN_DECISIONS)
        self.f.jump(self.blocks[0])

    def kind(self, cell: int) -> Kind:
        return WIDE if self.frame.is_wide(cell) else WORD

    def home(self, cell: int) -> Memory:
        """The state from a cell on."""
        return self.state.at(self.frame.offsets[cell]).of(self.kind(cell))

    def place(self, cell: int) -> Variable:
        return self.variables[cell] if cell in self.variables else self.home(cell).slot(0)

    def get(self, cell: int) -> Value:
        if cell in self.program.constants:
            return self.f.constant(self.program.cells[cell], self.kind(cell))
        return self.place(cell).get()

    def stop(self, status: Stop) -> None:
        self.status.set(status)
        self.pc.set(self.at)
        self.f.jump(self.stopped)

    def stop_if(self, test: Value, status: Stop) -> None:
        with self.f.when(test, rarely=True):
            self.stop(status)

    def fault_if(self, test: Value) -> None:
        self.pc.set(self.at)
        self.f.jump_if(test, self._faulted, rarely=True)

    def take(self, branch: Branch, member: Value) -> None:
        if self._events:
            self._events.choice(
                self.program.decisions[self.program.code[self.at].a], branch, member
            )
        self.place(branch.chosen).set(member)
        self.decisions.set(self.decisions + 1)
        self.step_limit.set(self.steps + limits.STEPS_BETWEEN_DECISIONS)
        self.f.jump(self.blocks[branch.target])

    def take_nth(self, decision: Decision, counts: list[Value], position: Value) -> None:
        """Take the move at that place in the list of legal moves."""

        def take(branch: Branch) -> None:
            self.take(branch, draws.nth(self.f, self.get(branch.legal), position).lowest())

        for branch, count in zip(decision.branches[:-1], counts, strict=False):
            with self.f.when(position < count):
                take(branch)
            position -= count
        take(decision.branches[-1])

    def _translate(self, instruction: Instruction) -> None:
        f, get, (op, a, b, c) = self.f, self.get, instruction[:4]
        match op:
            case Op.SINGLE:
                member, width = get(b), self.sets.width
                bit = f.constant(1, self.sets) << (member & width - 1)
                self.place(a).set(member.within(width).select(bit, 0))
            case Op.ADD | Op.SUBTRACT | Op.MULTIPLY:
                self._set_checked(a, _OPERATIONS[op](get(b), get(c)))
            case Op.DIVIDE | Op.REMAINDER:
                self._set_checked(a, self._divide(op, get(b), get(c)))
            case Op.COPY:
                self.place(a).set(get(b))
            case Op.LOAD:
                self.place(a).set(self._element(b, get(c)))
            case Op.STORE:
                self._element(b, get(c)).set(get(a))
            case Op.CHART:
                entries, index = self.program.charts[b], get(c) + 1
                self.fault_if(~index.within(len(entries)))
                self.place(a).set(f.table(entries, self.kind(a))[index])
            case Op.JUMP:
                self.jump(a)
            case Op.JUMP_IF:
                f.jump_if(get(b) != 0, self.blocks[a])
            case Op.JUMP_UNLESS:
                f.jump_if(get(b) == 0, self.blocks[a])
            case Op.LOOP:
                self._spend(self.at - a + 1)
                f.jump(self.blocks[a])
            case Op.CALL:
                self._spend(c)
                self.place(b).set(self.at + 1)
                f.jump(self.blocks[a])
            case Op.RETURN:
                sites = {pc: self.blocks[pc] for pc in self.frame.return_sites(a)}
                *_, last = sites.values()
                f.switch(get(a), sites, last)
            case Op.SHUFFLE:
                self.stream.set(draws.stream(self.state[Field.SEED], get(a), get(b)))
            case Op.CHANCE:
                choices = get(b)
                self.fault_if(choices == 0)
                self.place(a).set(self.pick(choices, get(c)).lowest())
            case Op.MOVE:
                self._move(get(a), b, get(c))
            case Op.CHOOSE:
                self._choose(self.program.decisions[a])
            case Op.NOTE:
                if self._events:
                    self._events.note(self.program.notes[a])
                self.note(self.program.notes[a])
            case Op.TALLY:
                self.tally(a, get(b))
            case Op.FAIL:
                self.stop(Stop.FAULT)
            case Op.FINISH:
                self.state[Field.WINNERS] = get(a)
                self.stop(Stop.OVER)
            case _:
                self.place(a).set(_OPERATIONS[op](get(b), get(c)))

    def _spend(self, steps: int) -> None:
        self.steps.set(self.steps + steps)
        self.fault_if(self.steps > self.step_limit)

    def _set_checked(self, cell: int, result: Value) -> None:
        largest = limits.LARGEST_NUMBER
        self.fault_if(~(result + largest).within(2 * largest + 1))
        self.place(cell).set(result)

    def _divide(self, op: Op, number: Value, divisor: Value) -> Value:
        """The processor rounds towards zero, and the language rounds down."""
        self.fault_if(divisor == 0)
        left = number.remainder(divisor)
        rounded_up = (left != 0) & ((left ^ divisor) < 0)
        result: Value = (
            number.quotient(divisor) - rounded_up
            if op is Op.DIVIDE
            else left + rounded_up.select(divisor, 0)
        )
        return result

    def _element(self, array: int, index: Value) -> Variable:
        cells = self.program.arrays[array]
        self.fault_if(~index.within(len(cells)))
        return self.home(cells[0]).slot(index)

    def _move(self, cards: Value, source_cell: int, target: Value) -> None:
        f, zones, size = self.f, self.home(0), len(self.program.zones)
        self.fault_if(~target.within(size))
        source, moved = self.get(source_cell), f.variable(0, self.sets)

        def take_from(zone: Value) -> None:
            held = zones[zone]
            going = held & cards & ~moved if self._events else cards
            zones[zone] = held & ~going
            if self._events:  # each zone's cards are an event, which finds them in their new place
                zones[target] |= going
                self._events.move(going, zone, target, self.program.code[self.at].how or "moved")
            moved.set(moved | held & cards)

        if source_cell not in self.program.constants:
            anywhere, taken = f.block(), f.block()
            f.jump_if(~source.within(size), anywhere, rarely=True)
            take_from(source)
            f.jump(taken)
            f.enter(anywhere)
            with f.count(size) as zone:
                take_from(zone)
            f.enter(taken)
        elif self.program.cells[source_cell] == ANYWHERE:
            with f.count(size) as zone:
                take_from(zone)
        else:
            take_from(source)
        zones[target] |= moved

    def _choose(self, decision: Decision) -> None:
        counts = [self.get(branch.legal).count() for branch in decision.branches]
        self.fault_if(sum(counts, self.f.constant(0)) == 0)
        too_long = (self.decisions >= self.most_decisions) | (self.steps > limits.STEPS_PER_GAME)
        self.stop_if(too_long, Stop.UNFINISHED)
        self.decide(decision, counts)
