"""Native functions on one state: list its moves, make one, or play on at random."""

from collections.abc import Callable

from ..machine.instructions import NONE
from ..machine.program import Branch, Decision, Note
from . import draws
from .code import Function, Module
from .events import Listener
from .faces import Faces
from .frame import Field, Frame, Stop
from .translation import Translation
from .values import POINTER, WIDE, WORD, Memory, Value


def define_legal(module: Module, frame: Frame) -> Function:
    """`legal(state, moves)` writes the legal moves, ascending, and gives their number."""
    f, program = module.function("legal", POINTER, POINTER), frame.program
    state, moves = f.arguments
    count, done = f.variable(0), f.block()
    f.jump_if(state[Field.STATUS] != Stop.DECISION, done)
    cases = {pc: f.block() for pc in frame.choices}
    f.switch(state[Field.PC], cases, done)
    for pc, block in cases.items():
        f.enter(block)
        for branch in program.decisions[program.code[pc].a].branches:
            kind = WIDE if frame.is_wide(branch.legal) else WORD
            if branch.legal in program.constants:
                legal = f.constant(program.cells[branch.legal], kind)
            else:
                legal = state.at(frame.offsets[branch.legal]).of(kind)[0]
            with f.members(legal) as member:
                moves[count] = f.table(branch.moves)[member]
                count.set(count + 1)
        f.jump(done)
    f.enter(done)
    f.give(count)
    return f


def define_play(
    module: Module,
    frame: Frame,
    listener: Callable[[Function, Frame, Memory], Listener] | None = None,
) -> Function:
    """`play(state, move)` makes a move, or starts a blank state, and gives the next `Stop`.

    On a frame that raises events, a `listener` gets them, in place of any memory of the seats.
    """
    f = module.function("play", POINTER, WORD)
    code = _Play(f, frame)
    if listener:
        code.tell(listener(f, frame, code.state))
    code.define()
    return f


def define_playout(module: Module, frame: Frame) -> Function:
    """`playout(state, seed, last_deal)` makes random moves, drawn from that seed.

    It gives PAUSED as the deal after `last_deal` begins, or else how the game ended. Chance still
    comes from the state's own seed, not from its script. The state can be read but not played on.
    """
    f = module.function("playout", POINTER, WORD, WORD)
    _Playout(f, frame).define()
    return f


class _Resuming(Translation):
    """Takes a game up at the decision where it stopped."""

    def __init__(self, f: Function, frame: Frame, *, in_registers: bool) -> None:
        super().__init__(f, frame, f.arguments[0], in_registers=in_registers)
        self.resumed = {pc: f.block() for pc in frame.choices}
        self.player = f.variable(NONE)
        self._counters = {
            Field.STREAM: self.stream,
            Field.DECISIONS: self.decisions,
            Field.STEPS: self.steps,
        }

    def define(self) -> None:
        f, state = self.f, self.state
        for field, counter in self._counters.items():
            counter.set(state[field])
        stored = [cell for cell in self.variables if cell in self.frame.offsets]
        for cell in stored:
            self.variables[cell].set(self.home(cell)[0])
        start = f.block()
        f.switch(state[Field.PC], self.resumed, start)
        f.enter(start)
        self.begin()
        self.write()
        for cell in self.frame.observed.intersection(stored):
            self.home(cell)[0] = self.variables[cell]
        for field, counter in self._counters.items():
            state[field] = counter
        state[Field.STATUS], state[Field.PC] = self.status, self.pc
        state[Field.PLAYER] = self.player
        f.give(self.status)


class _Play(_Resuming):
    def __init__(self, f: Function, frame: Frame) -> None:
        super().__init__(f, frame, in_registers=False)
        self.move: Value = f.arguments[1]
        with f.when(self.state[Field.STATUS] != Stop.DECISION):
            f.give(Stop.ILLEGAL)

    def decide(self, decision: Decision, counts: list[Value]) -> None:
        f = self.f
        self.player.set(self.get(decision.player))
        self.stop(Stop.DECISION)
        f.enter(self.resumed[self.at])
        for branch in decision.branches:
            making = self.get(branch.legal) & self._members_making(branch)
            with f.when(making):
                self.take(branch, making.lowest())
        f.give(Stop.ILLEGAL)

    def _members_making(self, branch: Branch) -> Value:
        first = min(branch.moves, default=0)
        masks = [0] * (max(branch.moves, default=0) - first + 2)  # the last is for other moves
        for member, move in enumerate(branch.moves):
            masks[move - first] |= 1 << member
        index, others = self.move - first, len(masks) - 1
        return self.f.table(masks, self.sets)[index.within(others).select(index, others)]

    def pick(self, choices: Value, zone: Value) -> Value:
        f, state, cards = self.f, self.state, self.program.layout.cards
        picked = f.variable(super().pick(choices, zone), self.sets)
        with f.when(state[Field.SCRIPT_LEFT] > 0):
            wanted = f.memory(state[Field.SCRIPT])[0]
            state[Field.SCRIPT] += 8
            state[Field.SCRIPT_LEFT] -= 1
            self.stop_if(~wanted.within(self.sets.width), Stop.MISFIT)
            picked.set(choices & f.constant(1, self.sets) << wanted)
            with f.when(picked == 0, rarely=True):  # an equal card will do
                self.stop_if((zone == NONE) | (wanted >= len(cards)), Stop.MISFIT)
                equal = choices & Faces(f, self.program, self.sets).copies(wanted)
                picked.set(equal & 0 - equal)
                self.stop_if(picked == 0, Stop.MISFIT)
        return picked.get()


class _Playout(_Resuming):
    def __init__(self, f: Function, frame: Frame) -> None:
        super().__init__(f, frame, in_registers=True)
        self.chooser = f.variable(draws.mix(f.arguments[1]))
        self.last_deal: Value = f.arguments[2]
        with f.when(self.state[Field.STATUS] != Stop.DECISION):
            f.give(self.state[Field.STATUS])

    def decide(self, decision: Decision, counts: list[Value]) -> None:
        self.f.enter(self.resumed[self.at])
        counts = [self.get(branch.legal).count() for branch in decision.branches]
        total = sum(counts, self.f.constant(0))
        self.take_nth(decision, counts, draws.below(self.chooser, total))

    def note(self, note: Note) -> None:
        if note.kind == "deal":
            self.stop_if(self.get(self.program.deal_cell) > self.last_deal, Stop.PAUSED)
