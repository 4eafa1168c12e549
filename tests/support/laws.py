"""The laws of secrecy, tried on one game.

The second of two histories is the first with two cards exchanged or one move changed. Whether a
seat can tell them apart is judged from its view, and so not by the analysis or by resampling.
"""

import random
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from adut.api.compiled import compiled_game
from adut.api.history import History
from adut.knowledge.information_set import information_set
from adut.knowledge.sampling import NoDeterminization, sample
from adut.machine.chance import Arranged
from adut.machine.events import Chose, Moved
from adut.machine.machine import Status
from adut.native.compiled import remembering
from adut.native.follower import Follower, Script
from adut.observation.observed import ObservedGame
from adut.secrecy.suspects import suspects

from .recall import sight_reader

LONGEST = 12  # decisions
MOST_STEPS = 5_000
GUESSES = 10


@dataclass(frozen=True)
class Preferred:
    """Chance that gives these outcomes wherever it can."""

    outcomes: tuple

    def pick(self, machine, choices, zone, seeded):
        wanted = self.outcomes[len(machine.outcomes) :][:1]
        return wanted[0] if wanted and choices >> wanted[0] & 1 else seeded


def try_laws(game, seed, games=1, twins=4, natively=False):
    """Counts what was tried. A broken law is an AssertionError.

    `natively` adds observations and native sight, for which the game must be compiled.
    """
    compiled, chooser = compiled_game(game), random.Random(seed)
    program, proved = compiled.program, not suspects(compiled.rules)
    counts = Counter(files=1, proved=proved)
    for _ in range(games):
        history, moves, seen = History(program, chooser.getrandbits(32), None), [], []
        while _goes_on(history.machine):
            for seat in range(program.layout.players):
                history.narrator(seat)  # so that no clone has to start from the beginning
            seen.append(history.clone())
            moves.append(chooser.choice(history.machine.legal()))
            history.machine.play(moves[-1])
        if not seen:
            break
        counts += _resample(chooser.choice(seen), chooser)
        for _ in range(twins):
            counts += _compare(seen, moves, history.machine, proved, chooser, natively)
    return counts


def _goes_on(machine):
    is_short = machine.decisions < LONGEST and machine.steps < MOST_STEPS
    return machine.status is Status.DECISION and is_short


def _resample(history, chooser):
    """A resampled world gives the seat the same view."""
    machine = history.machine
    seat = chooser.choice([machine.player, chooser.randrange(machine.program.layout.players)])
    try:
        known = information_set(machine, seat, whole_match=True)
        replay = sample(known, chooser, GUESSES, mixed=False).replay
    except NoDeterminization:
        return Counter({"no world found": 1})
    world = History(machine.program, 0, Arranged(tuple(replay.machine.outcomes)))
    world.catch_up(replay.moves)
    assert world.view(seat, "") == history.view(seat, ""), "a resampled world looks different"
    return Counter(worlds=1)


def _compare(seen, moves, last, proved, chooser, natively):
    """Two histories that a seat cannot tell apart give it the same offers, worths and samples."""
    program, outcomes, counts = last.program, list(last.outcomes), Counter()
    changed, first = None, int(program.lot is not None)
    if chooser.random() < 0.6 and outcomes[first:]:
        one, other = chooser.choice(outcomes[first:]), chooser.randrange(len(program.layout.cards))
        outcomes[first:] = [{one: other, other: one}.get(card, card) for card in outcomes[first:]]
    else:
        changed = chooser.randrange(len(moves))
    twin, seats = (
        History(program, last.seed, Preferred(tuple(outcomes))),
        range(program.layout.players),
    )
    for at, (history, move) in enumerate(zip(seen, moves, strict=True)):
        if not _goes_on(twin.machine):
            break
        if changed is None or at > changed:
            seats = [seat for seat in seats if _told(history, seat) == _told(twin, seat)]
            if not seats:
                break
            if (seat := history.machine.player) in seats and _compare_now(
                history, twin, seat, proved
            ):
                counts["pairs, proved" if proved else "pairs, not proved"] += 1
                if natively:
                    _compare_natively(history, twin, seat)
                    counts["native pairs"] += 1
        legal = twin.machine.legal()
        others = [each for each in legal if each != move] or legal
        twin.machine.play(move if move in legal and at != changed else chooser.choice(others))
    return counts


def _told(history, seat):
    return history.narrator(seat).events, history.machine.player


def _compare_now(history, twin, seat, proved):
    one, other = (each.view(seat, "") for each in (history, twin))
    known = [information_set(each.machine, seat, whole_match=True) for each in (history, twin)]
    blind = {"choice": None}
    if one.model_copy(update=blind) != other.model_copy(update=blind) or _traffic(
        known[0]
    ) != _traffic(known[1]):
        return False
    assert one == other or not proved, "the question differs, though the claim is proved"
    # A sample is drawn from an information set and a seed, and from nothing else.
    assert known[0] == known[1] or one != other, "the samples differ, though the views do not"
    return True


def _compare_natively(history, twin, seat):
    """Neither reads the question, so both hold even where the checker proves nothing."""
    one, other = (_natively(each.machine, seat) for each in (history, twin))
    assert one[0] == other[0], "the observations differ, though the views do not"
    assert one[1] == other[1], "native sight differs, though the views do not"


_sight_reader = lru_cache(maxsize=1)(sight_reader)


def _natively(machine, seat):
    """The seat's observation, and all that a native policy can read."""
    program, chance = machine.program, Arranged(tuple(machine.outcomes))
    moves = [each.move for each in machine.log if isinstance(each, Chose)]
    game, follower = ObservedGame(program, 0), Follower(remembering(program), 0, chance)
    for move, outcomes in Script(program, 0, chance).news(moves):
        game.play(move, outcomes)
    follower.catch_up(moves)
    return game.observe(seat).vector.tobytes(), _sight_reader(program)(follower.words, seat)


def _traffic(known):
    """A seat sees the order of a deal and where each card comes from, though views keep neither."""
    moved = (each for each in known.events if isinstance(each, Moved))
    return [each if each.how == "dealt" else each.source for each in moved]
