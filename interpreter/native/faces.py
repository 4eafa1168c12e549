"""`machine/faces.py` in IR: whatever is seen of equal cards names their first copies."""

from ..machine.faces import faces_of
from ..machine.instructions import NONE
from ..machine.program import Program
from .code import Function
from .values import Kind, Operand, Value


class Faces:
    """Sets are of the kind `sets`. Where no two cards are equal, all this is plain set algebra."""

    def __init__(self, f: Function, program: Program, sets: Kind) -> None:
        self._f, self._sets = f, sets
        self._faces = faces_of(program)
        self.distinct = self._faces.distinct

    def of(self, card: Value) -> Value:
        """The face of a card, or NONE for NONE."""
        return card if self.distinct else self._f.table([NONE, *self._faces.of])[card + 1]

    def copies(self, card: Operand) -> Value:
        return self._f.table(self._faces.copies, self._sets)[card]

    def first(self, cards: Value) -> Value:
        """Each round moves down every card whose copy below is missing."""
        later = sum(1 << at for at, face in enumerate(self._faces.of) if at != face)
        for _ in range(max(each.bit_count() for each in self._faces.copies) - 1):
            falling = cards & self._f.constant(later, self._sets) & ~(cards << 1)
            cards = cards ^ falling | falling >> 1
        return cards

    def plus(self, first: Value, cards: Value) -> Value:
        """Some first copies, and one more for each of the cards."""
        if self.distinct:
            union: Value = first | cards
            return union
        total = self._f.variable(first, self._sets)
        with self._f.members(cards) as card:
            spare = self.copies(card) & ~total
            total.set(total | spare & 0 - spare)
        return total.get()

    def minus(self, first: Value, cards: Value) -> Value:
        """Some first copies, and one fewer for each of the cards, as far as there are any."""
        if self.distinct:
            difference: Value = first & ~cards
            return difference
        left = self._f.variable(first, self._sets)
        with self._f.members(cards) as card:
            copies = self.copies(card)
            left.set(left & ~copies | (left & copies) >> 1 & copies)
        return left.get()

    def every_copy(self, cards: Value) -> Value:
        if self.distinct:
            return cards
        found = self._f.variable(0, self._sets)
        with self._f.members(cards) as card:
            found.set(found | self.copies(card))
        return found.get()

    def whole(self, cards: Value) -> Value:
        """Those whose copies are all among the cards."""
        deck = self._f.constant((1 << len(self._faces.of)) - 1, self._sets)
        complete: Value = deck & ~self.every_copy(deck & ~cards)
        return complete
