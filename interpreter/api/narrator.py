"""Follow a viewer's stream, keeping the table as the viewer knows it and telling what happens."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

from ..machine.events import Chose, Happening, Moved, Shown
from ..machine.faces import faces_of
from ..machine.instructions import NONE, members
from ..machine.program import Holder, How, Program
from ..machine.sight import REFEREE, Changed, Seen, Stream, Told, Unsealed, can_see
from .view import Event, Play, Trick
from .wording import DEALING, wording


def tells_of_value(holder: Holder, is_changed: bool) -> bool:
    """Whether setting a value that the viewer sees is an event of the view."""
    return holder.role == "trump" or (is_changed and holder.role not in ("tricks", "bookkeeping"))


@dataclass
class KnownTable:
    """The zones and values as the viewer knows them. Cards are faces, from the bottom up."""

    counts: list[int]
    cards: list[tuple[int, ...]]
    values: list[int]
    opened: frozenset[int] = frozenset()  # the zones laid open in this deal

    def copy(self) -> "KnownTable":
        return KnownTable(self.counts.copy(), self.cards.copy(), self.values.copy(), self.opened)


class Narrator:
    def __init__(self, program: Program, viewer: int) -> None:
        self.program = program
        self.viewer = viewer
        self.stream = Stream(program, viewer)
        self.words = wording(program)
        self.table = KnownTable([], [], [holder.initial for holder in program.values])
        self.events: list[Event] = []
        self.sheet: tuple[tuple[int, ...], ...] = ()
        self.deal, self.dealer = 0, 0
        self.phase: str | None = None
        self.trick: Trick | None = None
        self.last_trick: Trick | None = None
        self._faces = faces_of(program)
        self._pending: tuple[Moved | Chose, ...] = ()  # may yet merge with what follows
        self._picks: tuple[int, ...] = ()  # of a move that is begun, or else pending
        self._collecting = False  # the next cards to move are a trick whose taking has been told
        self._trick_is_noted = False  # the open trick is one of `play tricks`
        self._drawing = False  # a choice has been made in this phase
        self._before_block: KnownTable | None = None

    def clone(self) -> Self:
        twin = copy.copy(self)
        twin.stream, twin.table = self.stream.clone(), self.table.copy()
        twin.events = self.events.copy()
        return twin

    @property
    def scores(self) -> tuple[int, ...]:
        first = self.program.values[0].cell
        return tuple(self.table.values[cell - first] for cell in self.program.score_cells)

    def sees(self, zone: int) -> bool:
        return zone in self.table.opened or can_see(self.program.zones[zone], self.viewer)

    def catch_up(self, log: Sequence[Happening], upto: int | None = None) -> None:
        for event in self.stream.read(log, upto):
            if isinstance(event, Unsealed):
                self._unseal(event)
            else:
                self._take_in(event, tell=True)
        self._flush()

    def _unseal(self, block: Unsealed) -> None:
        """Go through the block again in its true order, telling only what is news."""
        assert self._before_block
        self._flush()
        self.table, self._before_block, is_news = self._before_block.copy(), None, False
        for event in block.events:
            if isinstance(event, Told) and event.kind == "seal":
                is_news = self.viewer not in (event.values[0], REFEREE)
            else:
                self._take_in(event, tell=is_news)

    def _take_in(self, event: Seen, tell: bool) -> None:
        match event:
            case Moved():
                ends = self.program.zones[event.source], self.program.zones[event.target]
                if event.how == "laid" and not (self.sees(event.source) or self.sees(event.target)):
                    event = replace(event, cards=0)  # the choice has named it already
                self._move(event)
                collected, self._collecting = self._collecting, False
                if tell and not (collected and ends[1].role == "taken"):
                    self._tell_move(event)
            case Chose() if tell:
                self._flush()
                if event.is_partial:
                    self._picks += (event.move,)
                else:
                    self._pending, self._drawing = (event,), True
            case Shown(cards, zone, opens=True):
                if tell and zone not in self.table.opened:
                    self._tell(self.words.shown(self.deal, event))
                self.table.opened |= {zone}
                self.table.cards[zone] = tuple(self._faces.of[card] for card in members(cards))
            case Told("turned over", _, (zone,)):
                self.table.cards[zone] = self.table.cards[zone][::-1]
                if tell:
                    self._tell(self.words.turned_over(self.deal, zone))
            case Shown() if tell:
                self._tell(self.words.shown(self.deal, event))
            case Changed(at, new):
                holder, old = self.program.values[at], self.table.values[at]
                self.table.values[at] = new
                if tell and tells_of_value(holder, old != new):
                    self._tell(self.words.changed(self.deal, holder, old, new))
            case Told() if tell:
                self._note(event)

    def _move(self, event: Moved) -> None:
        table, moved = self.table, [self._faces.of[card] for card in members(event.cards)]
        table.counts[event.source] -= event.count
        table.counts[event.target] += event.count
        if left := list(table.cards[event.source]):
            for face in moved:
                if face in left:  # in an open block, it may have come there unseen
                    left.remove(face)
            table.cards[event.source] = tuple(left)
        if self.sees(event.target):
            there = table.cards[event.target]
            table.cards[event.target] = (
                (*moved, *there) if event.how == "under" else (*there, *moved)
            )

    def _tell_move(self, event: Moved) -> None:
        first = self._pending[0] if self._pending else None
        if isinstance(first, Chose) and self._picks and self._lays_some(first, event):
            self._pending += (event,)
        elif isinstance(first, Chose) and not self._picks and self._lays(first, event):
            told = self.words.chose(self.deal, first, event)
            self._pending = ()
            self.events.append(told)
            if told.kind == "play" and told.owner:
                play = Play(owner=told.owner, card=told.cards[0] if told.cards else None)
                self.trick = Trick(
                    plays=(*(self.trick.plays if self.trick else ()), play), winner=None
                )
        elif self._ends_trick(event):
            self._close_trick(self.words.gathered(self.deal, event, self._played()))
        elif event.how in DEALING or self.program.zones[event.target].ordered:
            if isinstance(first, Chose):
                self._flush()
            self._pending += (event,)
        else:
            self._tell(self.words.moved(self.deal, event))

    def _lays(self, choice: Chose, event: Moved) -> bool:
        """Whether this is the chosen card leaving the chooser's hand."""
        owners = self.words.holder(self.program.zones[event.source]).seats
        seat = choice.seat if choice.hand == NONE else choice.hand % self.program.layout.players
        if event.count != 1 or event.how in DEALING or seat not in owners:
            return False
        if choice.move == NONE:
            return True
        move = self.program.moves[choice.move]
        return move.card is not None and " " not in move.spelling and event.cards == 1 << move.card

    def _lays_some(self, choice: Chose, event: Moved) -> bool:
        """Whether these may be the chosen cards, or some of them, leaving the chooser's hand."""
        owners = self.words.holder(self.program.zones[event.source]).seats
        earlier = [each for each in self._pending if isinstance(each, Moved)]
        is_alike = all((x.source, x.target) == (event.source, event.target) for x in earlier)
        return is_alike and event.how not in DEALING and choice.seat in owners

    def _ends_trick(self, event: Moved) -> bool:
        """Whether this takes away the last of a trick that the rules write out by hand."""
        is_trick = self.program.zones[event.source].role == "trick"
        is_open = self.trick is not None and not self._trick_is_noted
        return is_trick and is_open and self.table.counts[event.source] == 0

    def _played(self) -> list[str]:
        return [play.card for play in (self.trick.plays if self.trick else ()) if play.card]

    def _close_trick(self, told: Event) -> None:
        assert self.trick
        self.last_trick = Trick(plays=self.trick.plays, winner=told.owner)
        self.trick, self._trick_is_noted = None, False
        self._tell(told)

    def _note(self, event: Told) -> None:
        words = self.words
        if event.kind not in ("seal", "unseal"):
            self._flush()
        match event.kind:
            case "seal":
                self._before_block = self._before_block or self.table.copy()
                if self.viewer not in (event.values[0], REFEREE):
                    owner = words.owner("player", event.values[0])
                    text = f"{owner.label} chooses in secret."
                    self._tell(Event(kind="sealed", deal=self.deal, text=text, owner=owner))
            case "deal":
                self._begin_deal(*event.values)
            case "phase":
                self.phase, self._drawing = event.text, False
                text = self.phase.replace("_", " ")
                self._tell(Event(kind="phase", deal=self.deal, text=text, name=self.phase))
            case "announce":
                self._tell(Event(kind="announce", deal=self.deal, text=event.text))
            case "lead":
                self.trick, self._trick_is_noted = Trick(plays=(), winner=None), True
            case "trick" if self.trick:
                winner = words.owner("hand", event.values[0])
                self._close_trick(words.taken(self.deal, winner, self._played()))
                self._collecting = True
            case "dealt out":
                self.sheet += (self.scores,)
                self.trick, self._trick_is_noted = None, False

    def _begin_deal(self, deal: int, dealer: int) -> None:
        program, table = self.program, self.table
        self.deal, self.dealer, self.phase, self.trick = deal, dealer, None, None
        table.counts, table.cards = [0] * len(program.zones), [()] * len(program.zones)
        table.opened = frozenset()
        table.counts[program.stock] = len(program.layout.cards)
        if can_see(program.zones[program.stock], self.viewer):
            table.cards[program.stock] = tuple(self._faces.of)
        for at, holder in enumerate(program.values):
            if not holder.kept:
                table.values[at] = holder.initial
        owner = self.words.owner("player", dealer)
        self._tell(
            Event(kind="deal", deal=deal, text=f"Deal {deal}: {owner.label} deals.", owner=owner)
        )

    def _tell(self, event: Event) -> None:
        self._flush()
        self.events.append(event)

    def _flush(self) -> None:
        """Tell what was held back: a choice, or cards dealt or piled, in one event a zone."""
        if self._picks and self._pending:
            self._tell_whole_move()
        dealt: dict[tuple[int, int, How], Moved] = {}
        for event in self._pending:
            if isinstance(event, Chose):
                self.events.append(self.words.chose(self.deal, event, None))
            elif earlier := dealt.get(route := (event.source, event.target, event.how)):
                cards = self._faces.with_another(earlier.cards, event.cards)
                dealt[route] = Moved(cards, earlier.count + 1, *route)
            else:
                dealt[route] = event
        self.events += [self.words.moved(self.deal, each, self._drawing) for each in dealt.values()]
        self._pending = ()

    def _tell_whole_move(self) -> None:
        """One event for all the picks, which also says where the cards went if it can."""
        choice, *moves = self._pending
        assert isinstance(choice, Chose)
        laid: Moved | None = None
        for event in moves:
            assert isinstance(event, Moved)
            if laid:
                added = (1 << card for card in members(event.cards))
                cards = reduce(self._faces.with_another, added, laid.cards)
                event = replace(laid, cards=cards, count=laid.count + event.count)
            laid = event
        self.events += self.words.chose_several(self.deal, choice, self._picks, laid)
        self._pending, self._picks = (), ()
