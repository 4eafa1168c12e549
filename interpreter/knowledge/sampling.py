"""Draw a determinization deal by deal: rejection sampling, clause learning and hill climbing.

For each deal, independent guesses are replayed until one fits, which is then a fair draw. If none
of the first few does, each is corrected by the clauses that its failure teaches. If that does not
help, the best is changed a little at a time, keeping each change that is no worse, and after some
hundreds of changes the search restarts.
"""

import itertools
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ..errors import AdutError
from ..machine.chance import Arranged
from ..machine.events import Moved
from ..machine.instructions import NONE
from ..machine.machine import Machine
from .clause_learning import learn
from .constraints import Clause, Constraints
from .information_set import InformationSet, carries_secrets, information_set
from .paths import CardPaths
from .replay import Guess, Replay

GUESSES = 2_000  # at any one deal
_FRESH = 30  # unrelated guesses, of which the first to fit is a fair draw
_UNTAUGHT = 8  # of those, before anything is learnt from them, where the draw is to be fair
_FRUITLESS = 6  # failures that teach nothing, before learning is given up
_REFINED = 370  # small changes to the best of them, before starting again


class NoDeterminization(AdutError):
    """The rules gave away more than could be worked out or guessed."""


class Determinization(NamedTuple):
    """A replay that has reached the present, and the paths of its last deal."""

    replay: Replay
    paths: CardPaths
    guesses: int  # how many it took


def resample(machine: Machine, seat: int, seed: int) -> tuple[int, Arranged, list[int]]:
    """The seed, chance and moves of a game that a seat cannot tell from a logged one."""
    random = Random(seed)
    future = random.getrandbits(64)
    replay = sample(information_set(machine, seat, whole_match=True), random).replay
    return future, Arranged(tuple(replay.machine.outcomes)), replay.moves


def sample(
    knowledge: InformationSet, random: Random, guesses: int = GUESSES, *, mixed: bool = True
) -> Determinization:
    """A world in which the seat would have seen just what it did; a fair draw only if `mixed`."""
    plain, made = knowledge.with_hands_sorted(), dict.fromkeys(knowledge.deals, 0)
    # A secret that is kept between deals may turn out wrong much later, so then all starts again.
    for patience in (
        itertools.count(2) if carries_secrets(knowledge.program, knowledge.seat) else (guesses,)
    ):
        replay = Replay(plain)
        for deal in knowledge.deals:
            tries, found = _guesses(replay, (plain, knowledge), deal, random, mixed), None
            for found in itertools.islice(tries, min(patience, guesses - made[deal])):
                made[deal] += 1
                if found:
                    break
            if found is None:
                break
            replay, paths = found
        if found:
            return Determinization(replay, paths, sum(made.values()))
        if made[deal] == guesses:
            break
    number, _ = knowledge.opening(deal)
    raise NoDeterminization(
        f"In {guesses:,} guesses, no way was found to place the hidden cards and choices that fits "
        f"all that seat {knowledge.seat} has seen in deal {number}. The rules make "
        "something public that depends on many of them at once."
    )


def _guesses(
    start: Replay,
    orders: tuple[InformationSet, InformationSet],
    deal: range,
    random: Random,
    mixed: bool,
) -> Iterator[tuple[Replay, CardPaths] | None]:
    """One guess after another. Only if sorted hands fail is the order of the cards heeded."""
    for knowledge in itertools.chain(orders, itertools.repeat(orders[-1])):
        start = start.clone()
        start.knowledge = knowledge
        proposals = _Proposals(start, deal, random, mixed)
        for number in range(_FRESH + _REFINED):
            guess = proposals.next(number)
            if guess is None:
                yield None
                continue
            replay = start.clone()
            yield (replay, guess.paths) if replay.follow(guess, deal) else None
            if knowledge is orders[0] and _stopped_drawing(replay):
                break
            proposals.note_failure(replay, guess, number)


class _Proposals:
    """Makes each guess at a deal from what the failures before it have shown."""

    def __init__(self, start: Replay, deal: range, random: Random, mixed: bool) -> None:
        self._start, self._deal, self._random, self._mixed = start, deal, random, mixed
        self._clauses: list[Clause] = []
        self._presuming = True
        self._constraints = self._constrained(self._clauses)
        self._corrected: Guess | None = None
        self._best: tuple[Replay, Guess] | None = None
        self._patience = _FRUITLESS

    def next(self, number: int) -> Guess | None:
        if guess := self._corrected:
            self._corrected = None
            return guess
        if self._best and number >= _FRESH:
            return self._best[1].changed(_secret_choices(self._start, self._best[0]))
        paths = CardPaths.construct(self._constraints, self._random)
        if self._presuming and (paths is None or not self._patience):
            self._presuming = False
            self._constraints = self._constrained(self._clauses)
        if paths and self._mixed:
            paths.mix()
        return Guess(paths, self._random) if paths else None

    def note_failure(self, replay: Replay, guess: Guess, number: int) -> None:
        if self._best is None or _progress(replay) >= _progress(self._best[0]):
            self._best = replay, guess
        if self._patience and number + 1 >= (_UNTAUGHT if self._mixed else 1):
            self._corrected = self._correct(guess)
            self._patience -= self._corrected is None

    def _constrained(self, clauses: list[Clause]) -> Constraints:
        return Constraints(self._start.knowledge, self._deal, clauses, presuming=self._presuming)

    def _correct(self, guess: Guess) -> Guess | None:
        """The guess, changed as little as it takes to obey what can be learnt from it."""
        clauses, hints = learn(self._start, guess, self._deal, self._random)
        if not (clauses or hints):
            return None
        # A hint may not be possible, and an earlier clause on the same cards may have been wrong.
        unrelated = [
            old for old in self._clauses if not any(old.cards & new.cards for new in clauses)
        ]
        for kept, tried in ((self._clauses, hints), (self._clauses, []), (unrelated, [])):
            constraints = self._constrained([*kept, *clauses, *tried])
            like = guess.moved_cards if tried is hints else None
            if paths := CardPaths.construct(constraints, self._random, like):
                break
        else:
            return None
        self._clauses = [*kept, *clauses]
        self._constraints = self._constrained(self._clauses)
        return Guess(paths, self._random, guess.seeds.copy(), guess.unguided)


def _stopped_drawing(replay: Replay) -> bool:
    """Whether it failed where the seat saw a card dealt, which their order may explain."""
    event = next(iter(replay.knowledge.events[replay.agreed :]), None)
    return isinstance(event, Moved) and event.how == "dealt" and bool(event.cards)


def _progress(replay: Replay) -> tuple[int, float]:
    return replay.agreed, -replay.miss


def _secret_choices(start: Replay, replay: Replay) -> list[int]:
    answers = itertools.islice(enumerate(replay.answers), len(start.answers), None)
    return [at for at, each in answers if each.move != NONE and not each.known]
