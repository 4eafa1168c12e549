"""Turn the machine's numbers into the names and sentences of views."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from .. import limits
from ..errors import listed
from ..machine.events import Chose, Moved, Shown
from ..machine.instructions import NONE, members
from ..machine.layout import MEMBER_OF, Layout, Per, Type, blank
from ..machine.machine import Machine, Status
from ..machine.payoff import ending_of
from ..machine.program import Holder, Program
from .view import Event, Owner, Plain
from .whole_moves import joined

DEALING = ("dealt", "top")
_KIND_BY_SEATS: dict[int, Literal["table", "seat"]] = {0: "table", 1: "seat"}
_TYPE_OF_OWNER = {"side": Type.SIDE, "player": Type.PLAYER, "hand": Type.HAND}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def without_owner(event: Event) -> str:
    """A value's sentence for where its owner has just been named: `Bid: 3.`"""
    return event.text.replace(f" for {event.owner.label}: ", ": ", 1) if event.owner else event.text


def plain(layout: Layout, type: Type, value: int) -> Plain:
    if type is Type.FLAG:
        return bool(value)
    if type is Type.PLAYERS:
        return tuple(members(value))
    if type in MEMBER_OF:
        return tuple(str(plain(layout, MEMBER_OF[type], member)) for member in members(value))
    if value == blank(type):
        return None
    if type is Type.CARD:
        return layout.cards[value].spelling
    return int(value) if type in (Type.NUMBER, Type.PLAYER) else layout.show(type, value)


def result(machine: Machine) -> str | None:
    if machine.status is Status.UNFINISHED:
        long = machine.decisions >= limits.DECISIONS_PER_GAME
        limit = (
            f"{limits.DECISIONS_PER_GAME:,} decisions"
            if long
            else f"{limits.STEPS_PER_GAME:,} steps"
        )
        return f"The game is stopped unfinished, at the limit of {limit}."
    if machine.status is Status.FAULT:
        return "The game is stopped by a fault in its rules."
    seats, layout = list(members(machine.winners)), machine.program.layout
    if machine.status is not Status.OVER or (ending := ending_of(machine)) is None:
        return None
    if layout.sides == 1 and not machine.program.names_winners:
        return f"The game is over, with a score of {machine.scores[0]}."
    if layout.players > 1 and (not seats or layout.sides == 1):
        return "Everybody wins." if seats else "Everybody loses."
    if ending.names_team or len({seat % layout.sides for seat in seats}) == 1:
        return _seats_that(seats, "win")
    if ending.names_losers:
        losers = [seat for seat in range(layout.players) if seat not in seats]
        return _seats_that(losers, "lose") if losers else "Nobody loses."
    return _seats_that(seats, "draw")


def _seats_that(seats: Sequence[int], verb: str) -> str:
    if len(seats) == 1:
        return f"Seat {seats[0]} {verb}s."
    return f"Seats {listed(seats, 'and')} {verb}."


@lru_cache(maxsize=32)
def wording(program: Program) -> "Wording":
    return Wording(program)


