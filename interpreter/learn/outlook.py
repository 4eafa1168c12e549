"""What the seat to move knows, in the terms that the policy's inputs share.

Everything here comes through `Sight`, so it holds nothing that the seat has not seen.
"""

from collections.abc import Callable, Sequence

from ..machine.instructions import NONE, UNSET
from ..machine.layout import Type
from ..machine.program import Holder
from ..native.code import Function
from ..native.faces import Faces
from ..native.frame import Field, Frame
from ..native.sight import Sight
from ..native.values import WORD, Memory, Operand, Value
from .facts import Facts, Standings, facts_of
from .listing import Index

_MOST_HOLDERS = 24  # zones, and values, by name; any further ones are no inputs


def question_of(f: Function, facts: Facts, state: Memory) -> Value:
    """The number of the question at which a state stands."""
    return f.table(facts.question_at)[state[Field.PC]]


def plays_to_trick(f: Function, facts: Facts, question: Value) -> Value:
    plays: Value = f.table([int(each.plays_to_trick) for each in facts.questions])[question] != 0
    return plays


class Ranking:
    """How the cards stand under some trumps."""

    def __init__(self, outlook: "Outlook", trump: Value) -> None:
        self._outlook, self.trump = outlook, trump

    def suit(self, card: Value) -> Value:
        return self._entry(lambda each: each.suits, card, WORD)

    def above(self, card: Value) -> Value:
        return self._entry(lambda each: each.above, card)

    def below(self, card: Value) -> Value:
        return self._entry(lambda each: each.below, card)

    def cards_of(self, suit: Value) -> Value:
        return self._entry(lambda each: each.cards_of, suit)

    def is_trump(self, card: Value) -> Value:
        is_trump: Value = self.suit(card) == self.trump
        return is_trump

    def beats(self, card: Value, best: Value) -> Value:
        stronger = (self.above(best) >> card & 1) != 0
        beats: Value = stronger | self.is_trump(card) & ~self.is_trump(best)
        return beats

    def _entry(
        self, part: Callable[[Standings], list[int]], at: Value, kind: object = None
    ) -> Value:
        outlook = self._outlook
        rows = [part(each) for each in outlook.facts.standings]
        if all(row == rows[0] for row in rows):
            return outlook.f.table(rows[0], kind or outlook.sets)[at]
        table = outlook.f.table([entry for row in rows for entry in row], kind or outlook.sets)
        return table[(self.trump + 1) * len(rows[0]) + at]


