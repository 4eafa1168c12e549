"""Whether a question can tell a seat more than it has seen.

`secrecy` names every place where that cannot be ruled out. Such a place is an error only once two
games bear it out: the seat has seen the same in both, and yet is told something different.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations, takewhile, zip_longest
from random import Random

from ..core import tree
from ..errors import Diagnostic, Severity, Span
from ..knowledge.information_set import information_set
from ..knowledge.sampling import NoDeterminization, sample
from ..machine.events import Moved
from ..machine.machine import Machine, Status
from ..machine.program import Program
from ..machine.question import question_of
from ..machine.sight import Changed, Seen, Stream, Unsealed
from ..secrecy.suspects import Kind, Suspect, suspects

_SETTINGS = 2  # under which a place is tried, while nothing bears it out
_GAMES = 40  # so that a question that comes once or twice in each gets its comparisons
_DECISIONS = 80  # in each game
_STEPS = 200_000  # in each game
_COMPARISONS = 60  # at each question
_SHARE = 0.25  # of the times that a question comes again, so that they spread over the games
_GUESSES = 10  # at a world to compare with

_SUBJECTS = {
    "moves": "The legal moves depend",
    "prompt": "The prompt depends",
    "worth": "The `worth` depends",
}
_ASKED = "The player is asked here."
_SEE_IT = "Use only what the player can see, or `show` it first. Counting a zone is allowed."
_IN_TURN = "Ask the players in turn, without `together`, or use what they knew beforehand."
_OTHERS = {
    "question": (
        "Which question is asked {depends} on something that the player cannot see.",
        "Ask the same question either way, or first `announce` or `show` what decides it.",
    ),
    "turn": (
        "Whose turn it is {depends} on a choice that is still sealed, and all can see that.",
        "Inside `together`, ask everybody the same number of questions.",
    ),
    "effect": (
        "What a player sees of this {depends} on `{name}`, which the others change in secret.",
        "Keep a value or zone for each player, and bring them together after the block.",
    ),
    "work": ("The rules are too large to follow from here on.", "Nest fewer loops and calls."),
}


def leaks(
    rules: tree.Rules,
    program: Program,
    reached: Collection[tree.Statement] | None = None,
    searched: Counter[Span] | None = None,
) -> Iterator[Diagnostic]:
    """An error is shown to leak. A warning or note is not, but leaves the claim unproved.

    `searched` counts the settings under which each place has been tried in vain.
    """
    searched = Counter() if searched is None else searched
    found = [
        each
        for each in suspects(rules)
        if reached is None or each.statement in reached or each.kind == "work"
    ]
    fresh = [each for each in found if searched[each.statement.span] < _SETTINGS]
    shown = _Search(program, fresh).run() if fresh else set()
    searched.update({each.statement.span for each in fresh} - {span for _, span in shown})
    peeking = {each.span.line for each in found if each.kind in _SUBJECTS}
    unplaced = {each.statement for each in found if each.kind == "question"}
    for each in found:
        is_shown = (each.kind, each.statement.span) in shown
        if each.kind in _SUBJECTS:
            if is_shown or each.statement not in unplaced:
                yield _peek(each, "error" if is_shown else "warning")
        elif each.kind != "effect" or each.span.line not in peeking:
            message, remedy = _OTHERS[each.kind]
            name = each.variable.name if each.variable else ""
            yield each.span.diagnostic(
                "leak",
                message.format(depends="depends" if is_shown else "may depend", name=name),
                remedy,
                *([] if each.span == each.statement.span else [each.statement.span.place(_ASKED)]),
                severity="error" if is_shown else "note",
            )


def _peek(suspect: Suspect, severity: Severity) -> Diagnostic:
    variable = suspect.variable
    assert variable
    if suspect.is_withheld:
        what = f"`{variable.name}`, which the others' choices change in secret"
    elif variable.kind == "local":
        what = f"`{variable.name}`, which comes from something that the player cannot see"
    else:
        what = f"a `{variable.name}` that the player cannot see"
    return suspect.span.diagnostic(
        "leak",
        f"{_SUBJECTS[suspect.kind]} on {what}.",
        _IN_TURN if suspect.is_withheld else _SEE_IT,
        suspect.statement.span.place(_ASKED),
        severity=severity,
    )


class _Search:
    """Plays a few random games, and looks for a second game to set beside each."""

    def __init__(self, program: Program, found: list[Suspect]) -> None:
        self._program = program
        self._random = Random(0)
        self._open = {(each.kind, each.statement.span) for each in found if each.kind != "work"}
        self._effects = [each.statement for each in found if each.kind == "effect"]

    def run(self) -> set[tuple[Kind, Span]]:
        shown: set[tuple[Kind, Span]] = set()
        compared = Counter[Span]()
        for seed in range(_GAMES):
            machine, met = Machine(self._program, seed, logged=True), set[Span]()
            while self._open and _goes_on(machine):
                at = _asked_at(machine)
                is_picked = at not in met or self._random.random() < _SHARE
                if is_picked and compared[at] < _COMPARISONS:
                    met.add(at)
                    compared[at] += 1
                    shown |= self._open & {*self._other_world(machine), *self._other_move(machine)}
                    self._open -= shown
                machine.play(self._random.choice(machine.legal()))
        return shown

    def _other_world(self, machine: Machine) -> Iterator[tuple[Kind, Span]]:
        """How the question differs in a world that fits all else that its seat has seen."""
        at, seat = _asked_at(machine), machine.player
        if seat is None or all(span != at for _, span in self._open):
            return
        seen = information_set(machine, seat, whole_match=False)
        seen = replace(seen, situation=seen.situation._replace(question=None))
        try:
            twin = sample(seen, self._random, _GUESSES, mixed=False).replay.machine
        except NoDeterminization:
            return
        one, other = question_of(machine), question_of(twin)
        if twin.pc != machine.pc and one != other:
            yield "question", at
        elif one != other:
            if (one.moves, one.forbidden) != (other.moves, other.forbidden):
                yield "moves", at
            elif one.worths != other.worths:
                yield "worth", at
            if one.prompt != other.prompt:
                yield "prompt", at

    def _other_move(self, machine: Machine) -> Iterator[tuple[Kind, Span]]:
        """What the other seats notice, before the block ends, if a sealed move is another."""
        if not machine.decision.sealed or all(kind not in _OTHERS for kind, _ in self._open):
            return
        legal = machine.legal()
        for moves in combinations(self._random.sample(legal, min(3, len(legal))), 2):
            twins = machine.clone(), machine.clone()
            for twin, move in zip(twins, moves, strict=True):
                twin.play(move)
            yield from self._noticed(twins, machine)

    def _noticed(
        self, twins: tuple[Machine, Machine], before: Machine
    ) -> Iterator[tuple[Kind, Span]]:
        while all(map(_goes_on, twins)):
            if twins[0].player != twins[1].player:
                yield from (("turn", _asked_at(twin)) for twin in twins)
                return
            seat, common = twins[0].player, set(twins[0].legal()) & set(twins[1].legal())
            if seat is None or not common or not all(twin.decision.sealed for twin in twins):
                return
            move = self._random.choice(sorted(common))
            for twin in twins:
                twin.play(move)
            if seat != before.player:
                told = (_early_events(twin, before, seat) for twin in twins)
                for one, other in zip_longest(*told):
                    if one != other:
                        yield from self._blamed(one or other)
                        return

    def _blamed(self, event: Seen | Unsealed | None) -> Iterator[tuple[Kind, Span]]:
        """The suspect that can have made an event, unless several can."""
        name = None
        if isinstance(event, Changed):
            name = self._program.values[event.at].name
        elif isinstance(event, Moved):
            name = self._program.zones[event.target].name
        makers = [each for each in self._effects if _changed_by(each) == name] or self._effects
        if len(makers) == 1:
            yield "effect", makers[0].span


def _changed_by(node: tree.Statement) -> str | None:
    if isinstance(node, tree.Assign | tree.Move | tree.Draw):
        return node.target.variable.name
    return None


def _early_events(machine: Machine, before: Machine, seat: int) -> list[Seen | Unsealed]:
    """A seat's events since an earlier point of the game, up to the end of the open block."""
    stream = Stream(machine.program, seat)
    stream.read(before.whole_log())
    events = stream.read(machine.whole_log())
    return list(takewhile(lambda event: not isinstance(event, Unsealed), events))


def _goes_on(machine: Machine) -> bool:
    is_short = machine.decisions < _DECISIONS and machine.steps < _STEPS
    return machine.status is Status.DECISION and machine.log is not None and is_short


def _asked_at(machine: Machine) -> Span:
    return machine.program.code[machine.pc].span