class Wording:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.layout = program.layout
        self._verbs = {branch.verb for each in program.decisions for branch in each.branches}
        self._owners: dict[tuple[Per, int], Owner] = {}

    def owner(self, per: Per, index: int) -> Owner:
        if (per, index) not in self._owners:
            layout = self.layout
            seats = layout.seats(per, index)
            is_hand = per == "hand" and len(layout.hand_kinds) > 1
            self._owners[per, index] = Owner(
                kind="hand" if is_hand else _KIND_BY_SEATS.get(len(seats), "side"),
                seats=seats,
                hand=layout.hand_kinds[index // layout.players][0] if is_hand else None,
                label=layout.show(_TYPE_OF_OWNER[per], index) if seats else "Table",
            )
        return self._owners[per, index]

    def holder(self, holder: Holder) -> Owner:
        return self.owner(holder.per, holder.owner)

    def chooser(self, seat: int, hand: int) -> Owner:
        return self.owner("player", seat) if hand == NONE else self.owner("hand", hand)

    def spelled(self, cards: int) -> tuple[str, ...]:
        return tuple(self.layout.cards[card].spelling for card in members(cards))

    def place(self, zone: int, speaker: Owner | None = None) -> str:
        """A zone's name in a sentence. Its owner goes unsaid if that is who acts."""
        holder = self.program.zones[zone]
        owner, label = self.holder(holder), holder.label[:1].lower() + holder.label[1:]
        if holder.role == "taken" and label == "taken":
            by = "" if owner == speaker else f" by {owner.label}"
            return f"the cards taken{by}"
        if owner.kind == "table" or owner == speaker:
            return f"the {label}"
        if holder.role == "hand" or owner.kind == "seat":
            return f"Seat {owner.seats[0]}'s {label}"
        return f"the {label} of {owner.label}"

    def _cards(self, cards: int, count: int) -> str:
        if cards:
            return self.layout.show(Type.CARDS, cards)
        return "a card" if count == 1 else f"{count} cards"

    def moved(self, deal: int, event: Moved, drawn: bool = False) -> Event:
        """`drawn` says that play has begun, so that a card dealt to a hand is a draw."""
        target = self.program.zones[event.target]
        owner, what = self.holder(target), self._cards(event.cards, event.count)
        source, to = self.place(event.source), self.place(event.target)
        is_dealt, is_one = event.how in DEALING, event.count == 1
        origin = "" if is_dealt and event.source == self.program.stock else f" from {source}"
        left = self.program.zones[event.source]
        if (
            left.place
            and target.place
            and left.label == target.label
            and left.owner == target.owner
        ):
            way = "down" if target.place.face_down else "up"
            text = f"{capitalised(to)} is turned face {way}: {what}."
        elif event.how == "under":
            text = f"{what} {'goes' if is_one else 'go'}{origin * (left is not target)} under {to}."
        elif target.role == "hand":
            verb = "gets" if not is_dealt else "draws" if drawn else "is dealt"
            text = f"{owner.label} {verb} {what}{origin}."
        elif is_dealt and target.place:
            text = f"{what} {'is' if is_one else 'are'} dealt{origin} to {to}."
        elif is_dealt:
            text = f"{capitalised(to.removeprefix('the '))} dealt{origin}: {what}."
        elif event.how == "shuffled":
            text = f"{what} {'is' if is_one else 'are'} shuffled into {to}."
        else:
            is_plain = event.cards and self.program.zones[event.source].role != "hand"
            text = f"{what} {'goes' if is_one else 'go'}{'' if is_plain else origin} to {to}."
        return Event(
            kind="dealt" if is_dealt else "move",
            deal=deal,
            text=f"A{text[1:]}" if text.startswith("a card") else text,
            owner=owner,
            name=target.name,
            cards=self.spelled(event.cards),
            count=event.count,
        )

    def chose(self, deal: int, event: Chose, laid: Moved | None) -> Event:
        """A choice, together with the move of the chosen card if that follows at once."""
        who = self.chooser(event.seat, event.hand)
        move = None if event.move == NONE else self.program.moves[event.move]
        if laid is None:
            if move is None:
                text = f"{who.label} chooses in secret."
            elif move.spelling.partition(" ")[0] in self._verbs:
                text = f"{who.label}: {move.shown}."
            else:
                text = f"{who.label} chooses {move.shown}."
            return Event(
                kind="choice", deal=deal, text=text, owner=who, move=move.spelling if move else None
            )
        target, card = self.program.zones[laid.target], self._cards(laid.cards, 1)
        if target.role == "trick":
            text = f"{who.label} plays {card}."
        else:
            place = self.place(laid.target, who).removeprefix("the ")
            text = f"{who.label} lays {card} ({place})."
        return Event(
            kind="play" if target.role == "trick" else "choice",
            deal=deal,
            text=text,
            owner=who,
            name=target.name,
            move=move.spelling if move else None,
            cards=self.spelled(laid.cards),
            count=1,
        )

    def chose_several(
        self, deal: int, last: Chose, earlier: Sequence[int], laid: Moved | None
    ) -> list[Event]:
        """A move of several cards, and then `laid` unless the one sentence can tell of both."""
        who, told = self.chooser(last.seat, last.hand), self.chose(deal, last, None)
        if last.move != NONE:
            whole = joined(self.program, [*earlier, last.move])
            start = told.text.removesuffix(f"{self.program.moves[last.move].shown}.")
            said = {"text": f"{start}{whole.shown}.", "move": whole.move, "cards": whole.cards}
            told = told.model_copy(update=said)
        if laid is None:
            return [told]
        has_verb = told.move is not None and told.move != " ".join(told.cards)
        if has_verb or (told.cards and told.cards != self.spelled(laid.cards)):
            return [told, self.moved(deal, laid)]
        place = self.place(laid.target, who).removeprefix("the ")
        merged = {
            "text": f"{who.label} lays {self._cards(laid.cards, laid.count)} ({place}).",
            "name": self.program.zones[laid.target].name,
            "cards": self.spelled(laid.cards),
            "count": laid.count,
        }
        return [told.model_copy(update=merged)]

    def shown(self, deal: int, event: Shown) -> Event:
        zone, count = self.program.zones[event.zone], event.cards.bit_count()
        what = self._cards(event.cards, count)
        if event.opens:
            text = f"{capitalised(self.place(event.zone))} is laid open{f': {what}' * bool(count)}."
        elif zone.role == "hand":
            text = f"{self.holder(zone).label} shows {what}."
        else:
            text = f"Shown from {self.place(event.zone)}: {what}."
        return Event(
            kind="show",
            deal=deal,
            text=text,
            owner=self.holder(zone),
            name=zone.name,
            cards=self.spelled(event.cards),
            count=count,
        )

    def turned_over(self, deal: int, zone: int) -> Event:
        pile, text = self.program.zones[zone], f"{capitalised(self.place(zone))} is turned over."
        return Event(kind="move", deal=deal, text=text, owner=self.holder(pile), name=pile.name)

    def changed(self, deal: int, holder: Holder, old: int, new: int) -> Event:
        owner, text = self.holder(holder), self.layout.show(holder.type, new)
        if holder.role == "score":
            text = f"{new - old:+}, making {new}"
        whose = "" if owner.kind == "table" else f" for {owner.label}"
        return Event(
            kind="score" if holder.role == "score" else "value",
            deal=deal,
            text=f"{capitalised(holder.label)}{whose}: {text}.",
            owner=owner,
            name=holder.name,
            value=plain(self.layout, holder.type, new),
        )

    def taken(self, deal: int, winner: Owner, cards: Sequence[str]) -> Event:
        text = f"{winner.label} takes the trick."
        return Event(
            kind="trick", deal=deal, text=text, owner=winner, cards=tuple(cards), count=len(cards)
        )

    def gathered(self, deal: int, event: Moved, cards: Sequence[str]) -> Event:
        """The end of a trick that is written out by hand: it is taken by where it goes."""
        target = self.program.zones[event.target]
        told = self.taken(deal, self.holder(target), cards)
        text = (
            f"The trick goes to {self.place(event.target)}." if target.per == "table" else told.text
        )
        return told.model_copy(update={"text": text, "name": target.name})
