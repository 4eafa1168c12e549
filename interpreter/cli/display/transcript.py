"""A match told deal by deal, with its tricks in a table that has a column for each hand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rich.text import Text

from ...api.view import Event, Owner, View
from ...console import safe
from .narration import narrate, sentences
from .printer import Printer, columns, trimmed


class Transcript:
    """Prints each deal once, as soon as it is shown a view in which that deal is over."""

    def __init__(self, printer: Printer, only_deal: int | None = None) -> None:
        self._printer = printer
        self._only_deal = only_deal
        self._told = 0

    def catch_up(self, view: View, *, to_the_end: bool = False) -> None:
        for deal, grouped in groupby(view.events[self._told :], key=lambda event: event.deal):
            if to_the_end or deal < view.deal:
                events = list(grouped)
                if self._only_deal in (None, deal):
                    self._printer.print(narrate_deal(events, view, self._printer))
                self._told += len(events)


@dataclass
class _TrickRow:
    """A trick, with what was said before its lead and what followed from it."""

    before: list[Event]
    plays: list[Event] = field(default_factory=list)
    winner: Owner | None = None
    remarks: list[Event] = field(default_factory=list)


def narrate_deal(events: Sequence[Event], view: View, printer: Printer) -> list[Text]:
    rows, after = _split(events)
    if not rows:
        return narrate(events, printer)
    hands = _hands(rows, view)
    header = _header(hands)
    body = [_cells(number, row, hands, printer) for number, row in enumerate(rows, 1)]
    footer = _footer(rows, hands, view, printer)
    table = columns([*header, *body, *footer], "<" * (len(hands) + 2), indent=2)
    lines = [*narrate(rows[0].before, printer), Text(), *map(trimmed, table[: len(header)])]
    for row, line in zip(rows, table[len(header) :], strict=False):
        lines += [] if row is rows[0] else narrate(row.before, printer)
        notable = [each for each in row.remarks if each.kind != "value" or each.value is not None]
        remarks = list(sentences(notable, printer, row.winner))
        lines += printer.flow(line, remarks) if remarks else [trimmed(line)]
    lines += map(trimmed, table[len(header) + len(body) :])
    closing = narrate(after, printer)
    return [*lines, Text(), *closing] if closing else lines


def narrate_news(view: View, start: int, printer: Printer) -> list[Text]:
    """The events from `start` on in sentences, with the tricks counted where a deal has ended."""
    lines: list[Text] = []
    for deal, grouped in groupby(view.events[start:], key=lambda event: event.deal):
        news = list(grouped)
        is_over = deal < view.deal or view.player is None
        rows, after = _split([each for each in view.events if each.deal == deal] if is_over else [])
        if not rows or len(after) >= len(news):
            lines += narrate(news, printer)
            continue
        hands = _hands(rows, view)
        counts = [[Text(), *row[1:-1]] for row in _header(hands)]
        counts += [row[:-1] for row in _footer(rows, hands, view, printer)]
        lines += narrate(news[: len(news) - len(after)], printer)
        lines += [Text(), *map(trimmed, columns(counts, "<" * (len(hands) + 1), indent=2))]
        lines += [Text(), *narrate(after, printer)]
    return lines


def _split(events: Sequence[Event]) -> tuple[list[_TrickRow], list[Event]]:
    """The tricks, and what comes after the last."""
    rows: list[_TrickRow] = []
    between: list[Event] = []
    for event in events:
        is_open = bool(rows) and rows[-1].winner is None and not between
        if event.kind == "play":
            if not is_open:
                rows.append(_TrickRow(between))
                between = []
            rows[-1].plays.append(event)
        elif is_open and event.kind == "trick":
            rows[-1].winner = event.owner
        elif rows and not between and event.kind != "phase" and (is_open or event.kind != "choice"):
            rows[-1].remarks.append(event)
        else:
            between.append(event)
    return rows, between


def _hands(rows: Sequence[_TrickRow], view: View) -> list[Owner]:
    """Whoever played to a trick, in the order of the seats."""
    played = {play.owner for row in rows for play in row.plays if play.owner}
    order = [zone.owner for zone in view.zones if zone.role == "hand"]
    return sorted(played, key=lambda hand: (hand.seats, order.index(hand) if hand in order else 0))


def _header(hands: Sequence[Owner]) -> list[list[Text]]:
    seats = [f"Seat {hand.seats[0]}" for hand in hands]
    kinds = [
        hand.label.removeprefix(seat).removeprefix("'s ")
        for hand, seat in zip(hands, seats, strict=True)
    ]
    rows = [["", *seats, ""], ["Trick", *kinds, "Taken by"]]
    if not any(kinds):
        rows = [["Trick", *seats, "Taken by"]]
    return [[Text(safe(cell), "dim") for cell in row] for row in rows]


def _cells(number: int, row: _TrickRow, hands: Sequence[Owner], printer: Printer) -> list[Text]:
    """The lead is marked with `>`."""
    cells = {hand: Text() for hand in hands}
    for play in row.plays:
        if play.owner:
            card = printer.card(play.cards[0]) if play.cards else Text("?")
            cells[play.owner].append(">" if play is row.plays[0] else " ").append(card)
    return [
        Text(f"{number:>5}"),
        *cells.values(),
        printer.styled(row.winner.label if row.winner else ""),
    ]


def _footer(
    rows: Sequence[_TrickRow], hands: Sequence[Owner], view: View, printer: Printer
) -> list[list[Text]]:
    """Each hand's tricks, under any number that every hand was given before play, such as a bid."""
    numbers = {
        (event.name, event.owner): event.value
        for event in rows[0].before
        if event.kind == "value" and type(event.value) is int
    }
    labels = {value.name: value.label for value in view.values}
    taken = Counter(row.winner for row in rows)
    totals = [
        (label, [numbers[name, hand] for hand in hands])
        for name, label in labels.items()
        if all((name, hand) in numbers for hand in hands)
    ]
    totals.append(("Tricks", [taken[hand] for hand in hands]))
    return [
        [printer.styled(label, "dim"), *(Text(f" {each}") for each in counts), Text()]
        for label, counts in totals
    ]
