"""A game as a tree in which chance has nodes of its own."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any, Self

from .. import limits
from ..api.compiled import compiled_game
from ..api.game import Game
from ..api.history import History
from ..api.refusal import refusal
from ..api.view import View
from ..errors import IllegalMove, RuleError
from ..machine.chance import StopAtChance
from ..machine.instructions import NONE, members
from ..machine.machine import Machine, Status
from ..machine.payoff import payoff_limit, payoffs
from ..machine.program import Program
from ..machine.sight import ONLOOKER, REFEREE
from ..observation.layout import Vector
from ..observation.observed import ObservedGame
from .actions import check_action

_SMALL_TREE = 5_000  # nodes; one this small is walked for its exact bounds


def chance_names(game: Game) -> list[str]:
    """Chance's actions: one for each different card, then one for each seat drawn by lot."""
    return [
        *(f"deal {spelling}" for spelling in game.cards),
        *(f"dealer {seat}" for seat in range(game.players)),
    ]


@lru_cache(maxsize=32)
def _faces(program: Program) -> list[int]:
    """For each card, its place among the different ones."""
    cards = enumerate(program.layout.cards)
    return list(accumulate(int(0 < at == card.face) for at, card in cards))


def _chance_action(machine: Machine, member: int) -> int:
    """The action for a member of the set that the machine waits for chance to pick from."""
    program = machine.program
    if machine.pc == program.lot:
        return _faces(program)[-1] + 1 + member
    return _faces(program)[member]


class Node:
    """Never changes once made, so a copy of it is itself.

    With `keep`, each child is made only once. Solvers walk a small tree many times.
    """

    def __init__(self, game: Game, actions: Iterable[int] = (), keep: bool = False) -> None:
        self.game = game
        self.actions: list[int] = []
        self._history = History(compiled_game(game).program, 0, StopAtChance())
        self._offered: tuple[tuple[str, ...], ...] = ((),) * game.players
        self._children: dict[int, Node] | None = {} if keep else None
        self._views: dict[int, View | None] = {}
        self._recalled: dict[int, str] = {}
        # The start and each move, with the number of chance outcomes before it.
        self._plays: tuple[tuple[int, int], ...] = ((0, 0),)
        # A native game after so many of those, which a child goes on from, and the one for here.
        self._settled: tuple[ObservedGame, int] | None = None
        self._observed: ObservedGame | None = None
        self._note_arrival()
        for action in actions:
            self._advance(action)

    @property
    def machine(self) -> Machine:
        return self._history.machine

    @property
    def returns(self) -> list[float]:
        return _returns(self.machine)

    def outcomes(self) -> list[tuple[int, float]]:
        """Equal cards are one outcome."""
        machine = self.machine
        ways = Counter(_chance_action(machine, each) for each in members(machine.chance_choices))
        return [(action, count / ways.total()) for action, count in ways.items()]

    def child(self, action: int) -> "Node":
        if self._children and action in self._children:
            return self._children[action]
        child = object.__new__(Node)
        child.game, child._offered = self.game, self._offered
        child.actions, child._history = self.actions.copy(), self._history.clone()
        child._children, child._views, child._recalled = None, {}, {}
        child._plays, child._settled, child._observed = self._plays, self._settled, None
        child._advance(action)
        if self._children is not None:
            self._children[action], child._children = child, {}
        return child

    def _advance(self, action: int) -> None:
        machine = self.machine
        outcomes = len(machine.outcomes)
        if machine.status is Status.CHANCE:
            choices = members(machine.chance_choices)
            member = next((one for one in choices if _chance_action(machine, one) == action), None)
            if member is None:
                raise IllegalMove(f"Chance outcome {action} cannot happen here.")
            machine.answer(member)
        elif machine.play(action):
            self._plays += ((action, outcomes),)
        else:
            check_action(action, len(machine.program.moves))
            raise refusal(machine, machine.program.moves[action].spelling, [action])
        self.actions.append(action)
        self._note_arrival()

    def _note_arrival(self) -> None:
        machine, program = self.machine, self.machine.program
        if machine.status is Status.FAULT:
            fault = machine.fault().model_copy(update={"seed": None})
            raise RuleError([compiled_game(self.game).book.located(fault)])
        if (seat := machine.player) is not None:
            offer = ", ".join(program.moves[move].spelling for move in machine.legal())
            if (prompt := machine.decision.prompt).holes:
                offer = f"{prompt.fill(program.layout, prompt.read(machine.cells))} {offer}"
            if machine.decision.continues:
                offer = f"after {program.moves[self.actions[-1]].spelling}: {offer}"
            before = self._offered
            self._offered = (*before[:seat], (*before[seat], offer), *before[seat + 1 :])

    def _history_to_view(self) -> History:
        # Cards dealt in a row are told as one event, unless somebody looks in the middle.
        return self._history.clone() if self.machine.status is Status.CHANCE else self._history

    def view(self, viewer: int) -> View | None:
        """None while the first dealer has yet to be drawn."""
        if viewer not in self._views:
            history = self._history_to_view()
            has_begun = history.narrator(viewer).deal
            self._views[viewer] = history.view(viewer, self.game.title) if has_begun else None
        return self._views[viewer]

    def observation(self, viewer: int) -> Vector:
        """In the middle of a deal, native play stops where the outcomes run out."""
        machine = self.machine
        if viewer not in (ONLOOKER, REFEREE):
            compiled_game(self.game).checked_seat(viewer)
        if self._observed is None:
            start, done = self._settled or (ObservedGame(machine.program, 0), 0)
            game, plays = start.clone(), self._plays[done:]
            ends = [*(first for _, first in plays[1:]), None]
            for (move, first), end in zip(plays, ends, strict=True):
                outcomes = machine.outcomes[first:end]
                if end is None and machine.status is Status.CHANCE:
                    self._settled = game.clone(), len(self._plays) - 1
                    outcomes.append(NONE)
                game.play(move, outcomes)
            if machine.status is not Status.CHANCE:
                self._settled = game, len(self._plays)
            self._observed = game
        return self._observed.observe(viewer).vector

    def recall(self, viewer: int) -> str:
        """All that a viewer has seen happen, and been offered: that may tell of hidden cards."""
        if viewer in self._recalled:
            return self._recalled[viewer]
        lines = [f"Seat {viewer}"] if viewer >= 0 else []
        lines += [event.text for event in self._history_to_view().narrator(viewer).events]
        if viewer >= 0 and self._offered[viewer]:
            lines.append(f"Offered: {' | '.join(self._offered[viewer])}")
        if self.machine.player is not None:
            lines.append(f"Seat {self.machine.player} is to move.")
        return self._recalled.setdefault(viewer, "\n".join(lines))

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Node, (self.game, self.actions)


