"""Keep up, in a few words of the state, what each seat remembers of this deal.

The words form pages, which `pages.py` lays out. A seat's row changes only by what the seat sees of
an event, so it can hold nothing else. The shared page takes in every event in its true order. As a
`together` block opens, each seat gets a sealed page: a copy of its row and of the table, which
takes in only its own doings. `Sight` reads that until the block ends.
"""

from collections.abc import Callable, Iterator
from enum import IntFlag

from ..machine.instructions import NONE
from ..machine.layout import Type
from ..machine.program import Branch, Decision, How, Note
from . import censor
from .code import Function
from .faces import Faces
from .frame import Frame
from .pages import CARD_BITS, MOVE_BITS, Page
from .values import POINTER, WIDE, WORD, Memory, Operand, Value


class _Way(IntFlag):
    NAMED = 1
    FROM_TOP = 2
    UNDER = 4


class Recall:
    """The `Listener` of a frame that remembers."""

    def __init__(self, f: Function, frame: Frame, state: Memory) -> None:
        assert frame.pages
        self._f, self._frame, self._state = f, frame, state
        self._program, self._pages = frame.program, frame.pages
        self._players = frame.program.layout.players
        self._faces = Faces(f, frame.program, frame.sets)
        self._zones = state.at(frame.offsets[0]).of(frame.sets)

    def moved(self, cards: Value, source: Value, target: Value, how: How) -> None:
        way = _Way.NAMED * censor.names_cards(how)
        way |= _Way.FROM_TOP * (how == "top") | _Way.UNDER * (how == "under")
        self._call(Recall._move, cards, source, target, self._f.constant(way))

    def chose(
        self, seat: Value, hand: Value, move: Value, decision: Decision, branch: Branch
    ) -> None:
        if branch.argument is not Type.CARD:
            hearing = censor.hearing_choice(self._program, seat, self._f.constant(decision.secret))
            self._call(Recall._hear, (hand == NONE).select(seat, hand), move, hearing)
        elif branch.pick == "more":
            card = self._f.table([each.card or 0 for each in self._program.moves])[move]
            picked = self._shared().picked
            picked.set(self._faces.plus(picked.get(), self._f.constant(1, picked.kind) << card))
        elif branch.pick == "last":
            self._shared().picked.set(0)

    def shown(self, cards: Value, zone: Value, *, opens: bool) -> None:
        self._call(Recall._show, cards, zone, self._f.constant(opens))

    def lacked(self, cards: Value, zone: Value) -> None:
        page = self._shared()
        with self._f.when(~censor.includes(page.audience(zone), self._players)):
            page.lacks[zone] |= self._faces.whole(cards)

    def noted(self, note: Note, values: list[Value]) -> None:
        if note.kind == "deal":
            self._call(Recall._begin_deal)
        elif note.kind == "turned over":
            self._call(Recall._turn_over, values[0])
        elif not self._pages.seals:
            return
        elif note.kind == "seal":
            self._call(Recall._seal, values[0])
        elif note.kind == "unseal":
            self._state[self._pages.actor] = NONE
        elif note.kind == "value":
            actor, first = self._state[self._pages.actor], self._program.values[note.subject].cell
            with self._f.when(actor != NONE, rarely=True):
                place = self._frame.offsets[first] - self._pages.values.start
                kind = WIDE if self._frame.is_wide(first) else WORD
                self._sealed(actor).values.at(place).of(kind)[values[0]] = values[1]

    def _call(self, write: Callable[..., None], *arguments: Value) -> None:
        """Each kind of event is one function of the module, so that a large game stays small."""
        module, name = self._f.module, f"recall{write.__name__}"
        if name not in module.functions:
            f = module.function(name, POINTER, *(each.kind for each in arguments))
            write(Recall(f, self._frame, f.arguments[0]), *f.arguments[1:])
            f.give()
        self._f.call(module.functions[name], self._state, *arguments)

    def _shared(self) -> Page:
        return Page(self._f, self._pages, self._state.at(self._pages.shared))

    def _sealed(self, seat: Operand) -> Page:
        return Page(self._f, self._pages, self._state.at(self._pages.sealed(seat)))

    def _told(self) -> Iterator[tuple[Page, list[Operand], bool]]:
        """Each page that an event is written to, the seats of its rows, and if it is sealed."""
        yield self._shared(), list(range(self._players)), False
        if self._pages.seals:
            actor = self._state[self._pages.actor]
            with self._f.when(actor != NONE, rarely=True):
                yield self._sealed(actor), [actor], True

    def _move(self, cards: Value, source: Value, target: Value, way: Value) -> None:
        faces = self._faces
        for page, seats, is_sealed in self._told():
            if is_sealed:
                page.counts[source] -= cards.count()
                page.counts[target] += cards.count()
                is_emptied, is_first = page.counts[source] == 0, page.counts[target] == 1
            else:
                is_emptied, is_first = self._zones[source] == 0, self._zones[target].count() == 1
            seeing = censor.seeing_move(
                page.audience(source), page.audience(target), way & _Way.NAMED
            )
            is_public = censor.includes(seeing, self._players)
            page.lacks[target] &= is_public.select(~faces.every_copy(cards), page.lacks[source])
            with self._f.when(target == self._pages.trick):
                self._play(page, is_public.select(cards, 0), source, is_first)
            stay_together = is_emptied | (source == target)
            for row, seat in enumerate(seats):
                known, is_seen = page.known(row), censor.includes(seeing, seat)
                before = known[source]
                known[source] = is_seen.select(faces.minus(before, cards), 0)
                if self._pages.piles:
                    seen = is_seen.select(cards, 0)
                    self._take_from_pile(page, row, seen, source, way)
                    self._put_on_pile(page, row, seen, target, way, is_first)
                carried = is_seen.select(cards, stay_together.select(before, 0))
                known[target] = faces.plus(known[target], carried)

    def _play(self, page: Page, seen: Value, source: Value, is_first: Value) -> None:
        hands, card = self._program.layout.hands, self._byte(seen)
        with self._f.when(is_first):
            for hand in range(hands):
                page.trick[1 + hand] = 0
            page.trick[0] = card
        with self._f.when(source < hands):
            page.trick[1 + source] = card

    def _byte(self, cards: Value) -> Value:
        """How a pile or the trick holds one seen card. 0 is a card that is not known."""
        is_one = cards.count() == 1
        byte: Value = self._faces.of(is_one.select(cards.lowest(), NONE)) + 1
        return byte

    def _take_from_pile(self, page: Page, row: int, seen: Value, zone: Value, way: Value) -> None:
        """The order is given up unless the card that goes is surely the top one."""
        with self._f.when(page.is_pile(zone)):
            top, byte = page.top(row, zone), self._byte(seen)
            is_alone = page.known(row)[zone] & self._faces.every_copy(seen) == 0
            is_top = (byte != 0) & (top & (1 << CARD_BITS) - 1 == byte) & is_alone
            top.set((is_top | (way & _Way.FROM_TOP != 0)).select(top >> CARD_BITS, 0))

    def _put_on_pile(
        self, page: Page, row: int, seen: Value, zone: Value, way: Value, is_first: Value
    ) -> None:
        with self._f.when(page.is_pile(zone) & (is_first | (way & _Way.UNDER == 0))):
            top = page.top(row, zone)
            top.set(top << CARD_BITS | self._byte(seen))

    def _turn_over(self, zone: Value) -> None:
        for page, seats, _ in self._told():
            for row in range(len(seats)):
                page.top(row, zone).set(0)

    def _hear(self, hand: Value, move: Value, hearing: Value) -> None:
        for page, seats, _ in self._told():
            for row, seat in enumerate(seats):
                with self._f.when(censor.includes(hearing, seat)):
                    page.heard(row)[hand] = page.heard(row)[hand] << MOVE_BITS | move + 1

    def _show(self, cards: Value, zone: Value, opens: Value) -> None:
        first = self._faces.first(cards)
        for page, seats, _ in self._told():
            if self._pages.opens:
                page.audiences[zone] |= opens.select(censor.EVERYBODY, 0)
            for row in range(len(seats)):
                page.known(row)[zone] = first | opens.select(0, page.known(row)[zone])

    def _begin_deal(self) -> None:
        fresh = self._pages.at_deal()
        self._f.copy(self._state.at(self._pages.shared), self._f.table(fresh), len(fresh))

    def _seal(self, actor: Value) -> None:
        f, pages, shared = self._f, self._pages, self._shared()
        with f.when(self._state[pages.actor] == NONE), f.count(self._players) as seat:
            page = self._sealed(seat)
            f.copy(page.words, shared.words, pages.first_row)
            f.copy(page.row(0), shared.row(seat), pages.row_words)
            f.copy(page.values, self._state.at(pages.values.start), len(pages.values))
            with f.count(len(self._program.zones)) as zone:
                page.counts[zone] = self._zones[zone].count()
        self._state[pages.actor] = actor
