"""Nobody can tell equal cards apart, so whatever is seen of them names the first copies."""

from functools import lru_cache

from .instructions import NONE, members
from .layout import Type
from .program import Program


class Faces:
    def __init__(self, program: Program) -> None:
        cards = program.layout.cards
        self.of = [card.face for card in cards]
        self.copies = list(program.layout.copies)
        self.distinct = not program.layout.has_equal_cards

    def split(self, cards: int) -> list[tuple[int, int]]:
        """Each face among some cards, and how many have it."""
        found = dict.fromkeys(self.of[card] for card in members(cards))
        return [(face, (cards & self.copies[face]).bit_count()) for face in found]

    def first(self, cards: int) -> int:
        if self.distinct:
            return cards
        return sum((1 << count) - 1 << face for face, count in self.split(cards))

    def with_another(self, cards: int, card: int) -> int:
        """Some first copies, and one more of the face of `card`, a set of one card or none."""
        spare = self.copies[card.bit_length() - 1] & ~cards if card else 0
        return cards | spare & -spare

    def whole(self, cards: int) -> int:
        """Those whose copies are all among the cards."""
        if self.distinct:
            return cards
        return sum(1 << card for card in members(cards) if not self.copies[card] & ~cards)

    def value(self, type: Type, value: int) -> int:
        if type is Type.CARDS:
            return self.first(value)
        return self.of[value] if type is Type.CARD and value != NONE else value


faces_of = lru_cache(maxsize=32)(Faces)
