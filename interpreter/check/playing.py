"""What seeded play shows to be wrong under one setting of the options."""

from collections import Counter

from ..api.compiled import compiled_game
from ..api.game import Game
from ..api.record import record_of
from ..core import tree
from ..core.tree import Rules, Variable
from ..errors import Diagnostic, Span
from ..machine.machine import Machine, Status
from ..machine.program import Tally
from ..native.policy import Policy, choose, played
from .report import Findings
from .rigging import rigged_deals
from .sampling import Played, Sample
from .static import endings
from .survey import can_still_end

_NATIVE_WORK = 4_000_000
_LEAST_NATIVE_WORK = 400_000
_RIGGED_STEPS = 400_000
_STEPS_TO_A_TRAP = 1_000_000
_WORK_ON_A_TRAP = 60_000
_MOST_TRAPS_SOUGHT = 2
_MANY_DEALS = 20
_MOVES_SHOWN = 200


class Playing:
    """Shares the games to play among the settings, and adds up what they show."""

    def __init__(self, findings: Findings, settings: int, games: int | None) -> None:
        self.findings = findings
        self.games = self.finished = self.unfinished = 0
        self.fired: Counter[Tally] = Counter()
        self._settings = self._settings_left = settings
        self._wanted = games
        self._traps_sought = 0

    def play(self, game: Game, rules: Rules) -> None:
        program = compiled_game(game).program
        share = None
        if self._wanted is not None:
            share = max(1, -((self.games - self._wanted) // self._settings_left))
        self._settings_left -= 1
        sample = Sample(program, seed=self.games)
        sample.take(share, max(_NATIVE_WORK // self._settings, _LEAST_NATIVE_WORK))
        self.fired.update(dict(zip(program.tallies, sample.tallies, strict=True)))
        for fault in sorted(sample.faults.values()):
            self._replay(game, fault)
        if sample.finished:
            self._play_rigged(game)
        if sample.dragging and not self.findings.codes(game.options):
            if not sample.finished:
                self._never_ends(game, rules, sample.dragging, sample.games)
            elif sample.dragging.policy is Policy.RANDOM:
                self._seek_trap(game, rules, sample.dragging)
                if Policy.RANDOM not in sample.ending:
                    self.findings.add(_only_with_care(rules), game.options)
        self.games += sample.games
        self.finished += sample.finished
        self.unfinished += sample.unfinished

    def _replay(self, game: Game, fault: Played) -> None:
        instruction = compiled_game(game).program.code[fault.pc]
        assert instruction.fault is not None
        bare = instruction.span.diagnostic(instruction.fault.code, "")
        if self.findings.has_record(bare):
            self.findings.add(bare, game.options)
        else:
            machine, moves = played(compiled_game(game).program, fault.seed, fault.policy)
            self._fault(game, machine, moves, by_seed=fault.policy is Policy.RANDOM)

    def _play_rigged(self, game: Game) -> None:
        program = compiled_game(game).program
        for machine, moves in rigged_deals(program, _RIGGED_STEPS // self._settings):
            self.fired.update(dict(zip(program.tallies, machine.tallies, strict=True)))
            if machine.status is Status.FAULT:
                self._fault(game, machine, moves, by_seed=False)

    def _fault(self, game: Game, machine: Machine, moves: list[int], *, by_seed: bool) -> None:
        problem = machine.fault().model_copy(update={} if by_seed else {"seed": None})
        self.findings.add(problem, game.options, record_of(game, machine, moves))

    def _never_ends(self, game: Game, rules: Rules, dragging: Played, games: int) -> None:
        machine, moves = _opening(game, dragging)
        message = f"None of {games:,} games came to an end, however they were played."
        if dragging.deals < _MANY_DEALS:
            at = compiled_game(game).program.code[dragging.pc].span
            remedy = f"Deal {dragging.deals} keeps coming back to this question. Give it a way out."
        else:
            at = endings(rules)[0].span
            remedy = f"One was stopped after {dragging.deals:,} deals. Bring the end within reach."
        problem = at.diagnostic("never-ends", message, remedy)
        if self.finished and dragging.deals >= _MANY_DEALS and _ends_by_count(rules):
            message = f"A match is stopped, unfinished, after about {dragging.deals:,} deals."
            problem = at.diagnostic("never-ends", message, "Offer fewer deals.", severity="note")
            self.findings.add(problem, game.options)
        else:
            self.findings.add(problem, game.options, record_of(game, machine, moves))

    def _seek_trap(self, game: Game, rules: Rules, dragging: Played) -> None:
        """Other games end, so this one is at fault only if no play at all could end it."""
        self._traps_sought += 1
        if self._traps_sought > _MOST_TRAPS_SOUGHT:
            return
        program = compiled_game(game).program
        machine, moves = Machine(program, dragging.seed), list[int]()
        forced: set[tuple[int, ...]] = set()
        next_look = 4
        while machine.player is not None and machine.steps < _STEPS_TO_A_TRAP:
            state = (machine.pc, len(machine.outcomes), *machine.cells)
            problem = None
            if state in forced:
                problem = _trap(program.code[machine.pc].span, "the same forced moves come round")
            elif (deal := machine.cells[program.deal_cell]) >= next_look:
                next_look *= 4
                if not can_still_end(rules, _kept(rules, machine), _WORK_ON_A_TRAP):
                    scores = ", ".join(map(str, machine.scores))
                    how = f"by deal {deal} the scores are {scores}, and no ending can come true"
                    problem = _trap(endings(rules)[0].span, how)
            if problem:
                self.findings.add(problem, game.options, record_of(game, machine, moves))
                return
            if len(machine.legal()) > 1:
                forced.clear()
            else:
                forced.add(state)
            moves.append(choose(machine, dragging.policy))
            machine.play(moves[-1])


def _opening(game: Game, dragging: Played) -> tuple[Machine, list[int]]:
    machine, moves = Machine(compiled_game(game).program, dragging.seed), list[int]()
    while machine.player is not None and len(moves) < _MOVES_SHOWN:
        if machine.steps > _STEPS_TO_A_TRAP:
            break
        moves.append(choose(machine, dragging.policy))
        machine.play(moves[-1])
    return machine, moves


def _trap(at: Span, how: str) -> Diagnostic:
    message = f"Some games get to where no play can end them: {how}."
    return at.diagnostic("never-ends", message, "Add an ending, or a move, for that case.")


def _only_with_care(rules: Rules) -> Diagnostic:
    message = "No random game came to an end, though other ways of playing did."
    remedy = "If the end is not meant to take skill, bring it within easier reach."
    return endings(rules)[0].span.diagnostic("never-ends", message, remedy, severity="note")


def _ends_by_count(rules: Rules) -> bool:
    tests = (each.test for each in endings(rules) if isinstance(each, tree.If))
    return any(test.reads == {rules.built_in["deal"]} for test in tests)


def _kept(rules: Rules, machine: Machine) -> dict[Variable, list[int]]:
    """The kept values, as if the deal in progress were about to begin."""
    program, cells = machine.program, machine.cells
    holders = iter(program.values)
    kept = {
        rules.built_in["deal"]: [cells[program.deal_cell] - 1],
        rules.built_in["dealer"]: [cells[program.dealer_cell]],
    }
    for variable in (each for each in rules.variables if each.kind == "value"):
        values = [cells[next(holders).cell] for _ in range(rules.layout.owners(variable.per))]
        if variable.kept:
            kept[variable] = values
    return kept