def resampled(node: Node, seat: int, seed: int) -> list[int]:
    """The actions that lead to a world which the seat cannot tell from this one."""
    from ..knowledge.sampling import resample

    program = node.machine.program
    seed, chance, moves = resample(node.machine, seat, seed)
    world = Machine(program, seed, chance)
    for move in moves:
        world.play(move)
    outcomes, decisions = iter(world.outcomes), iter(moves)
    machine, actions = Machine(program, 0, StopAtChance()), []
    while machine.status is Status.CHANCE or machine.decisions < len(moves):
        if machine.status is Status.CHANCE:
            actions.append(_chance_action(machine, member := next(outcomes)))
            machine.answer(member)
        else:
            actions.append(next(decisions))
            machine.play(actions[-1])
    return actions


def _returns(machine: Machine) -> list[float]:
    return payoffs(machine.program, machine.status, machine.scores, machine.winners)


@dataclass(frozen=True)
class Bounds:
    least: float
    most: float
    decisions: int
    chances: int
    is_small: bool


@lru_cache(maxsize=32)
def bounds(program: Program) -> Bounds:
    """Exact for a small tree. For a larger one, what the payoffs and the limits guarantee."""
    if ends := _ends_of_small_tree(program):
        returns = [each for end in ends for each in _returns(end)]
        lengths = max(end.decisions for end in ends), max(len(end.outcomes) for end in ends)
        return Bounds(min(returns), max(returns), *lengths, is_small=True)
    widest = payoff_limit(program)
    # Each instruction that is run a second time costs a step.
    chances = limits.STEPS_PER_GAME + limits.STEPS_BETWEEN_DECISIONS + len(program.code)
    return Bounds(-widest, widest, limits.DECISIONS_PER_GAME, chances, is_small=False)


def _ends_of_small_tree(program: Program) -> list[Machine] | None:
    """`width` is how many nodes would be at this depth if all branched alike: a quick way out."""
    waiting, ends = [(Machine(program, 0, StopAtChance()), 1)], []
    nodes = steps = 0
    while waiting:
        machine, width = waiting.pop()
        by_chance = machine.status is Status.CHANCE
        actions = list(members(machine.chance_choices)) if by_chance else machine.legal()
        if not actions:
            ends.append(machine)
        for action in actions:
            child = machine.clone()
            (child.answer if by_chance else child.play)(action)
            waiting.append((child, width * len(actions)))
            nodes, steps = nodes + 1, steps + child.steps - machine.steps
            if max(nodes, width) > _SMALL_TREE or steps > limits.STEPS_BETWEEN_DECISIONS:
                return None
    return ends