class Outlook:
    """Hands are counted from the one in turn, so that one policy plays every seat."""

    def __init__(self, f: Function, frame: Frame, state: Memory) -> None:
        self.f, self.program = f, frame.program
        facts = self.facts = facts_of(frame.program)
        layout = self.layout = facts.layout
        self.sets = frame.sets
        self.seat = state[Field.PLAYER]
        sight = self.sight = Sight(f, frame, state, self.seat)
        self.question = question_of(f, facts, state)
        self.plays_to_trick = plays_to_trick(f, facts, self.question)
        self.hand = (sight.hand() == NONE).select(self.seat, sight.hand())
        self.own = sight.cards(self.hand)
        trump = f.constant(NONE) if facts.trump is None else sight.value(facts.trump)
        self.ranking = Ranking(self, trump)
        self.zones = _by_name(self.program.zones, ("hand", "stock"))
        self.values = _by_name(self.program.values, ())

        faces, gone = Faces(f, self.program, self.sets), f.variable(self.own, self.sets)
        with f.count(len(self.program.zones) - layout.hands) as at:
            gone.set(faces.plus(gone.get(), sight.cards(layout.hands + at)))
        self.out = ~gone & (1 << len(layout.cards)) - 1  # the cards that other hands may play
        self.may_hold = f.array(layout.hands, self.sets)  # by place
        shown = f.variable(0, self.sets)
        with f.count(layout.hands) as hand:
            shown.set(shown | sight.cards(hand))
        with f.count(layout.hands) as place:
            hand = self.hand_at(place)
            unseen = sight.sees(hand).select(0, self.out & ~shown & ~sight.lacks(hand))
            self.may_hold[place] = sight.cards(hand) | unseen
        self.unseen = self.out & ~shown
        if facts.has_tricks:
            self._read_trick()
            self._read_aims()

    def _read_trick(self) -> None:
        f, sight, hands = self.f, self.sight, self.layout.hands
        opener = sight.opener()
        self.is_leading = opener == NONE
        best, holder = f.variable(self.is_leading.select(0, opener)), f.variable(0)
        self.led = self.is_leading.select(NONE, self.ranking.suit(best.get()))
        self.played = f.array(hands)  # by place
        with f.count(hands) as place:
            self.played[place] = card = sight.played(self.hand_at(place))
            with f.when(card != NONE):
                holds = (card == best) | self.ranking.beats(card, best.get())
                best.set(holds.select(card, best))
                holder.set(holds.select(place, holder))
        self.best, self.holder = best.get(), holder.get()
        assert self.facts.trick is not None
        self.cards_in_trick = sight.count(self.facts.trick)

    def _read_aims(self) -> None:
        """The first number that each hand or player has for one deal is taken to be a bid."""
        f, hands, tricks = self.f, self.layout.hands, self.facts.tricks
        numbers = (
            (first, each)
            for first, each in self.values
            if each.type is Type.NUMBER and each.per in ("hand", "player")
            if not each.kept and each.role != "tricks"
        )
        first, holder = next(numbers, (0, None))
        self.has_bids = holder is not None
        self.shortfalls, self._aims = f.array(hands), f.array(hands)  # by place
        if holder and tricks is not None:
            with f.count(hands) as place:
                bid = self.sight.value(first + self.owner_at(holder.per, place)).to(WORD)
                taken = self.sight.value(tricks + self.hand_at(place)).to(WORD)
                self.shortfalls[place] = short = (bid == UNSET).select(0, bid) - taken
                self._aims[place] = (short < 0).select(0, (bid == 0).select(1, short + 2))

    def aim(self, place: Operand) -> Index:
        """Whether a hand is over its bid, at a bid of nothing, at another, one short, or more."""
        return (self._aims[place], 5) if self.has_bids else (0, 1)

    def hand_at(self, place: Value) -> Value:
        return self.owner_at("hand", place)

    def owner_at(self, per: str, place: Value) -> Value:
        """The owner that lies so far on from the hand in turn."""
        return self._moved(per, place, 1)

    def place_of(self, per: str, owner: Value) -> Value:
        return self._moved(per, owner, -1)

    def _moved(self, per: str, start: Value, direction: int) -> Value:
        players, hands = self.layout.players, range(self.layout.hands)
        kinds = len(self.layout.hand_kinds)
        ring = {"table": 1, "side": self.layout.sides}.get(per, players)
        rings = kinds if per == "hand" else 1
        moved = [
            (at + direction * hand) % ring
            + (at // ring + direction * (hand // players)) % rings * ring
            for hand in hands
            for at in range(ring * rings)
        ]
        return self.f.table(moved)[self.hand * ring * rings + start]

    def named(self, type: Type) -> Memory:
        """The thing of that type that each move names, or UNSET. The first entry is for NONE."""
        things = (dict(each.things).get(type, UNSET) for each in self.program.moves)
        return self.f.table([UNSET, *things])

    def rank(self, card: Value) -> Index:
        ranks = [each.rank for each in self.layout.cards]
        return self.f.table(ranks)[card], len(self.layout.ranks) + 1

    def of_rank(self, rank: Operand) -> Value:
        return self.f.table([0, *self.facts.of_rank], self.sets)[rank + 1]

    def neighbours(self, card: Value) -> Value:
        return self.f.table(self.facts.neighbours, self.sets)[card]

    def face(self, card: Value) -> Index:
        return card, len(self.layout.cards)


def _by_name(holders: Sequence[Holder], but: tuple[str, ...]) -> list[tuple[int, Holder]]:
    """Each zone or value that views show, by its first owner's index. The others follow that."""
    firsts = [
        (at, each)
        for at, each in enumerate(holders)
        if each.in_use and each.owner == 0 and each.role not in but
    ]
    return firsts[:_MOST_HOLDERS]
