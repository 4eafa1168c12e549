"""The log of native play. An entry is a header word and a set, which may hold a number instead."""

from enum import IntEnum
from typing import get_args

from ..machine.instructions import NONE
from ..machine.layout import Type
from ..machine.program import Branch, Decision, How, Note
from ..native.code import Function
from ..native.faces import Faces
from ..native.values import WORD, Memory, Value
from .words import LogField, Words


class Kind(IntEnum):
    """With what each keeps in `detail`, `first`, `second` and `content`."""

    MOVED = 1  # how, source, target, the cards
    CHOSE = 2  # flags, seat, the hand plus one, the move
    SHOWN = 3  # whether it opens, zone, -, the cards
    VALUE = 4  # -, which, -, its value
    DEAL = 5  # -, dealer, -, its number
    PHASE = 6  # -, its column
    SEAL = 7  # -, seat
    UNSEAL = 8
    LEAD = 9
    TRICK = 10
    DEALT_OUT = 11
    TOLD = 12  # any other note, which matters only by coming between two events


HOWS: tuple[How, ...] = get_args(How)
SECRET, NAMES_CARD, PARTIAL = 1, 2, 4
_BARE = {"unseal": Kind.UNSEAL, "lead": Kind.LEAD, "trick": Kind.TRICK, "dealt out": Kind.DEALT_OUT}


class Header:
    def __init__(self, word: Value) -> None:
        self.word = word
        self.kind, self.detail = word & 0xFF, word >> 8 & 0xFF
        self.first, self.second = word >> 16 & 0xFFFF, word >> 32

    def is_how(self, *hows: str) -> Value:
        wanted: Value = 1 << self.detail & sum(1 << HOWS.index(how) for how in hows) != 0
        return wanted


def entry_size(words: Words) -> int:
    return 1 + words.set_words


class Log:
    """The `Listener` of an observed game. It names equal cards by their first copies."""

    def __init__(self, f: Function, words: Words, game: Memory) -> None:
        self._f, self._words, self._sets = f, words, words.frame.sets
        self._fields = game.at(words.frame.words)
        self._faces = Faces(f, words.program, self._sets)

    def moved(self, cards: Value, source: Value, target: Value, how: How) -> None:
        self._append(Kind.MOVED, HOWS.index(how), source, target, self._faces.first(cards))

    def chose(
        self, seat: Value, hand: Value, move: Value, decision: Decision, branch: Branch
    ) -> None:
        is_partial = branch.pick == "more"
        flags = SECRET * decision.secret | NAMES_CARD * (branch.argument is Type.CARD)
        self._append(Kind.CHOSE, flags | PARTIAL * is_partial, seat, hand + 1, move)
        picks = self._fields.at(LogField.PICKS).of(self._sets).slot(0)
        if is_partial:
            picks.set(self._faces.plus(picks.get(), card_of(self._f, self._words, move)))
        elif branch.pick:
            picks.set(0)

    def shown(self, cards: Value, zone: Value, *, opens: bool) -> None:
        self._append(Kind.SHOWN, opens, zone, 0, self._faces.first(cards))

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
                self._append(Kind.VALUE, 0, values[0] + note.subject, 0, value)
            case "deal":
                self._append(Kind.DEAL, 0, values[1], 0, values[0])
            case "phase":
                self._append(Kind.PHASE, 0, self._words.vector.phases.index(note.text.pieces[0]))
            case "seal":
                self._append(Kind.SEAL, 0, values[0])
            case _:
                self._append(_BARE.get(note.kind, Kind.TOLD))

    def _append(
        self,
        kind: Kind,
        detail: int = 0,
        first: Value | int = 0,
        second: Value | int = 0,
        content: Value | int = 0,
    ) -> None:
        """A full log only counts, so that the move can be made again with enough room."""
        f, fields = self._f, self._fields
        length = fields[LogField.LENGTH]
        fields[LogField.LENGTH] = length + 1
        with f.when(length < fields[LogField.CAPACITY]):
            entry = f.memory(fields[LogField.ADDRESS]).at(length * entry_size(self._words))
            entry[0] = (first * 2**16 & 0xFFFF_0000) + second * 2**32 + (detail << 8 | kind)
            entry.at(1).of(self._sets)[0] = content


def card_of(f: Function, words: Words, move: Value) -> Value:
    """The set of the card that a move names. It is empty for any other move, and for NONE."""
    named = [0 if each.card is None else 1 << each.card for each in words.program.moves]
    return f.table([0, *named], words.frame.sets)[move - NONE]
