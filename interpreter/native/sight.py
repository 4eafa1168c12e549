"""Read what one seat knows, from the state of a frame that remembers."""

from ..machine.instructions import NONE
from ..machine.layout import Type, blank
from . import censor
from .code import Function
from .faces import Faces
from .frame import Field, Frame
from .pages import CARD_BITS, MOVE_BITS, Page
from .values import WIDE, WORD, Memory, Operand, Value


def hand_asked(f: Function, frame: Frame, state: Memory) -> Value:
    """`Decision.hand` at the decision where a state stands, on a frame that raises events."""
    program, offsets = frame.program, frame.offsets
    asked = {pc: program.decisions[program.code[pc].a].hand for pc in frame.choices}
    cells = [asked.get(pc, program.deal_cell) for pc in range(len(program.code))]
    pc = state[Field.PC]
    word = f.table([offsets.get(cell, 0) for cell in cells])[pc]
    constant = f.table([program.cells[cell] for cell in cells])[pc]
    return word.select(state[word], constant)


class Sight:
    """All is a function of the seat's `Stream`, and names equal cards by their first copies.

    The state must stand at a decision. Make a new one after it has changed.
    """

    def __init__(self, f: Function, frame: Frame, state: Memory, seat: Operand) -> None:
        assert frame.pages
        self._f, self._frame, self._program, self._state = f, frame, frame.program, state
        self._seat = seat if isinstance(seat, Value) else f.constant(seat)
        self._faces = Faces(f, frame.program, frame.sets)
        self._zones = state.at(frame.offsets[0]).of(frame.sets)
        self._pages = pages = frame.pages
        self._row: Operand = seat
        page: Operand = pages.shared
        values: Operand = pages.values.start
        if pages.seals:
            self._is_sealed = sealed = state[pages.actor] != NONE
            page, self._row = sealed.select(pages.sealed(seat), page), sealed.select(0, seat)
            values = sealed.select(page + pages.counts + len(frame.program.zones), values)
        self._page, self._values = Page(f, pages, state.at(page)), state.at(values)

    def sees(self, zone: Operand) -> Value:
        """Whether the zone is visible to the seat, or has been laid open."""
        return censor.includes(self._page.audience(zone), self._seat)

    def cards(self, zone: Operand) -> Value:
        """All of a zone that the seat sees, and of any other those that it knows to be there."""
        return self._page.known(self._row)[zone]

    def count(self, zone: Operand) -> Value:
        count = self._f.variable(self._zones[zone].count())
        if self._pages.seals:
            with self._f.when(self._is_sealed, rarely=True):
                count.set(self._page.counts[zone])
        return count.get()

    def lacks(self, zone: Operand) -> Value:
        """The cards that play has shown everybody not to be in a zone, with all their copies."""
        return self._page.lacks[zone]

    def heard(self, hand: Operand, back: Operand = 0) -> Value:
        """A hand's last (0) or second-last (1) move of this deal that names no card, or NONE.

        A move that is not for one hand counts for the chooser's first.
        """
        moves = self._page.heard(self._row)[hand]
        move: Value = (moves >> back * MOVE_BITS & (1 << MOVE_BITS) - 1) - 1
        return move

    def opener(self) -> Value:
        """The first card of the trick on the table, or NONE."""
        return self._in_trick(0)

    def played(self, hand: Operand) -> Value:
        """A hand's card in the trick on the table, or NONE."""
        return self._in_trick(1 + hand)

    def _in_trick(self, at: Operand) -> Value:
        return self.count(self._pages.trick).select(self._page.trick[at] - 1, NONE)

    def picked(self) -> Value:
        """The cards that the seat has picked so far for a move of several."""
        picked = Page(self._f, self._pages, self._state.at(self._pages.shared)).picked
        is_own: Value = self._state[Field.PLAYER] == self._seat
        return is_own.select(picked, 0)

    def hand(self) -> Value:
        """For the seat to move: the hand that it is asked about, or NONE."""
        return hand_asked(self._f, self._frame, self._state)

    def dealer(self) -> Value:
        return self._state[self._frame.offsets[self._program.dealer_cell]]

    def top(self, zone: Operand) -> Value:
        """The top card of a pile, or NONE if the seat does not know it or it is no pile."""
        card = self._f.variable(NONE)
        with self._f.when(self._page.is_pile(zone)):
            card.set((self._page.top(self._row, zone) & (1 << CARD_BITS) - 1) - 1)
        return card.get()

    def value(self, index: Value | int) -> Value:
        """One of `Program.values`, blank if it is unseen.

        With an index that is a Value, the result is of the kind `frame.sets`, whatever its type.
        """
        f, frame, holders = self._f, self._frame, self._program.values

        def of_holder(entries: list[int]) -> Value:
            return f.constant(entries[index]) if isinstance(index, int) else f.table(entries)[index]

        words = self._values.at(
            of_holder([frame.offsets[each.cell] - self._pages.values.start for each in holders])
        )
        if isinstance(index, int):
            value = words.of(WIDE if frame.is_wide(holders[index].cell) else WORD)[0]
        else:
            value = words[0].to(frame.sets)
            if frame.wide:
                whole = f.variable(value, WIDE)
                with f.when(of_holder([frame.is_wide(each.cell) for each in holders])):
                    whole.set(words.of(WIDE)[0])
                value = whole.get()
        if not self._faces.distinct:
            is_card = of_holder([each.type is Type.CARD for each in holders])
            are_cards = of_holder([each.type is Type.CARDS for each in holders])
            face = self._faces.of(is_card.select(value, NONE).to(WORD))
            first = self._faces.first(value.to(frame.sets))
            value = is_card.select(face, are_cards.select(first, value)).to(value.kind)
        audience = of_holder([censor.audience(self._program, each) for each in holders])
        unseen = of_holder([blank(each.type) for each in holders])
        return censor.includes(audience, self._seat).select(value, unseen)
