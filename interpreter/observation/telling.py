"""What each event of a view does to the vector, and the events that are held back to be merged.

This is the half of `api/narrator.py` that tells, with a few counts in place of its sentences.
"""

from ..machine.instructions import NONE
from ..machine.layout import Type
from ..native import censor
from ..native.code import Function
from ..native.faces import Faces
from ..native.values import WORD, Memory, Operand, Value
from .log import Header, card_of
from .schema import Fact, Narrated, Schema


class Telling:
    def __init__(self, f: Function, schema: Schema, facts: Memory, viewer: Value) -> None:
        self._f, self._schema, self._meanings, self._viewer = f, schema, schema.meanings, viewer
        self._program, self._layout = schema.program, schema.program.layout
        self._faces = Faces(f, schema.program, schema.frame.sets)
        self._facts, self._known = facts, Narrated(f, schema, facts)

    def cards_went(self, cards: Value, zone: Value) -> None:
        self._place(cards, self._f.table(self._meanings.place_of_zone)[zone])

    def cards_vanished(self, cards: Value) -> None:
        """They are named in an event that has no zone."""
        self._known.placed.set(self._known.placed & ~cards)

    def _place(self, cards: Value, zone: Value) -> None:
        f, known = self._f, self._known
        audience = f.table([censor.EVERYBODY, *self._schema.audiences])[zone - NONE]
        self.cards_vanished(cards)
        with f.when((cards != 0) & ~censor.includes(audience, self._viewer)):
            firsts = sum({1 << card.face for card in self._layout.cards})
            faces = cards & f.constant(firsts, cards.kind)
            known.placed.set(known.placed | faces)
            with f.members(faces) as face:
                known.places[face] = zone

    def choice_laid(self, cards: Value, target: Value) -> None:
        """The pending choice, together with the move of its one card."""
        f, facts = self._f, self._facts
        self._count_choice()
        with f.either(facts[Fact.MOVE] != NONE) as (heard, unheard):
            with heard:
                self._count_move(facts[Fact.MOVE], self._hand())
            with unheard:
                self._count_cards(cards, 0)
        self._place(cards, self._place_of_choice(target))
        with f.when(f.table([zone.role == "trick" for zone in self._program.zones])[target]):
            self._add_to_trick(cards, self._hand())
        facts[Fact.CHOSE] = 0

    def card_played(self, card: Value, hand: Value) -> None:
        """`choice_laid`, where all hear the choice and see the card go to the trick."""
        self._count_choice()
        self._count_move(self._f.table(self._meanings.move_of_card)[card.lowest()], hand)
        self.cards_vanished(card)
        self._add_to_trick(card, hand)

    def _add_to_trick(self, cards: Value, hand: Value) -> None:
        with self._f.when(self._facts[Fact.TRICK_IS_OPEN] == 0, rarely=True):
            self.open_trick()
        self._known.plays[hand] = self._faces.plus(self._known.plays[hand], cards)

    def open_trick(self) -> None:
        self._facts[Fact.TRICK_IS_OPEN] = 1
        self._f.clear(self._known.plays, 8 * self._layout.hands * self._schema.set_words)

    def close_trick(self) -> Value:
        """Gives its cards."""
        self._facts[Fact.TRICK_IS_OPEN] = self._facts[Fact.TRICK_IS_NOTED] = 0
        played = self._known.plays[0]
        for hand in range(1, self._layout.hands):
            played |= self._known.plays[hand]
        return played

    def hold_back(self, move: Header, cards: Value) -> None:
        """Cards dealt or piled in a row are told as one event for each way that they go."""
        f, facts, known = self._f, self._facts, self._known
        with f.when(cards):
            at = f.variable(0)
            with f.loop() as loop:
                loop.leave_if(at == facts[Fact.ROUTES])
                loop.leave_if(known.routes[at] == move.word)
                at.set(at + 1)
            with f.when(at == self._schema.most_routes, rarely=True):
                self._tell_routes()
                at.set(0)
            with f.when(at == facts[Fact.ROUTES]):
                known.routes[at], known.routed[at] = move.word, 0
                facts[Fact.ROUTES] = at + 1
            known.routed[at] |= cards

    def flush(self) -> None:
        f, facts = self._f, self._facts
        with f.when(facts[Fact.CHOSE]):
            self._count_choice()
            if "picked" in self._schema.vector.shapes:
                with f.when(facts[Fact.HAS_PICKS]):
                    self._tell_whole_move()
            self._count_move(facts[Fact.MOVE], self._hand())
            facts[Fact.CHOSE] = 0
        self._tell_routes()

    def _tell_routes(self) -> None:
        with self._f.count(self._facts[Fact.ROUTES]) as at:
            self.cards_went(self._known.routed[at], Header(self._known.routes[at]).second)
        self._facts[Fact.ROUTES] = 0

    def _tell_whole_move(self) -> None:
        """As `Wording.chose_several`: one event also says where the cards went, if it can."""
        f, facts, known = self._f, self._facts, self._known
        move, laid, target = facts[Fact.MOVE], known.laid.get(), Header(facts[Fact.LAID]).second
        verb = f.table(self._meanings.verb)[move - NONE]
        named = self._faces.plus(known.picks.get(), card_of(f, self._schema, move))
        named = (move == NONE).select(0, named)
        is_one_event = (facts[Fact.LAID] != 0) & (verb == 0) & ((named == 0) | (named == laid))
        self._count_cards(is_one_event.select(laid, named), verb)
        with f.either(is_one_event) as (one, two):
            with one:
                self._place(laid, self._place_of_choice(target))
            with two:
                self.cards_vanished(named)
                self.cards_went(laid, target)
        facts[Fact.HAS_PICKS] = facts[Fact.LAID] = 0
        facts[Fact.MOVE] = NONE
        known.picks.set(0)
        known.laid.set(0)

    def _count_choice(self) -> None:
        self._facts[Fact.CHOICES] += 1

    def _count_cards(self, cards: Value, verb: Operand) -> None:
        """Each counts as the move that would name it alone."""
        moves = self._f.table(self._meanings.move_of_card).at(verb * len(self._layout.cards))
        with self._f.members(cards) as card:
            self._count_move(moves[card], self._hand())

    def _count_move(self, move: Value, hand: Value) -> None:
        f, known, layout = self._f, self._known, self._layout
        with f.when(move != NONE):
            seats = [max(viewer, 0) for viewer in censor.viewers(self._program)]
            rows = [row for seat in seats for row in self._schema.vector.columns(Type.HAND, seat)]
            row = f.table(rows)[self._viewer * layout.hands + hand]
            made = known.made.slot(row * len(self._program.moves) + move)
            made.set(made.to(WORD) + 1)
            known.last[move] = self._facts[Fact.CHOICES]

    def _hand(self) -> Value:
        """Of the pending choice: the chooser's first, unless it is for one hand."""
        choice = Header(self._facts[Fact.CHOSE])
        hand: Value = choice.second.select(choice.second - 1, choice.first)
        return hand

    def _place_of_choice(self, target: Value) -> Value:
        choice = Header(self._facts[Fact.CHOSE])
        chooser = choice.second.select(choice.second - 1, choice.first + self._layout.hands)
        places = self._f.table(self._meanings.place_of_choice)
        return places[chooser * len(self._program.zones) + target]
