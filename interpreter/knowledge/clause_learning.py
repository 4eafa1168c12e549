"""Learn from a guess that fails what the hidden cards must have been: clause learning.

The guess is played again, and wherever it stops agreeing with the seat's events, small experiments
look for the cause. Each cause gives a clause: at that point a zone held one of some cards, or held
none of them. Play goes on as if the clause were true, so one pass finds every fault of the guess.

- If a move that was made is not on offer, the question is asked again with more or fewer cards in
  the zones that its player sees. Group testing finds all the cards that make the difference.
- Most other tests intersect a zone with a set, as `hand has K` does. The last few of those are
  forced the other way, one at a time.
- If the wrong cards come to light, they change places with the right ones before that run.
- Failing that, the last run of the machine is repeated with cards taken out of the hidden zones.

Only sampled worlds are looked at, so a clause holds nothing that the seat has not seen.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from operator import or_
from random import Random
from typing import NamedTuple

from ..machine.events import Chose, Moved, Shown
from ..machine.faces import faces_of
from ..machine.instructions import NONE, Op, members
from ..machine.sight import Seen, can_see
from .constraints import Clause
from .replay import Guess, Replay

_FORCED_TESTS = 6  # at each fault
_LOOKAHEAD = 4  # events past a fault, whose cards an experiment leaves where they are


class Lesson(NamedTuple):
    clauses: list[Clause]
    hints: list[Clause]  # each is one way of several out of a fault, and so good for one guess only


class _Test(NamedTuple):
    event: int
    zone: int
    cards: int
    found: int


class _Mismatch(Exception):
    """Stops the machine in the middle of a run."""


def learn(start: Replay, guess: Guess, deal: range, random: Random) -> Lesson:
    return _Learner(start, guess, deal, random).run()


class _Learner:
    def __init__(self, start: Replay, guess: Guess, deal: range, random: Random) -> None:
        self._guess, self._deal, self._random = guess, deal, random
        self._events, self._program = start.knowledge.events, start.knowledge.program
        zones, cards = self._program.zones, self._program.layout.cards
        self._hidden = [
            at for at, zone in enumerate(zones) if not can_see(zone, start.knowledge.seat)
        ]
        self._deck = sorted(range(len(cards)), key=lambda card: cards[card].rank)
        sightings = (
            each for each in self._events[deal.start : deal.stop] if isinstance(each, Moved | Shown)
        )
        self._seen = _union([each.cards for each in sightings])
        self._lesson = Lesson([], [])
        self._start = start.clone()
        self._start.machine.replace_operation(Op.COMMON, self._intersect)
        self._replay: Replay | None = None  # the one being run
        self._forced: dict[tuple[int, int], list[Clause]] = {}  # by event and zone
        self._tests: list[_Test] | None = None  # while they are watched

    def run(self) -> Lesson:
        replay: Replay | None = self._start
        runs: list[Replay] = []  # the replay before each of the last two runs of the machine
        while replay:
            runs = [*runs[-1:], replay.clone()]
            fits = self._advance(replay)
            if fits:
                break
            if fits is False:
                # If this run has brought nothing, the last one may have left an event out.
                fault, last, came = replay.agreed, runs[-1], replay.unexpected
                before = runs[0] if last.agreed == fault else last
                replay = self._offer(last, fault) or self._force(before, fault)
                replay, runs = replay or self._exchange(before, fault, came), []
                replay = replay or self._take_out(before, fault)
        return self._lesson

    def _offer(self, before: Replay, fault: int) -> Replay | None:
        """The replay at a question, made to offer the move that comes next."""
        chose, machine = next(iter(self._events[fault:]), None), before.machine
        is_asked = before.agreed == fault and self._program.code[machine.pc].op is Op.CHOOSE
        if not (is_asked and isinstance(chose, Chose) and chose.move != NONE):
            return None
        if machine.cells[machine.decision.player] != chose.seat or machine.find(chose.move):
            return None

        def asked_with(zone: int, cards: int) -> Replay:
            twin = before.clone()
            held, twin.machine.cells[zone] = machine.cells[zone], cards
            twin.machine.ask_again()
            twin.machine.cells[zone] = held
            return twin

        def offers(zone: int, cards: int) -> bool:
            return asked_with(zone, cards).machine.find(chose.move) is not None

        for zone in (at for at in self._hidden if chose.seat in self._program.zones[at].seen_by):
            held = machine.cells[zone]
            others = [card for card in self._deck if not held >> card & 1]
            if needed := _culprits(others, partial(offers, zone), held):
                self._lesson.clauses.append(Clause(fault, zone, needed, True))
                return asked_with(zone, held | needed & -needed)
            kept = held & self._moving(fault, fault)
            if offers(zone, kept):
                barring = _culprits(self._deck, partial(_fails, partial(offers, zone)), kept)
                if barring & held and offers(zone, held & ~barring):
                    self._lesson.clauses.append(Clause(fault, zone, barring, False))
                    return asked_with(zone, held & ~barring)
        return None

    def _force(self, before: Replay, fault: int) -> Replay | None:
        """The replay before a run, which will now get further since a test in it is forced."""
        tests: list[_Test] = []
        self._tests = tests
        self._gets_past(before.clone(), fault)
        self._tests = None
        around = self._events[fault - 1 : fault + 1]  # cards are often shown, and then moved unseen
        seen = _union([each.cards for each in around if isinstance(each, Moved | Shown)])
        for test in list(dict.fromkeys(reversed(tests)))[:_FORCED_TESTS]:
            for clause, is_certain in self._reversals(test, seen):
                forced = self._forced.setdefault(clause[:2], [])
                forced.append(clause)
                if self._gets_past(before.clone(), fault):
                    (self._lesson.clauses if is_certain else self._lesson.hints).append(clause)
                    return before
                forced.pop()
        return None

    def _reversals(self, test: _Test, seen: int) -> Iterator[tuple[Clause, bool]]:
        """The ways that a test can have come out instead, the smallest change first."""
        event, zone, cards, found = test
        if not found:
            yield Clause(event, zone, cards, True), True
            return
        copies = faces_of(self._program).copies
        like_seen = _union([copies[card] for card in members(seen)])
        if found & like_seen and found & ~like_seen:
            yield Clause(event, zone, cards & ~like_seen, False), True
        if found.bit_count() > 1:
            yield Clause(event, zone, self._one_of(list(members(found))), False), False
        yield Clause(event, zone, cards, False), True

    def _exchange(self, before: Replay, fault: int, came: Seen | None) -> Replay | None:
        """The replay past a fault, with the cards that were seen in place of those that came."""
        expected, cells = next(iter(self._events[fault:]), None), before.machine.cells
        if not (isinstance(expected, Moved | Shown) and isinstance(came, Moved | Shown)):
            return None
        zones = {at: cells[at] for at in self._hidden}
        wrong, right = came.cards & ~expected.cards, expected.cards & ~came.cards
        for one, other in zip(members(wrong), members(right), strict=False):
            pair = 1 << one | 1 << other
            zones = {
                at: held ^ pair if (held & pair).bit_count() == 1 else held
                for at, held in zones.items()
            }
        after = self._run_with(before, fault, zones) if wrong else None
        for zone, held in zones.items() if after else ():
            placed = members(held & expected.cards)
            self._lesson.hints.extend(
                Clause(before.agreed, zone, 1 << card, True) for card in placed
            )
        return after

    def _take_out(self, before: Replay, fault: int) -> Replay | None:
        """The replay after a run, which was made without the hidden cards that spoil it."""
        cells, moving = before.machine.cells, self._moving(before.agreed, fault)
        zones = [at for at in self._hidden if at != self._program.stock and cells[at] & ~moving]
        # One card stays in each, since an empty zone often changes the course of play.
        kept = {
            at: cells[at] & moving or 1 << self._random.choice(list(members(cells[at])))
            for at in zones
        }
        if not zones or not self._run_with(before, fault, kept):
            return None
        mended = {}
        for zone in zones:

            def spoils(cards: int, zone: int = zone) -> bool:
                return not self._run_with(before, fault, kept | {zone: cards})

            held, barring = cells[zone], 0
            if spoils(held):
                barring = _union(
                    [1 << card for card in self._deck if spoils(kept[zone] | 1 << card)]
                )
                if barring & held:
                    self._lesson.clauses.append(Clause(before.agreed, zone, barring, False))
                elif together := [
                    card for card in members(held) if not spoils(held & ~(1 << card))
                ]:
                    barring = self._one_of(together)
                    self._lesson.hints.append(Clause(before.agreed, zone, barring, False))
            mended[zone] = held & ~barring
        after = self._run_with(before, fault, mended)
        if after is None or all(mended[zone] == cells[zone] for zone in zones):
            return None
        for zone in zones:
            after.machine.cells[zone] |= cells[zone] & ~mended[zone]
        if after.machine.player is not None:
            after.machine.ask_again()
        return after

    def _run_with(self, before: Replay, fault: int, zones: Mapping[int, int]) -> Replay | None:
        """The replay past a fault with other cards in some zones, if it gets there."""
        twin = before.clone()
        for zone, cards in zones.items():
            twin.machine.cells[zone] = cards
        return twin if self._gets_past(twin, fault, cleanly=True) else None

    def _gets_past(self, replay: Replay, fault: int, *, cleanly: bool = False) -> bool:
        """Play on past a fault. If `cleanly`, another fault in the same run counts against it."""
        fits = None
        while fits is None and replay.agreed <= fault:
            fits = self._advance(replay)
        return fits is not False or (replay.agreed > fault and not cleanly)

    def _one_of(self, cards: list[int]) -> int:
        """A card to be elsewhere: the same as before, or else one that no sighting ties down."""
        sent_away = _union([hint.cards for hint in self._lesson.hints if not hint.holds])
        again = [card for card in cards if sent_away >> card & 1]
        unseen = [card for card in cards if not self._seen >> card & 1]
        return 1 << self._random.choice(again or unseen or cards)

    def _moving(self, first: int, fault: int) -> int:
        return _union(
            [self._guess.moved_cards.get(at, 0) for at in range(first, fault + _LOOKAHEAD)]
        )

    def _advance(self, replay: Replay) -> bool | None:
        self._replay = replay
        try:
            return replay.advance(self._guess, self._deal)
        except _Mismatch:
            return False
        finally:
            self._replay = None

    def _intersect(self, one: int, other: int) -> int:
        """Zones share no card, so an operand that equals one's cards is taken to be that zone."""
        replay, found = self._replay, one & other
        if replay is None or not (one and other):
            return found
        cells = replay.machine.cells
        zone = next((at for at in self._hidden if cells[at] in (one, other)), None)
        if zone is None:
            return found
        if not replay.agrees():  # so that the count of events is up to date
            raise _Mismatch
        cards = other if cells[zone] == one else one
        for clause in self._forced.get((replay.agreed, zone), ()):
            if not clause.holds:
                found &= ~clause.cards
            elif not found and clause.cards == cards:
                found = cards & -cards
        if self._tests is not None:
            self._tests.append(_Test(replay.agreed, zone, cards, found))
        return found


def _culprits(cards: Sequence[int], shows: Callable[[int], bool], base: int) -> int:
    """The cards of which any one, added to `base`, makes a test show: by halving the group."""
    if not cards or not shows(base | _union([1 << card for card in cards])):
        return 0
    if len(cards) == 1:
        return 1 << cards[0]
    half = len(cards) // 2
    return _culprits(cards[:half], shows, base) | _culprits(cards[half:], shows, base)


def _fails(test: Callable[[int], bool], cards: int) -> bool:
    return not test(cards)


def _union(sets: Sequence[int]) -> int:
    return reduce(or_, sets, 0)
