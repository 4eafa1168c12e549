"""The log of native play. An entry is a header word and a set, which may hold a number instead."""

from enum import IntEnum, auto
from typing import Any, get_args

from ..api.wording import DEALING
from ..machine.instructions import NONE
from ..machine.layout import Type
from ..machine.program import Branch, Decision, How, Note
from ..native.code import Block, Function
from ..native.faces import Faces
from ..native.values import WORD, Memory, Value
from .schema import LogField, Schema


class Kind(IntEnum):
    """With what each keeps in `detail`, `first`, `second` and `content`."""

    MOVED = auto()  # how, source, target, the cards
    CHOSE = auto()  # flags, seat, the hand plus one, the move
    SHOWN = auto()  # whether it opens, zone, -, the cards
    PLAYED = auto()  # -, hand, the trick, the card: a choice and its move that all see
    VALUE = auto()  # -, which, -, its value
    DEAL = auto()  # -, dealer, -, its number
    PHASE = auto()  # -, its column
    SEAL = auto()  # -, seat
    UNSEAL = auto()
    LEAD = auto()
    TRICK = auto()
    DEALT_OUT = auto()
    TOLD = auto()  # any other note, which matters only by coming between two events


HOWS: tuple[How, ...] = get_args(How)
SECRET, NAMES_CARD, PARTIAL, PLAIN = 1, 2, 4, 8  # plain: a whole move that all hear at once
_BUT_SECOND = 2**32 - 1
_BARE = {"unseal": Kind.UNSEAL, "lead": Kind.LEAD, "trick": Kind.TRICK, "dealt out": Kind.DEALT_OUT}


def _header(kind: Kind, detail: int, first: Value | int, second: Value | int = 0) -> Any:
    return (first & 0xFFFF) << 16 | second << 32 | detail << 8 | kind


class Header:
    def __init__(self, word: Value) -> None:
        self.word = word
        self.kind, self.detail = word & 0xFF, word >> 8 & 0xFF
        self.first, self.second = word >> 16 & 0xFFFF, word >> 32

    def is_how(self, *hows: str) -> Value:
        wanted: Value = 1 << self.detail & sum(1 << HOWS.index(how) for how in hows) != 0
        return wanted


class Log:
    """The `Listener` of an observed game. It names equal cards by their first copies.

    Every narrator reads every entry, so the two commonest runs of events are merged here, once,
    just as each narrator would merge them: cards dealt in a row, and a card chosen and played.
    """

    def __init__(self, f: Function, schema: Schema, game: Memory) -> None:
        self._f, self._schema, self._sets = f, schema, schema.frame.sets
        self._fields = game.at(schema.frame.words)
        self._faces = Faces(f, schema.program, self._sets)

    def moved(self, cards: Value, source: Value, target: Value, how: How) -> None:
        f, cards, done = self._f, self._faces.first(cards), self._f.block()
        header = _header(Kind.MOVED, HOWS.index(how), source, target)
        length = self._fields[LogField.LENGTH]
        with f.when((length > 0) & (length <= self._fields[LogField.CAPACITY])):
            if how == "dealt":
                self._merge_dealt(header, cards, length, done)
            elif how not in DEALING:
                self._merge_played(Header(header), cards, self._entry(length - 1), done)
        self._append(header, cards)
        f.enter(done)

    def _merge_dealt(self, header: Value, cards: Value, length: Value, done: Block) -> None:
        f, program = self._f, self._schema.program
        is_taken = f.table([zone.role == "taken" for zone in program.zones])[Header(header).second]
        from_stock = _header(Kind.MOVED, HOWS.index("dealt"), program.stock)
        at = f.variable(length)
        with f.when((header & _BUT_SECOND == from_stock) & (is_taken == 0)), f.loop() as loop:
            at.set(at - 1)
            loop.leave_if(at < 0)
            entry = self._entry(at.get())
            loop.leave_if(entry[0] & _BUT_SECOND != from_stock)
            with f.when(entry[0] == header):
                earlier = entry.at(1).of(self._sets).slot(0)
                earlier.set(self._faces.plus(earlier.get(), cards))
                f.jump(done)

    def _merge_played(self, move: Header, cards: Value, last: Memory, done: Block) -> None:
        f, choice, content = self._f, Header(last[0]), last.at(1).of(self._sets).slot(0)
        is_trick = f.table(self._schema.meanings.is_open_trick)[move.second] != 0
        is_plain = (choice.kind == Kind.CHOSE) & (choice.detail & PLAIN != 0)
        with f.when(is_trick & is_plain & (choice.second - 1 == move.first)):
            bare = f.table([0, *self._schema.meanings.bare_card], self._sets)[content.to(WORD) + 1]
            with f.when(bare == cards):
                last[0] = _header(Kind.PLAYED, 0, move.first, move.second)
                content.set(cards)
                f.jump(done)

    def chose(
        self, seat: Value, hand: Value, move: Value, decision: Decision, branch: Branch
    ) -> None:
        is_partial = branch.pick == "more"
        flags = SECRET * decision.secret | NAMES_CARD * (branch.argument is Type.CARD)
        is_plain = not (decision.secret or decision.sealed or branch.pick)
        flags |= PARTIAL * is_partial | PLAIN * is_plain
        self._append(_header(Kind.CHOSE, flags, seat, hand + 1), move)
        picks = self._fields.at(LogField.PICKS).of(self._sets).slot(0)
        if is_partial:
            picks.set(self._faces.plus(picks.get(), card_of(self._f, self._schema, move)))
        elif branch.pick:
            picks.set(0)

    def shown(self, cards: Value, zone: Value, *, opens: bool) -> None:
        self._append(_header(Kind.SHOWN, opens, zone), self._faces.first(cards))

    def lacked(self, cards: Value, zone: Value) -> None:
        """The vector has no place for it."""

    def noted(self, note: Note, values: list[Value]) -> None:
        match note.kind:
            case "value":
                value, type = values[1], note.text.holes[1][0]
                if type is Type.CARD:
                    value = self._faces.of(value.to(WORD))
                elif type is Type.CARDS:
                    value = self._faces.first(value.to(self._sets))
                self._append(_header(Kind.VALUE, 0, values[0] + note.subject), value)
            case "deal":
                self._append(_header(Kind.DEAL, 0, values[1]), values[0])
            case "phase":
                column = self._schema.vector.phases.index(note.text.pieces[0])
                self._append(_header(Kind.PHASE, 0, column))
            case "seal":
                self._append(_header(Kind.SEAL, 0, values[0]))
            case _:
                self._append(_BARE.get(note.kind, Kind.TOLD))

    def _entry(self, at: Value) -> Memory:
        return self._f.memory(self._fields[LogField.ADDRESS]).at(at * self._schema.entry_size)

    def _append(self, header: Value | int, content: Value | int = 0) -> None:
        """A full log only counts, so that the move can be made again with enough room."""
        f, fields = self._f, self._fields
        length = fields[LogField.LENGTH]
        fields[LogField.LENGTH] = length + 1
        with f.when(length < fields[LogField.CAPACITY]):
            entry = self._entry(length)
            entry[0] = header
            entry.at(1).of(self._sets)[0] = content


def card_of(f: Function, schema: Schema, move: Value) -> Value:
    """The set of the card that a move names. It is empty for any other move, and for NONE."""
    named = [0 if each.card is None else 1 << each.card for each in schema.program.moves]
    return f.table([0, *named], schema.frame.sets)[move - NONE]
