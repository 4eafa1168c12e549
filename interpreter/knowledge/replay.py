"""Test a guess by playing it on the machine, for as long as the seat sees what it really saw.

The cards' paths know nothing of the rules, so the machine has the last word. It is stopped at each
chance and each decision. What the seat saw there is repeated; anything else is answered from the
paths, or at random. Each new entry of the log goes through the seat's censor and must equal its
next real event. A guess that fails is scored by how many events came right, and then by how far off
the numbers of the next one were.
"""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import NamedTuple, Self

from ..machine.chance import StopAtChance
from ..machine.events import Chose, Lacked, Moved
from ..machine.faces import faces_of
from ..machine.instructions import NONE, members
from ..machine.layout import Type
from ..machine.machine import Machine, Status
from ..machine.program import Program
from ..machine.sight import Changed, Seen, Told
from .information_set import InformationSet
from .paths import CardPaths


@dataclass
class Guess:
    """The cards' paths, and a seed for each answer that they leave open, by its number."""

    paths: CardPaths
    random: Random
    seeds: dict[int, int] = field(default_factory=dict)
    unguided: frozenset[int] = frozenset()  # secret choices that do not follow the paths

    @cached_property
    def moved_cards(self) -> dict[int, int]:
        return self.paths.moved_cards()

    def shuffled(self, number: int, choices: list[int]) -> list[int]:
        if number not in self.seeds:
            self.seeds[number] = self.random.getrandbits(32)
        return Random(self.seeds[number]).sample(choices, len(choices))

    def changed(self, secret: list[int]) -> "Guess":
        """With one small change to the cards, or to one of the `secret` answers: a late one."""
        twin = Guess(self.paths, self.random, self.seeds.copy(), self.unguided)
        if secret and self.random.random() < 0.5:
            number = secret[-1 - int(len(secret) * self.random.random() ** 3)]
            twin.seeds.pop(number, None)
            twin.unguided = self.unguided ^ {number}
        else:
            twin.paths = self.paths.clone()
            twin.paths.perturb()
        return twin


class Answer(NamedTuple):
    """How one stop of the machine was settled."""

    event: int  # how many events came before it
    move: int  # NONE for chance
    card: int  # the card dealt, or that the paths call for; NONE for other moves
    known: bool  # whether the seat saw it


