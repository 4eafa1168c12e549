"""The table as the seat to move sees it, with its legal moves."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rich.text import Text

from ...api.view import Choice, Offer, Owner, Trick, Value, View, Zone
from ...api.whole_moves import Listing
from ...errors import counted
from .layouts import layout_lines
from .moves import move_lines
from .printer import Printer, columns, trimmed

_GAP = "   "
_CARD_INDENT = 4
_SHOWN_OF_A_PILE = 5

# The order of a row's facts: the hand's size, values by their role, then the other zones.
_HAND, _FIRST_VALUE, _OTHER_VALUE, _LAST_VALUE, _ZONE = range(5)
_VALUE_PLACES = {"trump": _FIRST_VALUE, "score": _FIRST_VALUE, "tricks": _LAST_VALUE}
_Facts = dict[tuple[int, str], Text]  # by place and name
_place = itemgetter(0)


class _OwnerRow(NamedTuple):
    name: Text
    kind: str
    facts: _Facts
    zones: list[Zone]


def board(view: View, listing: Listing, players: Sequence[str], printer: Printer) -> list[Text]:
    choice = view.choice
    assert choice is not None
    phase = f", {view.phase.replace('_', ' ')}" if view.phase else ""
    title = printer.styled(f"-- Deal {view.deal}{phase} ", "dim")
    title.append("-" * (min(printer.width, 72) - title.cell_len))
    lines = [Text(), title]
    if any(len(side.seats) == len(players) > 1 for side in _owners(view, "side")):
        lines += printer.flow(Text(), [printer.styled("You all win or lose together.", "dim")])
    table = _owners(view, "table")
    if common := _facts(view, table, printer):
        lines += printer.flow(Text(), common.values(), _GAP)
    lines += layout_lines(_zones(view, table), 0, printer)
    for side in _owners(view, "side"):
        lines += printer.flow(
            printer.styled(side.label + _GAP), _facts(view, [side], printer).values(), _GAP
        )
        lines += layout_lines(_zones(view, [side]), _CARD_INDENT, printer)
    lines += _seats(view, choice, players, printer)
    if view.trick and view.trick.plays:
        lines += trick("Trick", view.trick, printer)
    return lines + _question(view, choice, listing, printer)


def trick(label: str, shown: Trick, printer: Printer) -> list[Text]:
    plays = [
        Text.assemble(
            printer.card(play.card) if play.card else "a card",
            printer.styled(f" ({play.owner.label})"),
        )
        for play in shown.plays
    ]
    if shown.winner:
        plays.append(printer.styled(f"{shown.winner.label} took it."))
    return printer.flow(Text.assemble((f"{label}: ", "dim")), plays, "  ")


def _owners(view: View, kind: str, seat: int | None = None) -> list[Owner]:
    owners = [*(zone.owner for zone in view.zones), *(value.owner for value in view.values)]
    return [
        owner
        for owner in dict.fromkeys(owners)
        if owner.kind == kind and (seat is None or seat in owner.seats)
    ]


def _seats(view: View, choice: Choice, players: Sequence[str], printer: Printer) -> Iterator[Text]:
    """The others in the order of their seats, and the viewer last, next to the prompt."""
    viewer = choice.owner.seats[0] if view.seat is None else view.seat
    partners = [seat for side in _owners(view, "side", viewer) for seat in side.seats]
    rows: list[_OwnerRow] = []
    for step in range(1, len(players) + 1):
        seat = (viewer + step) % len(players)
        who = "you" if seat == viewer else "partner" if seat in partners else players[seat]
        label = f"Seat {seat} ({who}{', dealer' if seat == view.dealer else ''})"
        owners = _owners(view, "seat", seat)
        name = printer.styled(label, "bold" if seat == viewer else "")
        rows.append(_OwnerRow(name, "seat", _facts(view, owners, printer), _zones(view, owners)))
        for hand in _owners(view, "hand", seat):
            zones, is_in_turn = _zones(view, [hand]), hand == choice.owner
            title = next((zone.label for zone in zones if zone.role == "hand"), hand.label)
            label = f"{'>' if is_in_turn else ' '} {title}"
            name = printer.styled(label, "bold" if is_in_turn else "")
            rows.append(_OwnerRow(name, "hand", _facts(view, [hand], printer), zones))
    for name, row in zip(columns([[row.name] for row in rows], "<"), rows, strict=True):
        alike = [each.facts for each in rows if each.kind == row.kind]
        facts = _aligned(row.facts, alike, printer.width - name.cell_len)
        yield from printer.flow(name, facts, _GAP)
        yield from layout_lines(row.zones, _CARD_INDENT, printer)
        for zone in row.zones:
            if zone.role == "hand":
                yield from _hand_lines(zone, _offered(zone, choice), printer)


def _aligned(facts: _Facts, alike: Sequence[_Facts], room: int) -> list[Text]:
    """Each fact padded to stand under the same fact of the other rows, if there is room."""
    widths = {
        key: max(each[key].cell_len for each in alike if key in each)
        for key in sorted(dict.fromkeys(key for each in alike for key in each), key=_place)
    }
    if sum(widths.values()) + len(_GAP) * (len(widths) - 1) > room:
        return list(facts.values())
    padded = {key: facts.get(key, Text()).copy() for key in widths}
    for key, fact in padded.items():
        fact.pad_right(widths[key] - fact.cell_len)
    return list(padded.values())


def _zones(view: View, owners: Sequence[Owner]) -> list[Zone]:
    return [zone for zone in view.zones if zone.owner in owners]


def _facts(view: View, owners: Sequence[Owner], printer: Printer) -> _Facts:
    """The zones and values of some owners, but for those that hold nothing yet."""
    counts_tricks = any(value.role == "tricks" for value in view.values)
    facts: _Facts = {}
    for value in view.values:
        if value.owner in owners and _says_something(value):
            text = printer.styled(value.text, "bold" if value.role == "trump" else "")
            place = _VALUE_PLACES.get(value.role, _OTHER_VALUE)
            if value.role == "team":
                facts[place, value.name] = _fact("Team", printer.styled(value.label), printer)
            else:
                facts[place, value.name] = _fact(value.label, text, printer)
    for zone in view.zones:
        is_told_elsewhere = zone.role == "trick" or (zone.role == "taken" and counts_tricks)
        if zone.owner in owners and zone.count and not (zone.place or is_told_elsewhere):
            count = Text(counted(zone.count, "card"))
            cards = Text(" ").join(map(printer.card, zone.cards)) if zone.visible else count
            if zone.visible and zone.ordered and zone.count > 1:
                cards = _pile(zone, printer)
            if zone.role == "hand":
                facts[_HAND, ""] = count
            else:
                facts[_ZONE, zone.name] = _fact(zone.label, cards, printer)
    return {key: facts[key] for key in sorted(facts, key=_place)}


def _pile(zone: Zone, printer: Printer) -> Text:
    """The top card, and the next few from the top down."""
    top, *below = map(printer.card, zone.cards[: -_SHOWN_OF_A_PILE - 1 : -1])
    rest = f" and {zone.count - _SHOWN_OF_A_PILE} more" * (zone.count > _SHOWN_OF_A_PILE)
    return Text.assemble(top, " on top of ", Text(" ").join(below), rest)


def _says_something(value: Value) -> bool:
    is_blank = value.value is None or value.value is False or value.value == ()
    return value.role == "trump" or not (is_blank or value.role == "bookkeeping")


def _fact(label: str, what: Text, printer: Printer) -> Text:
    return Text.assemble(printer.styled(f"{label}: ", "dim"), what)


def _offered(zone: Zone, choice: Choice) -> dict[str, Offer]:
    """The cards of a hand that are moves just as they are."""
    is_in_turn = zone.owner == choice.owner or choice.owner.kind == "seat"
    cards = zone.cards if is_in_turn else ()
    return {offer.move: offer for offer in choice.offers if offer.move in cards}


def _hand_lines(zone: Zone, offered: dict[str, Offer], printer: Printer) -> Iterator[Text]:
    """A hand's cards, a gap between suits, the legal ones in brackets and their worth below."""
    has_worth = any(offer.worth for offer in offered.values())
    indent = len("  worth ") if has_worth else _CARD_INDENT
    cards, worths = Text(), Text()
    for _, suit in groupby(zone.cards, key=lambda card: printer.cards[card].suit):
        for at, spelling in enumerate(suit):
            offer, card = offered.get(spelling), printer.card(spelling)
            if offer:
                card = Text.assemble("[", card, "]")
            elif offered:
                card.stylize("not bold")
            worth = printer.styled(f" {offer.worth}" if offer and offer.worth else "")
            width = max(card.cell_len, worth.cell_len)
            gap = "" if not cards else " " if at else "  "
            if cards and indent + cards.cell_len + len(gap) + width > printer.width:
                yield from _card_rows(cards, worths, indent)
                cards, worths, gap = Text(), Text(), ""
            for row, cell in ((cards, card), (worths, worth)):
                row.append(gap).append(cell).append(" " * (width - cell.cell_len))
    yield from _card_rows(cards, worths, indent)


def _card_rows(cards: Text, worths: Text, indent: int) -> Iterator[Text]:
    if cards:
        yield trimmed(Text.assemble(" " * indent, cards))
    if worths.plain.strip():
        yield trimmed(Text.assemble(("  worth ", "dim"), worths))


def _question(view: View, choice: Choice, listing: Listing, printer: Printer) -> list[Text]:
    marked = {move for zone in view.zones if zone.role == "hand" for move in _offered(zone, choice)}
    lines = printer.flow(Text(), [printer.styled(choice.prompt, "bold")]) if choice.prompt else []
    if view.player not in choice.owner.seats:
        lines[:0] = printer.flow(Text(), [printer.styled(f"You play for {choice.owner.label}.")])
    return lines + move_lines(choice, listing, marked, printer)
