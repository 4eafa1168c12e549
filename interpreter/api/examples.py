"""Run the examples that a rule file holds."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..analyse.deck import spelled
from ..errors import Diagnostic, IllegalMove, RuleError, SetupError, Span
from ..link.linker import RuleBook
from ..link.options import example_options
from ..machine.chance import Arranged
from ..machine.instructions import NONE
from ..machine.layout import Layout, Type
from ..machine.machine import Status
from ..machine.payoff import ending_of
from ..machine.program import Probe
from ..syntax import model
from .compiled import compiled_game
from .game import Game
from .state import State
from .trajectory import trajectory_of
from .whole_moves import joined, whole_moves

_MORE_LISTED = 40  # moves of several cards, beyond as many as an example expects


@dataclass
class StepResult:
    span: Span | None  # None for all that comes before the first step
    moves: tuple[int, ...] = ()  # all that have been made by its end
    failures: tuple[Diagnostic, ...] = ()


@dataclass(frozen=True)
class ExampleResult:
    title: str
    span: Span
    steps: tuple[StepResult, ...]
    setup: tuple[Game, int, Arranged] | None  # with the seed; None if the example does not load

    @property
    def failures(self) -> tuple[Diagnostic, ...]:
        return tuple(failure for step in self.steps for failure in step.failures)


def example_game(book: RuleBook, example: model.Example) -> Game:
    return Game(book, example_options(book, example), example)


def run_example(book: RuleBook, example: model.Example) -> ExampleResult:
    """The last seat deals, so that seat 0 is first; what is not stacked is dealt from seed 0."""
    steps, setup, run = [StepResult(None)], None, None
    try:
        game = example_game(book, example)
        setup = game, 0, Arranged((), game.players - 1, _stacks(game, example), partial=True)
        run = _ExampleRun(State(*setup))
        for step in example.steps:
            if not isinstance(step, model.Given | model.Stack):
                steps.append(result := StepResult(step.span))
                result.failures = tuple(run.failures(step))
                result.moves = run.moves
                if result.failures and isinstance(step, model.Play):
                    break
    except RuleError as error:
        steps[-1].moves = run.moves if run else ()
        steps[-1].failures = tuple(_pointing_at(example, each) for each in error.diagnostics)
    return ExampleResult(example.title.text, example.span, tuple(steps), setup)


def _stacks(game: Game, example: model.Example) -> tuple[tuple[int, ...], ...]:
    stacks = []
    for step in example.steps:
        if isinstance(step, model.Stack):
            cards = [name.text for name in spelled(step.cards)]
            try:
                stacks.append(compiled_game(game).spelling.stack(cards, "The stack"))
            except SetupError as error:
                raise step.span.error("unknown-card", str(error), "Correct the list.") from None
    return tuple(stacks)


def _pointing_at(example: model.Example, problem: Diagnostic) -> Diagnostic:
    """An error in the rules also points at the example, which shows it better than a seed."""
    span, related = example.span, problem.related
    lines = range(span.line, span.line + span.text.count("\n") + 1)
    if problem.file != span.source.name or problem.line not in lines:
        related += (example.title.span.place("It happens in this example."),)
    return problem.model_copy(update={"seed": None, "related": related})


def _failure(at: Span, expected: str, actual: str) -> Diagnostic:
    return at.diagnostic("example-failed", f"Expected: {expected}", f"Actual: {actual}")


def _typed(move: model.Spoken) -> str:
    return " ".join(move.span.text.split())


class _ExampleRun:
    def __init__(self, state: State) -> None:
        self.state = state
        self.spelling = compiled_game(state.game).spelling
        self.probes = iter(compiled_game(state.game).program.probes)

    @property
    def moves(self) -> tuple[int, ...]:
        return tuple(trajectory_of(self.state).moves)

    def failures(self, step: model.Node) -> Iterator[Diagnostic]:
        match step:
            case model.Play():
                yield from self._play(step)
            case model.Legal():
                yield from self._legal(step)
            case model.Refuse():
                yield from self._refuse(step)
            case model.Turn() | model.Winners() | model.Expect():
                yield from self._expect(step, next(self.probes))

    def _play(self, step: model.Play) -> Iterator[Diagnostic]:
        for move in step.moves:
            try:
                self.state.play(_typed(move))
            except IllegalMove as error:
                yield _failure(move.span, f"`{_typed(move)}` can be played.", str(error))
                return

    def _legal(self, step: model.Legal) -> Iterator[Diagnostic]:
        machine = trajectory_of(self.state).logged_machine()
        typed = (self.spelling.picks(_typed(move)) for move in step.moves)
        wanted = {joined(machine.program, picks).move if picks else None for picks in typed}
        listing = whole_moves(machine, len(wanted) + _MORE_LISTED)
        actual = [each.move for each in listing.moves] + ["and more"] * (not listing.is_complete)
        if wanted != set(actual):
            expected = ", ".join(map(_typed, step.moves))
            found = f"they are {', '.join(actual)}." if actual else "the deal is over."
            yield _failure(step.span, f"the legal moves are {expected}.", found)

    def _refuse(self, step: model.Refuse) -> Iterator[Diagnostic]:
        move = _typed(step.move)
        expected = f"`{move}` is refused" + (
            f" by the rule `{step.rule.text}`." if step.rule else "."
        )
        try:
            self.state.clone().play(move)
        except IllegalMove as error:
            is_a_move = bool(self.spelling.picks(move))
            if not is_a_move or (step.rule and error.rule != step.rule.text):
                by = f"the rule `{error.rule}` refuses it. " if error.rule else ""
                yield _failure(step.span, expected, f"{by}{error}")
        else:
            yield _failure(step.span, expected, "it is legal.")

    def _expect(
        self, step: model.Turn | model.Winners | model.Expect, probe: Probe
    ) -> Iterator[Diagnostic]:
        machine = trajectory_of(self.state).logged_machine()
        probed, layout = machine.probe(probe), machine.program.layout
        if probed.status is Status.FAULT:
            raise RuleError([probed.fault()])
        answer, *operands = probe.results.read(probed.cells)
        if isinstance(step, model.Expect):
            if not answer:
                found = probe.results.fill(layout, [answer, *operands]).removeprefix("no")
                yield _failure(
                    step.test.span, f"`{step.test.span.text}`.", f"{found or 'it is not so'}."
                )
            return
        if isinstance(step, model.Turn):
            actual = NONE if machine.player is None else machine.player
            if answer != actual:
                yield _failure(step.span, *(_turn_sentence(layout, at) for at in (answer, actual)))
            return
        has_ended = ending_of(machine) is not None
        actual, verb = machine.winners, "won"
        if isinstance(step, model.Losers):
            actual, verb = ((1 << layout.players) - 1 & ~actual) * has_ended, "lost"
        if answer != actual:
            yield _failure(
                step.span,
                _result_sentence(layout, answer, verb, has_ended=False),
                _result_sentence(layout, actual, verb, has_ended),
            )


def _turn_sentence(layout: Layout, seat: int) -> str:
    return "the deal is over." if seat == NONE else f"{layout.show(Type.PLAYER, seat)} is to move."


def _result_sentence(layout: Layout, seats: int, verb: str, has_ended: bool) -> str:
    if not seats:
        return f"the game is over, and nobody has {verb}." if has_ended else "the game goes on."
    return f"the game is {verb} by {layout.show(Type.PLAYERS, seats)}."
