"""Play a match again on the traced build of its rules, and tell it line by line.

The match itself is played by the ordinary build, so a trace cannot change it.
"""

from collections.abc import Iterator, Sequence

from .. import limits
from ..api.compiled import compiled_game
from ..api.examples import ExampleResult
from ..api.game import Game
from ..expand.stages import analyse_and_expand
from ..lower.program import lower
from ..machine.events import Happening
from ..machine.instructions import Op
from ..machine.machine import Chance, Machine, Status
from ..machine.program import Program
from .trace_lines import TraceLine, TraceWriter, heading


def traced_program(game: Game) -> Program:
    compiled = compiled_game(game)
    _, rules = analyse_and_expand(compiled.book, compiled.options, compiled.example, traced=True)
    return lower(rules)


class _TracedMachine(Machine):
    full_log: list[Happening] | None = None

    def _limit_log(self, log: list[Happening], pc: int) -> None:
        if len(log) > limits.LOGGED_EVENTS:
            self.log, self.full_log = None, log

    def take_log(self) -> list[Happening]:
        log, self.log = self.full_log or self.whole_log(), []
        return log

    @property
    def is_at_a_limit(self) -> bool:
        """Marks take steps too, so this may be where the ordinary build plays on."""
        is_out_of_steps = self.program.code[self.pc].op in (Op.LOOP, Op.CALL)
        return bool(self.full_log) or is_out_of_steps or self.status is Status.UNFINISHED


def trace_example(result: ExampleResult) -> Iterator[TraceLine]:
    """Each step stands before the lines that it sets going."""
    if result.setup:
        tracer = Tracer(*result.setup)
        for step in result.steps:
            if step.span:
                verdict = "FAILED" if step.failures else "ok"
                yield TraceLine(tracer.deal, 0, step.span, heading(step.span), [verdict])
            yield from tracer.follow(step.moves)


class Tracer:
    def __init__(self, game: Game, seed: int, chance: Chance | None = None) -> None:
        program = traced_program(game)
        numbers = {move.spelling: at for at, move in enumerate(program.moves)}
        self._own_moves = [numbers[move] for move in game.moves]
        self._machine = _TracedMachine(program, seed, chance, logged=True)
        self._writer = TraceWriter(program)
        self._has_begun = False

    @property
    def deal(self) -> int:
        return self._machine.cells[self._machine.program.deal_cell]

    def follow(self, moves: Sequence[int]) -> Iterator[TraceLine]:
        """The lines that are new since the last call. `moves` are all of the match's so far."""
        machine = self._machine
        if not self._has_begun:
            self._has_begun = True
            yield from self._new_lines()
        while machine.decisions < len(moves) and not machine.is_at_a_limit:
            was_legal = machine.play(self._own_moves[moves[machine.decisions]])
            assert was_legal
            yield from self._new_lines()

    def _new_lines(self) -> list[TraceLine]:
        machine, writer = self._machine, self._writer
        writer.read(machine.take_log())
        if machine.is_at_a_limit:
            writer.remark("The trace stops here, at the limit of steps or of events.")
        elif machine.program.code[machine.pc].op is Op.CHOOSE:
            writer.question(machine)
        if machine.status is Status.FAULT and not machine.is_at_a_limit:
            writer.remark(f"Fault: {machine.fault().message}")
        return writer.take_lines()