class Replay:
    def __init__(self, knowledge: InformationSet) -> None:
        self.knowledge = knowledge
        self.machine = _opening(knowledge)
        self.answers: list[Answer] = []
        self.agreed = 0  # how many of the seat's events have come about
        self.unexpected: Seen | None = None  # what came in place of the next one
        self.miss = math.inf  # by how much the next one was off, where that is a matter of numbers
        self._censor = knowledge.censor()
        self._faces = faces_of(knowledge.program)
        self.agrees()

    @property
    def moves(self) -> list[int]:
        return [each.move for each in self.answers if each.move != NONE]

    def clone(self) -> Self:
        twin: Self = copy.copy(self)
        twin.machine, twin._censor = self.machine.clone(), self._censor.clone()
        twin.answers = self.answers.copy()
        return twin

    def follow(self, guess: Guess, deal: range) -> bool:
        """Play on to the first stop after a deal, or to the present. False at a mismatch."""
        while (fits := self.advance(guess, deal)) is None:
            pass
        return fits

    def advance(self, guess: Guess, deal: range) -> bool | None:
        """Answer one stop of the machine. Gives what `follow` would, or None if there are more."""
        knowledge, machine, withheld = self.knowledge, self.machine, self._censor.withholding
        if self.agreed > deal.stop:
            return True
        if self.agreed == len(knowledge.events):
            if knowledge.situation.admits(machine, knowledge.seat):
                return True
            if not withheld:
                return False
        if machine.status is Status.CHANCE:
            agrees = self._deal(guess)
        elif machine.status is not Status.DECISION:
            return False
        elif withheld:
            agrees = self._choose(guess.shuffled(len(self.answers), machine.legal()), {})
        else:
            agrees = self._move(guess, deal)
        return None if agrees else False

    def _deal(self, guess: Guess) -> bool:
        choices, card, known = self.machine.chance_choices, NONE, False
        if not self._censor.withholding:
            event = self.knowledge.events[self.agreed]
            seen = event.cards if isinstance(event, Moved) else 0
            known, planned = bool(seen), seen or guess.moved_cards.get(self.agreed, 0)
            if planned and choices & self._faces.copies[planned.bit_length() - 1]:
                card = planned.bit_length() - 1
        if card == NONE:
            card = guess.shuffled(len(self.answers), list(members(choices)))[0]
        self.answers.append(Answer(self.agreed, NONE, card, known))
        self.machine.answer(next(members(choices & self._faces.copies[card])))
        return self.agrees()

    def _move(self, guess: Guess, deal: range) -> bool:
        event = self.knowledge.events[self.agreed]
        if not isinstance(event, Chose):
            return False
        if event.move != NONE:
            return self._play(Answer(self.agreed, event.move, NONE, True))
        number = len(self.answers)
        planned = {} if number in guess.unguided else self._planned(guess, deal)
        moves = guess.shuffled(number, self.machine.legal())
        return self._choose(sorted(moves, key=lambda move: move not in planned), planned)

    def _planned(self, guess: Guess, deal: range) -> dict[int, int]:
        """The moves that name a card which is about to leave a zone with cards on offer."""
        cells, events = self.machine.cells, self.knowledge.events
        planned: dict[int, int] = {}
        for branch in self.machine.decision.branches:
            legal, leaving = cells[branch.legal] if branch.argument is Type.CARD else 0, 0
            for at in range(self.agreed, deal.stop if legal else 0):
                event = events[at]
                if isinstance(event, Moved) and cells[event.source] & legal:
                    if event.how in ("dealt", "top", "named"):
                        break
                    leaving |= guess.moved_cards.get(at, event.cards)
                    if not branch.pick:  # picks may leave one by one, or from several zones
                        break
                elif leaving:
                    break
            planned |= {branch.moves[card]: card for card in members(leaving)}
        return planned

    def _choose(self, moves: list[int], planned: dict[int, int]) -> bool:
        """Make the first of these secret moves whose visible effects are the right ones."""
        answers = [Answer(self.agreed, move, planned.get(move, NONE), False) for move in moves]
        for answer in answers:
            twin: Replay = self.clone()
            if twin._play(answer):
                vars(self).update(vars(twin))
                return True
        return self._play(answers[0])

    def _play(self, answer: Answer) -> bool:
        self.answers.append(answer)
        return self.machine.play(answer.move) and self.agrees()

    def agrees(self) -> bool:
        """Compare what has just happened with what the seat saw next."""
        events, log = self.knowledge.events, self.machine.whole_log()
        for raw in log:
            event = self._censor.see(raw)
            if event is None or type(event) is Lacked:
                continue
            expected = events[self.agreed] if self.agreed < len(events) else None
            if event != expected:
                self.unexpected, self.miss = event, _distance(event, expected)
                return False
            self.agreed += 1
            # What a move gave away has shaped the paths, and follows from the move being legal.
            while self.agreed < len(events) and type(events[self.agreed]) is Lacked:
                self.agreed += 1
        log.clear()
        return True


def _distance(event: Seen, expected: Seen | None) -> float:
    match event, expected:
        case Changed(at, one), Changed(other_at, other) if at == other_at:
            return abs(one - other)
        case Told(_, _, values, pieces), Told() as told if pieces == told.pieces:
            pairs = zip(values, told.values, strict=False)
            return sum(abs(one - other) for one, other in pairs)
    return math.inf


def opening_cells(program: Program, values: Sequence[int], deal: int, dealer: int) -> list[int]:
    """The cells at `deal_entry`, for a deal that begins with these values."""
    cells = list(program.cells)
    for holder, value in zip(program.values, values, strict=True):
        cells[holder.cell] = value
    cells[program.deal_cell], cells[program.dealer_cell] = deal - 1, dealer
    return cells


def opening_of(knowledge: InformationSet) -> list[int]:
    """The `opening_cells` of the first deal that the knowledge tells of."""
    deal, dealer = knowledge.opening(knowledge.deals[0])
    return opening_cells(knowledge.program, knowledge.values, deal, dealer)


def _opening(knowledge: InformationSet) -> Machine:
    """A machine at the first stop of the first deal that the knowledge tells of."""
    program = knowledge.program
    machine = Machine(program, 0, StopAtChance(), logged=True)
    machine.cells = opening_of(knowledge)
    if program.lot is not None:
        machine.outcomes = [machine.cells[program.dealer_cell]]
    machine.pc, machine.steps, machine.log = program.deal_entry, 0, []
    machine.run()
    return machine
